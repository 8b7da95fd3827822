"""Adds a step to an encounter's log, inside the caller's transaction. `entries.py` explains numbers and places."""

from collections.abc import Sequence
from operator import itemgetter

from sqlalchemy import Connection as Transaction

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.storage.entry_rows import JSON_COLUMNS, name_in_file
from gritkeeper.storage.journal.sittings import delete_undone_sittings
from gritkeeper.storage.log_revision import LogRevision
from gritkeeper.storage.sqlite_backup import Progress
from gritkeeper.storage.statblock_changes import detach_undone_changes

_BATCH_SIZE = 500
_OWN_COLUMNS = ("place", "base", "label", "has_erosion", "rules_revision", *JSON_COLUMNS)
_COLUMNS = ("encounter", "parent", "number", *_OWN_COLUMNS)
_INSERT = f"INSERT INTO entry ({', '.join(map(name_in_file, _COLUMNS))}) VALUES ({', '.join('?' * len(_COLUMNS))})"
_own_values = itemgetter(*_OWN_COLUMNS)


def delete_undone_entries(db: Transaction, encounter: int, done: int) -> None:
    if db.exec_driver_sql("DELETE FROM entry WHERE encounter = ? AND number > ?", (encounter, done)).rowcount:
        db.exec_driver_sql(
            "UPDATE entry SET superseded = NULL WHERE encounter = ? AND superseded > ?", (encounter, done)
        )
        detach_undone_changes(db, encounter, done)
        delete_undone_sittings(db, encounter, done)


def append_entry(db: Transaction, encounter: int, done: int, row: JsonObject) -> int:
    """Add the entry as the step that follows `done`, and return its number."""
    _insert(db, encounter, done, done + 1, [row | {"place": done + 1}])
    return done + 1


def append_correction(
    db: Transaction, encounter: int, done: int, revision: LogRevision, summary: JsonObject, progress: Progress
) -> int:
    """Add the revised entries and then their summary, as the step that follows `done`. Return the summary's number."""
    number = done + len(revision.rows) + 1
    revision.long_values.save(db)
    if revision.inserted_at is not None:
        move_places(db, encounter, done, revision.inserted_at, 1)
    rows = [*revision.rows, summary | {"place": number}]
    for start in range(0, len(rows), _BATCH_SIZE):
        progress(start / len(rows))
        _insert(db, encounter, done, done + 1 + start, rows[start : start + _BATCH_SIZE])
    one_row = "WHERE encounter = ? AND number = ?"
    superseded = [(number, encounter, each) for each in (*revision.superseded, number)]
    db.exec_driver_sql(f"UPDATE entry SET superseded = ? {one_row}", superseded)
    db.exec_driver_sql(f"UPDATE entry SET inserted_at = ? {one_row}", (revision.inserted_at, encounter, number))
    return number


def move_places(db: Transaction, encounter: int, done: int, first_place: int, distance: int) -> None:
    """Make room for an inserted entry, or take that room back. Only the entries that are numbered up to `done` move."""
    update = "UPDATE entry SET place = place + ? WHERE encounter = ? AND number <= ? AND place >= ?"
    db.exec_driver_sql(update, (distance, encounter, done, first_place))


def _insert(db: Transaction, encounter: int, parent: int, first_number: int, rows: Sequence[JsonObject]) -> None:
    numbered = enumerate(rows, first_number)
    db.exec_driver_sql(_INSERT, [(encounter, parent, number, *_own_values(row)) for number, row in numbered])
