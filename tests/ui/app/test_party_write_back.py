"""A finished, paused or prepared fight never overwrites newer changes to the party without asking the GM."""

import pytest
from PySide6.QtWidgets import QRadioButton

from gritkeeper.campaign.corrections.replay import Correction, Replay
from gritkeeper.domain.commands.damage import FullRestore, SetValues
from gritkeeper.domain.commands.placement import SetPlacement
from gritkeeper.domain.commands.roster import EditCombatant, RemoveCombatants
from gritkeeper.ui.fight.conflict_dialog import ConflictDialog
from gritkeeper.ui.fight.end_dialog import EndDialog
from tests.table import grit_profile, integrity_faults_of, make_profile


@pytest.fixture
def gm(gm):
    """The open encounter, whose id is 1, is prepared. It has Juno with 8 HITS, and Vex with 10."""
    gm.add_statblocks(
        grit_profile("Juno", 8, side="party"), grit_profile("Vex", 10, side="party"), grit_profile("Goblin", 5)
    )
    gm.add_from_statblock("Goblin")
    yield gm
    assert integrity_faults_of(gm.campaign.path) == []


def party_statblocks(gm):
    return gm.campaign.statblocks.read((), and_party=True)


def party_state(gm, name):
    """Return the party member's HITS and conditions."""
    target = gm.campaign.party.fight.target(gm.key(name))
    return target.pools.hits, [each.name for each in target.conditions]


def set_hits(gm, **hits_by_name):
    for name, hits in hits_by_name.items():
        gm.do(SetValues(who=gm.who(name), values={"HITS": hits}))


def end_fight(gm):
    """End the fight, and accept the default answer of each dialog."""
    gm.press("Shift+E")
    if isinstance(gm.dialog, ConflictDialog):
        gm.press("Return")
    gm.press("Return")
    assert (gm.dialog, gm.fight.turn.ended) == (None, True)


def play_fight(gm, **hits_by_name):
    """Begin the open fight, leave the named combatants with these HITS, and end it."""
    gm.begin()
    set_hits(gm, **hits_by_name)
    end_fight(gm)


def begin_later_fight(gm, **hits_by_name):
    gm.open_new_encounter("Later")
    gm.add_from_statblock("Goblin")
    gm.begin()
    set_hits(gm, **hits_by_name)


def play_later_fight(gm, **hits_by_name):
    begin_later_fight(gm, **hits_by_name)
    end_fight(gm)


def heal_party(gm):
    gm.campaign.party.execute(FullRestore(targets=tuple(party_statblocks(gm))))


def show_encounter(gm, id_=1):
    gm.screen.show_encounter(id_)
    gm.settle()


def reopen_first_fight(gm):
    """Go to the first fight, and undo its end."""
    show_encounter(gm)
    gm.press("Ctrl+Z")


def checked_choices(gm):
    return [each.text() for each in gm.dialog.findChildren(QRadioButton) if each.isChecked()]


def dialog_lines(gm):
    return gm.text_in_view().splitlines()


@pytest.fixture
def juno_levelled_up(gm):
    """Juno had 8 HITS in the first fight. She now has 3 of 20, and DR 1 of 3."""
    play_fight(gm, Juno=6)
    heal_party(gm)
    gm.edit_statblock("Juno", grit_profile("Juno", 20, dr=3, side="party"))
    begin_later_fight(gm)
    gm.do(SetValues(who=gm.who("Juno"), values={"HITS": 3, "DR": 1}))
    end_fight(gm)


def test_keeping_the_partys_version_of_a_member_does_not_limit_her_to_her_old_stats(gm, juno_levelled_up):
    party_before = party_statblocks(gm)
    reopen_first_fight(gm)
    end_fight(gm)
    assert party_statblocks(gm) == party_before
    gm.press("Ctrl+Z")
    end_fight(gm)
    assert party_statblocks(gm) == party_before


