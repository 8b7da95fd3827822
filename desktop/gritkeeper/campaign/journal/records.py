"""What the GM has said about nights, chapters and the list of encounters. Each change to it is a campaign edit."""

import datetime
from collections.abc import Callable, Mapping
from typing import Annotated, ClassVar, Generic, Literal, TypeVar

from pydantic import Field

from gritkeeper.campaign.base_campaign import BaseCampaign
from gritkeeper.domain.values import Label, Name, Notes, Value
from gritkeeper.storage.errors import MALFORMED_DATA_ERRORS
from gritkeeper.storage.values import JournalKind, JournalRecord

SortOrder = Literal["state", "own", "name", "date"]
_Position = Annotated[float, Field(allow_inf_nan=False)]


class Record(Value):
    kind: ClassVar[JournalKind]
    subject: ClassVar[str]  # as a message about damage calls it

    def stored(self, key: int) -> JournalRecord:
        return JournalRecord(self.kind, key, self.model_dump(mode="json", exclude_defaults=True))


class NightRecord(Record):
    """A night has one once the GM has changed it. Its key is the night's id."""

    kind, subject = "night", "A night in the Journal"
    date: datetime.date
    name: Label = ""
    notes: Notes = ""
    sittings: tuple[tuple[int, str], ...] = ()  # the encounter and the game day of each that it had at that change


class ChapterRecord(Record):
    kind, subject = "chapter", "A chapter"
    name: Name
    position: _Position


class ListingRecord(Record):
    """Says where an encounter is in the list. Its key is the encounter's id."""

    kind, subject = "listing", "An encounter's place in the list"
    chapter: int | None = None
    position: _Position | None = None  # in the GM's own order. With none, the encounter's id is used.
    archived: bool = False


class SortRecord(Record):
    """There is at most one, with the key 0."""

    kind, subject = "sort", "The order of the encounters"
    order: SortOrder = "state"


class CollapsedRecord(Record):
    """There is at most one, with the key 0. Changing it is no undo step."""

    kind, subject = "collapsed", "The list of collapsed chapters"
    chapters: tuple[int, ...] = ()


RECORD_MODELS: tuple[type[Record], ...] = (NightRecord, ChapterRecord, ListingRecord, SortRecord, CollapsedRecord)
RecordT = TypeVar("RecordT", bound=Record)
T = TypeVar("T")


def read_records(campaign: BaseCampaign, model: type[RecordT]) -> Mapping[int, RecordT]:
    """Return the current records of one kind, by key. A damaged one is flagged and left out."""
    records = {}
    for key, data in campaign.file.journal.records(campaign.history.done, model.kind).items():
        try:
            records[int(key)] = model.model_validate(data)
        except MALFORMED_DATA_ERRORS as error:
            campaign.damaged_records.flag(model.subject, error)
    return records


class UntilChanged(Generic[T]):
    """Keeps a function's result until anything in the campaign changes."""

    def __init__(self, campaign: BaseCampaign, read: Callable[[], T]) -> None:
        self._campaign, self._read = campaign, read
        self._kept: tuple[tuple[int, int], T] | None = None

    def __call__(self) -> T:
        version = self._campaign.version
        if self._kept is None or self._kept[0] != version:
            self._kept = version, self._read()
        return self._kept[1]
