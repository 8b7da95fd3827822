"""A hit: an ordered list of parts, each an amount with a damage type or none."""

import re
from collections.abc import Iterable
from typing import Annotated
from unicodedata import normalize

from pydantic import AfterValidator, Field

from gritkeeper.domain.values import Label, Value, but

MOST_TYPES = 200
TYPE_WORD = r"[^\W\d_]+(?:[-_'][^\W\d_]+)*"


def folded(word: str) -> str:
    """Types ignore letter case. Lowering İ adds a mark that is no letter, so that goes."""
    return word.lower().replace("\u0307", "")


def respelled(text: str, word: str, spelling: str) -> str:
    return re.sub(TYPE_WORD, lambda found: spelling if folded(found[0]) == word else found[0], normalize("NFC", text))


def _type_word(word: str) -> str:
    if not re.fullmatch(TYPE_WORD, word):
        raise ValueError("must be one word, such as fire")
    return folded(word)


DamageType = Annotated[Label, AfterValidator(_type_word)]
DamageTypes = Annotated[tuple[DamageType, ...], Field(max_length=MOST_TYPES)]


class Part(Value):
    amount: int
    type: DamageType | None = None

    def __str__(self) -> str:
        return f"{self.amount} {self.type}" if self.type else str(self.amount)


Hit = tuple[Part, ...]


def merged(parts: Iterable[Part]) -> Hit:
    """Parts of one type become one, at the first one's place. A part of 0 stays, and does nothing."""
    amounts: dict[str | None, int] = {}
    for part in parts:
        amounts[part.type] = amounts.get(part.type, 0) + part.amount
    return tuple(Part(amount=amount, type=type_) for type_, amount in amounts.items())


def halved(hit: Hit) -> Hit:
    return tuple(Part(amount=part.amount // 2, type=part.type) for part in hit)


def lessened(hit: Hit, points: int) -> Hit:
    """The points come off the parts in order. A part left with nothing is dropped."""
    left = []
    for part in hit:
        taken = min(points, part.amount)
        points -= taken
        if part.amount > taken:
            left.append(but(part, amount=part.amount - taken) if taken else part)
    return tuple(left)


def total(hit: Hit) -> int:
    return hit[0].amount if len(hit) == 1 else sum(part.amount for part in hit)


def in_words(hit: Hit) -> str:
    return " + ".join(map(str, hit)) or "0"
