"""Turns the rows of an import into one undoable edit of a campaign, and writes the report on it."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import TYPE_CHECKING, Literal

from gritkeeper.campaign.bestiary.statblocks import portrait_hash
from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.damage.hit import MAX_TYPES
from gritkeeper.domain.names import pluralize
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.values import MAX_NAME_LENGTH, copy_with
from gritkeeper.exchange.importer.messages import ImportBatch, ImportedRow
from gritkeeper.rulesets import rulesets_under
from gritkeeper.storage.values import CampaignEdit, StatblockRecord

if TYPE_CHECKING:
    from gritkeeper.campaign.own_games.change import GameChange

DuplicatePolicy = Literal["skip", "replace", "both"]
_Identity = tuple[str, str, bool]  # the name with its case folded, the ruleset, and whether it is in the party
_MAX_FIELDS_LISTED = 50
_NO_BATCH = ImportBatch(1)
_SPECIFICS = re.compile(r"-?\d+|“.*”")  # the 8 and the “7/8” in `HP 8, from “7/8”`


def _identity(record: StatblockRecord) -> _Identity:
    return record.summary.name.casefold(), record.summary.ruleset, record.in_party


class ImportCommit:
    """A row is a duplicate if the campaign has its name already, in the same ruleset and list (party or bestiary)."""

    def __init__(self, campaign: Campaign, rows: Sequence[ImportedRow], last_batch: ImportBatch = _NO_BATCH) -> None:
        """The last batch says which games the rows need."""
        self._campaign, self._rows = campaign, rows
        self._games, self.differing_games = last_batch.games, last_batch.differing_games
        self.rulesets = rulesets_under(self._rules_with(self._games)) if self._games else campaign.rulesets
        self._existing_keys: dict[_Identity, list[int]] = {}
        for in_party, summaries in ((False, campaign.statblocks.bestiary), (True, campaign.statblocks.party)):
            for key, summary in sorted(summaries.items()):
                self._existing_keys.setdefault((summary.name.casefold(), summary.ruleset, in_party), []).append(key)
        self.readable_rows = [(row, row.record) for row in rows if row.record]
        self._new = [(row, record) for row, record in self.readable_rows if not self.is_duplicate(record)]
        self.duplicate_count = len(self.readable_rows) - len(self._new)

    def _rules_with(self, game_ids: Iterable[str]) -> CampaignRules:
        rules = self._campaign.rules
        for id_ in game_ids:
            from gritkeeper.campaign.own_games.revising import rules_with_game
            from gritkeeper.definitions.reading import read_game

            rules = rules_with_game(rules, read_game(self._games[id_]))
        return rules

    def _games_to_save(self, policy: DuplicatePolicy) -> list[str]:
        used = {record.summary.ruleset for _, record in self.rows_to_import(policy)}
        return [id_ for id_ in self._games if id_ in used]

    def game_change(self, policy: DuplicatePolicy) -> "GameChange | None":
        """Return the change to work out and join with the edit, if the import replaces a game."""
        ids = self._games_to_save(policy)
        is_replacing = any(id_ in self._campaign.rules.games for id_ in ids)
        return self._campaign.games.change_to(self._rules_with(ids)) if is_replacing else None

    def is_duplicate(self, record: StatblockRecord) -> bool:
        return _identity(record) in self._existing_keys

    def rows_to_import(self, policy: DuplicatePolicy) -> list[tuple[ImportedRow, StatblockRecord]]:
        return self._new if policy == "skip" else self.readable_rows

    def _new_damage_types(self, policy: DuplicatePolicy) -> tuple[list[str], list[str]]:
        """Return the new types that the campaign has room for, and the rest."""
        rows, campaign_types = self.rows_to_import(policy), self._campaign.rules.damage_types
        rulesets = [self.rulesets[id_] for id_ in {record.summary.ruleset for _, record in rows}]
        known = {*campaign_types, *(type_ for ruleset in rulesets for type_ in ruleset.damage_types)}
        new = dict.fromkeys(type_ for row, _ in rows for type_ in row.damage_types if type_ not in known)
        room = MAX_TYPES - len(campaign_types)
        return list(new)[:room], list(new)[room:]

    def build_edit(self, policy: DuplicatePolicy) -> CampaignEdit:
        """Return the edit that does the import. Nothing changes until it is given to the campaign's history."""
        campaign, rows = self._campaign, self.rows_to_import(policy)
        new_keys = count(campaign.history.last_key + 1)
        old_keys = {identity: iter(keys) for identity, keys in self._existing_keys.items() if policy == "replace"}
        copy_numbers: defaultdict[_Identity, Iterator[int]] = defaultdict(lambda: count(2))
        records = []
        for _, record in rows:
            identity = _identity(record)
            if policy == "both" and identity in self._existing_keys:
                record = self._numbered_copy(record, copy_numbers[identity])
            old_key = next(old_keys[identity], None) if identity in old_keys else None  # each is replaced only once
            records.append(record.with_key(old_key or next(new_keys)))
        campaign.statblocks.check_has_room(records)
        new_types, _ = self._new_damage_types(policy)
        games = self._games_to_save(policy)
        rules = copy_with(self._rules_with(games), damage_types=(*campaign.rules.damage_types, *new_types))
        return CampaignEdit(
            f"import {records[0].summary.name}" if len(records) == 1 else f"import {len(records):,} statblocks",
            records,
            portraits={portrait_hash(row.portrait): row.portrait for row, _ in rows if row.portrait},
            rules=rules.model_dump(mode="json") if new_types or games else None,
        )

    def _numbered_copy(self, record: StatblockRecord, numbers: Iterator[int]) -> StatblockRecord:
        """Return the record as `Rat (2)`, with the first free number. A long name is cut to fit ` (100000)`."""
        summary, in_party = record.summary, record.in_party
        names = (f"{summary.name[: MAX_NAME_LENGTH - 9].rstrip()} ({number})" for number in numbers)
        name = next(name for name in names if (name.casefold(), summary.ruleset, in_party) not in self._existing_keys)
        data = json.dumps(json.loads(record.data) | {"name": name})
        return StatblockRecord(summary._replace(name=name), in_party, data)

    def remarks(self, policy: DuplicatePolicy) -> list[str]:
        noted = Counter(label for row, _ in self.rows_to_import(policy) for label in row.noted_fields)
        fields = ", ".join(f"{label} ({times:,})" for label, times in noted.most_common(_MAX_FIELDS_LISTED))
        new_types, left_over = self._new_damage_types(policy)
        if more := left_over[_MAX_FIELDS_LISTED:]:
            left_over[_MAX_FIELDS_LISTED:] = [f"and {len(more):,} more"]
        games, had = self._games_to_save(policy), self._campaign.rules.games
        lists = {
            "Games added to the campaign": ", ".join(self.rulesets[id_].name for id_ in games if id_ not in had),
            "Games replaced by the file's": ", ".join(self.rulesets[id_].name for id_ in games if id_ in had),
            "Kept in the notes": fields,
            "New damage types": ", ".join(new_types),
            f"Damage types not added, since a campaign has {MAX_TYPES} at most": ", ".join(left_over),
        }
        return [f"{title}: {items}." for title, items in lists.items() if items]

    def _count_matched(self) -> int:
        """Return how many of the campaign's statblocks are matched by a row. Each is matched by one row at most."""
        row_counts = Counter(_identity(record) for _, record in self.readable_rows)
        return sum(min(len(keys), row_counts[identity]) for identity, keys in self._existing_keys.items())

    def report(self, policy: DuplicatePolicy) -> list[str]:
        """Return the report's lines. They are in the past tense, but call this before the edit is applied."""
        rows, lines = self.rows_to_import(policy), []
        for row in self._rows:
            if row.error:
                source = f"{row.location} ({row.name})" if row.name else row.location
                lines.append(f"Left out: {source}: {row.error}")
        similar_guesses = defaultdict(list)
        for row, _ in rows:
            for guess in row.guesses:
                similar_guesses[_SPECIFICS.sub("", guess)].append(f"{row.name}: {guess}")
        for first, *more in similar_guesses.values():
            lines.append(f"Guessed: {first} (and likewise for {len(more):,} more)." if more else f"Guessed: {first}.")
        if self.differing_games:
            lines.append(f"The campaign had another version of: {', '.join(self.differing_games)}.")
        lines += self.remarks(policy)
        if self.duplicate_count:
            outcome = {"skip": "skipped", "replace": "replaced", "both": "kept, beside the new"}[policy]
            total = self.duplicate_count if policy == "skip" else self._count_matched()
            lines.append(f"Already in the campaign, and {outcome}: {pluralize(total, 'statblock')}.")
        party_count = sum(record.in_party for _, record in rows)
        into_party = f", {party_count} of them into the party" if party_count else ""
        return [
            *lines,
            f"Imported {pluralize(len(rows), 'statblock')}{into_party}." if rows else "Nothing was imported.",
        ]
