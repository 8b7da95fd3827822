"""Ending a fight, undoing that after the party has changed, and saving an enemy for later."""

import pytest

from gritkeeper.domain.commands.damage import FullRestore, SetValues
from tests.table import grit_profile, make_profile


def hits_in_party(gm):
    state = gm.statblock("Juno").state
    return state.pools["hits"] if state else 8


@pytest.fixture
def ended(gm):
    """The fight is over, and has left Juno at 2 of 8."""
    gm.add_statblocks(grit_profile("Juno", hits=8, side="party"))
    gm.add_statblocks(grit_profile("Rat"))
    gm.begin()
    gm.do(SetValues(who=gm.who("Juno"), values={"HITS": 2}))
    gm.press("Shift+E", "Return")
    return gm


def test_undoing_an_old_end_reopens_the_fight_and_says_who_has_changed_since(ended):
    ended.campaign.party.execute(FullRestore(targets=(ended.key("Juno"),)))
    ended.press("Ctrl+Z")
    assert ended.notice == "Undone: end the fight. Juno has changed since, and stays as they are today."
    ended.press("Ctrl+4", "Ctrl+1")
    assert (ended.dialog, ended.fight.turn.ended, hits_in_party(ended)) == (None, False, 8)
    ended.press("Ctrl+Y")
    assert (ended.fight.turn.ended, hits_in_party(ended)) == (True, 8)


def test_ending_an_old_fight_again_with_enter_alone_keeps_todays_party(ended):
    ended.campaign.party.execute(FullRestore(targets=(ended.key("Juno"),)))
    ended.press("Ctrl+Z", "Shift+E", "Return", "Return")
    assert (ended.fight.turn.ended, hits_in_party(ended)) == (True, 8)


def test_undo_in_the_bestiary_leaves_the_damage_from_a_finished_fight(ended):
    ended.press("Ctrl+3")
    ended.menu("undo")
    assert (ended.bestiary, ended.fight.turn.ended, hits_in_party(ended)) == ([], True, 2)


@pytest.fixture
def burning_ogre(gm):
    gm.add("Ogre")
    gm.begin()
    gm.apply_condition("Ogre", "Burning")
    gm.apply_condition("Ogre", "Cursed")
    gm.select("Ogre")
    return gm


def kept_conditions(gm):
    return [condition.name for condition in gm.statblock("Ogre").state.conditions]


@pytest.mark.parametrize(("put_out", "left"), [(True, ["Cursed"]), (False, ["Burning", "Cursed"])])
def test_the_end_asks_about_the_conditions_of_an_enemy_who_is_kept(burning_ogre, put_out, left):
    burning_ogre.press("Shift+E")
    assert burning_ogre.button_starting("End Burning") is None
    burning_ogre.toggle("Ogre:")
    burning_ogre.button("End Burning, on the saved enemies").setChecked(put_out)
    burning_ogre.press("Return")
    assert kept_conditions(burning_ogre) == left


def test_keeping_an_enemy_in_mid_fight_asks_too_and_leaves_it_burning_here(burning_ogre):
    burning_ogre.menu("keep")
    burning_ogre.toggle("End Burning")
    burning_ogre.press("Return")
    assert (kept_conditions(burning_ogre), burning_ogre.conditions("Ogre")) == (["Cursed"], ["Burning", "Cursed"])
    assert burning_ogre.notice == "Ogre is now in the bestiary."


def test_saving_a_dead_member_takes_them_out_of_a_prepared_fight_and_says_so(gm):
    gm.add_statblocks(make_profile("typed-damage", "Juno", "party", hp=8))
    gm.select("Juno")
    gm.press("9", "Return", "Ctrl+B")
    assert (gm.names, gm.notice) == ([], "This replaces the party's Juno.")
