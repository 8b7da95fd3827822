"""Forecasts over a range of stats, and the stats that make a fight last as long as is wanted."""

from collections.abc import Generator, Iterator, Sequence
from itertools import product

from gritkeeper.forecast.field import Kept
from gritkeeper.forecast.knobs import Knob, Trial, kinds, knobs, tuned
from gritkeeper.forecast.question import FIRST_LOOK, MOST_ROUNDS, Question
from gritkeeper.forecast.simulation import simulate

_MOST_PROPOSALS, _NEAR_ENOUGH, _MOST_TIMES = 4, 0.5, 10


def _tried(question: Question, turns: dict[Knob, int], kept: Kept) -> Generator[None, None, Trial]:
    outlook = None
    for step in simulate(asked, FIRST_LOOK, kept) if (asked := tuned(question, turns)) else ():
        outlook = step or outlook
        yield None
    return Trial(turns, outlook)


def sweep(question: Question, ranges: dict[Knob, Sequence[int]]) -> Iterator[Trial | None]:
    """All have the same seed, so that neighbours differ by their stats more than by their luck."""
    kept: Kept = {}
    for values in product(*ranges.values()):
        yield (yield from _tried(question, dict(zip(ranges, values, strict=True)), kept))


def propose(question: Question, rounds: int) -> Iterator[Trial | None]:
    """Each turns every enemy's health, or one stat of the toughest. If none comes near, it gives the nearest."""
    games, fight = question.games(), question.fight
    standing = [
        those
        for those in kinds(fight)
        if not games[fight.profiles[those[0]].ruleset].ruleset.is_down(fight.target(those[0]))
    ]
    enemies = [knobs(question, those) for those in standing if fight.profiles[those[0]].side == "enemy"]
    healths = [next(knob for knob in its if knob.layer == "health") for its in enemies]
    if not healths:
        return
    toughest = max(healths, key=lambda knob: knob.value * len(knob.those))
    profile = fight.profiles[toughest.those[0]]
    advised = games[profile.ruleset].ruleset.advised(profile.stats)
    ladders = [
        [{knob: max(1, round(knob.value * value / toughest.value)) for knob in healths} for value in _reach(toughest)]
    ] * (len(healths) > 1)
    own = sorted(
        (knob for knob in enemies[healths.index(toughest)] if knob.layer), key=lambda knob: knob.layer != "health"
    )
    ladders += [[{knob: value} for value in advised.get(knob.label, _reach(knob))] for knob in own]
    trials, kept = [], Kept()
    for ladder in ladders[:_MOST_PROPOSALS]:
        trials.append(trial := (yield from _nearest(question, ladder, rounds, kept)))
        if _miss(trial, rounds) <= _NEAR_ENOUGH:
            yield trial
    if _miss(nearest := min(trials, key=lambda trial: _miss(trial, rounds)), rounds) > _NEAR_ENOUGH:
        yield nearest


def _reach(knob: Knob) -> range:
    return range(1, _MOST_TIMES * knob.value + 1) if knob.layer == "health" else range(max(12, 3 * knob.value) + 1)


def _length(trial: Trial) -> float:
    """How long the party takes to win. A fight that it mostly loses is too tough, however short."""
    assert trial.outlook is not None
    wins = trial.outlook.wins.value
    return trial.outlook.winning_round if wins >= 0.5 else 2 * MOST_ROUNDS - wins


def _miss(trial: Trial, rounds: int) -> float:
    return abs(_length(trial) - rounds) if trial.outlook else float("inf")


def _nearest(
    question: Question, ladder: list[dict[Knob, int]], rounds: int, kept: Kept
) -> Generator[None, None, Trial]:
    """By halving, from the present value outwards: tougher is taken to mean longer."""
    allowed = [turns for turns in ladder if tuned(question, turns)] if len(ladder) < 100 else ladder
    low, high, tried = 0, len(allowed) - 1, [Trial({}, None)]
    present = next((at for at, turns in enumerate(allowed) if all(k.value <= v for k, v in turns.items())), high)
    while low <= high and _miss(tried[-1], rounds) > _NEAR_ENOUGH / 5:
        at = present if len(tried) == 1 else min((low + high) // 2, 2 * low + 1)
        tried.append((yield from _tried(question, allowed[at], kept)))
        low, high = (at + 1, high) if tried[-1].outlook and _length(tried[-1]) < rounds else (low, at - 1)
    return min(tried, key=lambda trial: _miss(trial, rounds))
