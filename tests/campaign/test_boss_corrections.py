"""Corrections of fights that have effects, abilities, clocks and rounds set by hand."""

import pytest

from gritkeeper.domain.commands.clocks import AdvanceClock, SetClock
from gritkeeper.domain.commands.damage import RunAction
from gritkeeper.domain.commands.interrupts import Interrupt, Ready
from gritkeeper.domain.commands.placement import Withdraw
from gritkeeper.domain.commands.turn_order import NextTurn, SetInitiative, SetRound
from gritkeeper.domain.fight.clocks import Clock
from gritkeeper.domain.fight.transaction import TickRoll
from tests.effects import add, attack, effect_command, give_effect, health, value_of

VEX, BOSS = 1, 2


@pytest.fixture
def fight(table):
    add(table, "grit", "Vex", initiative=9)
    attacks = [{"name": "Claw", "damage": "1", "recharge": 5, "counter": "Heat", "cost": -2}]
    stats = {"phases": [{"name": "Rage", "below_percent": 50}], "items": [{"name": "Belt"}]}
    counters = [{"name": "Heat", "maximum": 6, "starts": "empty"}]
    add(table, "grit", "Boss", stats, initiative=5, attacks=attacks, counters=counters)
    table.do(SetClock(clock=Clock(id=1, name="Doom", size=6)))
    table.begin()
    return table


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (lambda t: t.act("Boss", "temp", amount=5), "Boss: temporary health 5 → 0"),
        (lambda t: t.act("Boss", "item", name="Belt", equipped=False), "Boss: Belt is equipped"),
        (lambda t: t.hit("Boss", 11), "Boss: HITS 9 → 20, no longer in Rage"),
        (lambda t: attack(t, "Boss", "Claw", "Vex", 0), "Boss: Claw uses 0 → 1, Heat 2 → 0"),
        (lambda t: t.do(AdvanceClock(id=1, steps=2)), "The clock Doom: 2 → 0 of 6"),
        (lambda t: t.do(SetClock(clock=Clock(id=2, name="Tide", size=4))), "The clock Tide is gone"),
        (lambda t: t.do(Withdraw(targets=(BOSS,), how="fled")), "Boss: still in the fight"),
        (lambda t: t.do(Ready(who=VEX, trigger="it moves")), "Vex: no readied action"),
        (lambda t: t.do(Interrupt(who=BOSS)), "It is the turn of Vex, in round 1"),
        (lambda t: t.do(SetInitiative(who=BOSS, initiative=(5, 2))), "Boss: 1 turn a round, initiative 5"),
    ],
)
def test_the_preview_names_what_a_deletion_changes(fight, step, expected):
    assert fight.correct(step(fight))[0] == expected


def test_a_corrected_effect_changes_the_later_hits_and_the_preview_names_it(fight):
    ward = give_effect(fight, "Boss", "Ward: DR +1")
    fight.hit("Boss", 5)
    preview = fight.correct(ward, effect_command(fight, "Boss", "Ward: DR +3"))
    assert preview == ["Boss: HITS 16 → 18, no longer Ward (DR +1), now Ward (DR +3)"]


@pytest.mark.parametrize(
    ("first", "corrected", "last_round"), [(7, None, 5), (7, 20, 22), (7, 1, 3), (1, None, 5), (1, 9, 11)]
)
def test_a_corrected_round_number_renames_the_later_rounds_and_plays_the_same_turns(
    fight, first, corrected, last_round
):
    give_effect(fight, "Boss", "Acid: 1 each turn")
    fight.next_turns(4)
    entry = fight.do(SetRound(round=first))
    fight.next_turns(5)
    preview = fight.correct(entry, corrected and SetRound(round=corrected))
    assert (preview, health(fight, "Boss")) == ([f"It is the turn of Boss, in round {last_round}"], 15)


def test_an_inserted_round_number_holds_until_the_round_is_set_again(fight):
    burning = give_effect(fight, "Boss", "Acid: 1 each turn")
    fight.next_turns(2)
    fight.do(SetRound(round=4))
    fight.next_turns(3)
    assert fight.correct(burning, SetRound(round=30), inserted=True) == []
    assert {line.round for line in fight.encounter.log.lines()} == {0, 1, 30, 31, 4, 5}


