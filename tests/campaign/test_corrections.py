"""Correcting, deleting and inserting past log entries."""

from inspect import isabstract

import pytest

from gritkeeper.campaign.snapshot import Snapshot
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.codec import COMMAND_CLASSES
from gritkeeper.domain.commands.conditions import ApplyCondition, ClearOneCondition
from gritkeeper.domain.commands.damage import FullRestore, SetValues
from gritkeeper.domain.commands.roster import AddCombatants, EditCombatant, Newcomer
from gritkeeper.domain.commands.turn_order import ActNow, Delay, NextTurn, SetInitiative
from gritkeeper.domain.values import Refusal
from tests.table import grit_profile, integrity_faults_of


@pytest.fixture
def hive(table):
    """Begin a fight of Orla, a Drone and a Queen. Afterwards, check that the file is undamaged."""
    table.add("Orla", side="party")
    table.add("Drone", hits=4, grit=0)
    table.add("Queen", hits=40, grit=0, dr=[{"value": 4, "type": "kinetic"}])
    table.begin()
    yield table
    assert integrity_faults_of(table.campaign.path) == []


def headlines(table):
    return [line.headline for line in table.encounter.log.lines()]


def test_a_damage_type_corrected_three_turns_late_changes_later_hits_and_can_be_undone(hive):
    wrong = hive.hit("Queen", "7 kinetic", by="Orla")
    hive.next_turns(3)
    hive.hit("Queen", "2d6+9 kinetic", by="Orla")
    before, lines, lost = hive.fight, headlines(hive), 37 - hive.pools("Queen").hits
    preview = hive.correct(wrong, hive.damage_command("Queen", "7 fire", by="Orla"))
    # The later roll stands, and now meets DR 4 in place of 3.
    assert preview == [f"Queen: HITS {37 - lost} → {33 - lost + 1}, kinetic DR 2 → 3"]
    assert headlines(hive) == [
        line.replace("7 kinetic", "7 fire (corrected)") if line.endswith("· 7 kinetic") else line for line in lines
    ]
    assert [(step.before, step.after) for step in hive.encounter.erosion.of(hive.who("Queen"))] == [(4, 3)]
    after = hive.fight
    hive.reopen()
    assert hive.encounter.undo().label == "correct 7 kinetic to Queen"
    assert (hive.fight, headlines(hive), len(hive.encounter.erosion.of(hive.who("Queen")))) == (before, lines, 2)
    hive.encounter.redo()
    assert (hive.fight, len(hive.encounter.erosion.of(hive.who("Queen")))) == (after, 1)


def test_a_step_after_undoing_a_correction_keeps_the_old_entries_in_the_log(hive):
    wrong = hive.hit("Queen", 5)
    hive.correct(wrong)
    hive.encounter.undo()
    for _ in range(3):
        hive.hit("Queen", 1)
    assert [line[-1] for line in headlines(hive)[-4:]] == ["5", "1", "1", "1"]


def test_each_later_command_keeps_the_rules_that_it_had(table):
    table.add_in_game("typed-damage", "Knight", hp=100, deflection=90)
    wrong = table.hit("Knight", 20)
    table.set_house_rules("typed-damage", cap=50)
    table.hit("Knight", 20)
    table.set_house_rules("typed-damage", cap=0)
    assert table.correct(wrong, table.damage_command("Knight", 40)) == ["Knight: HP 85 → 80"]
    assert Snapshot(table.encounter, wrong.entry).rulesets["typed-damage"].house.cap == 75


def test_a_hit_that_went_to_armor_first_does_so_again_in_a_replay(table):
    table.add_in_game("armor-points", "Ana", hp=20, ap=10)
    wrong = table.hit("Ana", 8)
    table.hit("Ana", 6)
    table.correct(wrong, table.damage_command("Ana", 8, to_ap=0))
    assert (table.pools("Ana").hp, table.pools("Ana").ap) == (12, 4)


def test_a_turn_that_was_skipped_stays_skipped_and_is_named(hive):
    wrong = hive.hit("Drone", 4)
    assert hive.next_turns(2) == ["Queen", "Orla"]
    assert hive.correct(wrong, hive.damage_command("Drone", 1)) == [
        "Drone: HITS 0 → 3",
        "Drone is no longer down",
        "Round 1: Drone could act, but the turn passes on, and that does not change.",
    ]
    assert (hive.round, hive.active, hive.next_turns()) == (2, "Orla", ["Drone"])


