"""What every reader returns or raises, and the limits that all readers share."""

from collections.abc import Callable
from typing import NamedTuple

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.ruleset.creature import Creature
from gritkeeper.domain.statblock import MAX_STATBLOCKS

MAX_BYTES = 50_000_000
MAX_DEPTH = 50
TOO_DEEP = f"It is nested more than {MAX_DEPTH} levels deep."
TOO_MANY = f"That is more than {MAX_STATBLOCKS:,} statblocks, which is the most that a campaign holds."
TOO_MANY_DIGITS = "It holds a number that is thousands of digits long."


class Unreadable(Exception):
    """A file, or one record in it, cannot be imported. The message tells the GM why."""


class NativeStatblock(NamedTuple):
    """A record that names a ruleset, and so is in that ruleset's own terms. Not even that name is validated yet."""

    data: JsonObject
    unmapped_fields: dict[str, str]  # text for the notes, by label


class CarriedGame(NamedTuple):
    """The definition of a game that a file holds beside its statblocks."""

    location: str
    read: Callable[[], object]  # returns its JSON, which is not validated yet


class ReadResult(NamedTuple):
    location: str  # within its file, such as "row 5"
    name: str
    read: Callable[[], Creature | NativeStatblock]  # lazy, so that a file's records are counted before any is read


def failed_result(location: str, name: str, reason: str) -> ReadResult:
    def fail() -> Creature:
        raise Unreadable(reason)

    return ReadResult(location, name, fail)