def test_the_partys_version_of_a_member_continues_the_old_fight_with_her_current_stats(gm, juno_levelled_up):
    reopen_first_fight(gm)
    gm.press("Shift+E", "Return", "Esc")
    assert (gm.pools("Juno").hits, gm.target("Juno").stats.hits) == (3, 20)
    set_hits(gm, Juno=2)
    gm.restart()
    end_fight(gm)
    assert (party_state(gm, "Juno"), gm.statblock("Juno").profile.stats.hits) == ((2, []), 20)


def test_ending_an_old_fight_again_does_not_end_a_newer_timed_condition(gm):
    play_fight(gm, Juno=6)
    gm.open_new_encounter()
    gm.apply_condition("Juno", "Dazed", turns=3)
    dazed = gm.statblock("Juno").with_state_of(gm.ruleset("Juno"), gm.target("Juno"))
    gm.campaign.statblocks.write("daze", {gm.key("Juno"): dazed})
    gm.campaign.party.execute(SetValues(who=gm.key("Juno"), values={"HITS": 7}))
    reopen_first_fight(gm)
    end_fight(gm)
    assert party_state(gm, "Juno") == (7, ["Dazed"])


def test_an_edit_that_is_not_kept_does_not_change_the_damage_from_before_the_fight(gm, juno_levelled_up):
    begin_later_fight(gm)
    gm.do(EditCombatant(who=gm.who("Juno"), profile=grit_profile("Juno", 8, side="party")))
    party_before = party_statblocks(gm)
    end_fight(gm)
    assert party_statblocks(gm) == party_before


def equip_armor(gm, ap):
    gm.act("Kara", "equip", piece="armor", size="medium", ap=ap, cost=10)


@pytest.fixture
def kara_bought_armor(gm):
    """The first fight is running, and in it Kara has changed her armor from AP 4 to AP 8."""
    gm.add_statblocks(make_profile("armor-points", "Kara", side="party", hp=20, ap=4))
    gm.begin()
    equip_armor(gm, 8)


@pytest.mark.parametrize("was_ended", [True, False], ids=["old", "paused"])
def test_armor_from_an_earlier_fight_does_not_replace_newer_armor(gm, kara_bought_armor, was_ended):
    if was_ended:
        end_fight(gm)
    begin_later_fight(gm)
    equip_armor(gm, 16)
    end_fight(gm)
    show_encounter(gm)
    if was_ended:
        gm.press("Ctrl+Z", "Shift+E")
    assert checked_choices(gm) == ["As in the party now: unhurt"]
    gm.press("Return")
    if was_ended:
        gm.press("Esc")
    end_fight(gm)
    assert gm.statblock("Kara").profile.stats.ap == 16


@pytest.mark.parametrize(("tick", "ap"), [(False, 16), (True, 8)])
def test_armor_from_a_running_fight_replaces_a_later_edit_only_if_ticked(gm, kara_bought_armor, tick, ap):
    gm.edit_statblock("Kara", make_profile("armor-points", "Kara", side="party", hp=20, ap=16))
    gm.press("Shift+E")
    box = gm.dialog.save_boxes[gm.who("Kara")]
    assert (box.isChecked(), box.text().endswith("(replaces later changes in the party)")) == (False, True)
    box.setChecked(tick)
    gm.press("Return")
    assert gm.statblock("Kara").profile.stats.ap == ap


@pytest.fixture
def paused_fight(gm):
    """The first fight was left with Juno at 2 and Vex at 4. They have fought again since, and been healed."""
    gm.begin()
    set_hits(gm, Juno=2, Vex=4)
    play_later_fight(gm, Juno=7, Vex=9)
    heal_party(gm)
    gm.restart()
    show_encounter(gm)


def test_a_paused_fight_asks_even_if_the_party_has_healed_back_to_how_it_began_that_fight(gm, paused_fight):
    assert checked_choices(gm) == ["As in the party now: unhurt"] * 2
    gm.press("Esc")
    gm.select("Juno")
    gm.menu("remove")
    assert gm.notice == "Juno had changed in the party, so the damage from this fight does not carry over."
    end_fight(gm)
    assert [each.state for each in party_statblocks(gm).values()] == [None, None]


