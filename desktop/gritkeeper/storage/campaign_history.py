"""Queries on the campaign's own history: its edits, its rules, its statblocks and their portraits.

Throughout, `done` is the number of the last campaign edit that is not undone.
"""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence

from sqlalchemy import ColumnElement, String, cast
from sqlalchemy import Connection as Transaction
from sqlalchemy import select as select_columns
from sqlmodel import col, delete, func, insert, or_, select, update

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.storage.connection import Connection
from gritkeeper.storage.journal.store import delete_undone_records, put_records
from gritkeeper.storage.long_values import REFERENCE_START, LongValues, move_old_versions
from gritkeeper.storage.sqlite_backup import Progress, ignore_progress
from gritkeeper.storage.statblock_changes import apply_plan, detach_undone_changes, shorten_old_statblocks, track_edit
from gritkeeper.storage.tables import (
    SUMMARY_COLUMNS,
    CampaignHistoryRow,
    CampaignMetaRow,
    EncounterRow,
    PortraitRow,
    RulesRevisionRow,
    StatblockChangeRow,
    StatblockRow,
)
from gritkeeper.storage.values import CampaignEdit, StatblockRecord, StatblockSummary, UndoRedoPlan

_KEY, _ADDED, _RETIRED = col(StatblockRow.key), col(StatblockRow.added), col(StatblockRow.retired)
_IN_PARTY, _EDIT_NUMBER = col(StatblockRow.in_party), col(CampaignHistoryRow.number)
_SUMMARY = [getattr(StatblockRow, name) for name in SUMMARY_COLUMNS]
_BATCH_SIZE = 500
# This is plain SQL because SQLAlchemy takes longer over a row's parameters than SQLite takes to store the row.
_COLUMNS = (*SUMMARY_COLUMNS, "in_party", "data", "added")
_INSERT_VERSION = f"INSERT INTO statblock ({', '.join(_COLUMNS)}) VALUES ({', '.join('?' * len(_COLUMNS))})"


def _is_current(done: int) -> ColumnElement[bool]:
    # The + keeps SQLite from choosing the index of `added`, which nearly every row passes.
    return (done >= _ADDED + 0) & (func.coalesce(_RETIRED, done + 1) > done)


def _key_in(keys: Collection[int]) -> ColumnElement[bool]:
    """Match any number of keys. They go in as one JSON array, since SQLite limits a statement's parameters."""
    return _KEY.in_(select_columns(func.json_each(json.dumps(list(keys))).table_valued("value")))


class HistoryStore:
    def __init__(self, connection: Connection, long_values: LongValues) -> None:
        self._connection, self._long_values = connection, long_values

    def edit(self, number: int) -> CampaignHistoryRow:
        return self._connection.fetch_one(select(CampaignHistoryRow).where(number == _EDIT_NUMBER))

    def redo_label(self, done: int) -> str | None:
        return self._connection.fetch_first(select(CampaignHistoryRow.label).where(done + 1 == _EDIT_NUMBER))

    def count_undone_edits(self, done: int) -> int:
        return self._connection.fetch_one(select(func.count()).where(done < _EDIT_NUMBER))

    def keys_changed_by(self, number: int) -> frozenset[int]:
        query = select(func.json_group_array(_KEY)).where(or_(number == _ADDED, number == _RETIRED))
        return frozenset(json.loads(self._connection.fetch_one(query)))

    def changes_more_than(self, count: int, first: int, last: int) -> bool:
        """Return whether the edits from `first` to `last` add or retire more than that many statblocks."""
        queries = (select(_KEY).where(column.between(first, last)) for column in (_ADDED, _RETIRED))
        return any(self._connection.fetch_all(query.offset(count).limit(1)) for query in queries)

    def rules(self, revision: int) -> JsonObject:
        row = self._connection.fetch_one(select(RulesRevisionRow).where(RulesRevisionRow.id == revision))
        rules: JsonObject = self._long_values.value_of(row.data)
        return rules

    def rules_revisions(self) -> Sequence[int]:
        return self._connection.fetch_all(select(RulesRevisionRow.id))

    def rules_with_game(self, game_id: str) -> Iterator[JsonObject]:
        """Yield each revision of the rules that defines this game, the latest first."""
        text = cast(RulesRevisionRow.data, String)
        may_have_games = text.contains('"games"') | text.startswith(REFERENCE_START)
        query = select(RulesRevisionRow.id).where(may_have_games).order_by(col(RulesRevisionRow.id).desc())
        for rules in map(self.rules, self._connection.fetch_all(query)):
            if isinstance(rules, dict) and isinstance(games := rules.get("games"), dict) and game_id in games:
                yield rules

    def undone_revisions(self, done: int) -> Sequence[int]:
        """Return the revisions of the rules that a redo could bring."""
        return self._connection.fetch_all(
            select(CampaignHistoryRow.rules_revision).where(done < _EDIT_NUMBER).distinct()
        )

    def tracked_statblocks(self, done: int, rulesets: Collection[str]) -> list[StatblockRecord]:
        """Return the current versions that an undo does not switch, since a fight has read or written them."""
        is_tracked = _KEY.in_(select(StatblockChangeRow.key)) & col(StatblockRow.ruleset).in_(rulesets)
        query = select_columns(*_SUMMARY, _IN_PARTY, col(StatblockRow.data)).where(is_tracked, _is_current(done))
        return [
            StatblockRecord(StatblockSummary(*summary), in_party, self._long_values.expand(data))
            for *summary, in_party, data in self._connection.fetch_rows(query)
        ]

    def summaries(self, done: int, in_party: bool, keys: Collection[int] | None = None) -> list[StatblockSummary]:
        query = select_columns(*_SUMMARY).where(_is_current(done))
        if keys is None:
            query = query.where(col(StatblockRow.in_party) == in_party)
        else:  # IS NOT keeps SQLite from choosing the index that starts with `in_party`
            query = query.where(_key_in(keys), _IN_PARTY.is_not(not in_party))
        return list(map(StatblockSummary._make, self._connection.fetch_rows(query)))

    def statblocks(self, done: int, keys: Collection[int], and_party: bool = False) -> dict[int, JsonObject]:
        is_wanted = _KEY.in_(keys) | (_IN_PARTY == 1) if and_party else _KEY.in_(keys)
        query = select(_KEY, StatblockRow.data).where(is_wanted, _is_current(done))
        return {key: self._long_values.decode(data) for key, data in self._connection.fetch_rows(query)}

    def keys_that_may_have_details(self, done: int) -> Sequence[int]:
        """Return the key of each statblock that has a character's details, and of any that only has the word."""
        has_word = col(StatblockRow.data).contains('"character"')
        return self._connection.fetch_all(select(_KEY).where(_is_current(done), has_word))

    def statblock_name(self, done: int, key: int) -> str | None:
        return self._connection.fetch_first(select(StatblockRow.name).where(key == _KEY, _is_current(done)))

    def count_statblocks(self, done: int) -> int:
        return self._connection.fetch_one(select(func.count()).where(_is_current(done)))

    def statblock_versions(self, after_id: int, limit: int) -> list[tuple[StatblockRow, JsonObject]]:
        """Return a page of all versions of all statblocks, current or not, each with its decoded data."""
        query = select(StatblockRow).where(StatblockRow.id > after_id).order_by(col(StatblockRow.id)).limit(limit)
        return [(row, self._long_values.decode(row.data)) for row in self._connection.fetch_all(query)]

    def portrait_hashes(self) -> Sequence[str]:
        return self._connection.fetch_all(select(PortraitRow.hash))

    def portrait(self, hash_: str) -> bytes | None:
        return self._connection.fetch_first(select(PortraitRow.data).where(PortraitRow.hash == hash_))

    def add_portraits(self, portraits: Mapping[str, bytes]) -> None:
        with self._connection.writing() as db:
            _insert_portraits(db, portraits)

    def move_to(self, done: int, plan: UndoRedoPlan) -> None:
        """Save an undo or a redo."""
        with self._connection.writing() as db:
            db.execute(update(CampaignMetaRow).values(done=done))
            apply_plan(db, plan)


