"""Nothing that the GM does in an old, paused or prepared fight changes today's party behind their back."""

import pytest
from PySide6.QtWidgets import QLabel, QRadioButton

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


def party(gm):
    return gm.campaign.statblocks.read((), and_party=True)


def in_party(gm, name):
    """Return their HITS and their conditions."""
    target = gm.campaign.party.fight.target(gm.key(name))
    return target.pools.hits, [each.name for each in target.conditions]


def set_hits(gm, **left):
    for name, hits in left.items():
        gm.do(SetValues(who=gm.who(name), values={"HITS": hits}))


def end(gm):
    """End the fight with Enter alone."""
    gm.press("Shift+E")
    if isinstance(gm.dialog, ConflictDialog):
        gm.press("Return")
    gm.press("Return")
    assert (gm.dialog, gm.fight.turn.ended) == (None, True)


def play(gm, **left):
    gm.begin()
    set_hits(gm, **left)
    end(gm)


def begin_another(gm, **left):
    gm.open_new_encounter("Later")
    gm.add_from_statblock("Goblin")
    gm.begin()
    set_hits(gm, **left)


def play_another(gm, **left):
    begin_another(gm, **left)
    end(gm)


def make_whole(gm):
    gm.campaign.party.execute(FullRestore(targets=tuple(party(gm))))


def go_to(gm, id_=1):
    gm.screen.show_encounter(id_)
    gm.settle()


def reopen_the_first(gm):
    go_to(gm)
    gm.press("Ctrl+Z")


def ticked(gm):
    return [each.text() for each in gm.dialog.findChildren(QRadioButton) if each.isChecked()]


def said(gm):
    return [each.text() for each in gm.dialog.findChildren(QLabel)]


@pytest.fixture
def levelled(gm):
    """Juno had 8 HITS in the first fight. She now has 3 of 20, and DR 1 of 3."""
    play(gm, Juno=6)
    make_whole(gm)
    gm.edit_statblock("Juno", grit_profile("Juno", 20, dr=3, side="party"))
    begin_another(gm)
    gm.do(SetValues(who=gm.who("Juno"), values={"HITS": 3, "DR": 1}))
    end(gm)
    return gm


def test_one_taken_from_the_party_is_not_squeezed_through_her_old_stats(levelled):
    today = party(levelled)
    reopen_the_first(levelled)
    end(levelled)
    assert party(levelled) == today
    levelled.press("Ctrl+Z")
    end(levelled)
    assert party(levelled) == today


def test_one_taken_from_the_party_fights_on_with_todays_stats(levelled):
    reopen_the_first(levelled)
    levelled.press("Shift+E", "Return", "Esc")
    assert (levelled.pools("Juno").hits, levelled.target("Juno").stats.hits) == (3, 20)
    set_hits(levelled, Juno=2)
    levelled.restart()
    end(levelled)
    assert (in_party(levelled, "Juno"), levelled.statblock("Juno").profile.stats.hits) == ((2, []), 20)


def test_ending_an_old_fight_again_ends_no_timed_condition_of_today(gm):
    play(gm, Juno=6)
    gm.open_new_encounter()
    gm.apply_condition("Juno", "Dazed", turns=3)
    dazed = gm.statblock("Juno").with_state_of(gm.ruleset("Juno"), gm.target("Juno"))
    gm.campaign.statblocks.write("daze", {gm.key("Juno"): dazed})
    gm.campaign.party.execute(SetValues(who=gm.key("Juno"), values={"HITS": 7}))
    reopen_the_first(gm)
    end(gm)
    assert in_party(gm, "Juno") == (7, ["Dazed"])


def test_an_edit_that_is_not_kept_leaves_hurts_that_the_fight_never_touched(levelled):
    begin_another(levelled)
    levelled.do(EditCombatant(who=levelled.who("Juno"), profile=grit_profile("Juno", 8, side="party")))
    today = party(levelled)
    end(levelled)
    assert party(levelled) == today


def equip(gm, ap):
    gm.act("Kara", "equip", piece="armor", size="medium", ap=ap, cost=10)


@pytest.fixture
def armored(gm):
    gm.add_statblocks(make_profile("armor-points", "Kara", side="party", hp=20, ap=4))
    gm.begin()
    equip(gm, 8)
    return gm


