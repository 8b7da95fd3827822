"""Parses damage formulas as a GM writes them, such as `2d6+3 fire + 4`. The `dice` package rolls them."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator

from gritkeeper.domain.damage.hit import MAX_PART_TAGS, TYPE_WORD_PATTERN, DamagePart, fold_case
from gritkeeper.domain.values import MAX_NUMBER

MAX_DICE = 1000
MAX_SIDES = 1000
_MAX_FORMULA_LENGTH = 200
_MAX_TYPE_LENGTH = 40

TEMP_WORD = "temp"  # in place of a damage type, it makes healing give temporary health: +5 temp
_PIERCE = re.compile(r"[ ,]+(?:ap|pierce) ?(\d{1,6})\s*$", re.IGNORECASE)  # it ends a formula: 9 kinetic ap 2
_LETTER = r"[^\W\d_]"
_TOKEN = re.compile(
    rf"""\s*(?:
        (?P<fraction>\d*[.,/]\d+)
      | (?P<dice>(?P<count>\d*)\s?d(?P<sides>\d+|%)
          (?P<explode>!|e(?P<face>\d+))?(?:k(?P<high_or_low>[hl]?)(?P<keep>\d+))?)
      | (?P<no_sides>\d*d(?!{_LETTER}))
      | (?P<number>\d+)
      | (?P<sign>[-+−–,])
      | (?P<other>{_LETTER}+\d+|(?!{_LETTER})\S)
      | (?P<word>{TYPE_WORD_PATTERN})
    )""",
    re.VERBOSE | re.IGNORECASE,
)


class NotationError(ValueError):
    """The text is not a formula. The message tells the GM why."""


@dataclass(frozen=True)
class Dice:
    count: int
    sides: int
    explode: bool = False  # a die that shows its top face is rolled again, and added
    keep: int = 0  # 2 keeps the two highest dice, -2 the two lowest, and 0 all of them

    def __str__(self) -> str:
        text = f"{self.count}d{self.sides}!" if self.explode else f"{self.count}d{self.sides}"
        if self.keep:
            text += f"kh{self.keep}" if self.keep > 0 else f"kl{-self.keep}"
        return text


@dataclass(frozen=True)
class Term:
    sign: int  # 1 or -1
    value: int | Dice


@dataclass(frozen=True)
class PartFormula:
    """The terms that add up to one part of a hit, with that part's type and tags: `2d6+3 fire`."""

    terms: tuple[Term, ...]
    type: str | None = None
    tags: tuple[str, ...] = ()

    @property
    def type_and_tags(self) -> tuple[str, ...]:
        return (self.type, *self.tags) if self.type else self.tags

    def as_part(self, amount: int) -> DamagePart:
        return DamagePart(amount=amount, type=self.type, tags=self.tags)

    @property
    def dice(self) -> list[Dice]:
        return [term.value for term in self.terms if isinstance(term.value, Dice)]

    @property
    def has_dice(self) -> bool:
        return bool(self.dice)


Formula = tuple[PartFormula, ...]


@lru_cache(256)
def parse_formula(text: str) -> Formula:
    if len(text) > _MAX_FORMULA_LENGTH:
        raise NotationError(f"That is too long: {_MAX_FORMULA_LENGTH} characters at most.")
    parts: list[PartFormula] = []
    terms: list[Term] = []
    sign = ""
    for token in _TOKEN.finditer(unicodedata.normalize("NFC", _PIERCE.sub("", text))):
        written = token[0].strip()
        if token["sign"] and not sign:
            sign = written
        elif token["word"] and terms and not sign:
            parts.append(PartFormula(tuple(terms), _parse_word(written)))
            terms = []
        elif token["word"] and parts and not sign:
            parts[-1] = _with_tag(parts[-1], _parse_word(written))
        else:
            terms.append(_parse_term(token, sign, is_first=not terms))
            sign = ""
    if sign:
        raise NotationError(f"A number must follow “{sign}”.")
    if terms:
        parts.append(PartFormula(tuple(terms)))
    if not parts:
        raise NotationError("Type an amount, such as 7 or 2d6+3 fire.")
    if sum(dice.count for part in parts for dice in part.dice) > MAX_DICE:
        raise NotationError(f"Too many dice: {MAX_DICE:,} at most.")
    return tuple(parts)


def pierce_of(text: str) -> int:
    """Return how much less armor counts against the formula: 2 for `9 kinetic ap 2`."""
    match = _PIERCE.search(text)
    return int(match[1]) if match else 0


def gives_temp(text: str) -> bool:
    return parse_formula(text)[0].type == TEMP_WORD


def _parse_word(written: str) -> str:
    if len(written) > _MAX_TYPE_LENGTH:
        raise NotationError(f"That damage type is too long: {_MAX_TYPE_LENGTH} letters at most.")
    return fold_case(written)


