"""Damage as a GM writes it, `2d6+3 fire + 4` or `4 magical fire`, read into terms. `dice` rolls them."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator

from gritkeeper.domain.damage.hit import MAX_PART_TAGS, TYPE_WORD, Part, folded
from gritkeeper.domain.values import MAX_NUMBER

MAX_DICE = 1000
MAX_SIDES = 1000
LONGEST = 200
LONGEST_TYPE = 40

_LETTER = r"[^\W\d_]"
_TOKEN = re.compile(
    rf"""\s*(?:
        (?P<fraction>\d*[.,/]\d+)
      | (?P<dice>(?P<count>\d*)\s?d(?P<sides>\d+|%)(?P<bang>!|e(?P<face>\d+))?(?:k(?P<end>[hl]?)(?P<keep>\d+))?)
      | (?P<sideless>\d*d(?!{_LETTER}))
      | (?P<number>\d+)
      | (?P<sign>[-+−–,])
      | (?P<other>{_LETTER}+\d+|(?!{_LETTER})\S)
      | (?P<word>{TYPE_WORD})
    )""",
    re.VERBOSE | re.IGNORECASE,
)


class NotationError(ValueError):
    """The message names what is wrong with the text."""


@dataclass(frozen=True)
class Dice:
    count: int
    sides: int
    explode: bool = False  # a die that shows its top face is rolled again, and added
    keep: int = 0  # the highest so many; the lowest, if negative; all, if 0

    def __str__(self) -> str:
        kept = f"k{'h' if self.keep > 0 else 'l'}{abs(self.keep)}" * bool(self.keep)
        return f"{self.count}d{self.sides}{'!' * self.explode}{kept}"


@dataclass(frozen=True)
class Term:
    sign: int
    value: int | Dice


@dataclass(frozen=True)
class Sum:
    """What becomes one part of a hit."""

    terms: tuple[Term, ...]
    type: str | None = None
    tags: tuple[str, ...] = ()

    @property
    def words(self) -> tuple[str, ...]:
        """The type, if there is one, and then the tags."""
        return (self.type, *self.tags) if self.type else self.tags

    def as_part(self, amount: int) -> Part:
        return Part(amount=amount, type=self.type, tags=self.tags)

    @property
    def has_dice(self) -> bool:
        return any(isinstance(term.value, Dice) for term in self.terms)


Formula = tuple[Sum, ...]


@lru_cache(256)
def parse(text: str) -> Formula:
    if len(text) > LONGEST:
        raise NotationError(f"That is too long: {LONGEST} characters at most.")
    sums: list[Sum] = []
    terms: list[Term] = []
    sign = ""
    for token in _TOKEN.finditer(unicodedata.normalize("NFC", text)):
        written = token[0].strip()
        if token["sign"] and not sign:
            sign = written
        elif token["word"] and terms and not sign:
            sums.append(Sum(tuple(terms), _word(written)))
            terms = []
        elif token["word"] and sums and not sign:
            sums[-1] = _with_tag(sums[-1], _word(written))
        else:
            terms.append(_term(token, sign, first=not terms))
            sign = ""
    if sign:
        raise NotationError(f"A number must follow “{sign}”.")
    if terms:
        sums.append(Sum(tuple(terms)))
    if not sums:
        raise NotationError("Type an amount, such as 7 or 2d6+3 fire.")
    if sum(t.value.count for part in sums for t in part.terms if isinstance(t.value, Dice)) > MAX_DICE:
        raise NotationError(f"Too many dice: {MAX_DICE:,} at most.")
    return tuple(sums)


def _word(written: str) -> str:
    if len(written) > LONGEST_TYPE:
        raise NotationError(f"That damage type is too long: {LONGEST_TYPE} letters at most.")
    return folded(written)


def _with_tag(part: Sum, tag: str) -> Sum:
    if tag in part.words:
        return part
    if len(part.tags) == MAX_PART_TAGS:
        raise NotationError(f"Too many words after one amount: a type and {MAX_PART_TAGS} tags at most.")
    return replace(part, tags=(*part.tags, tag))


def _term(token: re.Match[str], sign: str, first: bool) -> Term:
    written = token[0].strip()
    if token["fraction"]:
        raise NotationError(f"“{written}” is not a whole number.")
    if token["sideless"]:
        raise NotationError(f"“{written}” needs the number of sides, as in {written}6.")
    if token["word"]:
        raise NotationError(f"“{written}” needs its own amount before it, as in 3 {written}.")
    if not (token["dice"] or token["number"]):
        raise NotationError(f"“{written}” does not belong here. Use numbers, dice, + and −, as in 2d6+3 fire.")
    negative = sign not in ("", "+", ",")
    if first and negative:
        raise NotationError("An amount cannot be negative.")
    if not first and not sign:
        raise NotationError(f"Put + or − before “{written}”.")
    if token["number"] and int(written) > MAX_NUMBER:
        raise NotationError(f"That number is too large: {MAX_NUMBER:,} at most.")
    return Term(-1 if negative else 1, int(written) if token["number"] else _dice(token))


def _dice(token: re.Match[str]) -> Dice:
    count = int(token["count"] or 1)
    sides = 100 if token["sides"] == "%" else int(token["sides"])
    keep = int(token["keep"] or 0)
    if count == 0:
        raise NotationError("Roll at least one die.")
    if not 1 <= sides <= MAX_SIDES:
        raise NotationError(f"A die has 1 to {MAX_SIDES:,} sides.")
    if token["bang"] and sides == 1:
        raise NotationError("A one-sided die would explode for ever.")
    if token["face"] and int(token["face"]) != sides:
        raise NotationError(f"A die explodes on its top face: write d{sides}e{sides} or d{sides}!.")
    if token["keep"] and not 1 <= keep <= count:
        raise NotationError(f"Keep 1 to {count} of {count} dice.")
    return Dice(count, sides, bool(token["bang"]), -keep if token["end"] in ("l", "L") else keep)


def average(part: Sum) -> int:
    """Rounded down, as statblocks print it. Dice that explode or are dropped count as plain ones."""
    doubled = (
        term.sign
        * (2 * value if isinstance(value := term.value, int) else (abs(value.keep) or value.count) * (value.sides + 1))
        for term in part.terms
    )
    return min(MAX_NUMBER, max(0, sum(doubled) // 2))


def bonus_of(text: str) -> int:
    """What its first part adds to its dice."""
    return sum(term.sign * term.value for term in parse(text)[0].terms if isinstance(term.value, int))


def with_bonus(text: str, bonus: int) -> str:
    first, *others = parse(text)
    dice = [term for term in first.terms if isinstance(term.value, Dice)]
    flat = [Term(1 if bonus >= 0 or not dice else -1, abs(bonus) if dice else max(0, bonus))] * bool(bonus or not dice)
    terms = [*flat, *dice] if dice and dice[0].sign < 0 else [*dice, *flat]
    written = " + ".join(_written(part) for part in (replace(first, terms=tuple(terms)), *others))
    return f"+{written}" if text.startswith("+") else written  # a leading + says that it heals


def _written(part: Sum) -> str:
    text = "".join(f"{'+' if term.sign > 0 else '-'}{term.value}" for term in part.terms).removeprefix("+")
    return " ".join((text, *part.words))


def words_in(formula: Formula) -> tuple[str, ...]:
    """Return each damage type and tag of the formula once, in the order written."""
    return tuple(dict.fromkeys(word for part in formula for word in part.words))


def without_types(text: str) -> str:
    return "".join(token[0].strip() for token in _TOKEN.finditer(text) if not token["word"])


def _readable(text: str) -> str:
    try:
        parse(text)
    except NotationError as error:
        raise ValueError(f"cannot be read. {error}") from None
    return text.strip()


Notation = Annotated[str, AfterValidator(_readable)]
