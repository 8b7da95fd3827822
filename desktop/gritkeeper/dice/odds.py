"""The exact odds of what `rolling` rolls."""

from collections import defaultdict
from functools import lru_cache
from itertools import product
from math import ceil, comb, log, prod
from typing import NamedTuple

from icepool import Die, d  # type: ignore[import-untyped]

from gritkeeper.domain.damage.hit import Hit, Part, merged
from gritkeeper.domain.damage.notation import Dice, Formula, Sum
from gritkeeper.domain.ruleset.prompts import RollSpec
from gritkeeper.domain.values import Refusal

MAX_RESULTS, _WIDEST_PART, _MAX_SORTED = 20_000, 1_000, 12
_MAX_PAIRS = 2_000_000  # of outcomes, in one addition
TOO_MANY = "its dice have too many results"
_LEFT_OUT = 1e-7  # a die stops exploding once going on is less likely than this
_TALLY = 1 << 16  # an outcome is its total times this, plus its explosions, so that outcomes add and sort as totals do

Amounts = tuple[tuple[int, str | None], ...]  # a hit's parts, each with its type and tags as they are written
_Chances = dict[int, float]  # by outcome


class Rolled(NamedTuple):
    chance: float
    amounts: Amounts
    explosions: int


def as_hit(amounts: Amounts) -> Hit:
    parts = []
    for amount, words in amounts:
        type_, *tags = words.split() if words else [None]
        parts.append(Part.model_validate({"amount": amount, "type": type_, "tags": tags}))
    return tuple(parts)


@lru_cache(64)
def odds(formula: Formula, with_explosions: bool = False) -> tuple[Rolled, ...]:
    """Raises Refusal, at once, for dice with too many results."""
    if max(map(_width, formula)) > _WIDEST_PART or results_of(formula) > MAX_RESULTS:
        raise Refusal(TOO_MANY)
    words = {part.merge_key: " ".join(part.words) or None for part in merged(each.as_part(0) for each in formula)}
    places = [words[each.as_part(0).merge_key] for each in formula]
    parts = [_of_part(part, with_explosions) for part in formula]
    if prod(map(len, parts)) > MAX_RESULTS:
        raise Refusal(TOO_MANY)
    found = defaultdict[tuple[Amounts, int], float](float)
    for outcomes in product(*parts):
        amounts = dict.fromkeys(words.values(), 0)
        for place, (_, amount, _) in zip(places, outcomes, strict=True):
            amounts[place] += amount
        key = tuple((amount, place) for place, amount in amounts.items()), sum(each[2] for each in outcomes)
        found[key] += prod(each[0] for each in outcomes)
    return tuple(Rolled(chance, *key) for key, chance in found.items())


def results_of(formula: Formula) -> int:
    """About how many there are."""
    return prod(map(_width, formula))


@lru_cache(256)
def throw_odds(throw: RollSpec) -> tuple[tuple[float, int], ...]:
    """Return each result after its chance, the lowest first."""
    if throw.success is None:
        totals = _sum([_chances(d(throw.sides))] * throw.dice)
        return tuple((chance, total + throw.bonus) for total, chance in sorted(totals.items()))
    good = min(throw.sides, max(0, throw.sides - throw.success + 1))
    bad, ways = throw.sides - good, throw.sides**throw.dice
    chances = (
        comb(throw.dice, count) * good**count * bad ** (throw.dice - count) / ways for count in range(throw.dice + 1)
    )
    return tuple((chance, count) for count, chance in enumerate(chances) if chance)


def _depth(dice: Dice) -> int:
    return ceil(log(_LEFT_OUT, 1 / dice.sides)) - 1 if dice.explode else 0


def _width(part: Sum) -> int:
    """About how many totals it has."""
    thrown = [term.value for term in part.terms if isinstance(term.value, Dice)]
    if any(dice.keep and dice.count > _MAX_SORTED for dice in thrown):
        return _WIDEST_PART + 1
    return 1 + sum(dice.count * (dice.sides * (1 + _depth(dice)) - 1) for dice in thrown)


def _of_part(part: Sum, with_explosions: bool) -> list[tuple[float, int, int]]:
    """Return the chance, the amount and the explosions of each outcome."""
    addends: list[_Chances] = []
    for term in part.terms:
        if isinstance(term.value, Dice):
            addends += _of_dice(term.value, term.sign, with_explosions)
        else:
            addends.append({term.sign * term.value * _TALLY: 1})
    return [(chance, max(0, outcome // _TALLY), outcome % _TALLY) for outcome, chance in sorted(_sum(addends).items())]


def _of_dice(dice: Dice, sign: int, with_explosions: bool) -> list[_Chances]:
    """Return the odds of each die, or of all that are kept as one."""

    def tallied(total: int) -> int:
        return total * _TALLY + ((total - 1) // dice.sides if with_explosions else 0)

    def signed(die: "Die[int]") -> _Chances:
        return {sign * (each - each % _TALLY) + each % _TALLY: chance for each, chance in _chances(die).items()}

    one = d(dice.sides).explode(depth=_depth(dice)).map(tallied)
    if dice.keep > 0:
        return [signed(one.highest(dice.count, dice.keep))]
    if dice.keep < 0:
        return [signed(one.lowest(dice.count, -dice.keep))]
    return [signed(one)] * dice.count


def _sum(addends: list[_Chances]) -> _Chances:
    """Return the odds of their sum. This is a loop because icepool's `@` recurses once for each die."""
    total: _Chances = {0: 1}
    for addend in addends:
        if len(total) * len(addend) > _MAX_PAIRS:
            raise Refusal(TOO_MANY)
        before, total = total, defaultdict(float)
        for outcome, chance in addend.items():
            for other, other_chance in before.items():
                total[outcome + other] += chance * other_chance
    return total


def _chances(die: "Die[int]") -> _Chances:
    ways = die.denominator()
    return {outcome: count / ways for outcome, count in die.items() if count}