def _with_tag(part: PartFormula, tag: str) -> PartFormula:
    if tag in part.type_and_tags:
        return part
    if len(part.tags) == MAX_PART_TAGS:
        raise NotationError(f"Too many words after one amount: a type and {MAX_PART_TAGS} tags at most.")
    return replace(part, tags=(*part.tags, tag))


def _parse_term(token: re.Match[str], sign: str, is_first: bool) -> Term:
    written = token[0].strip()
    if token["fraction"]:
        raise NotationError(f"“{written}” is not a whole number.")
    if token["no_sides"]:
        raise NotationError(f"“{written}” needs the number of sides, as in {written}6.")
    if token["word"]:
        raise NotationError(f"“{written}” needs its own amount before it, as in 3 {written}.")
    if not (token["dice"] or token["number"]):
        raise NotationError(f"“{written}” does not belong here. Use numbers, dice, + and −, as in 2d6+3 fire.")
    negative = sign not in ("", "+", ",")
    if is_first and negative:
        raise NotationError("An amount cannot be negative.")
    if not is_first and not sign:
        raise NotationError(f"Put + or − before “{written}”.")
    if token["number"] and int(written) > MAX_NUMBER:
        raise NotationError(f"That number is too large: {MAX_NUMBER:,} at most.")
    return Term(-1 if negative else 1, int(written) if token["number"] else _parse_dice(token))


def _parse_dice(token: re.Match[str]) -> Dice:
    count = int(token["count"] or 1)
    sides = 100 if token["sides"] == "%" else int(token["sides"])
    keep = int(token["keep"] or 0)
    if count == 0:
        raise NotationError("Roll at least one die.")
    if not 1 <= sides <= MAX_SIDES:
        raise NotationError(f"A die has 1 to {MAX_SIDES:,} sides.")
    if token["explode"] and sides == 1:
        raise NotationError("A one-sided die would explode for ever.")
    if token["face"] and int(token["face"]) != sides:
        raise NotationError(f"A die explodes on its top face: write d{sides}e{sides} or d{sides}!.")
    if token["keep"] and not 1 <= keep <= count:
        raise NotationError(f"Keep 1 to {count} of {count} dice.")
    return Dice(count, sides, bool(token["explode"]), -keep if token["high_or_low"] in ("l", "L") else keep)


def average_amount(part: PartFormula) -> int:
    """Return the average, rounded down as statblocks print it. Kept dice and exploding dice count as plain ones."""
    doubled = 0  # twice the average is a whole number
    for term in part.terms:
        if isinstance(term.value, Dice):
            doubled += term.sign * (abs(term.value.keep) or term.value.count) * (term.value.sides + 1)
        else:
            doubled += term.sign * 2 * term.value
    return min(MAX_NUMBER, max(0, doubled // 2))


def flat_bonus_of(text: str) -> int:
    """Return what the formula's first part adds to its dice: 3 for `2d6+3 fire + 4`."""
    return sum(term.sign * term.value for term in parse_formula(text)[0].terms if isinstance(term.value, int))


def with_flat_bonus(text: str, bonus: int) -> str:
    """Return the formula with another flat bonus in its first part."""
    first, *others = parse_formula(text)
    terms = [term for term in first.terms if isinstance(term.value, Dice)]
    if not terms:
        terms = [Term(1, max(0, bonus))]
    elif bonus:
        flat = Term(1 if bonus > 0 else -1, abs(bonus))
        terms = [flat, *terms] if terms[0].sign < 0 else [*terms, flat]  # a formula cannot start with a minus
    written = " + ".join(_format_part(part) for part in (replace(first, terms=tuple(terms)), *others))
    written += f" ap {pierce}" if (pierce := pierce_of(text)) else ""
    return f"+{written}" if text.startswith("+") else written  # a leading + says that it heals


def _format_part(part: PartFormula) -> str:
    text = "".join(f"{'+' if term.sign > 0 else '-'}{term.value}" for term in part.terms).removeprefix("+")
    return " ".join((text, *part.type_and_tags))


def types_and_tags_in(formula: Formula) -> tuple[str, ...]:
    """Return each damage type and tag of the formula once, in the order written. "temp" is neither."""
    return tuple(dict.fromkeys(word for part in formula for word in part.type_and_tags if word != TEMP_WORD))


def without_types(text: str) -> str:
    return "".join(token[0].strip() for token in _TOKEN.finditer(_PIERCE.sub("", text)) if not token["word"])


def _validate_formula(text: str) -> str:
    try:
        parse_formula(text)
    except NotationError as error:
        raise ValueError(f"cannot be read. {error}") from None
    return text.strip()


FormulaText = Annotated[str, AfterValidator(_validate_formula)]
