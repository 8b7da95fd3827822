"""The campaign's statblocks, read from the file on demand."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from hashlib import sha256
from typing import TYPE_CHECKING

from gritkeeper.campaign.corruption import MISSHAPEN, DamagedRecords, validating
from gritkeeper.campaign.history import CampaignChanged, History
from gritkeeper.domain.fight.records import Json
from gritkeeper.domain.fight.state import MAX_COMBATANTS
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import MAX_STATBLOCKS, Statblock, in_figures
from gritkeeper.domain.values import Refusal
from gritkeeper.storage.rows import CampaignEdit, StatblockRecord, StatblockSummary

if TYPE_CHECKING:
    from gritkeeper.storage.campaign_file import CampaignFile

_PAGE = 200


def filed(key: int, statblock: Statblock, rulesets: RulesetRegistry) -> StatblockRecord:
    profile, ruleset = statblock.profile, rulesets[statblock.profile.ruleset]
    health, summary = getattr(profile.stats, ruleset.health_stat), in_figures(ruleset, statblock.target(ruleset))
    summary = "Kept · " * (statblock.state is not None and not statblock.in_party) + summary
    card = StatblockSummary(key, profile.name, profile.ruleset, profile.role, ", ".join(profile.tags), health, summary)
    return StatblockRecord(
        card, statblock.in_party, json.dumps(statblock.as_json(), separators=(",", ":"), ensure_ascii=False)
    )


def vetted(stored: Json, rulesets: RulesetRegistry) -> Statblock:
    statblock = Statblock.from_json(stored, rulesets)
    if statblock.state:
        ruleset = rulesets[statblock.profile.ruleset]
        ruleset.display.gauges(statblock.target(ruleset))
    return statblock


def hash_of(picture: bytes) -> str:
    return sha256(picture).hexdigest()


class Statblocks:
    def __init__(self, file: "CampaignFile", history: History, flaws: DamagedRecords) -> None:
        self._flaws = flaws
        self._rows, self._history, self._path = file.amendments, history, file.connection.path
        self._bestiary: dict[int, StatblockSummary] | None = None
        history.caches_outdated.subscribe(self._follow)

    @property
    def bestiary(self) -> Mapping[int, StatblockSummary]:
        if self._bestiary is None:
            self._bestiary = self._sound(self._rows.cards(self._history.done, in_party=False))
        return self._bestiary

    @property
    def party(self) -> Mapping[int, StatblockSummary]:
        return self._sound(sorted(self._rows.cards(self._history.done, in_party=True)))

    def _sound(self, cards: list[StatblockSummary]) -> dict[int, StatblockSummary]:
        known = set(self._history.rulesets)
        for card in (card for card in cards if card.ruleset not in known):
            self._flaws.flag(f"The statblock of {card.name}", KeyError(card.ruleset))
        return {card.key: card for card in cards if card.ruleset in known}

    def _follow(self, amended: CampaignChanged) -> None:
        if self._bestiary is not None and amended.keys:
            for key in amended.keys:
                self._bestiary.pop(key, None)
            self._bestiary |= self._sound(self._rows.cards(self._history.done, False, amended.keys))

    def read(self, keys: Collection[int], and_party: bool = False) -> dict[int, Statblock]:
        """Those of them that there are. One that is damaged is flagged, and left out."""
        done, sound = self._history.done, {}
        for key, data in sorted(self._rows.statblocks(done, keys, and_party).items()) if keys or and_party else ():
            try:
                sound[key] = vetted(data, self._history.rulesets)
            except MISSHAPEN as error:
                self._flaws.flag(f"The statblock of {self._rows.names(done, [key])[key]}", error)
        return sound

    def get(self, key: int) -> Statblock:
        if (statblock := self.read([key]).get(key)) is not None:
            return statblock
        with validating(self._path):
            for data in self._rows.statblocks(self._history.done, [key]).values():
                vetted(data, self._history.rulesets)
        raise Refusal("That statblock is no longer in the campaign.")

    def each(self, keys: Sequence[int]) -> Iterator[Statblock]:
        for at in range(0, len(keys), _PAGE):
            page = self.read(keys[at : at + _PAGE])
            yield from (page[key] for key in keys[at : at + _PAGE] if key in page)

    def portrait(self, hash_: str) -> bytes | None:
        return self._rows.portrait(hash_) if hash_ else None

    def keep_portrait(self, picture: bytes) -> str:
        self._rows.keep_portraits({hash_of(picture): picture})
        return hash_of(picture)

    def must_have_room(self, put: Sequence[StatblockRecord]) -> None:
        fresh = [each for each in put if each.card.key > self._history.last_key]
        members = len(self.party) if fresh else 0
        if fresh and len(self.bestiary) + members + len(fresh) > MAX_STATBLOCKS:
            raise Refusal(f"A campaign holds {MAX_STATBLOCKS:,} statblocks at most.")
        if members + sum(each.in_party for each in fresh) > MAX_COMBATANTS:
            raise Refusal(f"A party has {MAX_COMBATANTS} members at most.")

    def write(self, label: str, changed: Mapping[int, Statblock | None]) -> None:
        """None deletes."""
        put = [filed(key, each, self._history.rulesets) for key, each in changed.items() if each]
        self.must_have_room(put)
        self._history.amend(CampaignEdit(label, put, [key for key, each in changed.items() if each is None]))

    def add(self, label: str, statblocks: Sequence[Statblock]) -> list[int]:
        fresh = dict(enumerate(statblocks, self._history.last_key + 1))
        self.write(label, fresh)
        return list(fresh)