def test_a_turn_that_was_skipped_still_ticks_though_its_round_number_comes_again(fight):
    add(fight, "grit", "Rat", initiative=7)
    first = give_effect(fight, "Rat", "Slow: 1 turn")
    fight.do(Withdraw(targets=(3,), how="fled"))
    fight.next_turns(2)
    fight.do(Withdraw(targets=(3,), how=None))
    fight.do(SetRound(round=1))
    fight.next_turns()
    lines = [line.summary for line in fight.encounter.log.lines()]
    assert fight.correct(first, fight.encounter.log.entry(first.entry).command) == []
    assert [line.summary for line in fight.encounter.log.lines()] == lines


@pytest.fixture
def rolled(fight):
    """The Boss has taken a tick of 6. This is the effect's entry and the turn's."""
    effect = give_effect(fight, "Boss", "Acid: 1d6 each turn")
    return effect, fight.do(NextTurn(tick_rolls=(TickRoll(who=BOSS, name="Acid", amount=6, formula="1d6"),)))


def test_a_roll_is_not_kept_for_other_dice(fight, rolled):
    preview = fight.correct(rolled[0], effect_command(fight, "Boss", "Acid: 1d4 each turn"))
    assert "Acid on Boss was never rolled, and counts as its average of 2" in preview[-1]
    assert [roll.amount for roll in list(fight.encounter.log.entries(1).values())[-1].command.tick_rolls] == [2]


def test_a_roll_follows_its_tick_when_a_next_turn_is_deleted(fight, rolled):
    fight.next_turns()
    fight.correct(rolled[1])
    assert health(fight, "Boss") == 14


def test_a_roll_follows_its_tick_when_a_next_turn_is_inserted(fight, rolled):
    fight.correct(rolled[0], NextTurn(), inserted=True)
    assert health(fight, "Boss") == 14


def test_the_second_attack_pays_for_the_action_if_the_first_is_deleted(fight):
    first = attack(fight, "Boss", "Claw", "Vex")
    for _ in range(2):
        attack(fight, "Boss", "Claw", "Vex", continues=True)
    assert fight.correct(first) == ["Vex: HITS 17 → 18"]


@pytest.fixture
def saved(fight):
    """Vex has saved against Hex, when it was offered. This is the effect's entry and the turn's."""
    effect, turn = give_effect(fight, "Vex", "Hex: save ends"), fight.do(NextTurn())
    fight.act("Vex", "save", name="Hex")
    return effect, turn


def test_a_save_stays_when_only_the_turn_that_offered_it_is_deleted(fight, saved):
    fight.correct(saved[1])
    assert fight.conditions("Vex") == []


@pytest.mark.parametrize(
    ("text", "left", "warning"),
    [
        ("Curse: save ends", [], ""),
        ("Hex: DR -1", ["Hex"], "A save no longer ends Hex"),
        ("Curse", ["Curse"], "left out"),
    ],
)
def test_a_save_follows_its_corrected_condition(fight, saved, text, left, warning):
    preview = " ".join(fight.correct(saved[0], effect_command(fight, "Vex", text)))
    assert (fight.conditions("Vex"), warning in preview, bool(preview)) == (left, True, bool(warning))


def test_a_save_that_answered_no_offer_stays_when_an_earlier_offer_is_gone(fight):
    first = give_effect(fight, "Vex", "Hex: save ends")
    fight.next_turns()
    give_effect(fight, "Vex", "Hex")
    fight.do(RunAction(action="save", targets=(VEX,), inputs={"name": "Hex"}))
    assert fight.correct(first) == []


@pytest.mark.parametrize(("deleted", "is_left_out"), [("use", True), ("turn", False)])
def test_a_recharge_is_left_out_only_if_nothing_waits_for_it(fight, deleted, is_left_out):
    entries = {"use": attack(fight, "Boss", "Claw", "Vex"), "turn": fight.do(NextTurn())}
    fight.act("Boss", "recharge_ability", name="Claw", roll=6)
    assert any("left out" in text for text in fight.correct(entries[deleted])) == is_left_out
    assert value_of(fight, "Boss", "Claw uses") == 1
