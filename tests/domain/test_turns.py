"""Passing turns: the order, delays, skipped turns, ticks and durations."""

import pytest

from gritkeeper.domain.commands.turn_order import ActNow, Delay, MoveInTurnOrder, NextTurn, SetInitiative, SetTurnOrder
from gritkeeper.domain.values import Refusal


@pytest.fixture
def mid_round(table):
    """Return a table with A, B and C in round 1. It is B's turn, and B has taken its Burning tick and a hit of 1."""
    for name, initiative in (("A", 15), ("B", 10), ("C", 5)):
        table.add(name, initiative=initiative, grit=6, hits=20)
    table.apply_condition("B", "Burning")
    table.begin()
    table.next_turns()
    table.hit("B", 1)
    assert (table.active, table.pools("B").filled) == ("B", 3)
    return table


def test_nothing_ticks_before_the_fight_begins(table):
    table.add("A", grit=6)
    table.apply_condition("A", "Burning")
    with pytest.raises(Refusal, match="not begun"):
        table.do(NextTurn())
    assert table.pools("A").filled == 0
    table.begin()
    assert (table.round, table.active, table.pools("A").filled) == (1, "A", 2)


def test_the_sides_can_alternate(table):
    table.add("X", "Y", "Z")
    table.add("Ana", "Bo", side="party")
    table.do(SetTurnOrder(alternate=True, begin=True))
    assert table.names == ["Ana", "X", "Bo", "Y", "Z"]


def test_a_delayed_creature_acts_later_with_no_second_reset_or_tick(mid_round):
    mid_round.do(Delay())
    assert [mid_round.active, *mid_round.next_turns()] == ["C", "B"]
    assert (mid_round.round, mid_round.pools("B").filled) == (1, 3)
    assert mid_round.next_turns(3) == ["A", "B", "C"]


def test_a_delayed_turn_ends_only_when_it_is_taken(mid_round):
    mid_round.apply_condition("C", "Stunned")
    mid_round.next_turns()
    mid_round.add("D", initiative=1)
    mid_round.do(Delay())
    assert (mid_round.active, mid_round.conditions("C")) == ("D", ["Stunned"])
    mid_round.next_turns(2)
    assert mid_round.conditions("C") == []


def test_the_last_in_the_round_cannot_delay(mid_round):
    mid_round.next_turns()
    with pytest.raises(Refusal, match="Nobody is left to wait for"):
        mid_round.do(Delay())


def test_a_combatant_that_delayed_can_be_told_to_act_now(mid_round):
    mid_round.add("D", initiative=1)
    mid_round.do(Delay())
    mid_round.do(ActNow(who=mid_round.who("B")))
    assert mid_round.next_turns(3) == ["B", "D", "A"]


@pytest.mark.parametrize(
    ("change", "next_turns"),
    [
        (lambda table: table.remove("C"), ["A", "B"]),
        (lambda table: table.remove("A"), ["C", "B"]),
        (lambda table: table.add("D", initiative=7), ["D", "C", "A"]),
        (lambda table: table.add("D", initiative=20), ["C", "D", "A"]),
        (lambda table: table.do(SetInitiative(who=table.who("B"), initiative=1)), ["C", "A", "C", "B"]),
        (lambda table: table.do(SetInitiative(who=table.who("B"), initiative=30)), ["C", "B", "A"]),
        (lambda table: table.do(SetInitiative(who=table.who("C"), initiative=30)), ["C", "C", "A"]),
        (lambda table: table.do(MoveInTurnOrder(targets=(table.who("A"),), before=None)), ["C", "B", "C", "A"]),
    ],
)
def test_changing_the_order_never_replays_the_active_turn_or_skips_anyone(mid_round, change, next_turns):
    change(mid_round)
    assert (mid_round.active, mid_round.round, mid_round.pools("B").filled) == ("B", 1, 3)
    assert mid_round.next_turns(len(next_turns)) == next_turns


def test_removing_the_active_combatant_passes_the_turn(mid_round):
    mid_round.remove("B")
    assert (mid_round.active, mid_round.round) == ("C", 1)
    mid_round.remove("C")
    assert (mid_round.active, mid_round.round) == ("A", 2)
    mid_round.remove("A")
    assert mid_round.active is None
    mid_round.add("D")
    assert mid_round.next_turns() == ["D"]


def test_a_downed_enemy_is_skipped_and_a_downed_ally_is_not(mid_round):
    mid_round.add("Friend", side="ally", initiative=1)
    mid_round.hit("A", 99)
    mid_round.hit("Friend", 99)
    assert mid_round.next_turns(3) == ["C", "Friend", "B"]
    assert mid_round.round == 2


def test_nobody_is_skipped_when_all_are_downed_enemies(mid_round):
    for name in "ABC":
        mid_round.hit(name, 99)
    assert mid_round.next_turns(3) == ["C", "A", "B"]


