"""The window corrects, deletes and inserts the entries of a boss fight."""

import pytest

from gritkeeper.campaign.corrections.replay import Correction, Replay
from gritkeeper.campaign.snapshot import Snapshot
from gritkeeper.domain.commands.abilities import GiveItem, UseAbility
from gritkeeper.domain.commands.clocks import AdvanceClock, SetClock
from gritkeeper.domain.commands.interrupts import Interrupt, Ready, Resume
from gritkeeper.domain.commands.log_only import RollDice, WriteLogNote
from gritkeeper.domain.commands.placement import SetLeader, Withdraw
from gritkeeper.domain.commands.turn_order import NextTurn, SetInitiative, SetRound
from gritkeeper.domain.fight.clocks import Clock
from gritkeeper.ui.corrections.editor_factory import command_editor_for
from tests.effects import add, attack, give_effect, health, value_of

BOSS, VEX, ORLA = 1, 2, 3


@pytest.fixture
def lair(gm):
    attacks = [
        {"name": "Claw", "damage": "2", "uses": 3, "times": 2},
        {"name": "Ward", "condition": "Ward: DR +2", "item": "Relic"},
    ]
    add(gm, "grit", "Boss", initiative=9, attacks=attacks, traits=[{"name": "Roar", "uses": 1}])
    add(gm, "grit", "Vex", {"dr": [{"value": 3}]}, initiative=5, side="ally")
    add(gm, "grit", "Orla", initiative=3, side="ally")
    gm.do(SetClock(clock=Clock(id=1, name="Doom", size=6)))
    gm.begin()
    return gm


def open_editor(gm, update):
    gm.view_past(update.entry)
    gm.press("E")


def test_an_untouched_editor_changes_nothing_and_every_entry_can_be_deleted(lair):
    first = give_effect(lair, "Vex", "Acid: 1d6 fire each turn, DR -1, resist cold, CON save ends, 3 rounds", by="Boss")
    lair.act("Vex", "temp", amount=4, turns=2)
    lair.act("Boss", "stop_concentrating")
    attack(lair, "Boss", "Claw", "Vex")
    attack(lair, "Boss", "Claw", "Vex", continues=True)
    commands = [
        *(UseAbility(by=BOSS, name="Ward", targets=(VEX, ORLA)), UseAbility(by=BOSS, name="Roar"), NextTurn()),
        *(GiveItem(who=BOSS, to=VEX, name="Relic"), SetInitiative(who=BOSS, initiative=(9, "end")), SetRound(round=4)),
        *(Ready(who=ORLA, trigger="it moves"), Ready(who=ORLA, trigger=None), Interrupt(who=ORLA), Resume()),
        *(SetClock(clock=Clock(id=2, name="Tide", size=4, secret=True)), AdvanceClock(id=2, steps=3)),
        *(RollDice(formula="1d20", total=7, faces="7", who=VEX), WriteLogNote(text="<b>Dark</b>", shown=True)),
        *(SetLeader(targets=(ORLA,), leader=VEX), Withdraw(targets=(ORLA,), how="fled")),
    ]
    for command in commands:
        lair.do(command)
    for number, entry in lair.encounter.log.entries(first.entry).items():
        editor = command_editor_for(Snapshot(lair.encounter, number), entry.command)
        assert (editor and editor.command()) == (None if entry.command == Resume() else entry.command)
        Replay(lair.encounter, Correction(number, None)).run()


@pytest.mark.parametrize(
    ("step", "typed", "expected"),
    [
        (lambda gm: gm.act("Vex", "temp", amount=4), "6", "Vex: temporary health 4 → 6"),
        (lambda gm: gm.do(SetRound(round=4)), "6", "It is the turn of Boss, in round 6"),
        (lambda gm: gm.do(AdvanceClock(id=1)), "3", "The clock Doom: 1 → 3 of 6"),
        (lambda gm: gm.do(SetInitiative(who=BOSS, initiative=9)), "9, 4", "2 turns a round, initiative 9 and 4"),
    ],
)
def test_typing_in_the_first_field_corrects_the_entry(lair, step, typed, expected):
    open_editor(lair, step(lair))
    lair.type(typed)
    assert expected in lair.correction_preview()
    lair.press("Return")
    assert (lair.dialog, lair.encounter.undo_label[:8]) == (None, "correct ")


@pytest.mark.parametrize(
    ("command", "expected"),
    [(RollDice(formula="1d20", total=7, faces="7"), "Roll 1d20: 17"), (WriteLogNote(text="Dark"), "Note · 17")],
)
def test_a_roll_or_a_note_is_corrected_in_the_log(lair, command, expected):
    open_editor(lair, lair.do(command))
    lair.type("17")
    lair.press("Return")
    assert list(lair.encounter.log.lines())[-1].headline == f"{expected} (corrected)"


def test_a_real_roll_is_typed_over_a_ticks_dice(lair):
    give_effect(lair, "Orla", "Acid: 1d4 each turn")
    lair.next_turns()
    open_editor(lair, lair.do(NextTurn()))
    lair.type("9")
    lair.press("Return")
    assert health(lair, "Orla") == 11


def test_a_ward_is_moved_to_another_target(lair):
    open_editor(lair, lair.do(UseAbility(by=BOSS, name="Ward", targets=(VEX,))))
    lair.widget("Target").setCurrentText("Orla")
    lair.click_button("Correct it")
    assert (lair.conditions("Vex"), lair.conditions("Orla")) == ([], ["Ward"])


def test_the_last_hit_is_found_behind_rolls_and_ticks_and_gets_pierce_without_paying_again(lair):
    give_effect(lair, "Vex", "Acid: 1 each turn")
    attack(lair, "Boss", "Claw", "Vex", 2)
    attack(lair, "Boss", "Claw", "Vex", 2, continues=True)
    lair.do(RollDice(formula="1d20", total=7))
    lair.next_turns()
    lair.press("Z")
    lair.correction_field("pierce").write(2)
    lair.click_button("Correct it")
    assert (health(lair, "Vex"), value_of(lair, "Boss", "Claw uses")) == (18, 2)


@pytest.mark.parametrize(
    ("kind", "typed", "expected"),
    [
        ("Temporary health", "5", "temporary health 0 → 5"),
        ("An ability", "", "now Ward (DR +2)"),
        ("Fleeing", "", "has fled"),
        ("A clock's advance", "2", "The clock Doom: 0 → 2 of 6"),
        ("A note", "The lights fail", "Only the log changes"),
        ("A round number", "3", "It is the turn of Vex, in round 3"),
    ],
)
def test_what_was_forgotten_is_inserted(lair, kind, typed, expected):
    entry = lair.hit("Orla", 1).entry
    lair.next_turns()
    lair.view_past(entry)
    lair.press("Ins")
    lair.pick_option("What was forgotten", kind)
    lair.type(typed)
    assert expected in lair.correction_preview()
    lair.click_button("Insert it")
    assert (lair.dialog, lair.encounter.undo_label[:7]) == (None, "insert ")