def test_a_turn_that_was_played_stays_played_and_is_named_once(hive):
    first = hive.hit("Queen", 1)
    wrong = hive.hit("Drone", 1)
    hive.next_turns()
    hive.hit("Orla", 2, by="Drone")
    preview = hive.correct(wrong, hive.damage_command("Drone", 9))
    assert preview[1:] == [
        "Drone is now down",
        "Round 1: Drone is down, but this turn was played, and that does not change.",
    ]
    assert (hive.active, hive.pools("Orla").hits) == ("Drone", 8)
    assert hive.correct(first) == ["Queen: HITS 39 → 40"]


def test_a_forgotten_next_turn_takes_the_place_of_the_late_one(table):
    table.add("Orla", side="party")
    table.add("Warden", grit=5)
    table.begin()
    last = table.hit("Warden", 4)
    table.hit("Warden", 4)
    table.next_turns(2)
    assert table.correct(last, NextTurn(), inserted=True) == [
        "Warden: HITS 7 → 10, Grit filled 0 → 4",
        "Round 1: “Next turn (Warden)” no longer fits, and is left out. The turn of Warden has begun already.",
    ]
    assert (table.round, table.active) == (2, "Orla")


def test_changing_the_order_afterwards_moves_no_turn_that_was_played(hive):
    last = hive.do(ActNow(who=hive.who("Queen")))
    assert hive.next_turns(2) == ["Queen", "Drone"]
    assert hive.correct(last) == []
    assert (hive.round, hive.active) == (1, "Drone")


def test_a_delay_is_kept_though_those_it_waited_for_are_now_down(hive):
    last = hive.hit("Queen", 1)
    hive.next_turns()
    hive.do(Delay())
    assert hive.correct(last, hive.damage_command("Queen", 99))[1:] == [
        "Queen is now down",
        "Round 1: Queen is down, but this turn was played, and that does not change.",
    ]
    assert hive.next_turns() == ["Drone"]


def test_an_inserted_condition_ticks_on_the_turns_since(hive):
    last = hive.hit("Queen", 1)
    hive.next_turns(5)
    preview = hive.correct(last, ApplyCondition(targets=(hive.who("Queen"),), name="Burning", amount=3), inserted=True)
    assert preview == ["Queen: HITS 39 → 33, now Burning 3"]


def test_a_value_set_by_hand_gets_a_warning_and_its_entry_can_be_dropped(hive):
    wrong = hive.hit("Queen", 5)
    hive.do(SetValues(who=hive.who("Drone"), values={"HITS": 2}))
    by_hand = hive.do(SetValues(who=hive.who("Queen"), values={"HITS": 30}))
    replay = hive.replay(wrong, hive.damage_command("Queen", 7))
    assert replay.differences == []
    assert replay.cautions == [
        ("Round 1: HITS of Queen was set by hand, which cancels the correction there.", by_hand.entry)
    ]
    assert hive.correct(wrong, hive.damage_command("Queen", 7), dropped=[by_hand.entry]) == ["Queen: HITS 30 → 33"]


def test_what_no_longer_fits_is_named_and_never_lands_on_something_else(hive):
    wrong = hive.apply_condition("Queen", "Prone")
    hive.apply_condition("Queen", "Stunned", rounds=5)
    hive.do(ClearOneCondition.for_index(hive.fight, hive.who("Queen"), 0))
    assert hive.correct(wrong) == [
        "Round 1: “Queen · Prone cleared” no longer fits, and is left out. Queen no longer has that condition."
    ]
    assert hive.conditions("Queen") == ["Stunned"]


def test_a_correction_that_does_not_fit_itself_is_refused(hive):
    last = hive.hit("Queen", 1)
    hive.add("Late")
    with pytest.raises(Refusal, match="no longer in the fight"):
        hive.replay(last, SetInitiative(who=hive.who("Late"), initiative=3), inserted=True)
    stale = hive.replay(last)
    hive.hit("Queen", 1)
    with pytest.raises(Refusal, match="moved on"):
        hive.encounter.correct(stale)
    carry_over.end_fight(hive.encounter)
    with pytest.raises(Refusal, match="is over"):
        hive.replay(last)


def test_an_entry_from_before_the_fight_began_is_replayed_on_the_party_as_it_then_was(table):
    first = table.do(AddCombatants(profile=grit_profile("Rat"), newcomers=(Newcomer(who=1),)))
    table.add_statblocks(grit_profile("Vex", hits=12, side="party"))
    table.hit("Vex", 5)
    table.begin()
    table.edit_statblock("Vex", grit_profile("Vex", hits=50, side="party"))
    assert table.correct(first) == ["Rat is not in the fight", "It is the turn of Vex, in round 1"]
    assert (table.names, table.pools("Vex").hits, integrity_faults_of(table.campaign.path)) == (["Vex"], 7, [])


