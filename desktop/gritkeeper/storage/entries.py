"""Queries on the encounters' logs. Throughout, `done` is the number of the last entry that is not undone."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from sqlalchemy import Connection as Transaction
from sqlalchemy import Integer, Row, Select, bindparam
from sqlalchemy import select as select_columns
from sqlmodel import col, delete, func, insert, select, update

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.storage.connection import Connection
from gritkeeper.storage.statblock_changes import detach_undone_changes
from gritkeeper.storage.tables import EntryRow

_ENCOUNTER, _NUMBER, _SUPERSEDED = col(EntryRow.encounter), col(EntryRow.number), col(EntryRow.superseded)
# Every hit runs these, so they are built once. They take the parameters "encounter_id" and "done".
_IS_OF_ENCOUNTER, _DONE = bindparam("encounter_id") == _ENCOUNTER, bindparam("done", type_=Integer)
_IS_IN_LOG = _IS_OF_ENCOUNTER & (_NUMBER <= _DONE) & (func.coalesce(_SUPERSEDED, _DONE + 1) > _DONE)
_INSERT = insert(EntryRow)
_DELETE_UNDONE = delete(EntryRow).where(_IS_OF_ENCOUNTER, _NUMBER > _DONE)


@cache
def _log_query(columns: tuple[str, ...], is_backwards: bool, erosion_only: bool) -> Select[Any]:
    query = select_columns(_NUMBER, *(getattr(EntryRow, name) for name in columns))
    query = query.where(_IS_IN_LOG, _NUMBER.between(bindparam("lowest"), bindparam("highest")))
    if erosion_only:
        query = query.where(col(EntryRow.has_erosion))
    return query.order_by(_NUMBER.desc() if is_backwards else _NUMBER).limit(bindparam("limit"))


class EntryStore:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def get(self, encounter: int, number: int) -> EntryRow | None:
        return self._connection.fetch_first(select(EntryRow).where(encounter == _ENCOUNTER, number == _NUMBER))

    def next_to_redo(self, encounter: int, done: int) -> EntryRow | None:
        query = select(EntryRow).where(encounter == _ENCOUNTER, done < _NUMBER, EntryRow.parent == done)
        return self._connection.fetch_first(query.order_by(_NUMBER.desc()).limit(1))

    def count_undone_steps(self, encounter: int, done: int) -> int:
        """Return how many steps could be redone. The entries of one correction count as one."""
        query = select(func.count(col(EntryRow.parent).distinct())).where(encounter == _ENCOUNTER, done < _NUMBER)
        return self._connection.fetch_one(query)

    def all_after(self, encounter: int, number: int, limit: int) -> Sequence[EntryRow]:
        """Return the entries after that number, including those that are undone or superseded."""
        query = select(EntryRow).where(encounter == _ENCOUNTER, number < _NUMBER).order_by(_NUMBER).limit(limit)
        return self._connection.fetch_all(query)

    def in_log(
        self, encounter: int, done: int, columns: Sequence[str], numbers: range, limit: int | None, erosion_only: bool
    ) -> Sequence[Row[Any]]:
        """Return the number and those columns of each entry that is neither undone nor superseded.

        They come in the order of `numbers`, which may run backwards.
        """
        if not numbers:
            return ()
        lowest, highest = sorted((numbers[0], numbers[-1]))
        query = _log_query(tuple(columns), numbers.step < 0, erosion_only)
        limit = -1 if limit is None else limit  # SQLite's way to say that there is none
        bounds = {"lowest": lowest, "highest": highest, "limit": limit}
        return self._connection.fetch_rows(query, encounter_id=encounter, done=done, **bounds)


def append_entries(
    db: Transaction, encounter: int, done: int, entries: Sequence[JsonObject], first_superseded: int | None
) -> None:
    """Add the entries as one undo step. A correction's entries replace those from `first_superseded` on."""
    parameters = {"encounter_id": encounter, "done": done}
    if db.execute(_DELETE_UNDONE, parameters).rowcount:
        db.execute(update(EntryRow).where(_IS_OF_ENCOUNTER, _SUPERSEDED > _DONE).values(superseded=None), parameters)
        detach_undone_changes(db, encounter, done)
    shared = {"encounter": encounter, "parent": done}
    db.execute(_INSERT, [{**entry, **shared, "number": number} for number, entry in enumerate(entries, done + 1)])
    if first_superseded is not None:
        summary_number = done + len(entries)
        is_replaced = _IS_IN_LOG & (first_superseded <= _NUMBER)
        is_summary = _IS_OF_ENCOUNTER & (summary_number == _NUMBER)
        db.execute(update(EntryRow).where(is_replaced | is_summary).values(superseded=summary_number), parameters)
