"""The encounters as the GM has arranged them: in chapters, in an order, and archived or not."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from gritkeeper.campaign.base_campaign import BaseCampaign
from gritkeeper.campaign.journal.nights import Journal
from gritkeeper.campaign.journal.records import (
    ChapterRecord,
    CollapsedRecord,
    ListingRecord,
    SortOrder,
    SortRecord,
    UntilChanged,
    read_records,
)
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.fight.state import TurnState
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.storage.values import CampaignEdit, JournalRecord

_NOT_LISTED = ListingRecord.model_construct()


class Chapter(NamedTuple):
    id: int
    name: str


class ListedEncounter(NamedTuple):
    id: int
    name: str
    turn: TurnState
    date: date | None  # of the last night on which it was played
    chapter: Chapter | None
    is_archived: bool
    position: float  # in the GM's own order


def _by_state(each: ListedEncounter) -> tuple[bool, bool, int, int]:
    """Put the running encounters first, then the prepared ones, and then the finished ones from the latest back."""
    if each.turn.ended:
        return True, False, -(each.date or date.min).toordinal(), -each.id
    return False, each.turn.is_prepared, 0, each.id


def _by_name(each: ListedEncounter) -> list[str | int]:
    """Put "Room 2" before "Room 10"."""
    parts = re.split(r"([0-9]{1,9})", each.name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


_SORT_KEYS: dict[SortOrder, Callable[[ListedEncounter], Any]] = {
    "state": _by_state,
    "own": lambda each: (each.position, each.id),
    "name": _by_name,
    "date": lambda each: (-(each.date or date.max).toordinal(), -each.id),
}


class _Arrangement:
    def __init__(self, campaign: BaseCampaign) -> None:
        chapters = read_records(campaign, ChapterRecord)
        self.chapters = dict(sorted(chapters.items(), key=lambda item: item[1].position))
        self.listings = read_records(campaign, ListingRecord)
        self.order = read_records(campaign, SortRecord).get(0, SortRecord()).order


class EncounterList:
    """Each method that changes the list makes one campaign edit, except `set_collapsed`."""

    def __init__(
        self, campaign: BaseCampaign, journal: Journal, summaries: Callable[[], Mapping[int, tuple[str, TurnState]]]
    ) -> None:
        self._campaign, self._journal, self._summaries = campaign, journal, summaries
        self._arrangement = UntilChanged(campaign, lambda: _Arrangement(campaign))
        self._by_id = UntilChanged(campaign, self._read)
        self.collapsed = frozenset(read_records(campaign, CollapsedRecord).get(0, CollapsedRecord()).chapters)

    @property
    def order(self) -> SortOrder:
        return self._arrangement().order

    def chapters(self) -> list[Chapter]:
        return [Chapter(id_, record.name) for id_, record in self._arrangement().chapters.items()]

    def encounters(self, with_archived: bool = False) -> list[ListedEncounter]:
        """Return them in the list's order: those in no chapter, then each chapter's, and then the archived ones."""
        return [each for each in self._by_id().values() if with_archived or not each.is_archived]

    def offered(self, in_use: Collection[int] = ()) -> list[ListedEncounter]:
        """Return those that a menu offers to play or to forecast: any in use, and the unfinished ones not archived."""
        listed = self._by_id().values()
        return [each for each in listed if each.id in in_use or not (each.turn.ended or each.is_archived)]

    def get(self, id_: int) -> ListedEncounter | None:
        return self._by_id().get(id_)

    def _read(self) -> dict[int, ListedEncounter]:
        listings, chapters = self._arrangement().listings, {chapter.id: chapter for chapter in self.chapters()}
        ranks = {chapter: rank for rank, chapter in enumerate((None, *chapters.values()))}
        listed = []
        for id_, (name, turn) in self._summaries().items():
            listing = listings.get(id_, _NOT_LISTED)
            chapter, position = chapters.get(listing.chapter or 0), listing.position or id_
            day = self._journal.date_of(id_)
            listed.append(ListedEncounter(id_, name, turn, day, chapter, listing.archived, position))
        listed.sort(key=_SORT_KEYS[self.order])
        listed.sort(key=lambda each: len(ranks) if each.is_archived else ranks[each.chapter])
        return {each.id: each for each in listed}

    # Chapters

    def add_chapter(self, name: str, with_encounter: int | None = None) -> int:
        self._check_name_is_free(name)
        chapters, listings = self._arrangement().chapters, self._arrangement().listings
        # The encounters of a deleted chapter still name it, so that Undo has only the chapter to bring back.
        id_ = max((0, *chapters, *self.collapsed, *(each.chapter or 0 for each in listings.values()))) + 1
        position = max((chapter.position for chapter in chapters.values()), default=0) + 1
        records = [ChapterRecord(name=name, position=position).stored(id_)]
        if with_encounter is not None:
            records.append(self._listing(with_encounter, chapter=id_, archived=False))
        self._save(f"add the chapter {name}", records)
        return id_

    def rename_chapter(self, id_: int, name: str) -> None:
        old = self._chapter(id_)
        if name != old.name:
            self._check_name_is_free(name, but=id_)
            self._save(f"rename {old.name}", [ChapterRecord(name=name, position=old.position).stored(id_)])

    def delete_chapter(self, id_: int) -> None:
        """Its encounters stay, in no chapter."""
        self._save(f"remove the chapter {self._chapter(id_).name}", [JournalRecord(ChapterRecord.kind, id_, None)])

    def move_chapter(self, id_: int, before: int | None) -> None:
        """With no chapter to go before, it goes last."""
        name, chapters = self._chapter(id_).name, self._arrangement().chapters
        ids = _moved(list(chapters), id_, before)
        if ids != list(chapters):
            moved = ((position, each) for position, each in enumerate(ids, 1) if chapters[each].position != position)
            self._save(f"move {name}", [copy_with(chapters[each], position=at).stored(each) for at, each in moved])

    def set_collapsed(self, chapter: int, is_collapsed: bool) -> None:
        """It is remembered in the file, unless that is read-only."""
        collapsed = self.collapsed | {chapter} if is_collapsed else self.collapsed - {chapter}
        if collapsed != self.collapsed:
            self.collapsed = collapsed
            if not self._campaign.connection.is_read_only:
                record = CollapsedRecord(chapters=tuple(sorted(collapsed))).stored(0)
                self._campaign.file.journal.set_outside_history([record])

    def _chapter(self, id_: int) -> ChapterRecord:
        if (chapter := self._arrangement().chapters.get(id_)) is None:
            raise Refusal("That chapter is no longer there.")
        return chapter

    def _check_name_is_free(self, name: str, but: int | None = None) -> None:
        if any(each.name.casefold() == name.casefold() and each.id != but for each in self.chapters()):
            raise Refusal(f"There is already a chapter called {name}.", "name")

    # Encounters

    def sort_by(self, order: SortOrder) -> None:
        if order != self.order:
            self._save("sort the encounters", [SortRecord(order=order).stored(0)])

    def set_archived(self, ids: Sequence[int], is_archived: bool) -> None:
        if changed := [each for each in map(self._encounter, ids) if each.is_archived != is_archived]:
            subject = changed[0].name if len(changed) == 1 else f"{len(changed)} encounters"
            records = [self._listing(each.id, archived=is_archived) for each in changed]
            self._save(f"{'archive' if is_archived else 'bring back'} {subject}", records)

    def move_to_chapter(self, id_: int, chapter: int | None) -> None:
        """An archived encounter is brought back. In the GM's own order, it goes last in the chapter."""
        each, name = self._encounter(id_), "no chapter" if chapter is None else self._chapter(chapter).name
        if each.is_archived or _chapter_id(each) != chapter:
            records = [self._listing(id_, chapter=chapter, archived=False)]
            if self.order == "own":
                records = self._placed(id_, chapter, before=None)
            self._save(f"move {each.name} to {name}", records)

    def place(self, id_: int, chapter: int | None, before: int | None) -> None:
        """Put an encounter before another in a chapter, or else last. The list is then in the GM's own order."""
        each, siblings = self._encounter(id_), self.ids_in(chapter)
        if _moved(siblings, id_, before) != siblings:
            self._save(f"move {each.name}", self._placed(id_, chapter, before))

    def ids_in(self, chapter: int | None) -> list[int]:
        return [each.id for each in self.encounters() if _chapter_id(each) == chapter]

    def _placed(self, id_: int, chapter: int | None, before: int | None) -> list[JournalRecord]:
        """No position is above the highest id plus one, so a new encounter, whose position is its id, comes last."""
        by_id, siblings = self._by_id(), _moved(self.ids_in(chapter), id_, before)
        index = siblings.index(id_)
        low = by_id[siblings[index - 1]].position if index else 0
        high = by_id[siblings[index + 1]].position if index + 1 < len(siblings) else max(*by_id, int(low)) + 1
        if self.order == "own" and low < (middle := (low + high) / 2) < high:
            return [self._listing(id_, chapter=chapter, archived=False, position=middle)]
        # The order in view becomes the GM's own.
        in_chapter = set(siblings)
        in_order = [*(other for other in by_id if other not in in_chapter), *siblings]
        positions = dict(zip(in_order, sorted(by_id), strict=True))
        moved = self._listing(id_, chapter=chapter, archived=False, position=positions.pop(id_))
        others = (self._listing(other, position=at) for other, at in positions.items() if by_id[other].position != at)
        return [moved, *others, SortRecord(order="own").stored(0)]

    def listing_of_copy(self, id_: int) -> JsonObject | None:
        """Return the record that puts a copy of this encounter beside it, in its chapter and in the GM's own order."""
        each = self.get(id_)
        return ListingRecord(chapter=_chapter_id(each), position=each.position).stored(0).data if each else None

    def listing_in(self, chapter: int) -> JsonObject | None:
        """Return the record that puts a new encounter in this chapter."""
        return ListingRecord(chapter=chapter).stored(0).data

    def _encounter(self, id_: int) -> ListedEncounter:
        if (each := self.get(id_)) is None:
            raise Refusal("That encounter is no longer there.")
        return each

    def _listing(self, id_: int, **changed: object) -> JournalRecord:
        return copy_with(self._arrangement().listings.get(id_, _NOT_LISTED), **changed).stored(id_)

    def _save(self, label: str, records: Sequence[JournalRecord]) -> None:
        self._campaign.history.apply_edit(CampaignEdit(label, journal=records))


def _chapter_id(each: ListedEncounter) -> int | None:
    return each.chapter.id if each.chapter else None


def _moved(ids: Sequence[int], id_: int, before: int | None) -> list[int]:
    if before == id_:
        return list(ids)
    others = [other for other in ids if other != id_]
    others.insert(others.index(before) if before in others else len(others), id_)
    return others