@pytest.mark.parametrize("was_ended", [True, False], ids=["old", "paused"])
def test_armor_from_an_earlier_fight_does_not_replace_todays(armored, was_ended):
    if was_ended:
        end(armored)
    begin_another(armored)
    equip(armored, 16)
    end(armored)
    go_to(armored)
    if was_ended:
        armored.press("Ctrl+Z", "Shift+E")
    assert ticked(armored) == ["As in the party now: unhurt"]
    armored.press("Return")
    if was_ended:
        armored.press("Esc")
    end(armored)
    assert armored.statblock("Kara").profile.stats.ap == 16


@pytest.mark.parametrize(("tick", "ap"), [(False, 16), (True, 8)])
def test_armor_from_a_running_fight_replaces_a_later_edit_only_if_ticked(armored, tick, ap):
    armored.edit_statblock("Kara", make_profile("armor-points", "Kara", side="party", hp=20, ap=16))
    armored.press("Shift+E")
    box = armored.dialog.save_boxes[armored.who("Kara")]
    assert (box.isChecked(), box.text().endswith("(replaces later changes in the party)")) == (False, True)
    box.setChecked(tick)
    armored.press("Return")
    assert armored.statblock("Kara").profile.stats.ap == ap


@pytest.fixture
def paused(gm):
    """The first fight was left with Juno at 2 and Vex at 4. They have fought again since, and are whole."""
    gm.begin()
    set_hits(gm, Juno=2, Vex=4)
    play_another(gm, Juno=7, Vex=9)
    make_whole(gm)
    gm.restart()
    go_to(gm)
    return gm


def test_a_paused_fight_asks_though_the_party_is_as_whole_as_it_came_in(paused):
    assert ticked(paused) == ["As in the party now: unhurt"] * 2
    paused.press("Esc")
    paused.select("Juno")
    paused.menu("remove")
    assert paused.notice == "Juno had changed in the party, so the damage from this fight does not carry over."
    end(paused)
    assert [each.state for each in party(paused).values()] == [None, None]


def test_a_paused_fight_is_asked_about_once_and_its_hurts_can_be_chosen(paused):
    for choice in paused.dialog.findChildren(QRadioButton)[::2]:
        choice.click()
    paused.press("Return", "Shift+E")
    assert isinstance(paused.dialog, EndDialog)
    paused.press("Return")
    assert (in_party(paused, "Juno"), in_party(paused, "Vex")) == ((2, []), (4, []))


def test_a_choice_that_a_correction_deletes_is_asked_again(paused):
    paused.press("Return")
    paused.encounter.correct(Replay(paused.encounter, Correction(paused.encounter.done, None)).run())
    paused.press("Shift+E")
    assert ticked(paused) == ["As in the party now: unhurt"] * 2


def test_a_paused_fight_that_agrees_with_the_party_goes_on_with_no_question(gm):
    gm.begin()
    play_another(gm, Juno=7)
    make_whole(gm)
    go_to(gm)
    assert gm.dialog is None
    set_hits(gm, Juno=2)
    gm.press("Shift+E", "Return")
    assert in_party(gm, "Juno") == (2, [])


def test_undoing_an_old_end_leaves_one_who_was_absent_from_the_later_fight(gm):
    gm.begin()
    gm.apply_condition("Vex", "Curse")
    set_hits(gm, Vex=3)
    end(gm)
    gm.campaign.party.execute(SetPlacement(targets=(gm.key("Vex"),), absent=True))
    play_another(gm)
    reopen_the_first(gm)
    assert gm.notice == "Undone: end the fight. Another fight has been played since, so Vex stays as they are today."
    assert in_party(gm, "Vex") == (3, ["Curse"])
    end(gm)
    assert in_party(gm, "Vex") == (3, ["Curse"])


@pytest.mark.parametrize("how", ["redo", "restart and redo", "end"])
def test_an_old_end_leaves_the_party_and_the_display_to_a_fight_that_is_running(gm, how):
    play(gm, Vex=3)
    begin_another(gm)
    running = gm.encounter.id
    reopen_the_first(gm)
    assert in_party(gm, "Vex") == (3, [])
    if how == "restart and redo":
        gm.restart()
    if how == "end":
        end(gm)
    else:
        gm.press("Ctrl+Y")
    assert (in_party(gm, "Vex"), gm.campaign.live_encounter) == ((3, []), running)
    go_to(gm, running)
    assert gm.dialog is None


def test_the_display_does_not_turn_to_a_paused_fight_when_a_later_one_ends(gm):
    gm.begin()
    play_another(gm)
    assert gm.campaign.live_encounter == gm.encounter.id


