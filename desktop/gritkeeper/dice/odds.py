"""The exact odds of what `rolling` rolls."""

from functools import lru_cache
from itertools import product
from math import ceil, log, prod
from typing import NamedTuple

from icepool import Die, d  # type: ignore[import-untyped]

from gritkeeper.domain.asking import Throw
from gritkeeper.domain.notation import Dice, Formula, Sum
from gritkeeper.domain.values import Refusal

MOST_RESULTS, _WIDEST_PART, _MOST_SORTED = 20_000, 1_000, 12
_LEFT_OUT = 1e-7  # a die stops exploding once going on is less likely than this
_TALLY = 1 << 16  # an outcome is its total times this, plus its explosions, so that outcomes add and sort as totals do

Amounts = tuple[tuple[int, str | None], ...]  # a hit's parts, each with its type


class Rolled(NamedTuple):
    chance: float
    amounts: Amounts
    explosions: int


@lru_cache(64)
def odds(formula: Formula, with_explosions: bool = False) -> tuple[Rolled, ...]:
    """Raises Refusal, at once, for dice with too many results."""
    if max(map(_width, formula)) > _WIDEST_PART or results_of(formula) > MOST_RESULTS:
        raise Refusal("its dice have too many results")
    found: dict[tuple[Amounts, int], float] = {}
    for outcomes in product(*(_of_part(part, with_explosions) for part in formula)):
        amounts: dict[str | None, int] = {}
        for part, (_, amount, _) in zip(formula, outcomes, strict=True):
            amounts[part.type] = amounts.get(part.type, 0) + amount
        key = tuple((amount, type_) for type_, amount in amounts.items()), sum(each[2] for each in outcomes)
        found[key] = found.get(key, 0) + prod(each[0] for each in outcomes)
    return tuple(Rolled(chance, *key) for key, chance in found.items())


def results_of(formula: Formula) -> int:
    """About how many there are."""
    return prod(map(_width, formula))


@lru_cache(256)
def throw_odds(throw: Throw) -> tuple[tuple[float, int], ...]:
    die = (
        d(throw.sides) if throw.success is None else d(throw.sides).map(lambda face: int(face >= (throw.success or 0)))
    )
    return _chances(throw.dice @ die.simplify() + throw.bonus * (throw.success is None))


def _depth(dice: Dice) -> int:
    return ceil(log(_LEFT_OUT, 1 / dice.sides)) - 1 if dice.explode else 0


def _width(part: Sum) -> int:
    """About how many totals it has."""
    thrown = [term.value for term in part.terms if isinstance(term.value, Dice)]
    if any(dice.keep and dice.count > _MOST_SORTED for dice in thrown):
        return _WIDEST_PART + 1
    return 1 + sum(dice.count * (dice.sides * (1 + _depth(dice)) - 1) for dice in thrown)


def _of_part(part: Sum, with_explosions: bool) -> list[tuple[float, int, int]]:
    whole: Die[int] = Die([0])
    for term in part.terms:
        whole += (
            _of_dice(term.value, term.sign, with_explosions)
            if isinstance(term.value, Dice)
            else term.sign * term.value * _TALLY
        )
    return [(chance, max(0, outcome // _TALLY), outcome % _TALLY) for chance, outcome in _chances(whole)]


def _of_dice(dice: Dice, sign: int, with_explosions: bool) -> "Die[int]":
    def tallied(total: int) -> int:
        return total * _TALLY + ((total - 1) // dice.sides if with_explosions else 0)

    one = d(dice.sides).explode(depth=_depth(dice)).map(tallied)
    if dice.keep:
        kept = one.highest(dice.count, dice.keep) if dice.keep > 0 else one.lowest(dice.count, -dice.keep)
    else:
        kept = dice.count @ one
    signed: Die[int] = kept.map(lambda outcome: sign * (outcome - outcome % _TALLY) + outcome % _TALLY)
    return signed


def _chances(die: "Die[int]") -> tuple[tuple[float, int], ...]:
    ways = die.denominator()
    return tuple((count / ways, outcome) for outcome, count in die.items() if count)
