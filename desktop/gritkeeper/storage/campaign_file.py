"""Reads and writes a campaign's cover and encounters. Each method that writes is one transaction."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import NamedTuple, Self, cast

from sqlalchemy import Connection as Transaction
from sqlalchemy import bindparam
from sqlmodel import SQLModel, col, delete, func, insert, select, update

from gritkeeper.domain.fight.records import Json, Record
from gritkeeper.storage.campaign_history import Amendments, drop_undone, seal
from gritkeeper.storage.connection import Connection
from gritkeeper.storage.entries import Entries, log
from gritkeeper.storage.error_messages import explained
from gritkeeper.storage.errors import Damaged, StorageError
from gritkeeper.storage.identity import new_campaign_id
from gritkeeper.storage.migrations.runner import latest_format, migrate
from gritkeeper.storage.paths import is_missing
from gritkeeper.storage.rows import CampaignEdit, Handing, Rewinding, StatblockRecord
from gritkeeper.storage.sqlite_backup import Progress, Runner, must_have_room_for_journal, run_at_once
from gritkeeper.storage.statblock_changes import StatblockChanges, hand_over, note_readings, rewind
from gritkeeper.storage.tables import (
    APPLICATION_ID,
    CampaignMetaRow,
    EncounterRow,
    EntryRow,
    RecordRow,
    RulesRevisionRow,
)

# Every hit runs these, so they are built once.
_PUT_RECORD = insert(RecordRow).prefix_with("OR REPLACE")
_DROP_RECORD = delete(RecordRow).where(
    col(RecordRow.encounter) == bindparam("encounter"),
    col(RecordRow.kind) == bindparam("kind"),
    col(RecordRow.who) == bindparam("who"),
)
_SET_DONE = (
    update(EncounterRow)
    .where(col(EncounterRow.id) == bindparam("fight"))
    .values(done=bindparam("reached"), played=bindparam("now"))
)


class Summary(NamedTuple):
    name: str
    done: int
    open_encounter: int
    last_step: str | None  # of the open encounter


class CampaignFile:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.amendments, self.entries = Amendments(connection), Entries(connection)
        self.statblock_changes = StatblockChanges(connection)

    @classmethod
    def in_memory(
        cls,
        name: str,
        demo: bool,
        rules: Json,
        first_encounter: Sequence[Record],
        statblocks: Sequence[StatblockRecord],
    ) -> Self:
        file = cls(Connection(None))
        with file.connection.writing() as db:
            SQLModel.metadata.create_all(db, checkfirst=False)
            db.exec_driver_sql(f"PRAGMA application_id={APPLICATION_ID}")
            db.exec_driver_sql(f"PRAGMA user_version={latest_format()}")
            encounter = _add_encounter(db, first_encounter)
            db.execute(
                insert(CampaignMetaRow).values(
                    name=name, demo=demo, open_encounter=encounter, campaign_id=new_campaign_id()
                )
            )
            seal(db, -1, CampaignEdit("", statblocks, rules=rules))
            note_readings(db, encounter, 0, _members_if_begun(first_encounter))
        file.connection.adopt()
        return file

    @classmethod
    def open(
        cls, path: Path, back_up: Callable[[Connection, Progress], object] | None = None, run: Runner = run_at_once
    ) -> Self:
        """A file of an earlier format is given to `back_up`, and then upgraded. `run` runs the two as one job.

        Without `back_up` it opens read-only, and such a file is upgraded only in memory.
        """

        def upgrade(progress: Progress) -> None:
            progress(0.02)
            if back_up and not connection.is_read_only:
                back_up(connection, lambda share: progress(0.02 + 0.68 * share))
            with connection.writable_copy_if_read_only():
                migrate(connection, lambda share: progress(0.7 + 0.3 * share))

        connection = _connect(path, is_read_only=back_up is None)
        with ExitStack() as on_failure:
            on_failure.callback(connection.close)
            if connection.pragma("user_version") < latest_format():
                run(upgrade)
            on_failure.pop_all()
        return cls(connection)

    @classmethod
    @contextmanager
    def glance(cls, path: Path) -> Iterator[Self]:
        """Open it read-only, and with no upgrade. Only what every format stores alike can be read."""
        with closing(_connect(path, is_read_only=True)) as connection:
            yield cls(connection)

    def summary(self) -> Summary:
        """This can be read in a file of any format."""
        last_step = select(EntryRow.label).where(
            EntryRow.encounter == CampaignMetaRow.open_encounter, EntryRow.number == EncounterRow.done
        )
        query = select(
            CampaignMetaRow.name, CampaignMetaRow.done, CampaignMetaRow.open_encounter, last_step.scalar_subquery()
        )
        with self.connection.reading() as session:
            return Summary(
                *session.exec(query.join(EncounterRow, col(EncounterRow.id) == CampaignMetaRow.open_encounter)).one()
            )

    def cover(self) -> CampaignMetaRow:
        with self.connection.reading() as session:
            return session.get_one(CampaignMetaRow, 1)

    def rename(self, name: str) -> None:
        with self.connection.writing() as db:
            db.execute(update(CampaignMetaRow).values(name=name, demo=False))

    def last_played(self) -> int:
        with self.connection.reading() as session:
            return session.exec(select(func.max(EncounterRow.played))).one()

    def amend(self, done: int, amending: CampaignEdit, staged: bool = False) -> None:
        """`staged` says that its first parts are written already."""
        with self.connection.writing() as db:
            if not staged:
                drop_undone(db, done)
            seal(db, done, amending)
            if amending.fresh_encounter:
                _add_encounter(db, amending.fresh_encounter, added=done + 1)

    def outlines(self, done: int) -> dict[int, dict[str, Json]]:
        """The heading, the order and the turn of each encounter that stands, by id."""
        standing = select(EncounterRow.id).where(
            (col(EncounterRow.added) <= done) | (col(EncounterRow.done) > 0),
            func.coalesce(EncounterRow.retired, done + 1) > done,
        )
        query = select(RecordRow.encounter, RecordRow.kind, RecordRow.data).where(
            col(RecordRow.encounter).in_(standing), col(RecordRow.kind).in_(("heading", "order", "turn"))
        )
        found: dict[int, dict[str, Json]] = {}
        with self.connection.reading() as session:
            for id_, kind, data in session.exec(query.order_by(col(RecordRow.encounter))):
                found.setdefault(id_, {})[kind] = cast(Json, data)
        return found

    def add_encounter(self, records: Sequence[Record]) -> int:
        with self.connection.writing() as db:
            encounter = _add_encounter(db, records)
            note_readings(db, encounter, 0, _members_if_begun(records))
            return encounter

    def encounters(self) -> dict[int, int]:
        """How many entries of each are done, by id. Those that were deleted are among them."""
        with self.connection.reading() as session:
            return dict(session.exec(select(EncounterRow.id, EncounterRow.done)).all())

    def add_rules(self, rules: Json) -> int:
        """A revision that the campaign itself does not take up."""
        with self.connection.writing() as db:
            return db.execute(insert(RulesRevisionRow).values(data=rules)).lastrowid

    def set_open_encounter(self, encounter: int) -> None:
        with self.connection.writing() as db:
            db.execute(update(CampaignMetaRow).values(open_encounter=encounter))

    def set_live_encounter(self, encounter: int | None) -> None:
        with self.connection.writing() as db:
            db.execute(update(CampaignMetaRow).values(live_encounter=encounter))

    def set_volley(self, encounter: int, volley: Json | None) -> None:
        with self.connection.writing() as db:
            db.execute(update(EncounterRow).where(col(EncounterRow.id) == encounter).values(volley=volley))

    def records(self, encounter: int) -> list[Record]:
        query = select(RecordRow.kind, RecordRow.who, RecordRow.data)
        with self.connection.reading() as session:
            rows = session.exec(query.where(RecordRow.encounter == encounter))
            return [Record(kind, who, cast(Json, data)) for kind, who, data in rows]

    def encounter(self, id_: int) -> EncounterRow:
        with self.connection.reading() as session:
            return session.get_one(EncounterRow, id_)

    def append(
        self,
        encounter: int,
        done: int,
        entries: Sequence[Json],
        records: Sequence[Record],
        handing: Handing | None,
        superseding: int | None = None,
    ) -> None:
        """Logs a step and writes its records, with any change to the campaign. What could be redone is dropped."""
        with self.connection.writing() as db:
            log(db, encounter, done, entries, superseding)
            _reach(db, encounter, done + len(entries), records)
            if handing:
                hand_over(db, encounter, done + len(entries), handing)

    def wind_to(self, encounter: int, done: int, records: Sequence[Record], rewinding: Rewinding) -> None:
        """An undo or a redo."""
        with self.connection.writing() as db:
            _reach(db, encounter, done, records)
            rewind(db, rewinding)


def _connect(path: Path, is_read_only: bool) -> Connection:
    if is_missing(path):
        raise StorageError(f"Could not open {path}: there is no such file.", "restore")
    if not is_read_only:
        must_have_room_for_journal("open", path)
    connection = Connection(path)
    try:
        with explained("open", path):
            _must_be_ours(connection, path)
        connection.is_read_only |= is_read_only
        connection.adopt()
    except StorageError:
        connection.close()
        raise
    return connection


def _must_be_ours(connection: Connection, path: Path) -> None:
    if connection.pragma("application_id") != APPLICATION_ID:
        cause = (
            "it is not a Gritkeeper campaign" if path.stat().st_size else "it is empty, and not a Gritkeeper campaign"
        )
        raise StorageError(f"Could not open {path}: {cause}.", "restore")
    if (found := connection.pragma("user_version")) > latest_format():
        raise StorageError(
            f"Could not open {path}: it was saved by a newer Gritkeeper, in format {found}. "
            "It is untouched: upgrade to open it."
        )
    # SQLite takes the missing end of a last page for zeros.
    if found < 1 or path.stat().st_size < connection.pragma("page_count") * connection.pragma("page_size"):
        raise Damaged(f"Could not open {path}: it is damaged.")


def _add_encounter(db: Transaction, records: Sequence[Record], added: int = 0) -> int:
    encounter = db.execute(insert(EncounterRow).values(added=added)).lastrowid
    _reach(db, encounter, 0, records)
    return encounter


def _members_if_begun(records: Sequence[Record]) -> list[int]:
    """Return the keys of the party members in a new encounter that starts in mid-fight, as the demo's does."""
    if not any(kind == "turn" and data and data.get("round") for kind, _, data in records):
        return []
    return [data["key"] for kind, _, data in records if kind == "origins" and data and data.get("in_party")]


def _reach(db: Transaction, encounter: int, done: int, records: Sequence[Record]) -> None:
    db.execute(_SET_DONE, {"fight": encounter, "reached": done, "now": int(time.time())})
    rows = [{"encounter": encounter, **record._asdict()} for record in records]
    if put := [row for row in rows if row["data"] is not None]:
        db.execute(_PUT_RECORD, put)
    if dropped := [row for row in rows if row["data"] is None]:
        db.execute(_DROP_RECORD, dropped)
