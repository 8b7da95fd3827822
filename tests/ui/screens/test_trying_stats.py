"""On the Forecast screen, trying a stat changes the forecast and nothing else, until Apply."""

import pytest

from gritkeeper.domain.commands.roster import EditCombatant, RemoveCombatants
from gritkeeper.domain.values import copy_with
from tests.forecasts import one_attack
from tests.ui.screens.test_forecast import box, wait


@pytest.fixture
def ogre(gm):
    gm.add("Ana", side="party", attacks=one_attack("5"))
    gm.add("Ogre", hits=20, grit=0)
    return gm


def hurt_the_ogre(gm):
    gm.begin()
    gm.select("Ogre")
    gm.press("5", "Return")
    assert gm.pools("Ogre").hits == 15


def start_from(gm, choice):
    moment = gm.app.screens["forecast"].moment
    moment.click()
    next(item for item in moment.choices.actions() if item.text() == choice).trigger()
    moment.choices.close()


def turn(gm, label, value):
    box(gm, label).setValue(value)
    gm.app.screens["forecast"].side.flush()


def rounds(gm):
    wait(gm)
    return gm.app.screens["forecast"].whole.outlook.median_round


@pytest.mark.parametrize(("start", "expected"), [("prepared", 8), ("From the current turn", 7), ("From the start", 8)])
def test_a_turned_stat_changes_nothing_until_apply_which_is_one_step(ogre, start, expected):
    if start != "prepared":
        hurt_the_ogre(ogre)
    before, steps = ogre.fight, ogre.encounter.done
    ogre.press("Ctrl+5")
    if start != "prepared":
        start_from(ogre, start)
    turn(ogre, "HITS", 80)
    ogre.app.screens["forecast"].side.who.setCurrentText("Ana")
    turn(ogre, "Blow, added damage", 11)
    assert (ogre.fight, ogre.encounter.done) == (before, steps)
    assert rounds(ogre) == expected
    bar = ogre.app.screens["forecast"].tried_bar
    assert bar.changes.text() == "Only trying Ogre: HITS 20 → 80; Ana: Blow, added damage 5 → 11"
    assert [box(ogre, label).property("tried") or False for label in ("Blow, added damage", "HITS")] == [True, False]
    ogre.click(bar.apply_button)
    assert (ogre.target("Ogre").stats.hits, ogre.encounter.done, bar.isVisible()) == (80, steps + 1, False)
    assert rounds(ogre) == expected
    ogre.press("Ctrl+Z")
    assert ogre.fight == before


def test_undo_and_discard_take_back_what_is_tried_and_leave_the_fight_alone(ogre):
    hurt_the_ogre(ogre)
    before = ogre.fight
    ogre.press("Ctrl+5")
    bar = ogre.app.screens["forecast"].tried_bar
    turn(ogre, "HITS", 40)
    ogre.press("Ctrl+Z")
    assert (box(ogre, "HITS").value(), bar.isVisible(), ogre.fight) == (20, False, before)
    ogre.menu("redo")
    assert box(ogre, "HITS").value() == 40
    ogre.click(bar.discard_button)
    assert (box(ogre, "HITS").value(), bar.isVisible(), ogre.fight, rounds(ogre)) == (20, False, before, 3)
    turn(ogre, "HITS", 40)
    turn(ogre, "HITS", 20)
    assert not bar.isVisible()


def test_a_tried_stat_outlasts_play_but_not_a_change_to_that_stat(ogre):
    ogre.add("Rat 1", "Rat 2", hits=4, grit=0)
    ogre.press("Ctrl+5")
    screen = ogre.app.screens["forecast"]
    turn(ogre, "HITS", 40)
    screen.side.who.setCurrentIndex(1)
    turn(ogre, "HITS", 9)
    ogre.press("Ctrl+1")
    hurt_the_ogre(ogre)
    ogre.encounter.execute(RemoveCombatants(targets=(ogre.target("Rat 2").who,)))
    ogre.press("Ctrl+5")
    assert screen.tried_bar.changes.text() == "Only trying Ogre: HITS 20 → 40; Rat 1: HITS 4 → 9"
    who = ogre.target("Ogre").who
    profile = ogre.fight.profiles[who]
    ogre.encounter.execute(EditCombatant(who=who, profile=copy_with(profile, stats=copy_with(profile.stats, hits=25))))
    assert screen.tried_bar.changes.text() == "Only trying Rat 1: HITS 4 → 9"


