"""The campaign's statblocks, which are those of the bestiary and of the party. They are read on demand."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from hashlib import sha256
from typing import TYPE_CHECKING, NamedTuple

from gritkeeper.campaign.corruption import DamagedRecords, raise_if_damaged
from gritkeeper.campaign.history import CampaignChanged, History
from gritkeeper.campaign.long_work import Work, free_gradually
from gritkeeper.campaign.statblock_records import to_record
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.fight.state import MAX_COMBATANTS
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import MAX_STATBLOCKS, Statblock
from gritkeeper.domain.values import Refusal
from gritkeeper.storage.errors import MALFORMED_DATA_ERRORS
from gritkeeper.storage.values import CampaignEdit, StatblockRecord, StatblockSummary

if TYPE_CHECKING:
    from gritkeeper.campaign.bestiary.search import SearchIndex
    from gritkeeper.storage.campaign_file import CampaignFile

_PAGE_SIZE = 200
_MAX_RECENT = 100


def load_statblock(stored: JsonObject, rulesets: RulesetRegistry) -> Statblock:
    statblock = Statblock.from_json(stored, rulesets)
    if statblock.state:
        ruleset = rulesets[statblock.profile.ruleset]
        ruleset.display.gauges(statblock.target(ruleset))  # raises if the state does not fit the stats
    return statblock


def portrait_hash(picture: bytes) -> str:
    return sha256(picture).hexdigest()


class _Listing(NamedTuple):
    summaries: dict[int, StatblockSummary]
    search_index: "SearchIndex"
    rulesets: set[str]  # the ids that the summaries name


class Statblocks:
    def __init__(self, file: "CampaignFile", history: History, damaged_records: DamagedRecords) -> None:
        self._store, self._history, self._path = file.history, history, file.connection.path
        self.damaged_records = damaged_records
        self._bestiary: dict[int, StatblockSummary] | None = None
        self._index: SearchIndex | None = None  # of the bestiary
        self._read_ahead: _Listing | None = None  # what a long step is about to make of those two
        self._connection = file.connection
        self._recent: dict[int, Statblock] = {}  # by key, those that were last read
        self._recent_version: tuple[int, int] | None = None  # the count of commits, and the history's step, then
        history.long_step_saved.subscribe(self._on_long_step_saved)
        history.caches_outdated.subscribe(self._refresh_bestiary)

    @property
    def rulesets(self) -> RulesetRegistry:
        return self._history.rulesets

    @property
    def bestiary(self) -> Mapping[int, StatblockSummary]:
        if self._bestiary is None:
            self._bestiary = self._by_key(self._store.summaries(self._history.done, in_party=False))
        return self._bestiary

    @property
    def index(self) -> "SearchIndex":
        if self._index is None:
            from gritkeeper.campaign.bestiary.search import SearchIndex

            self._index = SearchIndex.of(self.bestiary.values())
        return self._index

    def load(self, work: Work) -> None:
        """Make `bestiary` and `index` ready. For a large bestiary, they would stall the window on their first use."""
        if work.is_shown and self._index is None:
            done = self._history.done
            listing = self._read_listing(done, work)
            if done == self._history.done:  # a field that loses the focus during a pause may save a change
                self._use(listing)

    def _read_listing(self, done: int, work: Work) -> "_Listing":
        from gritkeeper.campaign.bestiary.search import SearchIndex

        summaries, rulesets, parts = dict[int, StatblockSummary](), set[str](), []
        for keys in work.pages(range(1, self._history.last_key + 1)):
            page = self._store.summaries(done, in_party=False, keys=keys)
            summaries.update((summary.key, summary) for summary in page)
            rulesets.update(summary.ruleset for summary in page)
            parts.append(SearchIndex.of(page))
        return _Listing(summaries, SearchIndex.joined(parts, work.pause), rulesets)

    def _use(self, listing: "_Listing") -> None:
        self._bestiary, self._index = listing.summaries, listing.search_index
        if not listing.rulesets <= set(self.rulesets):
            self._bestiary, self._index = self._by_key(list(listing.summaries.values())), None

    @property
    def party(self) -> Mapping[int, StatblockSummary]:
        return self._by_key(sorted(self._store.summaries(self._history.done, in_party=True)))

    def _by_key(self, summaries: list[StatblockSummary]) -> dict[int, StatblockSummary]:
        """Index the summaries. One whose ruleset is unknown is flagged, and left out."""
        known = set(self.rulesets)
        for summary in summaries:
            if summary.ruleset not in known:
                self.damaged_records.flag(f"The statblock of {summary.name}", KeyError(summary.ruleset))
        return {summary.key: summary for summary in summaries if summary.ruleset in known}

    def _on_long_step_saved(self, done: int, work: Work) -> None:
        work.start_phase(0.6, 1, can_cancel=False)
        self._read_ahead = self._read_listing(done, work)

    def _refresh_bestiary(self, change: CampaignChanged) -> None:
        if self._read_ahead:
            free_gradually(list(self._index.items) if self._index else list((self._bestiary or {}).values()))
            listing, self._read_ahead = self._read_ahead, None
            self._use(listing)
        elif self._bestiary is not None and change.keys:
            gone = {key for key in change.keys if self._bestiary.pop(key, None)}
            new = self._by_key(self._store.summaries(self._history.done, in_party=False, keys=change.keys))
            self._bestiary |= new
            if self._index and (gone or new):
                self._index = self._index.updated(gone, new.values())

    def read(self, keys: Collection[int], and_party: bool = False) -> dict[int, Statblock]:
        """Return those statblocks that exist, by key. One that is damaged is flagged, and left out."""
        done = self._history.done
        version = self._connection.commit_count, done
        if version != self._recent_version or len(self._recent) > _MAX_RECENT:
            self._recent, self._recent_version = {}, version
        recent = self._recent
        statblocks = {key: recent[key] for key in keys if key in recent}
        unread = [key for key in keys if key not in statblocks]
        for key, data in self._store.statblocks(done, unread, and_party).items() if unread or and_party else ():
            try:
                statblocks[key] = recent.get(key) or load_statblock(data, self.rulesets)
            except MALFORMED_DATA_ERRORS as error:
                self.damaged_records.flag(f"The statblock of {self._store.statblock_name(done, key)}", error)
        if len(statblocks) <= _MAX_RECENT:
            recent |= statblocks
        return dict(sorted(statblocks.items()))

    def with_details(self) -> dict[int, Statblock]:
        """Return those that have a character's details, by key. Some may have left the party."""
        found = self.read(self._store.keys_that_may_have_details(self._history.done))
        return {key: statblock for key, statblock in found.items() if statblock.character}

    def get(self, key: int) -> Statblock:
        if (statblock := self.read([key]).get(key)) is not None:
            return statblock
        with raise_if_damaged(self._path):  # tell a damaged statblock from a deleted one
            for data in self._store.statblocks(self._history.done, [key]).values():
                load_statblock(data, self.rulesets)
        raise Refusal("That statblock is no longer in the campaign.")

    def iterate(self, keys: Sequence[int]) -> Iterator[Statblock]:
        """Yield those statblocks in order, reading only a page of them at a time."""
        for start in range(0, len(keys), _PAGE_SIZE):
            page_keys = keys[start : start + _PAGE_SIZE]
            page = self.read(page_keys)
            yield from (page[key] for key in page_keys if key in page)

    def portrait(self, hash_: str) -> bytes | None:
        return self._store.portrait(hash_) if hash_ else None

    def add_portrait(self, picture: bytes) -> str:
        self._store.add_portraits({portrait_hash(picture): picture})
        return portrait_hash(picture)

    def check_has_room(self, put: Sequence[StatblockRecord]) -> None:
        last_key = self._history.last_key
        if new := [record.in_party for record in put if record.summary.key > last_key]:
            party_size = len(self.party)
            if len(self.bestiary) + party_size + len(new) > MAX_STATBLOCKS:
                raise Refusal(f"A campaign holds {MAX_STATBLOCKS:,} statblocks at most.")
            if party_size + sum(new) > MAX_COMBATANTS:
                raise Refusal(f"A party has {MAX_COMBATANTS} members at most.")

    def write(self, label: str, changed: Mapping[int, Statblock | None]) -> None:
        """Save these statblocks, by key, as one undo step. None deletes a statblock."""
        put = [to_record(key, statblock, self.rulesets) for key, statblock in changed.items() if statblock]
        self.check_has_room(put)
        dropped = [key for key, statblock in changed.items() if statblock is None]
        self._history.apply_edit(CampaignEdit(label, put, dropped))

    def add(self, label: str, statblocks: Sequence[Statblock]) -> list[int]:
        by_new_key = dict(enumerate(statblocks, self._history.last_key + 1))
        self.write(label, by_new_key)
        return list(by_new_key)
