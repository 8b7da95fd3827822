"""How turns and rounds pass: resets, ticks, durations, and who is skipped."""

from collections.abc import Callable, Collection

from gritkeeper.domain.damage.receipt import Step
from gritkeeper.domain.fight.public_names import number_as_seen
from gritkeeper.domain.fight.replay_turns import first_of, goal_of
from gritkeeper.domain.fight.transaction import Handover, Play
from gritkeeper.domain.ruleset.actions import Tick, TurnStart
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.values import but


def end_turn(play: Play) -> None:
    active = play.fight.turn.active
    if active is not None:
        end_turn_of(play, play.fight.group_of(active))


def end_turn_of(play: Play, group: Collection[int]) -> None:
    _expire(play, lambda condition: condition.anchor in group and condition.turns_left == 0)


def end_round(play: Play, round_: int) -> None:
    _expire(play, lambda condition: condition.last_round is not None and condition.last_round <= round_)


def move_on(play: Play) -> None:
    """Starts turns until one is really played."""
    if not play.fight.profiles:
        play.set_turn(active=None, round=play.fight.turn.round + (play.fight.turn.active is not None))
        return
    fight, left = play.fight, play.fight.turn.active
    goal = goal_of(play)
    while True:
        while not (waiting := fight.waiting()):
            _next_round(play)
        group = set(fight.group_of(first_of(play, waiting, goal)))
        members = [who for who in waiting if who in group]
        was_played = goal.round == fight.turn.round and goal.who in members if goal else None
        if _take_turn(play, members, was_played):
            play.handover = Handover(left, fight.turn.round, fight.turn.active or 0)
            return
        end_turn(play)


def lose_the_active(play: Play) -> None:
    """Another of its group has the rest of the turn, if any is standing. In a replay, it goes as it went."""
    rest = [who for who in acting(play) if who in play.fight.profiles]
    heir = next((who for who in rest if not is_out(play, who)), None)
    if heir and goal_of(play):
        play.log(heir, "could go on, but the turn had passed", event="skip", overruled=True)
        heir = None
    elif rest and not heir and play.script and not play.script.handover:
        play.log(heir := rest[0], "is down, but this turn went on", event="turn", overruled=True)
    if heir:
        play.set_turn(active=heir)
    else:
        end_turn(play)
        move_on(play)


def is_out(play: Play, who: int) -> bool:
    """Its turn passes at once."""
    fight = play.fight
    if who not in fight.profiles or not fight.has_arrived(who):
        return True
    return play.games.is_skipped(fight, who)


def acting(play: Play) -> list[int]:
    """The active combatant, and those of its group whose turn began with it."""
    fight, active = play.fight, play.fight.turn.active
    return [] if active is None else [who for who in fight.group_of(active) if fight.has_acted(who)]


def _next_round(play: Play) -> None:
    round_ = play.fight.turn.round
    if round_:
        end_round(play, round_)
    play.set_turn(round=round_ + 1)
    arriving = [who for who in play.fight.lineup if round_ and play.fight.seats[who].arrives == round_ + 1]
    if arriving:
        number_as_seen(play, newly_seen=set(arriving))
    for who, *others in play.fight.in_groups(arriving):
        step = Step(rule="Reinforcement", text=f"round {round_ + 1}", call_out="arrives")
        play.log(who, "reinforcement" + f", with {len(others)} more" * bool(others), (step,))
    for who in filter(play.fight.has_arrived, play.fight.lineup):
        tick(play, who, "round")


def _take_turn(play: Play, group: list[int], was_played: bool | None) -> bool:
    """Whether it is played. `was_played` is None but in a replay."""
    turn = play.fight.turn
    play.set_turn(
        cutting_in=tuple(other for other in turn.cutting_in if other not in group),
        delayed=tuple(other for other in turn.delayed if other not in group),
    )
    here = [who for who in group if who in play.fight.profiles]
    speaker = next((who for who in here if not (play.is_down(who) or is_out(play, who))), None) or next(
        iter(here), None
    )
    for who in group:
        if who not in turn.delayed:
            play.set_seat(who, last_round=turn.round)
            count_turn(play, who)
            if who in here:
                _start(play, who, speaks=who == speaker)
        elif who == speaker:
            play.log(who, "takes the delayed turn", event="turn")
    playing = sorted((who for who in here if not _is_skipped(play, who)), key=play.is_down)
    play.set_turn(active=(playing or here or group)[0])
    if was_played and not playing:
        play.log(here[0], f"is {_state(play, here[0])}, but this turn was played", event="turn", overruled=True)
    elif was_played is False and playing:
        play.log(playing[0], "could act, but the turn passes on", event="skip", overruled=True)
    elif here and not playing:
        play.log(here[0], f"is {_state(play, here[0])}: the turn passes", event="skip")
    return bool(playing) if was_played is None else was_played


def _state(play: Play, who: int) -> str:
    """Return the word for why the combatant's turn is skipped."""
    if play.fight.profiles[who].side != "enemy":
        return "dead"
    return "down" if play.is_down(who) else "unconscious"


def _is_skipped(play: Play, who: int) -> bool:
    return is_out(play, who) and not all(is_out(play, other) for other in play.fight.profiles)


def _start(play: Play, who: int, speaks: bool) -> None:
    """One speaks for a group in the log. The rest are there only if something happens to them."""
    started = play.resolve(who, TurnStart())
    if not _is_skipped(play, who) and (speaks or started.offer or any(step.brief for step in started.receipt)):
        play.log_outcome(who, "turn starts" + play.and_group(who) * speaks, started, "turn")
    tick(play, who, "turn")


def tick(play: Play, who: int, start_of: str) -> None:
    if play.game(who).ruleset.ticks_at == start_of:
        for condition in play.conditions(who):
            if condition.tick and not play.is_down(who):
                ticked = play.resolve(who, Tick(hit=(condition.tick,)))
                play.log_outcome(who, str(condition.tick), ticked, "hit", by=condition.name)


def count_turn(play: Play, anchor: int) -> None:
    for who, borne in play.fight.borne.items():
        if borne.conditions and any(condition.anchor == anchor for condition in borne.conditions):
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