def test_downed_enemies_are_still_skipped_when_an_ally_is_down_too(mid_round):
    mid_round.add("Friend", side="ally", initiative=1)
    for name in mid_round.names:
        mid_round.hit(name, 99)
    assert mid_round.next_turns(2) == ["Friend", "Friend"]


def test_a_groups_turn_goes_to_one_who_is_standing(table):
    table.add("Ana", "Bo", side="ally")
    table.set_placement("Ana", "Bo", grouped=True)
    table.hit("Ana", 99)
    table.begin()
    assert table.active == "Bo"


def test_a_rounds_ticks_are_dealt_in_turn_order(table):
    table.add_in_game("typed-damage", "A", "B", hp=50)
    table.do(SetTurnOrder(initiatives={table.who("A"): 1, table.who("B"): 9}, begin=True))
    for name in "AB":
        table.apply_condition(name, "Burning", 1)
    table.next_turns()
    assert [line.name for line in table.do(NextTurn()).lines if line.event == "hit"] == ["B", "A"]


def test_an_enemy_that_its_tick_downs_is_skipped_and_takes_no_more_ticks(mid_round):
    mid_round.apply_condition("C", "Burning", 99)
    mid_round.apply_condition("C", "Bleeding")
    lines = mid_round.do(NextTurn()).lines
    assert [line.by for line in lines if line.event == "hit"] == ["Burning"]
    assert mid_round.active == "A"


def test_a_tie_is_stable_can_be_dragged_and_survives_a_restart(table):
    table.add("A", "B", initiative=15)
    table.add("C", initiative=3)
    table.do(SetTurnOrder(initiatives={table.who("C"): 4}, begin=True))
    assert table.names == ["A", "B", "C"]
    table.apply_condition("C", "Marked", anchor="A", turns=1)
    table.do(MoveInTurnOrder(targets=(table.who("B"),), before=table.who("A")))
    table.reopen()
    assert table.names == ["B", "A", "C"]
    assert table.next_turns(4) == ["B", "C", "B", "A"]
    assert table.conditions("C") == ["Marked"]
    table.next_turns()
    assert table.conditions("C") == []


def test_a_dragged_initiative_fits_between_its_neighbours(mid_round):
    mid_round.do(MoveInTurnOrder(targets=(mid_round.who("C"),), before=mid_round.who("B")))
    assert [mid_round.fight.participants[who].initiative for who in mid_round.fight.lineup] == [15, 10, 10]


def test_undoing_a_turn_brings_back_the_meter_ticks_and_expired_conditions(mid_round):
    mid_round.apply_condition("A", "Stunned")
    mid_round.next_turns(2)
    before = mid_round.fight
    mid_round.next_turns()
    assert (mid_round.pools("B").filled, mid_round.conditions("A")) == (2, [])
    mid_round.encounter.undo()
    assert mid_round.fight == before


def test_act_now_is_for_this_round_only_and_nobody_gains_a_turn(mid_round):
    mid_round.add("D", initiative=1)
    mid_round.do(ActNow(who=mid_round.who("D")))
    assert mid_round.next_turns(6) == ["D", "C", "A", "B", "C", "D"]
    with pytest.raises(Refusal, match="no turn left"):
        mid_round.do(ActNow(who=mid_round.who("A")))


@pytest.mark.parametrize(
    ("duration", "turns_it_outlasts"),
    [
        ({"turns": 1}, 1),  # C's own next turn
        ({"turns": 2}, 4),
        ({"turns": 1, "anchor": "B"}, 3),  # B's present turn began too early to count
        ({"turns": 1, "anchor": "A", "at_start": True}, 1),
        ({"rounds": 0}, 1),
        ({"rounds": 1}, 4),
    ],
)
def test_a_condition_ends_when_its_duration_runs_out(mid_round, duration, turns_it_outlasts):
    mid_round.apply_condition("C", "Marked", **duration)
    mid_round.next_turns(turns_it_outlasts)
    assert mid_round.conditions("C") == ["Marked"]
    mid_round.next_turns()
    assert mid_round.conditions("C") == []


def test_a_duration_of_0_rounds_given_before_the_fight_does_not_last_for_ever(table):
    table.add("A")
    table.apply_condition("A", "Marked", rounds=0)
    table.begin()
    table.next_turns()
    assert table.conditions("A") == []


def test_a_duration_still_counts_the_turns_of_a_removed_combatant(mid_round):
    mid_round.apply_condition("C", "Marked", anchor="A", turns=2)
    mid_round.remove("A")
    assert mid_round.next_turns(3) == ["C", "B", "C"]
    assert mid_round.conditions("C") == ["Marked"]
    mid_round.next_turns()
    assert mid_round.conditions("C") == []


def test_applying_a_condition_again_replaces_it_and_puts_it_last(mid_round):
    mid_round.apply_condition("B", "Bleeding")
    mid_round.apply_condition("B", "burning", 5)
    assert [condition.caption for condition in mid_round.target("B").conditions] == ["Bleeding 1", "Burning 5"]
