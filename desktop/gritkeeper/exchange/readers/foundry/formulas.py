"""Works out Foundry's formulas, such as `(@prof)d6 + max(1, @abilities.str.mod)`. The dice stay as dice."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor, trunc
from operator import eq, ge, gt, le, lt
from typing import Any

from gritkeeper.definitions.expressions import MAX_EXPRESSION_LENGTH, DivisionByZero, ExpressionError, parse_expression
from gritkeeper.domain.values import MAX_NUMBER

Lookup = Callable[[str], str]  # it gives the value of a reference such as `abilities.str.mod`, or "" if there is none

_REFERENCE = re.compile(r"@\{([\w.-]+)\}|@(\w+(?:(?:\.|-(?=[A-Za-z]))\w+)*)")  # in `@prof-1`, the - is a minus
_LABEL = re.compile(r"\[[^\[\]]*\]")  # `[fire]`
_DECIMAL = re.compile(r"\d*\.\d+")
_INNERMOST_BRACKETS = re.compile(r"(?P<function>[a-z]{2,})?\((?P<inside>[^()]*)\)")
_LACKS_AN_OPERATOR = re.compile(r"[\d)](?:[a-z]{2,})?\(|\)\d")  # with its brackets worked out, `2(3)` would read as 23
_DICE = re.compile(r"(?<!\w)(?P<count>\d*)d(?P<sides>\d+)(?P<modifier>[kd][hl]\d*|r=?1|x)?(?![\w<>=])")
_FUNCTIONS: Mapping[str, Callable[..., Any]] = {
    "floor": floor,
    "ceil": ceil,
    "trunc": trunc,
    "abs": abs,
    "round": lambda value: floor(value + Fraction(1, 2)),  # as in JavaScript, a half goes up
    "sign": lambda value: (value > 0) - (value < 0),
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "clamp": lambda value, least, most: min(max(value, least), most),
    "ternary": lambda test, if_true, if_false: if_true if test else if_false,
    "eq": eq,
    "gt": gt,
    "gte": ge,
    "lt": lt,
    "lte": le,
}


class FormulaError(ValueError):
    """The formula has an unknown reference or function, or does something to dice that Gritkeeper cannot roll."""


@dataclass(frozen=True)
class Roll:
    """A sum of dice and a number."""

    dice: tuple[str, ...] = ()  # each has its sign, as in `+2d6`
    constant: int | Fraction = 0

    @property
    def bonus(self) -> int:
        return floor(self.constant)

    def merged(self) -> "Roll":
        """Return the roll with like dice counted together: `2d6+1d6` gives `3d6`."""
        counts: Counter[str] = Counter()
        others = []
        for term in self.dice:
            if plain := re.fullmatch(r"\+(\d+)(d\d+)", term):
                counts[plain[2]] += int(plain[1])
            else:
                others.append(term)
        return Roll((*(f"+{count}{die}" for die, count in counts.items()), *others), self.constant)

    def __str__(self) -> str:
        if not self.dice:
            return str(self.bonus)
        dice = "".join(sorted(self.dice, key=lambda term: term[0] == "-")).removeprefix("+")
        return f"{dice}{self.bonus:+}" if self.bonus else dice

    def __add__(self, other: "Roll | int | Fraction") -> "Roll":
        other = other if isinstance(other, Roll) else Roll((), other)
        return Roll(self.dice + other.dice, self.constant + other.constant)

    __radd__ = __add__

    def __pos__(self) -> "Roll":
        return self

    def __neg__(self) -> "Roll":
        return Roll(tuple("+-"[term[0] == "+"] + term[1:] for term in self.dice), -self.constant)

    def __sub__(self, other: "Roll | int | Fraction") -> "Roll":
        return self + -other

    def __rsub__(self, other: int | Fraction) -> "Roll":
        return -self + other

    def __mul__(self, factor: object) -> "Roll":
        if not isinstance(factor, int | Fraction) or factor < 0 or factor != int(factor):
            raise FormulaError
        if factor < 2:
            return self if factor else Roll()
        return Roll(tuple(f"{term}*{int(factor)}" for term in self.dice), self.constant * factor)

    __rmul__ = __mul__


def evaluate(formula: str, look_up: Lookup) -> Roll:
    """Return the formula's dice and number. An empty one gives 0. Raise FormulaError if it cannot be worked out."""

    def value_of(reference: re.Match[str]) -> str:
        if not (value := look_up(reference[1] or reference[2])) or len(value) > MAX_EXPRESSION_LENGTH:
            raise FormulaError
        return value

    if len(formula) > MAX_EXPRESSION_LENGTH:
        raise FormulaError
    written = _REFERENCE.sub(value_of, _LABEL.sub("", formula)).strip()
    if len(written) > MAX_EXPRESSION_LENGTH or "_" in written:
        raise FormulaError
    return _evaluate_written_out(written.lower().replace("math.", "") or "0")


@lru_cache(4096)
def _evaluate_written_out(formula: str) -> Roll:
    if _LACKS_AN_OPERATOR.search(formula):
        raise FormulaError
    try:
        roll = _Evaluation().of(formula)
    except (ExpressionError, DivisionByZero, KeyError, TypeError, ValueError):  # TypeError is from `floor(1d6)`, say
        raise FormulaError from None
    if abs(roll.bonus) > MAX_NUMBER:
        raise FormulaError
    return roll


class _Evaluation:
    """Works out the brackets from the inside, since a count of dice may be one. Each result is written back in."""

    def __init__(self) -> None:
        self._variables: dict[str, Any] = {}

    def of(self, formula: str) -> Roll:
        formula, count = _DECIMAL.sub(lambda match: self._written(Fraction(match[0])), formula), 1
        while count:
            formula, count = _INNERMOST_BRACKETS.subn(self._brackets, formula)
        roll: Roll = Roll() + self._value_of(formula)
        return roll

    def _written(self, value: Roll | int | Fraction) -> str:
        """Return a whole number as its digits, and anything else as the name of a new variable."""
        if isinstance(value, Roll) and not value.dice:
            value = value.constant
        if not isinstance(value, Roll) and value == int(value) >= 0:
            return str(int(value))
        self._variables[name := f"x_{len(self._variables)}"] = value
        return f" {name} "

    def _dice(self, match: re.Match[str]) -> str:
        count, modifier = int(match["count"] or 1), (match["modifier"] or "").replace("=", "").replace("x", "!")
        return self._written(Roll((f"+{count}d{match['sides']}{modifier}",)) if count else 0)

    def _value_of(self, without_brackets: str) -> Any:
        expression = parse_expression(_DICE.sub(self._dice, without_brackets))
        if not self._variables.keys() >= set(expression.names):
            raise FormulaError
        return expression.exact(self._variables)

    def _brackets(self, match: re.Match[str]) -> str:
        arguments = [self._value_of(argument) for argument in match["inside"].split(",")]
        if match["function"]:
            return self._written(_FUNCTIONS[match["function"]](*arguments))
        [value] = arguments
        return self._written(value)


def split_outside_brackets(formula: str, separators: str) -> list[str]:
    """Return the pieces, each but the first with its separator in front: `1+(2+3)` gives `1` and `+(2+3)`."""
    starts, depth = [0], 0
    for index, character in enumerate(formula):
        depth += (character in "([{") - (character in ")]}")
        if character in separators and depth == 0:
            starts.append(index)
    return [formula[start:end] for start, end in zip(starts, [*starts[1:], len(formula)], strict=True)]