def test_a_stat_that_follows_a_tried_one_is_listed_and_can_be_held(gm):
    gm.add("Ogre", hits=20, grit=None)
    gm.press("Ctrl+5")
    bar = gm.app.screens["forecast"].tried_bar
    turn(gm, "HITS", 28)
    assert (bar.changes.text(), box(gm, "Grit").value()) == ("Only trying Ogre: HITS 20 → 28, Grit 5 → 7", 7)
    turn(gm, "Grit", 5)
    gm.click(bar.apply_button)
    assert (gm.target("Ogre").stats.hits, gm.target("Ogre").stats.grit) == (28, 5)


def test_two_stats_that_are_legal_only_together_can_be_tried(gm):
    gm.add_in_game("armor-thresholds", "Troll", light=4, heavy=7)
    gm.press("Ctrl+5")
    turn(gm, "Heavy", 12)
    turn(gm, "Light", 9)
    gm.click(gm.app.screens["forecast"].tried_bar.apply_button)
    assert (gm.target("Troll").stats.light, gm.target("Troll").stats.heavy) == (9, 12)


def test_a_proposal_is_applied_with_the_stats_that_it_was_worked_out_for(ogre):
    steps = ogre.encounter.done
    ogre.press("Ctrl+5")
    screen = ogre.app.screens["forecast"]
    screen.side.who.setCurrentText("Ana")
    turn(ogre, "Blow, added damage", 10)
    ogre.menu("make_it_last")
    wait(ogre)
    ogre.tool("Apply", screen.length)
    assert (rounds(ogre), ogre.encounter.done, screen.tried_bar.isVisible()) == (4, steps + 1, False)
    assert ogre.fight.profiles[ogre.target("Ana").who].attacks[0].damage == "10"


def test_an_ended_fight_can_be_tried_but_not_changed(ogre):
    hurt_the_ogre(ogre)
    ogre.menu("end")
    ogre.press("Return")
    assert ogre.fight.turn.ended
    ogre.press("Ctrl+5")
    turn(ogre, "HITS", 40)
    assert (rounds(ogre), ogre.app.screens["forecast"].tried_bar.apply_button.isEnabled()) == (8, False)


def test_a_weapon_that_was_unequipped_in_the_fight_is_used_only_from_the_start(gm):
    sword = {"name": "Flame sword", "source": "item", "effect": "resist", "type": "cold", "percent": 25}
    attacks = [{"name": "Flame sword", "damage": "9"}, {"name": "Fist", "damage": "1"}]
    gm.add_in_game("typed-damage", "Kira", side="party", hp=9, abilities=[sword], attacks=attacks)
    gm.add_in_game("typed-damage", "Imp", hp=9)
    gm.begin()
    gm.act("Kira", "revoke", name="Flame sword")
    gm.press("Ctrl+5")
    side = gm.app.screens["forecast"].side
    side.who.setCurrentText("Kira")
    assert (side.attack.currentText(), rounds(gm) > 9) == ("Fist 1", True)
    start_from(gm, "From the start")
    assert (side.attack.currentText(), rounds(gm) <= 2) == ("Flame sword 9", True)


def test_only_attacks_that_the_forecast_can_make_are_offered(gm):
    gm.add(
        "Medic",
        side="party",
        attacks=[{"name": "Patch", "damage": "+1d6+2"}, *one_attack("2"), {"name": "Gun", "damage": "5"}],
    )
    gm.add("Ogre", hits=20, grit=0)
    gm.press("Ctrl+5")
    side = gm.app.screens["forecast"].side
    side.who.setCurrentText("Medic")
    assert [side.attack.itemText(at) for at in range(side.attack.count())] == ["Blow 2", "Gun 5"]
    side.attack.setCurrentIndex(1)
    assert rounds(gm) == 4
