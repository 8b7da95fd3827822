"""How turns and rounds pass: resets, ticks, durations, and who is skipped."""

from collections.abc import Callable

from gritkeeper.domain.actions import Tick, TurnStart
from gritkeeper.domain.conditions import Condition
from gritkeeper.domain.play import Play
from gritkeeper.domain.values import but


def end_turn(play: Play) -> None:
    active = play.fight.turn.active
    if active is not None:
        _expire(play, lambda condition: condition.anchor == active and condition.turns_left == 0)


def move_on(play: Play) -> None:
    """Starts turns until one is really played."""
    if not play.fight.profiles:
        play.set_turn(active=None, round=play.fight.turn.round + (play.fight.turn.active is not None))
        return
    while True:
        if not play.fight.waiting():
            _next_round(play)
        who = play.fight.waiting()[0]
        if _take_turn(play, who):
            return
        end_turn(play)


def is_out(play: Play, who: int) -> bool:
    """Its turn passes at once."""
    return who not in play.fight.profiles or (play.fight.profiles[who].side == "enemy" and play.is_down(who))


def _next_round(play: Play) -> None:
    round_ = play.fight.turn.round
    if round_:
        _expire(play, lambda condition: condition.last_round is not None and condition.last_round <= round_)
    play.set_turn(round=round_ + 1)
    for who in play.fight.lineup:
        _tick(play, who, "round")


def _take_turn(play: Play, who: int) -> bool:
    turn = play.fight.turn
    play.set_turn(
        active=who,
        cutting_in=tuple(other for other in turn.cutting_in if other != who),
        delayed=tuple(other for other in turn.delayed if other != who),
    )
    here = who in play.fight.profiles
    if who not in turn.delayed:
        play.set_seat(who, last_round=turn.round)
        _count_turn(play, who)
        if here:
            _start(play, who)
    elif here:
        play.log(who, "takes the delayed turn", event="turn")
    if not here:
        return False
    if _is_skipped(play, who):
        play.log(who, "is down: the turn passes", event="skip")
        return False
    return True


def _is_skipped(play: Play, who: int) -> bool:
    return is_out(play, who) and not all(is_out(play, other) for other in play.fight.profiles)


def _start(play: Play, who: int) -> None:
    started = play.resolve(who, TurnStart())
    if not _is_skipped(play, who):
        play.log_outcome(who, "turn starts", started, "turn")
    _tick(play, who, "turn")


def _tick(play: Play, who: int, start_of: str) -> None:
    if play.game(who).ruleset.ticks_at == start_of:
        for condition in play.conditions(who):
            if condition.tick and not play.is_down(who):
                ticked = play.resolve(who, Tick(hit=(condition.tick,)))
                play.log_outcome(who, str(condition.tick), ticked, "hit", by=condition.name)


def _count_turn(play: Play, anchor: int) -> None:
    for who in play.fight.lineup:
        if any(condition.anchor == anchor for condition in play.conditions(who)):
            play.bear(
                who,
                (
                    but(condition, turns_left=condition.turns_left - 1)
                    if condition.anchor == anchor and condition.turns_left
                    else condition
                    for condition in play.conditions(who)
                ),
            )
    _expire(play, lambda condition: condition.anchor == anchor and condition.at_start and condition.turns_left == 0)


def _expire(play: Play, has_run_out: Callable[[Condition], bool]) -> None:
    for who in play.fight.lineup:
        conditions = play.conditions(who)
        if over := [condition for condition in conditions if has_run_out(condition)]:
            play.bear(who, (condition for condition in conditions if not has_run_out(condition)))
            for condition in over:
                play.log(who, f"{condition.name} ends")
