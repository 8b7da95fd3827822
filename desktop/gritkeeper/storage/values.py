"""The plain values that `campaign` and `storage` pass each other. Importing them does not load SQLModel.

A statblock's *state* is the damage and the conditions that it carries between fights. `statblock_changes.py` explains
write-backs, read markers and the stack of changes.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date
from itertools import count
from typing import Literal, NamedTuple

from gritkeeper.domain.fight.records import FightRecord, JsonObject

Writer = Literal["nobody", "the GM", "another fight"]  # the GM writes through a campaign edit
JournalKind = Literal["night", "chapter", "listing", "sort", "collapsed"]


NIGHT_IDS_PER_DAY = 1000


def night_ids(day: date) -> Iterator[int]:
    """Yield the ids for nights that form on this day. An id holds its day, so a night needs no record to have one."""
    return count(day.toordinal() * NIGHT_IDS_PER_DAY)


class StatblockSummary(NamedTuple):
    """Holds all that a list of statblocks shows of one."""

    key: int
    name: str
    ruleset: str
    role: str
    tags: str
    health: int
    summary: str  # its main stats on one line


class StatblockRecord(NamedTuple):
    """Holds a statblock that is ready to be written to the file."""

    summary: StatblockSummary
    in_party: bool
    data: str  # JSON

    def with_key(self, key: int) -> "StatblockRecord":
        return StatblockRecord(StatblockSummary(key, *self.summary[1:]), self.in_party, self.data)

    def as_row(self, added: int) -> JsonObject:
        return {**self.summary._asdict(), "in_party": self.in_party, "data": self.data, "added": added}


class StatblockEffects(NamedTuple):
    """Says what a new step of an encounter writes to the campaign's statblocks, and which of them it reads."""

    stored_keys: Collection[int]  # the statblocks that it writes back, changed or not
    put: Sequence[StatblockRecord]  # the new versions of those that it changes, and of any that it only rewards
    synced_keys: Collection[int]  # those that are now the same in the fight as in the campaign
    still_fighting: Collection[int]  # the stored keys whose combatants stay in the fight
    mark_read: Collection[int]  # the party members who get a read marker
    mark_unread: Collection[int]  # those whose last read a correction has deleted


class StatblockChange(NamedTuple):
    """Describes what one step did to a statblock that a fight has written back."""

    id: int
    key: int
    edit_only: bool  # it left the state alone
    can_undo: bool  # it is applied, and is either only an edit or the last to have written the state
    can_redo: bool  # it is undone, and is either only an edit or nothing has written the state since
    has_later_fight: bool  # another fight has read or written the statblock since. Never set for a campaign edit.
    before: JsonObject | None  # these two are given only for a campaign edit
    after: JsonObject | None


class StatblockEdit(NamedTuple):
    """Names a campaign edit that gave a tracked statblock a new version, and is not undone."""

    id: int  # of its change. It rises with time.
    label: str | None  # None if the edit has left the campaign's history
    old_version: int
    new_version: int


class FightSpan(NamedTuple):
    """Places a fight among one statblock's changes, by their ids."""

    joined: int = 0  # the changes up to this one came before the fight read it
    written: int = 0  # the fight's last write-back, or 0


class UndoRedoPlan(NamedTuple):
    """Says what an undo or a redo does to the statblocks that fights have written back."""

    put: Sequence[StatblockRecord] = ()
    dropped: Sequence[int] = ()  # keys
    toggled: Sequence[int] = ()  # the ids of the changes that it undoes or redoes
    abandoned: Sequence[int] = ()  # the ids of the changes that must never be redone
    note: str = ""  # tells the GM which statblocks it leaves alone


class Play(NamedTuple):
    """Describes a step that leaves a fight running or finished."""

    round_before: int
    round: int
    is_playing: bool  # it is no correction, and it does more than prepare or tidy the fight
    has_ended: bool


class Sitting(NamedTuple):
    """The part of one fight that was played on one game day."""

    id: int  # a later sitting has a higher one
    encounter: int
    day: str  # such as "2026-12-04"
    first_round: int  # the round that the fight was in before it
    is_current: bool  # it is not undone, and its encounter is not deleted


class JournalRecord(NamedTuple):
    kind: JournalKind
    key: int
    data: JsonObject | None  # None deletes it


class CampaignEdit(NamedTuple):
    """Describes one undo step of the campaign's own history."""

    label: str
    put: Sequence[StatblockRecord] = ()  # new statblocks, and new versions of existing ones
    dropped: Sequence[int] = ()  # the keys of the statblocks to delete
    portraits: Mapping[str, bytes] = {}  # by hash
    rules: JsonObject | None = None
    removed_encounter: int | None = None
    new_encounter: Sequence[FightRecord] = ()
    new_listing: JsonObject | None = None  # the new encounter's place in the list
    journal: Sequence[JournalRecord] = ()
