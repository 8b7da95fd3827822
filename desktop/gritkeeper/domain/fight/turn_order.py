"""The scheduler: which turns come in which order. The table and the forecast both follow it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from gritkeeper.domain.fight.state import Fight, TurnState, combatant_of, is_extra_slot


class TurnSlot(NamedTuple):
    """A place in the turn order, which comes up once a round.

    The order, the active turn and durations all name a slot by its id. The slot that a combatant joins with has
    the same number as the combatant.
    """

    id: int
    owner: int | None  # the combatant that acts in it; a slot with none still counts down durations
    group: int | None = None  # the slots that share this take their turn together
    first_round: int = 0  # it does not come up before this round
    last_round: int = 0  # the round in which it last came up
    is_last: bool = False  # it comes at the end of the round, even after those that have delayed

    @property
    def is_extra(self) -> bool:
        """Whether it is a combatant's second or later turn, in which it only acts."""
        return is_extra_slot(self.id)


class ScheduledRound(NamedTuple):
    number: int
    turns: list[list[TurnSlot]]  # each turn is one slot, or the slots of a group


def slots_of(fight: Fight, slot_ids: Iterable[int] | None = None) -> list[TurnSlot]:
    """Return the slots with these ids, or else all of them."""
    slots = []
    for id_ in fight.order.slot_ids if slot_ids is None else slot_ids:
        participant, arrives = fight.participants[id_], fight.participants[combatant_of(id_)].arrives
        is_last = participant.initiative == "end"
        slots.append(TurnSlot(id_, fight.owner_of(id_), fight.turn_key(id_), arrives, participant.last_round, is_last))
    return slots


def schedule(slots: Sequence[TurnSlot], turn: TurnState) -> Iterator[ScheduledRound]:
    """Yield the turns that are still to come in the present round, and then every later round, without end."""
    yield ScheduledRound(turn.round, _grouped(_still_to_come(slots, turn)))
    for number in count(turn.round + 1):
        yield ScheduledRound(number, _grouped(slot for slot in slots if slot.first_round <= number))


def waiting_slots(fight: Fight) -> list[int]:
    """Return the ids of the slots that are still to come up in this round, in the order that they will."""
    return [slot.id for slot in _still_to_come(slots_of(fight), fight.turn)]


def is_waiting(fight: Fight, slot_id: int) -> bool:
    """Return whether the slot is one of `waiting_slots`, without working out the others."""
    return slot_id in fight.order.slot_ids and bool(_still_to_come(slots_of(fight, [slot_id]), fight.turn))


def waiting_combatants(fight: Fight) -> list[int]:
    """Return the combatants that still have a turn in this round, in the order that they will act."""
    return [slot.owner for slot in _still_to_come(slots_of(fight), fight.turn) if slot.owner is not None]


def _still_to_come(slots: Sequence[TurnSlot], turn: TurnState) -> list[TurnSlot]:
    """Put those that were told to go next first, and those that have delayed last."""
    by_id = {slot.id: slot for slot in slots}
    due = [slot.id for slot in slots if slot.last_round < turn.round and slot.first_round <= turn.round]
    in_order = sorted((id_ for id_ in (*due, *turn.delayed) if id_ in by_id), key=lambda id_: by_id[id_].is_last)
    return [by_id[id_] for id_ in dict.fromkeys((*turn.goes_next, *in_order)) if id_ in by_id]


def _grouped(slots: Iterable[TurnSlot]) -> list[list[TurnSlot]]:
    """Gather each group's slots at the place of its first one."""
    turns: dict[tuple[str, int], list[TurnSlot]] = {}
    for slot in slots:
        turns.setdefault(("slot", slot.id) if slot.group is None else ("group", slot.group), []).append(slot)
    return list(turns.values())
