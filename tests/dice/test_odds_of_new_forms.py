"""Exact odds, averages and the roller, each against every way that the dice can fall, counted in plain Python."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import floor

import pytest

from gritkeeper.dice.odds import estimate_result_count, formula_odds
from gritkeeper.dice.rolling import roll
from gritkeeper.domain.damage.notation import average_amount, parse_formula
from gritkeeper.domain.values import Refusal

D4, D6, D20, FATE = range(1, 5), range(1, 7), range(1, 21), range(-1, 2)
CASES = {
    "2d6*2": ([D6] * 2, lambda a, b: (a + b) * 2),
    "(2d6+3)/2": ([D6] * 2, lambda a, b: (a + b + 3) // 2),
    "3d6 half": ([D6] * 3, lambda *dice: sum(dice) // 2),
    "2d6*1.5+1d4": ([D6, D6, D4], lambda a, b, c: (a + b) * 3 // 2 + c),
    "9-(1d6-3)/2": ([D6], lambda a: 9 - (a - 3) // 2),
    "(1d6/2)*3+1d4*10": ([D6, D4], lambda a, b: a // 2 * 3 + b * 10),
    "4d6dl1": ([D6] * 4, lambda *dice: sum(dice) - min(dice)),
    "4d4dh1": ([D4] * 4, lambda *dice: sum(dice) - max(dice)),
    "1d20+2 adv": ([D20] * 2, lambda *dice: max(dice) + 2),
    "1d20 dis": ([D20] * 2, min),
    "2d6r<=2": ([D6] * 4, lambda a, b, c, d: (a if a > 2 else b) + (c if c > 2 else d)),
    "2d6rr1rr4": ([(2, 3, 5, 6)] * 2, lambda a, b: a + b),
    "2d4r1kh": ([D4] * 4, lambda a, b, c, d: max(a if a > 1 else b, c if c > 1 else d)),
    "2d6min3": ([D6] * 2, lambda a, b: max(3, a) + max(3, b)),
    "4dF+4": ([FATE] * 4, lambda *dice: sum(dice) + 4),
    "3dFkh2+2": ([FATE] * 3, lambda *dice: sum(dice) - min(dice) + 2),
}


class NeedsADieError(Exception):
    pass


class ScriptedDice:
    def __init__(self, faces):
        self.faces = list(faces)

    def randint(self, low, high):
        if not self.faces:
            raise NeedsADieError(range(low, high + 1))
        return self.faces.pop(0)


def every_roll(formula, most_dice=20):
    """Return the chance of each total and number of explosions, by running the roller on every run of faces."""
    chances, waiting = Counter(), [((), Fraction(1))]
    while waiting:
        faces, chance = waiting.pop()
        try:
            rolled = roll(formula, ScriptedDice(faces))
            chances[rolled.hit[0].amount, rolled.explosions] += chance
        except NeedsADieError as needed:
            [die] = needed.args
            waiting += [((*faces, face), chance / len(die)) for face in die if len(faces) < most_dice]
    return chances


def exact_odds(formula):
    return {(each.amounts[0][0], each.explosions): each.chance for each in formula_odds(formula, True)}


@pytest.mark.parametrize("text", CASES)
def test_the_odds_the_roller_and_the_average_agree_with_a_count(text):
    (dice, total_of), formula = CASES[text], parse_formula(text)
    totals = [total_of(*faces) for faces in product(*dice)]
    expected = {(total, 0): Fraction(count, len(totals)) for total, count in Counter(totals).items()}
    assert every_roll(formula) == expected
    assert exact_odds(formula) == pytest.approx(expected)
    assert estimate_result_count(formula) >= len(expected)
    mean = floor(Fraction(sum(totals), len(totals)))
    assert abs(average_amount(formula[0]) - mean) <= ("/" in str(formula[0]))  # a statblock divides the average


@pytest.mark.parametrize("text", ["1d4r1!", "(1d4!+1)/2", "1d4min4!*2", "2d4r1!kh", "9-1d4!*2"])
def test_the_odds_of_exploding_dice_agree_with_the_roller(text):
    formula = parse_formula(text)
    rolled, exact = every_roll(formula, most_dice=12), exact_odds(formula)
    assert max(abs(rolled[key] - exact.get(key, 0)) for key in {*rolled, *exact}) < 1e-4


def test_a_large_multiplier_adds_no_results_and_a_divisor_hides_none():
    assert len(formula_odds(parse_formula("2d6*1000"))) == 11
    for text in ("1000d1000/1000", "1d100*100+1d100", "(20d6kh3)*2"):
        with pytest.raises(Refusal, match="too many results"):
            formula_odds(parse_formula(text))
