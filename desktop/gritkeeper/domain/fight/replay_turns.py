"""Keeps a replay to the turns that were played at the table."""

from gritkeeper.domain.fight.transaction import FightTransaction, TurnChange


def has_begun(tx: FightTransaction, handover: TurnChange) -> bool:
    """The turn that it leads to."""
    fight, who = tx.fight, handover.who
    is_due = fight.turn.round < handover.round or (fight.turn.round == handover.round and who in fight.waiting())
    return _can_come(tx, handover) and not is_due


def _can_come(tx: FightTransaction, handover: TurnChange) -> bool:
    return handover.who in tx.fight.profiles and tx.fight.seats[handover.who].arrives <= handover.round


def goal_of(tx: FightTransaction) -> TurnChange | None:
    """In a replay, the turn that this command reached at the table, if that is still to come."""
    goal = tx.script.handover if tx.script else None
    return goal if goal and _can_come(tx, goal) and not has_begun(tx, goal) else None


def first_of(tx: FightTransaction, waiting: list[int], goal: TurnChange | None) -> int:
    """One whose turn came later at the table waits for it."""
    if not (goal and tx.script) or goal.round != (round_ := tx.fight.turn.round):
        return waiting[0]
    return next(
        who
        for who in waiting
        if goal.who in (group := tx.fight.group_of(who))
        or not any((round_, member) in tx.script.later for member in group)
    )
