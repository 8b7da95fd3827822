"""A hit: an ordered list of parts, each an amount with a damage type or none, and any tags after the type."""

import re
from collections.abc import Iterable
from functools import lru_cache
from operator import not_
from typing import Annotated
from unicodedata import normalize

from pydantic import AfterValidator, Field

from gritkeeper.domain.values import Label, Value, copy_with

MAX_TYPES, MAX_PART_TAGS = 200, 5
MAGICAL = "magical"
# A defined game's lists and tables of damage types may also have these two wildcards.
ALL_TYPES = "all"  # it matches every part
NONMAGICAL_PREFIX = "nonmagical-"  # before a type, it matches only the parts that lack the tag "magical"
TYPE_WORD_PATTERN = r"[^\W\d_]+(?:[-_'][^\W\d_]+)*"  # letters, which -, _ or ' may join


def fold_case(word: str) -> str:
    return word.lower().replace("\u0307", "")  # lowering İ adds this combining dot, which is not a letter


def without_wildcards(words: Iterable[str]) -> list[str]:
    """Return the damage types that the words name: "nonmagical-fire" names fire, and "all" names none."""
    return [type_ for word in words if (type_ := word.removeprefix(NONMAGICAL_PREFIX)) != ALL_TYPES]


def replace_word(text: str, old: str, new: str) -> str:
    return re.sub(TYPE_WORD_PATTERN, lambda word: new if fold_case(word[0]) == old else word[0], normalize("NFC", text))


def _validate_type_word(word: str) -> str:
    if not re.fullmatch(TYPE_WORD_PATTERN, word):
        raise ValueError("must be one word, such as fire")
    return fold_case(word)


DamageType = Annotated[Label, AfterValidator(_validate_type_word)]
DamageTypes = Annotated[tuple[DamageType, ...], Field(max_length=MAX_TYPES)]


class DamagePart(Value):
    """One part of a hit. "4 fire magical" has the amount 4, the type "fire" and the tag "magical"."""

    amount: int
    type: DamageType | None = None
    # Few parts have tags, and every hit is stored, so an empty list is left out of the JSON.
    tags: tuple[DamageType, ...] = Field((), exclude_if=not_)

    @property
    def type_and_tags(self) -> tuple[str, ...]:
        return (self.type, *self.tags) if self.type else self.tags

    @property
    def is_magical(self) -> bool:
        return self.type == MAGICAL or MAGICAL in self.tags

    @property
    def merge_key(self) -> tuple[str | None, bool]:
        """Parts with equal keys merge. A magical part stays apart from a plain one, since armor can tell them apart."""
        return self.type, self.is_magical

    def __str__(self) -> str:
        return " ".join((str(self.amount), *self.type_and_tags))


Hit = tuple[DamagePart, ...]
_EMPTY_PART = DamagePart.model_construct(amount=0)


def merge_parts(parts: Iterable[DamagePart]) -> Hit:
    """Add up the parts of each `merge_key`, keeping all tags: 2 cold + 1 fire + 3 cold gives 5 cold + 1 fire."""
    by_key: dict[tuple[str | None, bool], DamagePart] = {}
    for part in parts:
        key = part.merge_key
        if first := by_key.get(key):
            tags = tuple(dict.fromkeys(first.tags + part.tags))
            by_key[key] = copy_with(first, amount=first.amount + part.amount, tags=tags)
        else:
            by_key[key] = part
    return tuple(by_key.values())


def halved_hit(hit: Hit) -> Hit:
    return tuple(copy_with(part, amount=part.amount // 2) for part in hit)


def subtract_points(hit: Hit, points: int) -> Hit:
    """Return the hit with the points taken off its parts, first part first. A part that reaches 0 is dropped."""
    if len(hit) == 1 and 0 < points < hit[0].amount:  # a forecast's hot path
        [part] = hit
        return (_shared_part(part.amount - points, part.type, part.tags),)
    remaining = []
    for part in hit:
        taken = min(points, part.amount)
        points -= taken
        if part.amount > taken:
            remaining.append(_shared_part(part.amount - taken, part.type, part.tags) if taken else part)
    return tuple(remaining)


@lru_cache(1024)  # a forecast needs the same few again and again, and to find one is quicker than to copy one
def _shared_part(amount: int, type_: str | None, tags: tuple[str, ...]) -> DamagePart:
    return copy_with(_EMPTY_PART, amount=amount, type=type_, tags=tags)


def hit_total(hit: Hit) -> int:
    return hit[0].amount if len(hit) == 1 else sum(part.amount for part in hit)  # a forecast's hot path


def describe_hit(hit: Hit) -> str:
    return " + ".join(map(str, hit)) or "0"
