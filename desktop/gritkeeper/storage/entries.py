"""Reads the encounters' logs. Throughout, `done` is the number of the last entry that is not undone.

An entry's `number` is its position in the undo history, and its `place` is its position in the log. The two are equal
until a correction replaces it, or inserts an entry before it. No place is above `done`.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sqlmodel import col, func, select

from gritkeeper.storage.connection import Connection, json_or_text
from gritkeeper.storage.entry_rows import JSON_COLUMNS, decode_entry, name_in_file, select_entries
from gritkeeper.storage.long_values import LongValues
from gritkeeper.storage.tables import EntryRow

_ENCOUNTER, _NUMBER = col(EntryRow.encounter), col(EntryRow.number)
_PAGE_SIZE = 32  # one entry may be a hit on 500 combatants
_OF_ENCOUNTER = "entry.encounter = :encounter"
# The + keeps SQLite from choosing the index of the numbers over that of the places.
_IS_IN_LOG = f"{_OF_ENCOUNTER} AND +entry.number <= :done AND coalesce(entry.superseded, :done + 1) > :done"
_CHANGES_A_PROFILE = (
    "instr((SELECT whole.changes FROM entry AS whole WHERE whole.encounter = :encounter "
    """AND whole.number = coalesce(entry.base, entry.number)) || entry.changes, '"profiles"')"""
)
_SELECT_BASE = (
    f"SELECT entry.number, base.number, {', '.join(f'base.{name_in_file(column)}' for column in JSON_COLUMNS)} "
    "FROM entry JOIN entry AS base ON base.encounter = :encounter AND base.number = coalesce(entry.base, entry.number) "
    f"WHERE {_IS_IN_LOG} AND entry.place = :place"
)


class StoredEntry(NamedTuple):
    number: int
    base: int  # the number of its base, or its own if it is whole
    base_texts: Sequence[str]  # the JSON_COLUMNS of that row


class EntryStore:
    """An `EntryRow` is as the file has it. The other rows have the columns that were asked for, fully decoded."""

    def __init__(self, connection: Connection, long_values: LongValues) -> None:
        self._connection, self.long_values = connection, long_values

    def get(self, encounter: int, number: int) -> EntryRow | None:
        return self._connection.fetch_first(select(EntryRow).where(encounter == _ENCOUNTER, number == _NUMBER))

    def next_to_redo(self, encounter: int, done: int) -> EntryRow | None:
        query = select(EntryRow).where(encounter == _ENCOUNTER, done < _NUMBER, EntryRow.parent == done)
        return self._connection.fetch_first(query.order_by(_NUMBER.desc()).limit(1))

    def count_undone_steps(self, encounter: int, done: int) -> int:
        """Return how many steps could be redone. The entries of one correction count as one."""
        query = select(func.count(col(EntryRow.parent).distinct())).where(encounter == _ENCOUNTER, done < _NUMBER)
        return self._connection.fetch_one(query)

    def by_number(self, encounter: int, columns: Sequence[str], numbers: range) -> Iterator[Any]:
        """Yield the entries with these numbers, including those that are undone or superseded."""
        return self._stream("number", numbers, columns, _OF_ENCOUNTER, {"encounter": encounter})

    def superseded_by(self, encounter: int, columns: Sequence[str], summary: int) -> Iterator[Any]:
        """Yield the entries that the correction with this number takes out of the log."""
        condition, parameters = f"{_OF_ENCOUNTER} AND entry.superseded = :by", {"encounter": encounter, "by": summary}
        return self._stream("number", range(1, summary), columns, condition, parameters)

    def in_log(
        self,
        encounter: int,
        done: int,
        columns: Sequence[str],
        places: range,
        limit: int | None = None,
        erosion_only: bool = False,
        keep_references: bool = False,
    ) -> Iterator[Any]:
        """Yield the entries that are neither undone nor superseded. `places` gives the order, and may run backwards."""
        condition = f"{_IS_IN_LOG} AND entry.wears" if erosion_only else _IS_IN_LOG
        parameters = {"encounter": encounter, "done": done}
        return self._stream("place", places, columns, condition, parameters, limit, keep_references)

    def with_profile_changes(self, encounter: int, done: int, columns: Sequence[str], places: range) -> Iterator[Any]:
        """This is like `in_log`, but skips the many entries that add, remove or edit nobody. It keeps references."""
        parameters = {"encounter": encounter, "done": done}
        return self._stream("place", places, columns, f"{_IS_IN_LOG} AND {_CHANGES_A_PROFILE}", parameters, None, True)

    def count_in_log(self, encounter: int, done: int, first_place: int) -> int:
        query = f"SELECT count(*) FROM entry WHERE {_IS_IN_LOG} AND entry.place >= :place"
        [[count]] = self._connection.fetch_plain(query, {"encounter": encounter, "done": done, "place": first_place})
        return int(count)

    def stored_at(self, encounter: int, done: int, place: int) -> StoredEntry:
        parameters = {"encounter": encounter, "done": done, "place": place}
        [(number, base, *texts)] = self._connection.fetch_plain(_SELECT_BASE, parameters)
        return StoredEntry(number, base, texts)

    def _stream(
        self,
        key: str,
        wanted: range,
        columns: Sequence[str],
        condition: str,
        parameters: dict[str, int],
        limit: int | None = None,
        keep_references: bool = False,
    ) -> Iterator[Any]:
        """Yield the rows whose column `key` is in the range. They are read in pages, and decoded one by one."""
        columns, decode = (key, *columns), json_or_text if keep_references else self.long_values.decode
        query = (
            f"{select_entries(columns)} WHERE {condition} AND entry.{key} BETWEEN :lowest AND :highest "
            f"ORDER BY entry.{key} {'DESC' if wanted.step < 0 else ''} LIMIT :count"
        )
        left = len(wanted) if limit is None else limit
        while wanted and left > 0:
            (lowest, highest), count = sorted((wanted[0], wanted[-1])), min(left, _PAGE_SIZE)
            rows = self._connection.fetch_plain(query, dict(parameters, lowest=lowest, highest=highest, count=count))
            for row in rows:
                yield decode_entry(row, columns, decode)
            if len(rows) < count:
                return
            wanted, left = range(int(rows[-1][1]) + wanted.step, wanted.stop, wanted.step), left - count
