"""The average of a formula, as a statblock prints it."""

from collections.abc import Iterable
from functools import lru_cache
from math import comb, floor

from gritkeeper.domain.damage.formula import Dice, PartFormula, Scaled, Term
from gritkeeper.domain.values import MAX_NUMBER

_MAX_DICE_COUNTED_EXACTLY = 30  # when some of more dice than this are kept, the average is a close estimate
_ROUNDING_ERROR = 1e-7


def average_amount(part: PartFormula) -> int:
    """Return the average, rounded down as statblocks print it. Exploding dice count as plain ones."""
    return min(MAX_NUMBER, max(0, floor(_mean(part.terms) + _ROUNDING_ERROR)))


def _mean(terms: Iterable[Term]) -> float:
    total = 0.0
    for term in terms:
        if isinstance(value := term.value, Dice):
            total += term.sign * _mean_of_dice(value)
        elif isinstance(value, Scaled):
            total += term.sign * _mean(value.terms) * value.times / value.divisor
        else:
            total += term.sign * value
    return total


@lru_cache(64)
def _mean_of_dice(dice: Dice) -> float:
    """Start each kept die on the lowest face. For each higher face, add how many of them are expected to reach it."""
    if not (dice.keep or dice.reroll or dice.minimum):
        return dice.count * (dice.faces[0] + dice.faces[-1]) / 2
    ways = dice.ways_by_face()
    all_ways = ways_to_reach = sum(ways.values())
    mean = float(dice.kept * dice.faces[0])
    for face in dice.faces[:-1]:
        ways_to_reach -= ways.get(face, 0)
        mean += _expected_kept(dice, ways_to_reach / all_ways)
    return mean


def _expected_kept(dice: Dice, chance: float) -> float:
    """Return how many of the kept dice are expected to reach a face that each die reaches with this chance."""

    def kept_among(reaching: float) -> float:
        return min(reaching, dice.kept) if dice.keep > 0 else max(0, reaching - dice.count + dice.kept)

    if not dice.keep or dice.count > _MAX_DICE_COUNTED_EXACTLY:
        return kept_among(dice.count * chance)
    return sum(
        comb(dice.count, reaching) * chance**reaching * (1 - chance) ** (dice.count - reaching) * kept_among(reaching)
        for reaching in range(dice.count + 1)
    )
