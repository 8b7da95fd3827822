"""The campaign's statblocks, which are those of the bestiary and of the party. They are read on demand."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from hashlib import sha256
from typing import TYPE_CHECKING

from gritkeeper.campaign.corruption import DamagedRecords, raise_if_damaged
from gritkeeper.campaign.history import CampaignChanged, History
from gritkeeper.campaign.statblock_records import to_record
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.fight.state import MAX_COMBATANTS
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import MAX_STATBLOCKS, Statblock
from gritkeeper.domain.values import Refusal
from gritkeeper.storage.errors import MALFORMED_DATA_ERRORS
from gritkeeper.storage.values import CampaignEdit, StatblockRecord, StatblockSummary

if TYPE_CHECKING:
    from gritkeeper.storage.campaign_file import CampaignFile

_PAGE_SIZE = 200


def load_statblock(stored: JsonObject, rulesets: RulesetRegistry) -> Statblock:
    statblock = Statblock.from_json(stored, rulesets)
    if statblock.state:
        ruleset = rulesets[statblock.profile.ruleset]
        ruleset.display.gauges(statblock.target(ruleset))  # raises if the state does not fit the stats
    return statblock


def portrait_hash(picture: bytes) -> str:
    return sha256(picture).hexdigest()


class Statblocks:
    def __init__(self, file: "CampaignFile", history: History, damaged_records: DamagedRecords) -> None:
        self._store, self._history, self._path = file.history, history, file.connection.path
        self.damaged_records = damaged_records
        self._bestiary: dict[int, StatblockSummary] | None = None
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
    def party(self) -> Mapping[int, StatblockSummary]:
        return self._by_key(sorted(self._store.summaries(self._history.done, in_party=True)))

    def _by_key(self, summaries: list[StatblockSummary]) -> dict[int, StatblockSummary]:
        """Index the summaries. One whose ruleset is unknown is flagged, and left out."""
        known = set(self.rulesets)
        for summary in summaries:
            if summary.ruleset not in known:
                self.damaged_records.flag(f"The statblock of {summary.name}", KeyError(summary.ruleset))
        return {summary.key: summary for summary in summaries if summary.ruleset in known}

    def _refresh_bestiary(self, change: CampaignChanged) -> None:
        if self._bestiary is not None and change.keys:
            for key in change.keys:
                self._bestiary.pop(key, None)
            self._bestiary |= self._by_key(self._store.summaries(self._history.done, in_party=False, keys=change.keys))

    def read(self, keys: Collection[int], and_party: bool = False) -> dict[int, Statblock]:
        """Return those statblocks that exist, by key. One that is damaged is flagged, and left out."""
        if not (keys or and_party):
            return {}
        done, statblocks = self._history.done, {}
        for key, data in sorted(self._store.statblocks(done, keys, and_party).items()):
            try:
                statblocks[key] = load_statblock(data, self.rulesets)
            except MALFORMED_DATA_ERRORS as error:
                self.damaged_records.flag(f"The statblock of {self._store.statblock_name(done, key)}", error)
        return statblocks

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
        if new := [record for record in put if record.summary.key > self._history.last_key]:
            party_size = len(self.party)
            if len(self.bestiary) + party_size + len(new) > MAX_STATBLOCKS:
                raise Refusal(f"A campaign holds {MAX_STATBLOCKS:,} statblocks at most.")
            if party_size + sum(record.in_party for record in new) > MAX_COMBATANTS:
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
