"""How turns and rounds pass: resets, ticks, durations, and who is skipped."""

from collections.abc import Callable, Collection

from gritkeeper.domain.damage.receipt import ReceiptStep
from gritkeeper.domain.fight.public_names import number_as_seen
from gritkeeper.domain.fight.replay_turns import first_of, goal_of
from gritkeeper.domain.fight.transaction import FightTransaction, TurnChange
from gritkeeper.domain.ruleset.actions import Tick, TurnStart
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.values import copy_with


def end_turn(tx: FightTransaction) -> None:
    active = tx.fight.turn.active
    if active is not None:
        end_turn_of(tx, tx.fight.group_of(active))


def end_turn_of(tx: FightTransaction, group: Collection[int]) -> None:
    _expire(tx, lambda condition: condition.anchor in group and condition.turns_left == 0)


def end_round(tx: FightTransaction, round_: int) -> None:
    _expire(tx, lambda condition: condition.last_round is not None and condition.last_round <= round_)


def move_on(tx: FightTransaction) -> None:
    """Starts turns until one is really played."""
    if not tx.fight.profiles:
        tx.set_turn(active=None, round=tx.fight.turn.round + (tx.fight.turn.active is not None))
        return
    fight, left = tx.fight, tx.fight.turn.active
    goal = goal_of(tx)
    while True:
        while not (waiting := fight.waiting()):
            _next_round(tx)
        group = set(fight.group_of(first_of(tx, waiting, goal)))
        members = [who for who in waiting if who in group]
        was_played = goal.round == fight.turn.round and goal.who in members if goal else None
        if _take_turn(tx, members, was_played):
            tx.handover = TurnChange(left, fight.turn.round, fight.turn.active or 0)
            return
        end_turn(tx)


def lose_the_active(tx: FightTransaction) -> None:
    """Another of its group has the rest of the turn, if any is standing. In a replay, it goes as it went."""
    rest = [who for who in acting(tx) if who in tx.fight.profiles]
    heir = next((who for who in rest if not is_out(tx, who)), None)
    if heir and goal_of(tx):
        tx.log(heir, "could go on, but the turn had passed", event="skip", overruled=True)
        heir = None
    elif rest and not heir and tx.script and not tx.script.handover:
        tx.log(heir := rest[0], "is down, but this turn went on", event="turn", overruled=True)
    if heir:
        tx.set_turn(active=heir)
    else:
        end_turn(tx)
        move_on(tx)


def is_out(tx: FightTransaction, who: int) -> bool:
    """Its turn passes at once."""
    fight = tx.fight
    if who not in fight.profiles or not fight.has_arrived(who):
        return True
    return tx.games.is_skipped(fight, who)


def acting(tx: FightTransaction) -> list[int]:
    """The active combatant, and those of its group whose turn began with it."""
    fight, active = tx.fight, tx.fight.turn.active
    return [] if active is None else [who for who in fight.group_of(active) if fight.has_acted(who)]


def _next_round(tx: FightTransaction) -> None:
    round_ = tx.fight.turn.round
    if round_:
        end_round(tx, round_)
    tx.set_turn(round=round_ + 1)
    arriving = [who for who in tx.fight.lineup if round_ and tx.fight.seats[who].arrives == round_ + 1]
    if arriving:
        number_as_seen(tx, newly_seen=set(arriving))
    for who, *others in tx.fight.in_groups(arriving):
        step = ReceiptStep(rule="Reinforcement", text=f"round {round_ + 1}", call_out="arrives")
        tx.log(who, "reinforcement" + f", with {len(others)} more" * bool(others), (step,))
    for who in filter(tx.fight.has_arrived, tx.fight.lineup):
        tick(tx, who, "round")


def _take_turn(tx: FightTransaction, group: list[int], was_played: bool | None) -> bool:
    """Whether it is played. `was_played` is None but in a replay."""
    turn = tx.fight.turn
    tx.set_turn(
        cutting_in=tuple(other for other in turn.cutting_in if other not in group),
        delayed=tuple(other for other in turn.delayed if other not in group),
    )
    here = [who for who in group if who in tx.fight.profiles]
    speaker = next((who for who in here if not (tx.is_down(who) or is_out(tx, who))), None) or next(iter(here), None)
    for who in group:
        if who not in turn.delayed:
            tx.set_seat(who, last_round=turn.round)
            count_turn(tx, who)
            if who in here:
                _start(tx, who, speaks=who == speaker)
        elif who == speaker:
            tx.log(who, "takes the delayed turn", event="turn")
    playing = sorted((who for who in here if not _is_skipped(tx, who)), key=tx.is_down)
    tx.set_turn(active=(playing or here or group)[0])
    if was_played and not playing:
        tx.log(here[0], f"is {_state(tx, here[0])}, but this turn was played", event="turn", overruled=True)
    elif was_played is False and playing:
        tx.log(playing[0], "could act, but the turn passes on", event="skip", overruled=True)
    elif here and not playing:
        tx.log(here[0], f"is {_state(tx, here[0])}: the turn passes", event="skip")
    return bool(playing) if was_played is None else was_played


def _state(tx: FightTransaction, who: int) -> str:
    """Return the word for why the combatant's turn is skipped."""
    if tx.fight.profiles[who].side != "enemy":
        return "dead"
    return "down" if tx.is_down(who) else "unconscious"


def _is_skipped(tx: FightTransaction, who: int) -> bool:
    return is_out(tx, who) and not all(is_out(tx, other) for other in tx.fight.profiles)


def _start(tx: FightTransaction, who: int, speaks: bool) -> None:
    """One speaks for a group in the log. The rest are there only if something happens to them."""
    started = tx.resolve(who, TurnStart())
    if not _is_skipped(tx, who) and (speaks or started.offer or any(step.brief for step in started.receipt)):
        tx.log_outcome(who, "turn starts" + tx.and_group(who) * speaks, started, "turn")
    tick(tx, who, "turn")


def tick(tx: FightTransaction, who: int, start_of: str) -> None:
    if tx.game(who).ruleset.ticks_at == start_of:
        for condition in tx.conditions(who):
            if condition.tick and not tx.is_down(who):
                ticked = tx.resolve(who, Tick(hit=(condition.tick,)))
                tx.log_outcome(who, str(condition.tick), ticked, "hit", by=condition.name)


def count_turn(tx: FightTransaction, anchor: int) -> None:
    for who, borne in tx.fight.conditions.items():
        if borne.conditions and any(condition.anchor == anchor for condition in borne.conditions):
            tx.set_conditions(
                who,
                (
                    copy_with(condition, turns_left=condition.turns_left - 1)
                    if condition.anchor == anchor and condition.turns_left
                    else condition
                    for condition in tx.conditions(who)
                ),
            )
    _expire(tx, lambda condition: condition.anchor == anchor and condition.at_start and condition.turns_left == 0)


def _expire(tx: FightTransaction, has_run_out: Callable[[Condition], bool]) -> None:
    for who in tx.fight.lineup:
        conditions = tx.conditions(who)
        if over := [condition for condition in conditions if has_run_out(condition)]:
            tx.set_conditions(who, (condition for condition in conditions if not has_run_out(condition)))
            for condition in over:
                tx.log(who, f"{condition.name} ends")