def test_an_undo_or_a_redo_names_those_whom_it_changes_in_the_party(gm):
    play(gm, Vex=3)
    gm.press("Ctrl+Z")
    assert (gm.notice, in_party(gm, "Vex")) == ("Undone: end the fight. This changes Vex in the party.", (10, []))
    gm.press("Ctrl+Y")
    assert gm.notice == "Redone: end the fight. This changes Vex in the party."
    make_whole(gm)
    gm.press("Ctrl+3")
    gm.menu("undo")
    assert gm.app.screens["bestiary"].notice.text().endswith("This changes Vex in the party.")


def test_a_curse_given_in_a_prepared_fight_goes_with_todays_hurts(gm):
    curse = gm.apply_condition("Vex", "Curse")
    begin_another(gm, Vex=3)
    gm.apply_condition("Vex", "Limp")
    end(gm)
    go_to(gm)
    assert (gm.dialog, gm.pools("Vex").hits, gm.conditions("Vex")) == (None, 3, ["Limp", "Curse"])
    make_whole(gm)
    assert (gm.pools("Vex").hits, gm.conditions("Vex")) == (10, ["Curse"])
    gm.campaign.history.undo()
    gm.begin()
    assert gm.replay(curse, gm.encounter.log.entry(curse.entry).command).differences == []
    end(gm)
    assert in_party(gm, "Vex") == (3, ["Limp", "Curse"])


def test_hurts_given_in_a_prepared_fight_give_way_to_todays_and_the_curse_stays(gm):
    gm.apply_condition("Vex", "Curse")
    set_hits(gm, Vex=9)
    play_another(gm, Vex=3)
    go_to(gm)
    assert ticked(gm) == ["As in the party now: HITS 3 of 10 · Curse"]
    gm.press("Return")
    play(gm)
    assert in_party(gm, "Vex") == (3, ["Curse"])


def save(gm, name):
    gm.select(name)
    gm.press("Ctrl+B")


def test_saving_from_an_old_fight_asks_and_says_what_would_be_lost(gm):
    play(gm, Juno=2)
    make_whole(gm)
    gm.edit_statblock("Juno", grit_profile("Juno", 14, side="party", notes="Level 3"))
    today = party(gm)
    save(gm, "Juno")
    assert "You would lose what has changed there since: stats, notes and hurts." in said(gm)
    gm.press("Return")
    assert (gm.dialog, party(gm)) == (None, today)
    save(gm, "Juno")
    gm.click(gm.dialog.confirm)
    assert (in_party(gm, "Juno"), gm.statblock("Juno").profile.notes) == ((2, []), "")


def test_saving_over_a_creature_that_was_edited_since_asks_too(gm):
    gm.begin()
    gm.edit_statblock("Goblin", grit_profile("Goblin", 5, notes="Cowardly"))
    save(gm, "Goblin")
    assert "You would lose what has changed there since: notes." in said(gm)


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
        save(gm, name)
        assert (gm.dialog, gm.statblock(name).profile.stats.hits) == (None, hits)


@pytest.mark.parametrize("since", ["nothing", "renamed", "left"])
def test_a_guest_joins_the_party_only_once(gm, since):
    gm.add("Pip", side="party")
    play(gm, Pip=7)
    play_another(gm, Pip=3)
    if since == "renamed":
        gm.edit_statblock("Pip", grit_profile("Sir Pip", side="party"))
    elif since == "left":
        gm.campaign.party.execute(RemoveCombatants(targets=(gm.key("Pip"),)))
    today = party(gm)
    reopen_the_first(gm)
    end(gm)
    assert party(gm) == today


def test_ticking_a_guest_who_has_joined_since_replaces_them(gm):
    gm.add("Pip", side="party")
    play(gm, Pip=7)
    play_another(gm, Pip=3)
    reopen_the_first(gm)
    gm.press("Shift+E")
    box = gm.dialog.save_boxes[gm.who("Pip")]
    assert box.text().endswith("(replace the one in the party)")
    box.click()
    gm.press("Return")
    assert (len(party(gm)), in_party(gm, "Pip")) == (3, (7, []))


def test_a_member_who_has_left_the_party_does_not_come_back_with_an_old_end(gm):
    play(gm)
    gm.campaign.party.execute(RemoveCombatants(targets=(gm.key("Vex"),)))
    reopen_the_first(gm)
    end(gm)
    assert [each.profile.name for each in party(gm).values()] == ["Juno"]
