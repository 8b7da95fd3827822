"""Keeps a replay to the turns that were played at the table."""

from gritkeeper.domain.fight.transaction import Handover, Play


def has_begun(play: Play, handover: Handover) -> bool:
    """The turn that it leads to."""
    fight, who = play.fight, handover.who
    is_due = fight.turn.round < handover.round or (fight.turn.round == handover.round and who in fight.waiting())
    return _can_come(play, handover) and not is_due


def _can_come(play: Play, handover: Handover) -> bool:
    return handover.who in play.fight.profiles and play.fight.seats[handover.who].arrives <= handover.round


def goal_of(play: Play) -> Handover | None:
    """In a replay, the turn that this command reached at the table, if that is still to come."""
    goal = play.script.handover if play.script else None
    return goal if goal and _can_come(play, goal) and not has_begun(play, goal) else None


def first_of(play: Play, waiting: list[int], goal: Handover | None) -> int:
    """One whose turn came later at the table waits for it."""
    if not (goal and play.script) or goal.round != (round_ := play.fight.turn.round):
        return waiting[0]
    return next(
        who
        for who in waiting
        if goal.who in (group := play.fight.group_of(who))
        or not any((round_, member) in play.script.later for member in group)
    )
