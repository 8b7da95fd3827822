"""Keeps the full-text index in step with the campaign, a few milliseconds at a time, and only when it is asked to.

A change to the campaign does no work here beyond noting which statblocks it touched. The next search compares each
encounter, log and night with the version that was indexed, removes what is outdated, and then reads what is missing.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import date
from itertools import islice
from typing import NamedTuple, TypeVar

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.history import CampaignChanged
from gritkeeper.campaign.journal.encounter_list import ListedEncounter
from gritkeeper.campaign.search import documents
from gritkeeper.campaign.search.documents import Kind
from gritkeeper.storage.errors import MALFORMED_DATA_ERRORS, DamagedFileError
from gritkeeper.storage.search import sources
from gritkeeper.storage.search.index import Document, FullTextIndex, in_batches

T = TypeVar("T")
_READ_AT_ONCE, _REMOVED_AT_ONCE = 40, 500  # sources
_WORK_PER_DOCUMENT = 4  # for the progress bar, where a log entry counts as 1


class _Version(NamedTuple):
    """Holds what an encounter's document is made from. While it stays the same, so does the document."""

    writes: int
    day: date | None
    chapter: str = ""
    party: tuple[tuple[int, str], ...] = ()  # the members who would join it, if it is prepared


class Indexer:
    def __init__(self, campaign: Campaign) -> None:
        self._campaign, self._file = campaign, campaign.file
        self.index = FullTextIndex(Kind)
        self.has_skipped_damage = False
        # The version of each source that has documents. It is None for one that is half read, or known to be outdated.
        self._indexed: dict[Kind, dict[int, object]] = {Kind.ENCOUNTER: {}, Kind.NIGHT: {}, Kind.LOG_LINE: {}}
        self._outdated: dict[Kind, set[int]] = {kind: set() for kind in Kind}  # sources whose documents are to go
        self._unread_keys = dict.fromkeys(sources.statblock_keys(self._file, campaign.history.done))  # the last first
        self._followed_keys: dict[int, set[int]] = {}  # the creatures whose names each prepared encounter follows
        self._planned_at: tuple[int, int] | None = None
        self._steps: Iterator[int] | None = None  # each yields the work that it has done
        self._work_done = self._work = 0
        self.has_all_names = False  # only log lines are still to be read
        self._unsubscribe = campaign.history.caches_outdated.subscribe(self._on_campaign_changed)

    def _on_campaign_changed(self, change: CampaignChanged) -> None:
        self._planned_at = None
        self._unread_keys.update(dict.fromkeys(change.keys))
        self._outdated[Kind.CHARACTER] |= change.keys
        self._outdated[Kind.CREATURE] |= change.keys
        for id_, keys in self._followed_keys.items():
            if id_ in self._indexed[Kind.ENCOUNTER] and not keys.isdisjoint(change.keys):
                self._indexed[Kind.ENCOUNTER][id_] = None

    @property
    def is_complete(self) -> bool:
        return self._steps is None and self._planned_at == self._campaign.version

    @property
    def progress(self) -> float:
        return 1 if self.is_complete else min(1, self._work_done / max(1, self._work))

    def can_search(self, kind: Kind) -> bool:
        """Return whether the index has nothing outdated of this kind. Call `plan` first."""
        return not self._outdated[kind]

    def step(self) -> None:
        self.plan()
        work = next(self._steps, None) if self._steps else None
        if work is None:
            self._steps = None
        else:
            self._work_done += work

    def plan(self) -> None:
        """If the campaign has changed, find what is outdated, and replace the steps that were under way."""
        if self._planned_at == self._campaign.version:
            return
        campaign, entry_counts = self._campaign, self._file.done_by_encounter()
        writes = self._file.encounter_versions(campaign.history.done)
        listed = campaign.encounter_list.encounters(with_archived=True)
        listed.sort(key=lambda each: (each.date or date.max, each.id), reverse=True)
        party = tuple((key, campaign.party.fight.profiles[key].name) for key in campaign.party.present)
        logs = {each.id: _Version(writes[each.id], each.date) for each in listed}
        headings = {
            each.id: logs[each.id]._replace(
                chapter=each.chapter.name if each.chapter else "", party=party if each.turn.is_prepared else ()
            )
            for each in listed
        }
        nights = {night.id: documents.night_document(night) for night in campaign.journal.nights()}
        unread_headings = self._compare(Kind.ENCOUNTER, headings.items())
        unread_nights = self._compare(Kind.NIGHT, nights.items())
        unread_logs = self._compare(Kind.LOG_LINE, logs.items())

        def steps() -> Iterator[int]:
            yield from self._remove_outdated()
            yield from self._add_encounters([each for each in listed if each.id in unread_headings], headings)
            yield from self._add_versioned(Kind.NIGHT, (nights[id_] for id_ in unread_nights), nights)
            yield from self._add_statblocks()
            self.has_all_names = True
            for id_ in filter(unread_logs.__contains__, logs):
                yield from self._add_log(id_, logs[id_], entry_counts[id_])

        self._work = _WORK_PER_DOCUMENT * (len(unread_headings) + len(unread_nights) + len(self._unread_keys))
        self._work += sum(entry_counts[id_] for id_ in unread_logs)
        self._steps, self._work_done, self.has_all_names = steps(), 0, False
        self._planned_at = self._campaign.version

    def _compare(self, kind: Kind, versions: Iterable[tuple[int, object]]) -> set[int]:
        """Mark the sources that have changed or gone as outdated, and return those that must be read."""
        wanted, indexed = dict(versions), self._indexed[kind]
        for id_ in [id_ for id_, version in indexed.items() if version is None or version != wanted.get(id_)]:
            self._outdated[kind].add(id_)
            del indexed[id_]
        return wanted.keys() - indexed.keys()

    def _remove_outdated(self) -> Iterator[int]:
        for kind, outdated in self._outdated.items():
            for ids in _slices(sorted(outdated), _REMOVED_AT_ONCE):
                while self.index.remove_some(kind, ids):
                    yield 0
                outdated.difference_update(ids)
                yield 0

    @contextmanager
    def _skipping_damage(self) -> Iterator[None]:
        try:
            yield
        except (DamagedFileError, *MALFORMED_DATA_ERRORS):
            self.has_skipped_damage = True

    def _add_encounters(self, encounters: Sequence[ListedEncounter], versions: Mapping[int, _Version]) -> Iterator[int]:
        for some in _slices(encounters, _READ_AT_ONCE):
            made = []
            for each in some:
                notes, names, (_, day, chapter, _) = "", [], versions[each.id]
                with self._skipping_damage():
                    [heading] = sources.stored_records(self._file, each.id, "heading")
                    notes = heading.get("notes", "")
                    names = self._combatants(each.id, each.turn.is_prepared, heading.get("with_party", False))
                made.append(documents.encounter_document(each.id, each.name, each.turn, day, chapter, notes, names))
                yield 0
            yield from self._add_versioned(Kind.ENCOUNTER, made, versions)

    def _add_versioned(self, kind: Kind, made: Iterable[Document], versions: Mapping[int, object]) -> Iterator[int]:
        for batch in in_batches(made):
            self.index.add(kind, batch)
            self._indexed[kind].update((each.source, versions[each.source]) for each in batch)
            yield _WORK_PER_DOCUMENT * len(batch)

    def _combatants(self, id_: int, is_prepared: bool, with_party: bool) -> list[str]:
        """Return their names, with the party's last. A prepared encounter has its statblocks' present names."""
        self._followed_keys.pop(id_, None)
        origins = sources.stored_records(self._file, id_, "origins") if is_prepared else []
        if origins or (is_prepared and with_party):
            self._followed_keys[id_] = {origin["key"] for origin in origins}
            profiles = self._campaign.get_encounter(id_).fight.profiles.values()
            found = [(profile.side.is_party, profile.name) for profile in profiles]
        else:
            found = []
            for stored in sources.stored_records(self._file, id_, "profiles"):
                with suppress(*MALFORMED_DATA_ERRORS):
                    found.append((stored.get("side") == "party", str(stored["name"])))
        return [name for _, name in sorted(found, key=lambda each: each[0])]

    def _add_statblocks(self) -> Iterator[int]:
        while keys := list(islice(reversed(self._unread_keys), _READ_AT_ONCE)):
            made: dict[Kind, list[Document]] = {Kind.CHARACTER: [], Kind.CREATURE: []}
            with self._skipping_damage():
                stored = sources.stored_statblocks(self._file, self._campaign.history.done, keys)
                for key, in_party, name, data in stored:
                    kind = Kind.CHARACTER if in_party else Kind.CREATURE
                    made[kind].append(documents.statblock_document(key, name, data))
            for kind, of_kind in made.items():
                for batch in in_batches(of_kind):
                    self.index.add(kind, batch)
                    self._mark_read(each.source for each in batch)
                    yield 0
            self._mark_read(keys)  # some may have been deleted
            yield _WORK_PER_DOCUMENT * len(keys)

    def _mark_read(self, keys: Iterable[int]) -> None:
        for key in keys:
            self._unread_keys.pop(key, None)

    def _add_log(self, id_: int, version: _Version, done: int) -> Iterator[int]:
        self._indexed[Kind.LOG_LINE][id_], last_entry = None, done
        for batch in in_batches(self._log_lines(id_, version.day, done)):
            self.index.add(Kind.LOG_LINE, batch)
            entry = batch[-1].facts[0]
            yield last_entry - entry
            last_entry = entry
        self._indexed[Kind.LOG_LINE][id_] = version
        yield last_entry

    def _log_lines(self, id_: int, day: date | None, done: int) -> Iterator[Document]:
        with self._skipping_damage():
            for row in self._file.entries.in_log(id_, done, ("lines",), range(done, 0, -1)):
                yield from documents.log_documents(id_, day, row.place, row.lines)

    def close(self) -> None:
        self._unsubscribe()
        self.index.close()


def _slices(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))
