"""Reads and writes a campaign's rows. Each method that writes is one transaction."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from sqlalchemy import Connection as Transaction
from sqlalchemy import bindparam
from sqlmodel import SQLModel, col, delete, insert, select, update

from gritkeeper.domain.records import Change, Json, Record
from gritkeeper.storage.connection import Connection
from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.tables import APPLICATION_ID, FORMAT, Cover, Encounter, Entry, RulesRevision, StoredRecord

# Every hit runs these, so they are built once.
_PUT_RECORD = insert(StoredRecord).prefix_with("OR REPLACE")
_DROP_RECORD = delete(StoredRecord).where(
    col(StoredRecord.encounter) == bindparam("encounter"),
    col(StoredRecord.kind) == bindparam("kind"),
    col(StoredRecord.who) == bindparam("who"),
)
_ADD_ENTRY = insert(Entry)
_DROP_UNDONE = delete(Entry).where(col(Entry.encounter) == bindparam("fight"), col(Entry.number) >= bindparam("first"))
_SET_DONE = update(Encounter).where(col(Encounter.id) == bindparam("fight")).values(done=bindparam("reached"))


class CampaignFile:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        connection.adopt()

    @classmethod
    def in_memory(cls, name: str, demo: bool, rules: Json, first_encounter: Sequence[Record]) -> Self:
        file = cls(Connection(None))
        with file.connection.writing() as db:
            SQLModel.metadata.create_all(db, checkfirst=False)
            db.exec_driver_sql(f"PRAGMA application_id={APPLICATION_ID}")
            db.exec_driver_sql(f"PRAGMA user_version={FORMAT}")
            revision = db.execute(insert(RulesRevision).values(data=rules)).lastrowid
            encounter = _add_encounter(db, first_encounter)
            db.execute(insert(Cover).values(name=name, demo=demo, rules_revision=revision, open_encounter=encounter))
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

    def revision(self, id_: int) -> RulesRevision:
        with self.connection.reading() as session:
            return session.get_one(RulesRevision, id_)

    def revision_after(self, id_: int) -> RulesRevision | None:
        newest_first = col(RulesRevision.id).desc()
        with self.connection.reading() as session:
            return session.exec(select(RulesRevision).where(RulesRevision.parent == id_).order_by(newest_first)).first()

    def revise_rules(self, parent: int, label: str, rules: Json) -> int:
        with self.connection.writing() as db:
            revision = db.execute(insert(RulesRevision).values(parent=parent, label=label, data=rules)).lastrowid
            db.execute(update(Cover).values(rules_revision=revision))
        return revision

    def set_revision(self, id_: int) -> None:
        with self.connection.writing() as db:
            db.execute(update(Cover).values(rules_revision=id_))

    def headings(self) -> dict[int, Json]:
        """Of every encounter, by id."""
        query = select(StoredRecord.encounter, StoredRecord.data).where(StoredRecord.kind == "heading")
        with self.connection.reading() as session:
            return {id_: dict(data) for id_, data in session.exec(query.order_by(col(StoredRecord.encounter)))}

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

    def append(
        self,
        encounter: int,
        number: int,
        *,
        label: str,
        wears: bool,
        rules_revision: int,
        command: Json,
        lines: list[Json],
        changes: list[Change],
    ) -> None:
        """Logs a step and makes its changes. Whatever could have been redone is dropped."""
        entry = {"encounter": encounter, "number": number, "label": label, "wears": wears}
        entry |= {"rules_revision": rules_revision, "command": command, "lines": lines, "changes": changes}
        with self.connection.writing() as db:
            db.execute(_DROP_UNDONE, {"fight": encounter, "first": number})
            db.execute(_ADD_ENTRY, entry)
            _reach(db, encounter, number, [change.new for change in changes])

    def wind_to(self, encounter: int, done: int, records: Sequence[Record]) -> None:
        """An undo or a redo."""
        with self.connection.writing() as db:
            _reach(db, encounter, done, records)


def _add_encounter(db: Transaction, records: Sequence[Record]) -> int:
    encounter = db.execute(insert(Encounter)).lastrowid
    _reach(db, encounter, 0, records)
    return encounter


def _reach(db: Transaction, encounter: int, done: int, records: Sequence[Record]) -> None:
    db.execute(_SET_DONE, {"fight": encounter, "reached": done})
    rows = [{"encounter": encounter, **record._asdict()} for record in records]
    if put := [row for row in rows if row["data"] is not None]:
        db.execute(_PUT_RECORD, put)
    if dropped := [row for row in rows if row["data"] is None]:
        db.execute(_DROP_RECORD, dropped)
