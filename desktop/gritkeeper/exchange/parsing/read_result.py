"""What every reader returns or raises, and the limits that all readers share."""

from collections.abc import Callable
from typing import NamedTuple

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.ruleset.creature import Creature
from gritkeeper.domain.statblock import MAX_STATBLOCKS

MAX_BYTES = 50_000_000
MAX_DEPTH, MAX_LINES = 50, 2_000_000
ROW = "row"  # the suffix of a source that is a row of a table
TOO_DEEP = f"It is nested more than {MAX_DEPTH} levels deep."
TOO_MANY = f"That is more than {MAX_STATBLOCKS:,} statblocks, which is the most that a campaign holds."
TOO_MANY_LINES = f"It has more than {MAX_LINES:,} lines."
TOO_MANY_DIGITS = "It holds a number that is thousands of digits long."


class Unreadable(Exception):
    """A file, or one record in it, cannot be imported. The message tells the GM why."""


class NoStatblocks(Unreadable):
    """A file is sound, and is about something else. One that was only found in a folder is skipped in silence."""


class NativeStatblock(NamedTuple):
    """A record that names a ruleset, and so is in that ruleset's own terms. Not even that name is validated yet."""

    data: JsonObject
    unmapped_fields: dict[str, str]  # text for the notes, by label


class CarriedGame(NamedTuple):
    """The definition of a game that a file holds beside its statblocks."""

    location: str
    read: Callable[[], object]  # returns its JSON, which is not validated yet


class Source(NamedTuple):
    """One record as its file has it. The preview shows it, and reads it again when the GM has mended it."""

    text: str = ""  # it can be read by itself, without the rest of its file
    suffix: str = ""  # that of a file that would hold it, such as ".json", or else ROW


class ReadResult(NamedTuple):
    location: str  # within its file, such as "row 5"
    name: str
    read: Callable[[], Creature | NativeStatblock]  # lazy, so that a file's records are counted before any is read
    source: Callable[[], Source] = Source


def failed_result(location: str, name: str, reason: str, source: Callable[[], Source] = Source) -> ReadResult:
    def fail() -> Creature:
        raise Unreadable(reason)

    return ReadResult(location, name, fail, source)
