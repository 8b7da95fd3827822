"""Reads and writes a campaign's cover and encounters. Each method that writes is one transaction."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from sqlalchemy import Connection as Transaction
from sqlalchemy import bindparam
from sqlmodel import SQLModel, col, delete, func, insert, select, update

from gritkeeper.domain.records import Change, Json, Record
from gritkeeper.storage.amendments import Amendments, drop_undone, seal
from gritkeeper.storage.connection import Connection
from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.filing import Amending, Filed
from gritkeeper.storage.tables import APPLICATION_ID, FORMAT, Cover, Encounter, Entry, StoredRecord

# Every hit runs these, so they are built once.
_PUT_RECORD = insert(StoredRecord).prefix_with("OR REPLACE")
_DROP_RECORD = delete(StoredRecord).where(
    col(StoredRecord.encounter) == bindparam("encounter"),
    col(StoredRecord.kind) == bindparam("kind"),
    col(StoredRecord.who) == bindparam("who"),
)
_ADD_ENTRY = insert(Entry)
_DROP_UNDONE = delete(Entry).where(col(Entry.encounter) == bindparam("fight"), col(Entry.number) >= bindparam("first"))
_SET_DONE = (
    update(Encounter)
    .where(col(Encounter.id) == bindparam("fight"))
    .values(done=bindparam("reached"), played=bindparam("now"))
)


class CampaignFile:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.amendments = Amendments(connection)
        connection.adopt()

    @classmethod
    def in_memory(
        cls, name: str, demo: bool, rules: Json, first_encounter: Sequence[Record], statblocks: Sequence[Filed]
    ) -> Self:
        file = cls(Connection(None))
        with file.connection.writing() as db:
            SQLModel.metadata.create_all(db, checkfirst=False)
            db.exec_driver_sql(f"PRAGMA application_id={APPLICATION_ID}")
            db.exec_driver_sql(f"PRAGMA user_version={FORMAT}")
            encounter = _add_encounter(db, first_encounter)
            db.execute(insert(Cover).values(name=name, demo=demo, open_encounter=encounter))
            seal(db, -1, Amending("", statblocks, rules=rules))
        return file

    @classmethod
    def open(cls, path: Path) -> Self:
        if not path.exists():
            raise StorageError(f"Could not open {path}: there is no such file.")
        connection = Connection(path)
        try:
            if connection.pragma("application_id") != APPLICATION_ID:
                raise StorageError(f"Could not open {path}: it is not a Gritkeeper campaign.")
            if connection.pragma("user_version") > FORMAT:
                raise StorageError(f"Could not open {path}: it was saved by a newer Gritkeeper.")
            return cls(connection)
        except StorageError:
            connection.close()
            raise

    def cover(self) -> Cover:
        with self.connection.reading() as session:
            return session.get_one(Cover, 1)

    def rename(self, name: str) -> None:
        with self.connection.writing() as db:
            db.execute(update(Cover).values(name=name, demo=False))

    def last_played(self) -> int:
        with self.connection.reading() as session:
            return session.exec(select(func.max(Encounter.played))).one()

    def amend(self, done: int, amending: Amending, staged: bool = False) -> None:
        """`staged` says that its first parts are written already."""
        with self.connection.writing() as db:
            _amend(db, done, amending, staged)

    def outlines(self, done: int) -> dict[int, dict[str, Json]]:
        """The heading and the turn of each encounter that stands, by id."""
        standing = select(Encounter.id).where(
            (col(Encounter.added) <= done) | (col(Encounter.done) > 0),
            func.coalesce(Encounter.retired, done + 1) > done,
        )
        query = select(StoredRecord.encounter, StoredRecord.kind, StoredRecord.data).where(
            col(StoredRecord.encounter).in_(standing), col(StoredRecord.kind).in_(("heading", "turn"))
        )
        found: dict[int, dict[str, Json]] = {}
        with self.connection.reading() as session:
            for id_, kind, data in session.exec(query.order_by(col(StoredRecord.encounter))):
                found.setdefault(id_, {})[kind] = dict(data)
        return found

    def add_encounter(self, records: Sequence[Record]) -> int:
        with self.connection.writing() as db:
            return _add_encounter(db, records)

    def set_open_encounter(self, encounter: int) -> None:
        with self.connection.writing() as db:
            db.execute(update(Cover).values(open_encounter=encounter))

    def records(self, encounter: int) -> list[Record]:
        query = select(StoredRecord.kind, StoredRecord.who, StoredRecord.data)
        with self.connection.reading() as session:
            rows = session.exec(query.where(StoredRecord.encounter == encounter))
            return [Record(kind, who, dict(data)) for kind, who, data in rows]

    def done(self, encounter: int) -> int:
        with self.connection.reading() as session:
            return session.get_one(Encounter, encounter).done

    def entry(self, encounter: int, number: int) -> Entry | None:
        with self.connection.reading() as session:
            return session.get(Entry, (encounter, number))

    def lines(self, encounter: int, numbers: range, only_wear: bool = False) -> list[tuple[int, list[Json]]]:
        query = select(Entry.number, Entry.lines).where(
            Entry.encounter == encounter, Entry.number >= numbers.start, Entry.number < numbers.stop
        )
        if only_wear:
            query = query.where(Entry.wears)
        with self.connection.reading() as session:
            return [(number, list(lines)) for number, lines in session.exec(query.order_by(col(Entry.number)))]

    def changes(self, encounter: int, numbers: range) -> list[list[Change]]:
        query = select(Entry.changes).where(
            Entry.encounter == encounter, Entry.number >= numbers.start, Entry.number < numbers.stop
        )
        with self.connection.reading() as session:
            return [[Change(*each) for each in entry] for entry in session.exec(query.order_by(col(Entry.number)))]

    def append(
        self, encounter: int, number: int, entry: Json, changes: list[Change], also: tuple[int, Amending] | None
    ) -> None:
        """Logs a step and makes its changes, with any to the campaign. Whatever could have been redone is dropped."""
        with self.connection.writing() as db:
            db.execute(_DROP_UNDONE, {"fight": encounter, "first": number})
            db.execute(_ADD_ENTRY, {"encounter": encounter, "number": number, "changes": changes, **entry})
            _reach(db, encounter, number, [change.new for change in changes])
            if also:
                _amend(db, *also)

    def wind_to(self, encounter: int, done: int, records: Sequence[Record], also: tuple[int, Amending] | None) -> None:
        """An undo or a redo."""
        with self.connection.writing() as db:
            _reach(db, encounter, done, records)
            if also:
                _amend(db, *also)


def _amend(db: Transaction, done: int, amending: Amending, staged: bool = False) -> None:
    if not staged:
        drop_undone(db, done)
    seal(db, done, amending)
    if amending.fresh_encounter:
        _add_encounter(db, amending.fresh_encounter, added=done + 1)


def _add_encounter(db: Transaction, records: Sequence[Record], added: int = 0) -> int:
    encounter = db.execute(insert(Encounter).values(added=added)).lastrowid
    _reach(db, encounter, 0, records)
    return encounter


def _reach(db: Transaction, encounter: int, done: int, records: Sequence[Record]) -> None:
    db.execute(_SET_DONE, {"fight": encounter, "reached": done, "now": int(time.time())})
    rows = [{"encounter": encounter, **record._asdict()} for record in records]
    if put := [row for row in rows if row["data"] is not None]:
        db.execute(_PUT_RECORD, put)
    if dropped := [row for row in rows if row["data"] is None]:
        db.execute(_DROP_RECORD, dropped)
