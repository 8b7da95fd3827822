"""Keeps a correction's replay to the turns that were played at the table."""

from gritkeeper.domain.fight.state import Fight, combatant_of
from gritkeeper.domain.fight.transaction import FightTransaction, TurnChange
from gritkeeper.domain.fight.turn_order import TurnSlot, is_waiting


def has_begun(tx: FightTransaction, change: TurnChange) -> bool:
    """Return whether the turn that the change leads to has already begun in the replay."""
    return _is_possible(tx, change) and not is_still_due(tx.fight, change)


def is_still_due(fight: Fight, change: TurnChange) -> bool:
    round_ = fight.turn.round
    return round_ < change.round or (round_ == change.round and is_waiting(fight, change.to_slot))


def turn_to_reach(tx: FightTransaction) -> TurnChange | None:
    """Return the turn that this command reached at the table, if this is a replay and that turn is still to come."""
    change = tx.recorded_turns.turn_change if tx.recorded_turns else None
    return change if change and _is_possible(tx, change) and not has_begun(tx, change) else None


def index_of_next(tx: FightTransaction, turns: list[list[TurnSlot]], goal: TurnChange | None) -> int:
    """Return which of this round's remaining turns starts next.

    It is the first, except that a replay passes over turns that came after `goal` at the table.
    """
    if not (goal and tx.recorded_turns) or goal.round != tx.fight.turn.round:
        return 0
    later = tx.recorded_turns.later_turns
    groups = (tx.fight.sharing_turn(slots[0].id) for slots in turns)
    return next(
        index
        for index, group in enumerate(groups)
        if goal.to_slot in group or not any((goal.round, id_) in later for id_ in group)
    )


def _is_possible(tx: FightTransaction, change: TurnChange) -> bool:
    fight = tx.fight
    return (
        fight.owner_of(change.to_slot) is not None
        and change.to_slot in fight.participants
        and fight.participants[combatant_of(change.to_slot)].arrives <= change.round
    )
