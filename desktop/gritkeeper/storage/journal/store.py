"""Reads the sittings, and reads and writes the journal's records.

Throughout, `done` is the number of the last campaign edit that is not undone.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic_core import to_json
from sqlalchemy import Connection as Transaction

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.storage.connection import Connection, json_or_text
from gritkeeper.storage.journal.sittings import SELECT_LATEST_DAY, day_by_clock, recent_times
from gritkeeper.storage.values import JournalKind, JournalRecord, Sitting

_IS_CURRENT = "added <= :done AND coalesce(retired, :done + 1) > :done"
_INSERT = 'INSERT INTO journal_record (kind, "key", added, data) VALUES (?, ?, ?, ?)'
# An encounter outlasts the undoing of its adding once it has been played, so only `retired` matters here.
_SELECT_SITTINGS = """
    SELECT sitting.id, sitting.encounter, day, first_round,
        first_entry <= encounter.done AND coalesce(retired, :done + 1) > :done AND CASE WHEN json_valid(turn.data)
            THEN json_extract(turn.data, '$.round') OR json_extract(turn.data, '$.ended') END
    FROM sitting JOIN encounter ON encounter.id = sitting.encounter
    LEFT JOIN record AS turn ON turn.encounter = sitting.encounter AND turn.kind = 'turn' AND turn.who = 0
    ORDER BY sitting.id
"""
# A sitting holds its entries' numbers, which never change. A correction moves their places, even of one it replaced.
# The entries of a correction share a parent, and a summary supersedes itself, so the subquery skips those.
_SELECT_PLACES = """
    SELECT id, coalesce(first.place, 0), (
        SELECT place FROM entry
        WHERE entry.encounter = sitting.encounter AND number > last_entry AND number = follows + 1
            AND superseded IS NOT number AND NOT EXISTS (
                SELECT 1 FROM entry AS other
                WHERE other.encounter = entry.encounter AND other.number = entry.number + 1
                    AND other.follows = entry.follows
            )
        ORDER BY number LIMIT 1
    )
    FROM sitting LEFT JOIN entry AS first ON first.encounter = sitting.encounter AND first.number = first_entry
    WHERE sitting.encounter = ?
"""


class JournalStore:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def sittings(self, done: int) -> list[Sitting]:
        """Return every sitting in the order played, including those that are undone or whose encounter is deleted."""
        return list(map(Sitting._make, self._connection.fetch_plain(_SELECT_SITTINGS, {"done": done})))

    def places_of_sittings(self, encounter: int) -> dict[int, tuple[int, int | None]]:
        """Return, by id, the places in the log of each sitting's first entry and of any step made after its last."""
        return {id_: (first, next_) for id_, first, next_ in self._connection.fetch_plain(_SELECT_PLACES, (encounter,))}

    def encounter_names(self, ids: Sequence[int]) -> dict[int, str]:
        query = (
            "SELECT encounter, json_extract(data, '$.name') FROM record "
            f"WHERE encounter IN ({', '.join('?' * len(ids))}) AND kind = 'heading' AND json_valid(data)"
        )
        return {id_: str(name) for id_, name in self._connection.fetch_plain(query, ids)}

    def game_day(self, now: int) -> str:
        """Return the day that a fight would be given if it began now."""
        latest = self._connection.fetch_plain(SELECT_LATEST_DAY, recent_times(now))
        return str(latest[0][0]) if latest else day_by_clock(now).isoformat()

    def records(self, done: int, kind: JournalKind) -> dict[int, Any]:
        query = f'SELECT "key", data FROM journal_record WHERE kind = :kind AND {_IS_CURRENT}'
        rows = self._connection.fetch_plain(query, {"kind": kind, "done": done})
        return {key: json_or_text(data) for key, data in rows}

    def versions(self, kind: JournalKind) -> list[Any]:
        """Return the data of every version of every record of this kind, current or not."""
        rows = self._connection.fetch_plain("SELECT data FROM journal_record WHERE kind = ?", (kind,))
        return [json_or_text(data) for (data,) in rows]

    def set_outside_history(self, records: Sequence[JournalRecord], days: Mapping[int, str] = {}) -> None:
        """Replace every version of these records, as no undo step. `days` moves encounters' sittings, by their ids."""
        with self._connection.writing() as db:
            for kind, key, data in records:
                db.exec_driver_sql('DELETE FROM journal_record WHERE kind = ? AND "key" = ?', (kind, key))
                if data is not None:
                    db.exec_driver_sql(_INSERT, (kind, key, 0, to_json(data).decode()))
            for encounter, day in days.items():
                back = "(julianday(day) - julianday(:day)) * 86400"
                db.exec_driver_sql(
                    f"UPDATE sitting SET day = :day, started = started - {back}, last_played = last_played - {back} "
                    "WHERE encounter = :encounter",
                    {"day": day, "encounter": encounter},
                )


def put_records(db: Transaction, done: int, records: Sequence[JournalRecord]) -> None:
    """Write the records as part of the campaign edit that follows `done`."""
    retire = f'UPDATE journal_record SET retired = :done + 1 WHERE kind = :kind AND "key" = :key AND {_IS_CURRENT}'
    for kind, key, data in records:
        db.exec_driver_sql(retire, {"kind": kind, "key": key, "done": done})
        if data is not None:
            db.exec_driver_sql(_INSERT, (kind, key, done + 1, to_json(data).decode()))


def delete_undone_records(db: Transaction, done: int) -> None:
    db.exec_driver_sql("DELETE FROM journal_record WHERE added > ?", (done,))
    db.exec_driver_sql("UPDATE journal_record SET retired = NULL WHERE retired > ?", (done,))


def add_listing(db: Transaction, encounter: int, listing: JsonObject) -> None:
    """Store a new encounter's place in the list. It is part of the encounter, and so no undo step of its own."""
    db.exec_driver_sql(_INSERT, ("listing", encounter, 0, to_json(listing).decode()))
