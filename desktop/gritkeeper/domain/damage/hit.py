"""A hit: an ordered list of parts, each an amount with a damage type or none, and any tags after the type."""

import re
from collections.abc import Iterable
from operator import not_
from typing import Annotated
from unicodedata import normalize

from pydantic import AfterValidator, Field

from gritkeeper.domain.values import Label, Value, copy_with

MAX_TYPES, MAX_PART_TAGS = 200, 5
MAGICAL = "magical"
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
DamageTypes = Annotated[tuple[DamageType, ...], Field(max_length=MAX_TYPES)]


class Part(Value):
    amount: int
    type: DamageType | None = None
    # Few parts have tags, and every hit is stored, so an empty list is left out of the JSON.
    tags: tuple[DamageType, ...] = Field((), exclude_if=not_)

    @property
    def words(self) -> tuple[str, ...]:
        """The type, if there is one, and then the tags."""
        return (self.type, *self.tags) if self.type else self.tags

    @property
    def is_magical(self) -> bool:
        return self.type == MAGICAL or MAGICAL in self.tags

    @property
    def merge_key(self) -> tuple[str | None, bool]:
        """Parts with equal keys merge. A magical part stays apart from a plain one, since armor can tell them apart."""
        return self.type, self.is_magical

    def __str__(self) -> str:
        return " ".join((str(self.amount), *self.words))


Hit = tuple[Part, ...]


def merged(parts: Iterable[Part]) -> Hit:
    """Join the parts of one type at the first one's place, with all their tags. A part of 0 stays, and does nothing."""
    found: dict[tuple[str | None, bool], Part] = {}
    for part in parts:
        if first := found.get(key := part.merge_key):
            found[key] = copy_with(
                first, amount=first.amount + part.amount, tags=tuple(dict.fromkeys(first.tags + part.tags))
            )
        else:
            found[key] = part
    return tuple(found.values())


def halved(hit: Hit) -> Hit:
    return tuple(copy_with(part, amount=part.amount // 2) for part in hit)


def lessened(hit: Hit, points: int) -> Hit:
    """The points come off the parts in order. A part left with nothing is dropped."""
    left = []
    for part in hit:
        taken = min(points, part.amount)
        points -= taken
        if part.amount > taken:
            left.append(copy_with(part, amount=part.amount - taken) if taken else part)
    return tuple(left)


def total(hit: Hit) -> int:
    return hit[0].amount if len(hit) == 1 else sum(part.amount for part in hit)


def in_words(hit: Hit) -> str:
    return " + ".join(map(str, hit)) or "0"