def test_a_member_who_has_left_is_corrected_in_the_party_unless_changed_since(table):
    table.add_statblocks(grit_profile("Vex", hits=12, side="party"))
    table.add("Rat")
    table.begin()
    wrong, right_hit = table.hit("Vex", 5), table.damage_command("Vex", 2)
    table.remove("Vex")
    assert table.correct(wrong, right_hit) == ["Vex had left the fight, and is corrected in the party too."]
    assert table.statblock("Vex").state.pools["hits"] == 10
    table.encounter.undo()
    assert table.statblock("Vex").state.pools["hits"] == 7
    table.edit_statblock("Vex", grit_profile("Vex", hits=20, side="party"))
    assert table.correct(wrong, right_hit) == ["Vex has changed since leaving the fight, and stays so in the party."]


def test_a_snapshot_shows_the_fight_after_an_entry_and_refuses_commands(hive):
    first = hive.hit("Queen", "9 kinetic")
    fight_then = hive.fight
    hive.next_turns(2)
    hive.remove("Drone")
    hive.correct(hive.hit("Queen", "9 kinetic"), hive.damage_command("Queen", "8 kinetic"))
    past = Snapshot(hive.encounter, first.entry)
    assert (past.fight, len(past.erosion.of(hive.who("Queen")))) == (fight_then, 1)
    with pytest.raises(Refusal):
        past.execute(NextTurn())


def test_every_kind_of_command_can_be_read_back():
    def subclasses(base):
        return {subclass for kind in base.__subclasses__() for subclass in (kind, *subclasses(kind))}

    assert {kind for kind in subclasses(Command) if not (kind.__name__.startswith("_") or isabstract(kind))} == set(
        COMMAND_CLASSES.values()
    )


@pytest.fixture
def with_vex(table):
    table.add_statblocks(grit_profile("Vex", hits=20, side="party"))
    table.add("Rat")
    table.begin()
    return table


def test_a_member_who_left_unhurt_is_corrected_too(with_vex):
    wrong, right_hit = with_vex.hit("Rat", 1), with_vex.damage_command("Vex", 5)
    with_vex.remove("Vex")
    assert with_vex.correct(wrong, right_hit)[-1] == "Vex had left the fight, and is corrected in the party too."
    assert with_vex.statblock("Vex").state.pools["hits"] == 15


@pytest.mark.parametrize("leaves_again", [False, True])
def test_a_member_who_came_back_brings_the_corrected_damage(with_vex, leaves_again):
    wrong, right_hit = with_vex.hit("Vex", 5), with_vex.damage_command("Vex", 9)
    with_vex.remove("Vex")
    with_vex.add_from_statblock("Vex")
    with_vex.hit("Vex", 1)
    if leaves_again:
        with_vex.remove("Vex")
    with_vex.correct(wrong, right_hit)
    carry_over.end_fight(with_vex.encounter)
    assert with_vex.statblock("Vex").state.pools["hits"] == 10


@pytest.mark.parametrize(
    ("old_damage", "new_damage", "active", "warning"),
    [
        (9, 1, "Ogre", "Gob 2 could go on, but the turn had passed"),
        (1, 9, "Gob 2", "Gob 2 is down, but this turn went on"),
    ],
)
def test_removing_the_active_one_of_a_group_passes_the_turn_as_it_did(table, old_damage, new_damage, active, warning):
    table.add("Gob 1", "Gob 2", "Ogre", hits=4, grit=0)
    table.set_placement("Gob 1", "Gob 2", grouped=True)
    table.begin()
    wrong = table.hit("Gob 2", old_damage)
    table.remove("Gob 1")
    assert (table.correct(wrong, table.damage_command("Gob 2", new_damage))[-1], table.active) == (
        f"Round 1: {warning}, and that does not change.",
        active,
    )


def test_a_later_rename_does_not_undo_a_corrected_statblock(table):
    wrong = table.do(AddCombatants(profile=grit_profile("Ogre", grit=0), newcomers=(Newcomer(who=1),)))
    table.hit("Ogre", 3)
    table.do(EditCombatant(who=1, profile=grit_profile("Gruk", grit=0)))
    table.correct(wrong, AddCombatants(profile=grit_profile("Ogre", hits=30, grit=0), newcomers=(Newcomer(who=1),)))
    assert (table.pools("Gruk").hits, table.target("Gruk").stats.hits) == (27, 30)


def test_the_preview_names_who_goes_next_and_a_condition_that_a_full_restore_cancels(hive):
    last = hive.hit("Queen", 0)
    assert hive.replay(hive.do(ActNow(who=hive.who("Queen")))).differences == [
        "Still to act in this round: Drone, Queen"
    ]
    hive.do(FullRestore(targets=(hive.who("Queen"),)))
    assert hive.correct(last, ApplyCondition(targets=(hive.who("Queen"),), name="Prone"), inserted=True) == [
        "Round 1: the conditions of Queen were set by hand, which cancels the correction there."
    ]