def delete_undone_edits(db: Transaction, done: int) -> None:
    db.execute(delete(CampaignHistoryRow).where(done < _EDIT_NUMBER))
    detach_undone_changes(db, None, done)
    delete_undone_records(db, done)
    db.execute(delete(StatblockRow).where(done < _ADDED))
    db.execute(update(StatblockRow).where(done < _RETIRED).values(retired=None))
    db.execute(update(EncounterRow).where(col(EncounterRow.retired) > done).values(retired=None))
    # An encounter that an undone reset or deletion made is retired for good, unless it has been played.
    update_made_by_reset = update(EncounterRow).where(col(EncounterRow.added) > done)
    db.execute(update_made_by_reset.where(col(EncounterRow.done) == 0).values(retired=0))
    db.execute(update_made_by_reset.values(added=0))


def insert_edit(db: Transaction, done: int, edit: CampaignEdit, progress: Progress = ignore_progress) -> None:
    """Write the edit as step `done + 1`, and move the history to it."""
    number = done + 1
    for start in range(0, len(edit.put), _BATCH_SIZE):
        _put_versions(db, done, edit.put[start : start + _BATCH_SIZE])
        progress(start / len(edit.put))
    _retire_versions(db, done, edit.dropped)
    _insert_portraits(db, edit.portraits)
    put_records(db, done, edit.journal)
    if edit.rules is None:
        revision = db.scalar(select(CampaignHistoryRow.rules_revision).where(done == _EDIT_NUMBER))
    else:
        revision = insert_rules(db, edit.rules)
    if edit.removed_encounter:
        db.execute(update(EncounterRow).where(col(EncounterRow.id) == edit.removed_encounter).values(retired=number))
    db.execute(insert(CampaignHistoryRow).values(number=number, label=edit.label, rules_revision=revision))
    highest_key = select(func.coalesce(func.max(_KEY), 0)).scalar_subquery()
    db.execute(update(CampaignMetaRow).values(done=number, last_key=func.max(CampaignMetaRow.last_key, highest_key)))
    track_edit(db, number)


def insert_rules(db: Transaction, rules: JsonObject) -> int:
    for id_, reference in move_old_versions(db, "rules_revision").items():
        db.exec_driver_sql("UPDATE rules_revision SET data = ? WHERE id = ?", (reference, id_))
    return db.execute(insert(RulesRevisionRow).values(data=rules)).lastrowid


def _retire_versions(db: Transaction, done: int, keys: Sequence[int]) -> None:
    if keys:
        db.execute(update(StatblockRow).where(_key_in(keys), _is_current(done)).values(retired=done + 1))


def _put_versions(db: Transaction, done: int, put: Sequence[StatblockRecord]) -> None:
    keys = [record.summary.key for record in put]
    _retire_versions(db, done, keys)
    shorten_old_statblocks(db, keys)
    db.exec_driver_sql(_INSERT_VERSION, [(*summary, in_party, data, done + 1) for summary, in_party, data in put])


def _insert_portraits(db: Transaction, portraits: Mapping[str, bytes]) -> None:
    if rows := [{"hash": hash_, "data": data} for hash_, data in portraits.items()]:
        db.execute(insert(PortraitRow).prefix_with("OR IGNORE"), rows)