def test_a_paused_fight_asks_only_once_and_its_damage_can_be_chosen(gm, paused_fight):
    for choice in gm.dialog.findChildren(QRadioButton)[::2]:
        choice.click()
    gm.press("Return", "Shift+E")
    assert isinstance(gm.dialog, EndDialog)
    gm.press("Return")
    assert (party_state(gm, "Juno"), party_state(gm, "Vex")) == ((2, []), (4, []))


def test_a_choice_that_a_correction_deletes_is_asked_again(gm, paused_fight):
    gm.press("Return")
    gm.encounter.correct(Replay(gm.encounter, Correction(gm.encounter.done, None)).run())
    gm.press("Shift+E")
    assert checked_choices(gm) == ["As in the party now: unhurt"] * 2


def test_a_paused_fight_that_matches_the_party_continues_without_asking(gm):
    gm.begin()
    play_later_fight(gm, Juno=7)
    heal_party(gm)
    show_encounter(gm)
    assert gm.dialog is None
    set_hits(gm, Juno=2)
    gm.press("Shift+E", "Return")
    assert party_state(gm, "Juno") == (2, [])


def test_reopening_an_old_fight_does_not_change_a_member_who_was_absent_from_the_later_one(gm):
    gm.begin()
    gm.apply_condition("Vex", "Curse")
    set_hits(gm, Vex=3)
    end_fight(gm)
    gm.campaign.party.execute(SetPlacement(targets=(gm.key("Vex"),), absent=True))
    play_later_fight(gm)
    reopen_first_fight(gm)
    assert gm.notice == "Undone: end the fight. Another fight has been played since, so Vex stays as they are today."
    assert party_state(gm, "Vex") == (3, ["Curse"])
    end_fight(gm)
    assert party_state(gm, "Vex") == (3, ["Curse"])


@pytest.mark.parametrize("how", ["redo", "restart and redo", "end"])
def test_ending_an_old_fight_changes_neither_the_party_nor_the_player_display_while_another_runs(gm, how):
    play_fight(gm, Vex=3)
    begin_later_fight(gm)
    running = gm.encounter.id
    reopen_first_fight(gm)
    assert party_state(gm, "Vex") == (3, [])
    if how == "restart and redo":
        gm.restart()
    if how == "end":
        end_fight(gm)
    else:
        gm.press("Ctrl+Y")
    assert (party_state(gm, "Vex"), gm.campaign.live_encounter) == ((3, []), running)
    show_encounter(gm, running)
    assert gm.dialog is None


def test_the_player_display_does_not_switch_to_a_paused_fight_when_a_later_one_ends(gm):
    gm.begin()
    play_later_fight(gm)
    assert gm.campaign.live_encounter == gm.encounter.id


def test_an_undo_or_a_redo_names_the_party_members_that_it_changes(gm):
    play_fight(gm, Vex=3)
    gm.press("Ctrl+Z")
    assert (gm.notice, party_state(gm, "Vex")) == ("Undone: end the fight. This changes Vex in the party.", (10, []))
    gm.press("Ctrl+Y")
    assert gm.notice == "Redone: end the fight. This changes Vex in the party."
    heal_party(gm)
    gm.press("Ctrl+3")
    gm.menu("undo")
    assert gm.notice.endswith("This changes Vex in the party.")


def test_a_condition_applied_in_a_prepared_fight_is_added_to_the_partys_current_state(gm):
    curse = gm.apply_condition("Vex", "Curse")
    begin_later_fight(gm, Vex=3)
    gm.apply_condition("Vex", "Limp")
    end_fight(gm)
    show_encounter(gm)
    assert (gm.dialog, gm.pools("Vex").hits, gm.conditions("Vex")) == (None, 3, ["Limp", "Curse"])
    heal_party(gm)
    assert (gm.pools("Vex").hits, gm.conditions("Vex")) == (10, ["Curse"])
    gm.campaign.history.undo()
    gm.begin()
    assert gm.replay(curse, gm.encounter.log.entry(curse.entry).command).differences == []
    end_fight(gm)
    assert party_state(gm, "Vex") == (3, ["Limp", "Curse"])


