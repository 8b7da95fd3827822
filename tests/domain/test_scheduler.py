"""The order of turns that the scheduler gives for a list of turn slots."""

from itertools import islice

from gritkeeper.domain.fight.state import TurnState
from gritkeeper.domain.fight.turn_order import TurnSlot, schedule


def first_rounds(slots, turn, count=2):
    """Return, by round, the slot ids of each turn."""
    rounds = islice(schedule(slots, turn), count)
    return {number: [[slot.id for slot in group] for group in turns] for number, turns in rounds}


def test_a_combatant_with_two_slots_and_a_slot_with_no_combatant_each_come_up_once_a_round():
    slots = [TurnSlot(1, owner=1, last_round=1), TurnSlot(2, owner=2), TurnSlot(3, owner=1), TurnSlot(4, owner=None)]
    assert first_rounds(slots, TurnState(round=1, active_slot=1)) == {1: [[2], [3], [4]], 2: [[1], [2], [3], [4]]}


def test_going_next_and_delaying_change_only_the_present_round():
    slots = [TurnSlot(1, 1, last_round=3), TurnSlot(2, 2, last_round=3), TurnSlot(3, 3), TurnSlot(4, 4)]
    turn = TurnState(round=3, active_slot=2, goes_next=(4,), delayed=(1,))
    assert first_rounds(slots, turn) == {3: [[4], [3], [1]], 4: [[1], [2], [3], [4]]}


def test_a_group_has_one_turn_which_a_late_member_joins_when_it_arrives():
    slots = [TurnSlot(1, 1), TurnSlot(2, 2, group=1), TurnSlot(3, 3, group=1, first_round=2)]
    assert first_rounds(slots, TurnState(), 3) == {0: [], 1: [[1], [2]], 2: [[1], [2, 3]]}
