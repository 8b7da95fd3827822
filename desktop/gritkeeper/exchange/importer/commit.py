"""Turns the rows of an import into one undoable edit of a campaign, and writes the report on it."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from typing import TYPE_CHECKING, Literal

from gritkeeper.campaign.bestiary.statblocks import portrait_hash
from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.long_work import LONG, free_gradually
from gritkeeper.domain.damage.hit import MAX_TYPES
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.names import pluralize
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import MAX_NAME_LENGTH, copy_with
from gritkeeper.exchange.importer.messages import ImportBatch, ImportedRow
from gritkeeper.rulesets import rulesets_under
from gritkeeper.storage.values import CampaignEdit, StatblockRecord

if TYPE_CHECKING:
    from gritkeeper.campaign.own_games.change import GameChange

DuplicatePolicy = Literal["skip", "replace", "both", "none"]  # "none" saves no row, new or not
_Identity = tuple[str, str, bool]  # the name with its case folded, the ruleset, and whether it is in the party
_MAX_FIELDS_LISTED = 50
_MAX_UNREAD_LISTED = 1000
_NO_BATCH = ImportBatch(1)
_SPECIFICS = re.compile(r"-?\d+|“.*”")  # the 8 and the “7/8” in `HP 8, from “7/8”`


def _identity(record: StatblockRecord) -> _Identity:
    return record.summary.name.casefold(), record.summary.ruleset, record.in_party


def _with_details_kept(record: StatblockRecord, old: Statblock) -> StatblockRecord:
    """Return the record with whichever it lacks of the player, level and balances of the character it replaces."""
    data = json.loads(record.data)
    details = old.details.model_dump(mode="json") | data.get("character", {})
    return record._replace(data=json.dumps(data | {"character": details}))


@dataclass
class Tally:
    """Counts readable rows as they come and go, so that no question about them needs to look at every one."""

    rows: int = 0
    guessed: int = 0
    unread: int = 0
    in_party: int = 0
    rulesets: Counter[str] = field(default_factory=Counter)
    noted_fields: Counter[str] = field(default_factory=Counter)
    damage_types: Counter[str] = field(default_factory=Counter)

    def count(self, row: ImportedRow, record: StatblockRecord, step: int) -> None:
        self.rows += step
        self.guessed += step * bool(row.guesses)
        self.unread += step * bool(row.unread)
        self.in_party += step * record.in_party
        self.rulesets[record.summary.ruleset] += step
        for label in row.noted_fields:
            self.noted_fields[label] += step
        for type_ in row.damage_types:
            self.damage_types[type_] += step


class ImportCommit:
    """A row is a duplicate if the campaign has its name already, in the same ruleset and list (party or bestiary)."""

    def __init__(self, campaign: Campaign, rows: Sequence[ImportedRow] = (), batch: ImportBatch = _NO_BATCH) -> None:
        """The batch says which games the rows need. With a large bestiary, this is long work."""
        self._campaign = campaign
        self._existing_keys = self._keys_by_identity()
        self._rows: dict[int, ImportedRow] = {}  # by `id`, since two rows may be equal
        self.clear()
        self.add(rows)
        self.note_batch(batch)

    def _keys_by_identity(self) -> dict[_Identity, list[int]]:
        campaign, keys = self._campaign, dict[_Identity, list[int]]()
        with campaign.long_work.running("Reading the bestiary…", campaign.history.last_key > LONG) as work:
            work.start_phase(0, 0.8)
            campaign.statblocks.load(work)
            work.start_phase(0.8, 1)
            for in_party, summaries in ((False, campaign.statblocks.bestiary), (True, campaign.statblocks.party)):
                for page in work.pages(list(summaries.values())):
                    for summary in page:
                        keys.setdefault((summary.name.casefold(), summary.ruleset, in_party), []).append(summary.key)
        return keys

    def clear(self) -> None:
        """Forget the rows, and what their batches said."""
        free_gradually(self._rows)
        self._rows, self.readable, self._new = {}, Tally(), Tally()
        self._games: dict[str, JsonObject] = {}
        self.differing_games: list[str] = []
        self.encodings: dict[str, str] = {}
        self.rulesets = self._campaign.rulesets
        self.unsaved_rows: Sequence[ImportedRow] = ()  # these need their games and damage types, even if not saved

    def close(self) -> None:
        self.clear()
        free_gradually(self._existing_keys)
        self._existing_keys = {}

    def note_batch(self, batch: ImportBatch) -> None:
        """Take in what the batch says besides its rows."""
        self.encodings |= batch.encodings
        self.differing_games += [name for name in batch.differing_games if name not in self.differing_games]
        if any(self._games.get(id_) != game for id_, game in batch.games.items()):
            self._games |= batch.games
            self.rulesets = rulesets_under(self._rules_with(self._games))

    def add(self, rows: Iterable[ImportedRow]) -> None:
        for row in rows:
            self._rows[id(row)] = row
            self._count(row, 1)

    def remove(self, rows: Iterable[ImportedRow]) -> None:
        for row in rows:
            self._count(self._rows.pop(id(row)), -1)

    def _count(self, row: ImportedRow, step: int) -> None:
        if record := row.record:
            self.readable.count(row, record, step)
            if not self.is_duplicate(record):
                self._new.count(row, record, step)

    @property
    def duplicate_count(self) -> int:
        return self.readable.rows - self._new.rows

    def is_duplicate(self, record: StatblockRecord) -> bool:
        return _identity(record) in self._existing_keys

    def keys_of_namesakes(self, record: StatblockRecord) -> list[int]:
        return sorted(self._existing_keys.get(_identity(record), ()))

    def to_import(self, policy: DuplicatePolicy) -> Tally:
        return Tally() if policy == "none" else self._new if policy == "skip" else self.readable

    def _imported_among(
        self, rows: Iterable[ImportedRow], policy: DuplicatePolicy
    ) -> Iterator[tuple[ImportedRow, StatblockRecord]]:
        for row in rows if policy != "none" else ():
            if row.record and not (policy == "skip" and self.is_duplicate(row.record)):
                yield row, row.record

    def _rules_with(self, game_ids: Iterable[str]) -> CampaignRules:
        rules = self._campaign.rules
        for id_ in game_ids:
            from gritkeeper.campaign.own_games.revising import rules_with_game
            from gritkeeper.definitions.reading import read_game

            rules = rules_with_game(rules, read_game(self._games[id_]))
        return rules

    def _used_rulesets(self, policy: DuplicatePolicy) -> set[str]:
        unsaved = (row.record.summary.ruleset for row in self.unsaved_rows if row.record)
        return {*+self.to_import(policy).rulesets, *unsaved}

    def _games_to_save(self, policy: DuplicatePolicy) -> list[str]:
        used = self._used_rulesets(policy)
        return [id_ for id_ in self._games if id_ in used]

    def game_change(self, policy: DuplicatePolicy) -> "GameChange | None":
        """Return the change to work out and join with the edit, if the import replaces a game."""
        ids = self._games_to_save(policy)
        is_replacing = any(id_ in self._campaign.rules.games for id_ in ids)
        return self._campaign.games.change_to(self._rules_with(ids)) if is_replacing else None

    def _new_damage_types(self, policy: DuplicatePolicy) -> tuple[list[str], list[str]]:
        """Return the new types that the campaign has room for, and the rest."""
        campaign_types, rulesets = self._campaign.rules.damage_types, self._used_rulesets(policy)
        known = {*campaign_types, *(type_ for id_ in rulesets for type_ in self.rulesets[id_].damage_types)}
        used = (
            *+self.to_import(policy).damage_types,
            *(each for row in self.unsaved_rows for each in row.damage_types),
        )
        new = [type_ for type_ in dict.fromkeys(used) if type_ not in known]
        room = MAX_TYPES - len(campaign_types)
        return new[:room], new[room:]

    def build_edit(self, policy: DuplicatePolicy) -> CampaignEdit:
        """Return the edit that does the import. Nothing changes until it is given to the campaign's history."""
        campaign, records, portraits = self._campaign, list[StatblockRecord](), dict[str, bytes]()
        new_keys = count(campaign.history.last_key + 1)
        old_keys: dict[_Identity, list[int]] = {}
        copy_numbers: defaultdict[_Identity, Iterator[int]] = defaultdict(lambda: count(2))
        with_details = campaign.statblocks.with_details() if policy == "replace" else {}
        with campaign.long_work.running("Importing…", self.to_import(policy).rows > LONG) as work:
            work.start_phase(0, 0.1)
            for page in work.pages(list(self._rows.values())):
                for row, record in self._imported_among(page, policy):
                    old_key = 0
                    if policy != "skip" and (identity := _identity(record)) in self._existing_keys:
                        if policy == "both":
                            record = self._numbered_copy(record, copy_numbers[identity])
                        else:  # each is replaced only once, the oldest first
                            if identity not in old_keys:
                                old_keys[identity] = self.keys_of_namesakes(record)[::-1]
                            old_key = old_keys[identity].pop() if old_keys[identity] else 0
                    if old_key in with_details:
                        record = _with_details_kept(record, with_details[old_key])
                    records.append(record.with_key(old_key or next(new_keys)))
                    if row.portrait:
                        portraits[portrait_hash(row.portrait)] = row.portrait
        free_gradually(old_keys, copy_numbers)
        campaign.statblocks.check_has_room(records)
        new_types, _ = self._new_damage_types(policy)
        games = self._games_to_save(policy)
        rules = copy_with(self._rules_with(games), damage_types=(*campaign.rules.damage_types, *new_types))
        what = records[0].summary.name if len(records) == 1 else f"{len(records):,} statblocks"
        return CampaignEdit(
            f"import {what}" if records else "add the rules that a pasted creature needs",
            records,
            portraits=portraits,
            rules=rules.model_dump(mode="json") if new_types or games else None,
        )

    def saved_keys(self, policy: DuplicatePolicy, edit: CampaignEdit, rows: Iterable[ImportedRow]) -> list[int | None]:
        """Return the key that the edit gives to each of those rows, or None for one that it does not save."""
        saved = zip(self._imported_among(self._rows.values(), policy), edit.put, strict=True)
        keys = {id(row): record.summary.key for (row, _), record in saved}
        return [keys.get(id(row)) for row in rows]

    def _numbered_copy(self, record: StatblockRecord, numbers: Iterator[int]) -> StatblockRecord:
        """Return the record as `Rat (2)`, with the first free number. A long name is cut to fit ` (100000)`."""
        summary, in_party = record.summary, record.in_party
        names = (f"{summary.name[: MAX_NAME_LENGTH - 9].rstrip()} ({number})" for number in numbers)
        name = next(name for name in names if (name.casefold(), summary.ruleset, in_party) not in self._existing_keys)
        data = json.dumps(json.loads(record.data) | {"name": name})
        return StatblockRecord(summary._replace(name=name), in_party, data)

    def remarks(self, policy: DuplicatePolicy) -> list[str]:
        noted = self.to_import(policy).noted_fields.most_common(_MAX_FIELDS_LISTED)
        fields = ", ".join(f"{label} ({times:,})" for label, times in noted if times)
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
        row_counts = Counter(_identity(row.record) for row in self._rows.values() if row.record)
        return sum(min(len(keys), row_counts[identity]) for identity, keys in self._existing_keys.items())

    def report(self, policy: DuplicatePolicy) -> list[str]:
        """Return the report's lines. They are in the past tense, but call this before the edit is applied."""
        rows, lines = [row for row, _ in self._imported_among(self._rows.values(), policy)], []
        for row in self._rows.values():
            if row.error:
                lines.append(f"Left out: {_describe(row)}: {row.error}")
        lines += _unread_lines(rows)
        similar_guesses = defaultdict(list)
        for row in rows:
            for guess in row.guesses:
                similar_guesses[_SPECIFICS.sub("", guess)].append(f"{row.name}: {guess}")
        for first, *more in similar_guesses.values():
            lines.append(f"Guessed: {first} (and likewise for {len(more):,} more)." if more else f"Guessed: {first}.")
        if self.differing_games:
            lines.append(f"The campaign had another version of: {', '.join(self.differing_games)}.")
        lines += self.remarks(policy)
        if self.duplicate_count:
            outcome = {"replace": "replaced", "both": "kept, beside the new"}.get(policy, "skipped")
            total = self.duplicate_count if outcome == "skipped" else self._count_matched()
            lines.append(f"Already in the campaign, and {outcome}: {pluralize(total, 'statblock')}.")
        party_count = self.to_import(policy).in_party
        into_party = f", {party_count} of them into the party" if party_count else ""
        return [
            *lines,
            f"Imported {pluralize(len(rows), 'statblock')}{into_party}." if rows else "Nothing was imported.",
        ]


def _describe(row: ImportedRow) -> str:
    return f"{row.location} ({row.name})" if row.name else row.location


def _unread_lines(rows: Sequence[ImportedRow]) -> list[str]:
    every_line = (f"Not read: {_describe(row)}: {unread}." for row in rows for unread in row.unread)
    lines = list(islice(every_line, _MAX_UNREAD_LISTED))
    if more := sum(len(row.unread) for row in rows) - len(lines):
        lines.append(f"Not read: {more:,} more. A report lists the first {len(lines):,}, and the window shows all.")
    return lines