def test_damage_dealt_in_a_prepared_fight_is_replaced_by_newer_damage_but_its_condition_stays(gm):
    gm.apply_condition("Vex", "Curse")
    set_hits(gm, Vex=9)
    play_later_fight(gm, Vex=3)
    show_encounter(gm)
    assert checked_choices(gm) == ["As in the party now: HITS 3 of 10 · Curse"]
    gm.press("Return")
    play_fight(gm)
    assert party_state(gm, "Vex") == (3, ["Curse"])


def save_to_statblock(gm, name):
    gm.select(name)
    gm.press("Ctrl+B")


def test_saving_from_an_old_fight_asks_and_says_what_would_be_lost(gm):
    play_fight(gm, Juno=2)
    heal_party(gm)
    gm.edit_statblock("Juno", grit_profile("Juno", 14, side="party", notes="Level 3"))
    party_before = party_statblocks(gm)
    save_to_statblock(gm, "Juno")
    assert "You would lose what has changed there since: stats, notes and damage." in dialog_lines(gm)
    gm.press("Return")
    assert (gm.dialog, party_statblocks(gm)) == (None, party_before)
    save_to_statblock(gm, "Juno")
    gm.click(gm.dialog.confirm)
    assert (party_state(gm, "Juno"), gm.statblock("Juno").profile.notes) == ((2, []), "")


def test_saving_over_a_creature_that_was_edited_since_asks_too(gm):
    gm.begin()
    gm.edit_statblock("Goblin", grit_profile("Goblin", 5, notes="Cowardly"))
    save_to_statblock(gm, "Goblin")
    assert "You would lose what has changed there since: notes." in dialog_lines(gm)


@pytest.mark.parametrize("name", ["Juno", "Goblin"])
@pytest.mark.parametrize("begins", ["first", "after the edit", "never"])
def test_saving_edits_over_a_statblock_that_has_not_changed_asks_nothing(gm, name, begins):
    side = gm.statblock(name).profile.side
    gm.edit_statblock(name, grit_profile(name, 9, side=side))
    if begins == "first":
        gm.begin()
    for hits in (12, 13):
        gm.do(EditCombatant(who=gm.who(name), profile=grit_profile(name, hits, side=side)))
        if begins == "after the edit" and not gm.fight.has_begun:
            gm.begin()
        save_to_statblock(gm, name)
        assert (gm.dialog, gm.statblock(name).profile.stats.hits) == (None, hits)


@pytest.mark.parametrize("since", ["nothing", "renamed", "left"])
def test_a_guest_joins_the_party_only_once(gm, since):
    gm.add("Pip", side="party")
    play_fight(gm, Pip=7)
    play_later_fight(gm, Pip=3)
    if since == "renamed":
        gm.edit_statblock("Pip", grit_profile("Sir Pip", side="party"))
    elif since == "left":
        gm.campaign.party.execute(RemoveCombatants(targets=(gm.key("Pip"),)))
    party_before = party_statblocks(gm)
    reopen_first_fight(gm)
    end_fight(gm)
    assert party_statblocks(gm) == party_before


def test_ticking_a_guest_who_has_joined_since_replaces_them(gm):
    gm.add("Pip", side="party")
    play_fight(gm, Pip=7)
    play_later_fight(gm, Pip=3)
    reopen_first_fight(gm)
    gm.press("Shift+E")
    box = gm.dialog.save_boxes[gm.who("Pip")]
    assert box.text().endswith("(replace the one in the party)")
    box.click()
    gm.press("Return")
    assert (len(party_statblocks(gm)), party_state(gm, "Pip")) == (3, (7, []))


def test_ending_an_old_fight_does_not_bring_back_a_member_who_has_left_the_party(gm):
    play_fight(gm)
    gm.campaign.party.execute(RemoveCombatants(targets=(gm.key("Vex"),)))
    reopen_first_fight(gm)
    end_fight(gm)
    assert [each.profile.name for each in party_statblocks(gm).values()] == ["Juno"]
