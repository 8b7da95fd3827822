"""Forecasts over a range of stats, and the stats that make a fight last as long as is wanted."""

from collections.abc import Generator, Iterator, Sequence
from itertools import product

from gritkeeper.domain.fight import status
from gritkeeper.forecast.engine.model import Kept
from gritkeeper.forecast.request import FIRST_LOOK, MAX_ROUNDS, ForecastRequest
from gritkeeper.forecast.simulation import simulate
from gritkeeper.forecast.tunable_stats import Trial, TunableStat, how_many, kinds, knobs, tuned

Ladder = list[dict[TunableStat, int]]  # from the weakest to the toughest

_MAX_STATS, _MAX_RUNGS, _NEAR_ENOUGH = 4, 50, 0.5
_MAX_TIMES, _LEAST_SHARE = 10, 5  # health is turned between ten times itself and a fifth


def _tried(question: ForecastRequest, turns: dict[TunableStat, int], kept: Kept) -> Generator[None, None, Trial]:
    outlook = None
    for step in simulate(asked, FIRST_LOOK, kept) if (asked := tuned(question, turns)) else ():
        outlook = step or outlook
        yield None
    return Trial(turns, outlook)


def sweep(question: ForecastRequest, ranges: dict[TunableStat, Sequence[int]]) -> Iterator[Trial | None]:
    """All have the same seed, so that neighbours differ by their stats more than by their luck."""
    kept: Kept = {}
    for values in product(*ranges.values()):
        yield (yield from _tried(question, dict(zip(ranges, values, strict=True)), kept))


def propose(question: ForecastRequest, rounds: int) -> Iterator[Trial | None]:
    """Those that come near and cut no health to a fraction. Failing that, the nearest."""
    trials, kept = [], Kept()
    for ladder in _ladders(question):
        trials.append(trial := (yield from _nearest(question, ladder, rounds, kept)))
        if _will_do(trial, rounds):
            yield trial
    if trials and not any(_will_do(trial, rounds) for trial in trials):
        yield min(trials, key=lambda trial: _miss(trial, rounds))


def _will_do(trial: Trial, rounds: int) -> bool:
    is_gutted = any(knob.layer == "health" and value * _LEAST_SHARE < knob.value for knob, value in trial.turns.items())
    return _miss(trial, rounds) <= _NEAR_ENOUGH and not is_gutted


def _ladders(question: ForecastRequest) -> list[Ladder]:
    """Fewer of the crowds; that, and the rest's health; everyone's health; and each stat of the toughest."""
    rulesets, fight = question.rulesets(), question.fight
    enemies = [those for those in kinds(fight) if fight.profiles[those[0]].side.is_enemy]
    standing = {
        those: up
        for those in enemies
        if (up := tuple(who for who in those if status.is_standing(rulesets, fight, who)))
    }
    if not standing:
        return []
    stats = {those: [knob for knob in knobs(question, those) if knob.layer] for those in standing}
    healths = [next(knob for knob in its if knob.layer == "health") for its in stats.values()]
    toughest = max(healths, key=lambda knob: knob.value * len(standing[knob.those]))
    crowds = [how_many(fight, up) for up in standing.values() if len(up) > 1]
    lone = [knob for knob in healths if len(standing[knob.those]) == 1]
    profile = fight.profiles[toughest.those[0]]
    advised = rulesets[profile.ruleset].forecast.tuning_ranges(profile.stats)
    own = sorted(stats[toughest.those], key=lambda knob: knob.layer != "health")
    return [
        *[_down_to_one(crowds)] * bool(crowds),
        *[_down_to_one(crowds + lone)] * bool(crowds and lone),
        *[_in_step(healths, toughest.value, _reach(toughest))] * (len(healths) > 1),
        *([{knob: value} for value in advised.get(str(knob.path[1]), _reach(knob))] for knob in own[:_MAX_STATS]),
    ]


def _in_step(several: list[TunableStat], top: int, steps: range) -> Ladder:
    return [{knob: max(1, round(knob.value * step / top)) for knob in several} for step in steps]


def _down_to_one(several: list[TunableStat]) -> Ladder:
    top = min(_MAX_RUNGS, max((knob.value for knob in several), default=0))
    return _in_step(several, top, range(1, top + 1))


def _reach(knob: TunableStat) -> range:
    return range(1, _MAX_TIMES * knob.value + 1) if knob.layer == "health" else range(max(12, 3 * knob.value) + 1)


def _length(trial: Trial) -> float:
    """How long the party takes to win. A fight that it mostly loses is too tough, however short."""
    assert trial.outlook is not None
    wins = trial.outlook.wins.value
    return trial.outlook.winning_round if wins >= 0.5 else 2 * MAX_ROUNDS - wins


def _miss(trial: Trial, rounds: int) -> float:
    return abs(_length(trial) - rounds) if trial.outlook else float("inf")


def _nearest(question: ForecastRequest, ladder: Ladder, rounds: int, kept: Kept) -> Generator[None, None, Trial]:
    """By halving, from the present value outwards: tougher is taken to mean longer."""
    allowed = [turns for turns in ladder if tuned(question, turns)] if len(ladder) < 100 else ladder
    low, high, tried = 0, len(allowed) - 1, [Trial({}, None)]
    present = next((at for at, turns in enumerate(allowed) if all(k.value <= v for k, v in turns.items())), high)
    while low <= high and _miss(tried[-1], rounds) > _NEAR_ENOUGH / 5:
        at = present if len(tried) == 1 else min((low + high) // 2, 2 * low + 1)
        tried.append((yield from _tried(question, allowed[at], kept)))
        low, high = (at + 1, high) if tried[-1].outlook and _length(tried[-1]) < rounds else (low, at - 1)
    return min(tried, key=lambda trial: _miss(trial, rounds))
