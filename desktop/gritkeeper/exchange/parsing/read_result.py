"""What every reader gives, and how it says that it cannot."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from gritkeeper.domain.fight.records import Json
from gritkeeper.domain.ruleset.creature import Creature
from gritkeeper.domain.statblock import MAX_STATBLOCKS

MAX_BYTES = 50_000_000
DEEPEST = 50
_STRETCH = 500
TOO_DEEP = f"It is nested more than {DEEPEST} levels deep."
TOO_MANY = f"That is more than {MAX_STATBLOCKS:,} statblocks, which is the most that a campaign holds."


class Unreadable(Exception):
    """A file, or one record of it. The message names the cause."""


class Ours(NamedTuple):
    """A statblock that is in one of our rulesets already."""

    data: Json
    strays: dict[str, str]


class ReadResult(NamedTuple):
    where: str  # within its file
    name: str
    read: Callable[[], Creature | Ours]  # put off, so that a file is counted before it is converted


def passed_over(where: str, name: str, reason: str) -> ReadResult:
    def refuse() -> Creature:
        raise Unreadable(reason)

    return ReadResult(where, name, refuse)


@lru_cache(4096)
def key_of(heading: str) -> str:
    """`Hit Points`, `hit_points` and `HitPoints` are one."""
    return re.sub(r"[\W_]+", "", heading.casefold())


def composed(text: str) -> str:
    """Long text goes a few words at a time: sorting a run of accents takes the square of its length."""
    if len(text) <= _STRETCH:
        return normalize("NFC", text)
    return "".join(normalize("NFC", words) for words in re.findall(rf"(?s).{{1,{_STRETCH}}}\S{{0,100}}", text))


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text[:40]}{'…' * (len(text) > 40)}”"
