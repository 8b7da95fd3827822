"""Lets what was read into a campaign, as one step, and reports on it."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Literal

from gritkeeper.campaign.bestiary.statblocks import hash_of
from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.damage.hit import MAX_TYPES
from gritkeeper.domain.names import counted
from gritkeeper.domain.values import MAX_NAME_LENGTH, copy_with
from gritkeeper.exchange.importer.messages import ImportedRow
from gritkeeper.storage.rows import CampaignEdit, StatblockRecord

Namesakes = Literal["skip", "replace", "both"]
_Identity = tuple[str, str, bool]
_MAX_LISTED = 50


def _identity(filed: StatblockRecord) -> _Identity:
    return filed.card.name.casefold(), filed.card.ruleset, filed.in_party


class ImportCommit:
    """A namesake is one that the campaign had already: of that name and ruleset, and likewise in the party or not."""

    def __init__(self, campaign: Campaign, arrivals: Sequence[ImportedRow]) -> None:
        self._campaign, self._arrivals = campaign, arrivals
        self._held: dict[_Identity, list[int]] = {}
        for in_party, cards in ((False, campaign.statblocks.bestiary), (True, campaign.statblocks.party)):
            for key in sorted(cards):
                self._held.setdefault((cards[key].name.casefold(), cards[key].ruleset, in_party), []).append(key)
        self.read = [(arrival, arrival.filed) for arrival in arrivals if arrival.filed]
        self._new = [each for each in self.read if not self.is_namesake(each[1])]
        self.namesakes = len(self.read) - len(self._new)

    def is_namesake(self, filed: StatblockRecord) -> bool:
        return _identity(filed) in self._held

    def coming(self, namesakes: Namesakes) -> list[tuple[ImportedRow, StatblockRecord]]:
        return self._new if namesakes == "skip" else self.read

    def new_types(self, namesakes: Namesakes) -> list[str]:
        coming, known = self.coming(namesakes), self._campaign.rules.damage_types
        rulesets = [self._campaign.rulesets[id_] for id_ in {filed.card.ruleset for _, filed in coming}]
        had = {*known, *(type_ for game in rulesets for type_ in game.damage_types)}
        named = dict.fromkeys(type_ for arrival, _ in coming for type_ in arrival.types if type_ not in had)
        return list(named)[: MAX_TYPES - len(known)]

    def amending(self, namesakes: Namesakes) -> CampaignEdit:
        campaign, coming = self._campaign, self.coming(namesakes)
        fresh, numbers = count(campaign.history.last_key + 1), dict[_Identity, Iterator[int]]()
        replaced = {identity: iter(keys) for identity, keys in self._held.items()} if namesakes == "replace" else {}
        put = []
        for _, filed in coming:
            identity = _identity(filed)
            if namesakes == "both" and identity in self._held:
                filed = self._renamed(filed, numbers.setdefault(identity, count(2)))
            put.append(filed.under(next(replaced.get(identity, fresh), None) or next(fresh)))
        campaign.statblocks.must_have_room(put)
        types = self.new_types(namesakes)
        rules = copy_with(campaign.rules, damage_types=(*campaign.rules.damage_types, *types))
        return CampaignEdit(
            f"import {put[0].card.name if len(put) == 1 else f'{len(put):,} statblocks'}",
            put,
            portraits={hash_of(arrival.portrait): arrival.portrait for arrival, _ in coming if arrival.portrait},
            rules=rules.model_dump(mode="json") if types else None,
        )

    def _renamed(self, filed: StatblockRecord, numbers: Iterator[int]) -> StatblockRecord:
        names = (f"{filed.card.name[: MAX_NAME_LENGTH - 9].rstrip()} ({number})" for number in numbers)
        name = next(name for name in names if (name.casefold(), filed.card.ruleset, filed.in_party) not in self._held)
        return StatblockRecord(
            filed.card._replace(name=name), filed.in_party, json.dumps(json.loads(filed.data) | {"name": name})
        )

    def remarks(self, namesakes: Namesakes) -> list[str]:
        """What holds for many of them, said once."""
        coming = [arrival for arrival, _ in self.coming(namesakes)]
        noted = Counter(field for arrival in coming for field in arrival.noted)
        fields = ", ".join(f"{field} ({times:,})" for field, times in noted.most_common(_MAX_LISTED))
        types = ", ".join(self.new_types(namesakes))
        return [f"Kept in the notes: {fields}."] * bool(fields) + [f"New damage types: {types}."] * bool(types)

    def report(self, namesakes: Namesakes) -> list[str]:
        """As it will be true once they are in."""
        coming = [arrival for arrival, _ in self.coming(namesakes)]
        members = sum(filed.in_party for _, filed in self.coming(namesakes))
        lines = [
            f"Left out: {each.where}{f' ({each.name})' * bool(each.name)}: {each.fault}"
            for each in self._arrivals
            if each.fault
        ]
        # Guesses that differ only in their figures are one kind.
        kinds: dict[str, list[str]] = {}
        for arrival in coming:
            for guess in arrival.guesses:
                kinds.setdefault(re.sub(r"-?\d+|“.*”", "", guess), []).append(f"{arrival.name}: {guess}")
        lines += [
            f"Guessed: {first}" + f" (and likewise for {len(more):,} more)" * bool(more) + "."
            for first, *more in kinds.values()
        ]
        lines += self.remarks(namesakes)
        if self.namesakes:
            fate = {"skip": "skipped", "replace": "replaced", "both": "kept, beside the new"}[namesakes]
            lines.append(f"Already in the campaign, and {fate}: {counted(self.namesakes, 'statblock')}.")
        into = f", {members} of them into the party" * bool(members)
        return [*lines, f"Imported {counted(len(coming), 'statblock')}{into}." if coming else "Nothing was imported."]
