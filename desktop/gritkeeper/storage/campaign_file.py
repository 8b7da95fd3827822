"""Creates and opens a campaign file, and reads and writes its encounters. Each method that writes is a transaction."""

import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Self

from sqlalchemy import Connection as Transaction
from sqlalchemy import bindparam, case
from sqlmodel import SQLModel, col, delete, func, insert, select, update
from sqlmodel.sql.expression import SelectOfScalar

from gritkeeper.domain.fight.records import FIGHT_RECORDS, FightRecord, JsonObject
from gritkeeper.storage.campaign_history import HistoryStore, delete_undone_edits, insert_edit, insert_rules
from gritkeeper.storage.connection import Connection
from gritkeeper.storage.entries import EntryStore
from gritkeeper.storage.entry_rows import encode_entry
from gritkeeper.storage.error_messages import translate_errors
from gritkeeper.storage.errors import DamagedFileError, StorageError
from gritkeeper.storage.identity import new_campaign_id
from gritkeeper.storage.journal.sittings import record_step, start_sitting
from gritkeeper.storage.journal.store import JournalStore, add_listing
from gritkeeper.storage.log_revision import LogRevision
from gritkeeper.storage.log_writing import append_correction, append_entry, delete_undone_entries, move_places
from gritkeeper.storage.long_values import LongValues, NewLongValues
from gritkeeper.storage.migrations.runner import latest_format, migrate
from gritkeeper.storage.paths import is_missing
from gritkeeper.storage.sqlite_backup import Progress, Runner, check_journal_name_fits, ignore_progress, run_directly
from gritkeeper.storage.statblock_changes import StatblockChangeStore, apply_effects, apply_plan, mark_read
from gritkeeper.storage.tables import CampaignMetaRow, EncounterRow, EntryRow, RecordRow
from gritkeeper.storage.values import CampaignEdit, Play, StatblockEffects, StatblockRecord, UndoRedoPlan

_APPLICATION_ID = int.from_bytes(b"GRIT")  # in SQLite's header, it marks a database as a campaign

# Every hit runs these, so they are built once.
_PUT_RECORD = insert(RecordRow).prefix_with("OR REPLACE")
_DELETE_RECORD = delete(RecordRow).where(
    col(RecordRow.encounter) == bindparam("encounter"),
    col(RecordRow.kind) == bindparam("kind"),
    col(RecordRow.who) == bindparam("who"),
)
_SET_DONE = (
    update(EncounterRow)
    .where(col(EncounterRow.id) == bindparam("encounter_id"))
    .values(done=bindparam("new_done"), played=bindparam("now"))
)


class FileSummary(NamedTuple):
    name: str
    done: int  # the number of the last campaign edit that is not undone
    open_encounter: int
    last_step: str | None  # the label of the open encounter's last step


class CampaignFile:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.long_values = LongValues(connection.fetch_plain)
        self.history = HistoryStore(connection, self.long_values)
        self.entries = EntryStore(connection, self.long_values)
        self.journal = JournalStore(connection)
        self.statblock_changes = StatblockChangeStore(connection)
        self._clock_records: dict[int, JsonObject] | None = None
        self._write_counts = Counter[int]()  # by encounter, since the file was opened

    @classmethod
    def in_memory(
        cls,
        name: str,
        demo: bool,
        rules: JsonObject,
        encounter: Sequence[FightRecord],
        statblocks: Sequence[StatblockRecord],
    ) -> Self:
        """Create a campaign with those rules and statblocks, and one encounter."""
        file = cls(Connection(None))
        with file.connection.writing() as db:
            SQLModel.metadata.create_all(db, checkfirst=False)
            db.exec_driver_sql(f"PRAGMA application_id={_APPLICATION_ID}")
            db.exec_driver_sql(f"PRAGMA user_version={latest_format()}")
            encounter_id = _insert_encounter(db, encounter)
            meta = {"name": name, "demo": demo, "open_encounter": encounter_id, "campaign_id": new_campaign_id()}
            db.execute(insert(CampaignMetaRow).values(**meta))
            insert_edit(db, done=-1, edit=CampaignEdit("", statblocks, rules=rules))  # edit 0 cannot be undone
            mark_read(db, encounter_id, 0, _party_keys_if_begun(encounter))
        file.connection.configure()
        return file

    @classmethod
    def open(
        cls, path: Path, back_up: Callable[[Connection, Progress], object] | None = None, run: Runner = run_directly
    ) -> Self:
        """Open a campaign. One of an earlier format is given to `back_up` and then upgraded, as one job for `run`.

        Without `back_up` the file opens read-only, and is upgraded only in memory.
        """

        def upgrade(progress: Progress) -> None:
            progress(0.02)
            if back_up and not connection.is_read_only:
                back_up(connection, lambda fraction: progress(0.02 + 0.68 * fraction))
            with connection.writable_copy_if_read_only():
                migrate(connection, lambda fraction: progress(0.7 + 0.3 * fraction))

        connection = _connect(path, is_read_only=back_up is None)
        with ExitStack() as on_failure:
            on_failure.callback(connection.close)
            if connection.pragma("user_version") < latest_format():
                run(upgrade)
            on_failure.pop_all()
        return cls(connection)

    @classmethod
    @contextmanager
    def open_without_upgrade(cls, path: Path) -> Iterator[Self]:
        """Open a campaign read-only, in its own format. Whatever a caller reads must be stored alike in all formats."""
        with closing(_connect(path, is_read_only=True)) as connection:
            yield cls(connection)

    def summary(self) -> FileSummary:
        """Return the few facts that can be read from a file of any format."""
        open_encounter = col(CampaignMetaRow.open_encounter)
        is_last = EntryRow.number == EncounterRow.done
        last_step = select(EntryRow.label).where(EntryRow.encounter == open_encounter, is_last)
        query = select(CampaignMetaRow.name, CampaignMetaRow.done, open_encounter, last_step.scalar_subquery())
        with self.connection.reading() as session:
            return FileSummary(*session.exec(query.join(EncounterRow, open_encounter == EncounterRow.id)).one())

    def meta(self) -> CampaignMetaRow:
        return self.connection.fetch_one(select(CampaignMetaRow).where(CampaignMetaRow.id == 1))

    def last_played(self) -> int:
        return self.connection.fetch_one(select(func.max(EncounterRow.played)))

    def encounter(self, id_: int) -> EncounterRow:
        return self.connection.fetch_one(select(EncounterRow).where(EncounterRow.id == id_))

    def done_by_encounter(self) -> dict[int, int]:
        """Return each encounter's `done`, by id. Deleted encounters are included."""
        return dict(self.connection.fetch_rows(select(EncounterRow.id, EncounterRow.done)))

    def records(self, encounter: int) -> list[FightRecord]:
        query = select(RecordRow.kind, RecordRow.who, RecordRow.data).where(RecordRow.encounter == encounter)
        return list(map(FightRecord._make, self.connection.fetch_rows(query)))

    def encounter_versions(self, done: int) -> dict[int, int]:
        """Return a number for each encounter that is not deleted, by id. It changes when its records may have."""
        ids = self.connection.fetch_all(_current_encounters(done).order_by(col(EncounterRow.id)))
        return {id_: self._write_counts[id_] for id_ in ids}

    def fight_records(self, done: int, ids: Collection[int] | None = None) -> dict[int, dict[str, JsonObject]]:
        """Return the records that belong to no combatant, by encounter and kind. Deleted encounters are left out."""
        wanted = _current_encounters(done)
        if ids is not None:
            wanted = wanted.where(col(EncounterRow.id).in_(ids))
        query = select(RecordRow.encounter, RecordRow.kind, RecordRow.data).where(
            col(RecordRow.encounter).in_(wanted), col(RecordRow.kind).in_(list(FIGHT_RECORDS))
        )
        records: dict[int, dict[str, Any]] = {}
        for id_, kind, data in self.connection.fetch_rows(query.order_by(col(RecordRow.encounter))):
            records.setdefault(id_, {})[kind] = data
        return records

    def encounters_with_ruleset(self, done: int, ruleset: str) -> dict[int, str]:
        """Return the names, by id, of the encounters that have a combatant of this ruleset.

        A party member does not count before the fight begins, since the encounter then only mirrors the party.
        """

        def combatants(kind: str, path: str, value: object) -> set[tuple[int, int]]:
            found = case((func.json_valid(RecordRow.data), func.json_extract(RecordRow.data, path)))
            query = select(RecordRow.encounter, RecordRow.who).where(RecordRow.kind == kind, found == value)
            return {(encounter, who) for encounter, who in self.connection.fetch_rows(query)}

        members, prepared = combatants("origins", "$.in_party", 1), combatants("turn", "$.round", 0)
        prepared -= combatants("turn", "$.ended", 1)
        playing = combatants("profiles", "$.ruleset", ruleset)
        ids = {id_ for id_, who in playing if (id_, who) not in members or (id_, 0) not in prepared}
        headings = {id_: records.get("heading") for id_, records in self.fight_records(done).items() if id_ in ids}
        return {id_: str(each.get("name")) if isinstance(each, dict) else str(id_) for id_, each in headings.items()}

    def clock_records(self) -> Mapping[int, JsonObject]:
        """Return the "clocks" record of each encounter that has one, by id. Deleted encounters are included.

        The same object is returned, without a query, until such a record is written.
        """
        if self._clock_records is None:
            query = select(RecordRow.encounter, RecordRow.data).where(RecordRow.kind == "clocks")
            rows = self.connection.fetch_rows(query.order_by(col(RecordRow.encounter)))
            self._clock_records = dict[int, Any](rows)
        return self._clock_records

    @contextmanager
    def _writing_records(self, records: Sequence[FightRecord]) -> Iterator[Transaction]:
        if any(record.kind == "clocks" for record in records):
            self._clock_records = None
        with self.connection.writing() as db:
            yield db

    def update_meta(self, **values: object) -> None:
        with self.connection.writing() as db:
            db.execute(update(CampaignMetaRow).values(**values))

    def set_volley(self, encounter: int, volley: JsonObject | None) -> None:
        with self.connection.writing() as db:
            db.execute(update(EncounterRow).where(col(EncounterRow.id) == encounter).values(volley=volley))

    def add_encounter(self, records: Sequence[FightRecord], listing: JsonObject | None = None) -> int:
        with self._writing_records(records) as db:
            encounter = _insert_encounter(db, records, listing)
            self._write_counts[encounter] += 1  # its id may be that of one whose adding was undone
            mark_read(db, encounter, 0, _party_keys_if_begun(records))
            return encounter

    def add_rules(self, rules: JsonObject) -> int:
        """Store a revision of the rules, and return its id. The campaign's own rules do not change."""
        with self.connection.writing() as db:
            return insert_rules(db, rules)

    def save_edit(self, done: int, edit: CampaignEdit, progress: Progress = ignore_progress) -> None:
        """Save the campaign edit that follows `done`. If `progress` raises, nothing is saved."""
        with self._writing_records(edit.new_encounter) as db:
            delete_undone_edits(db, done)
            insert_edit(db, done, edit, progress)
            if edit.new_encounter:
                self._write_counts[_insert_encounter(db, edit.new_encounter, edit.new_listing, done + 1)] += 1

    def save_step(
        self,
        encounter: int,
        done: int,
        entry: JsonObject,
        records: Sequence[FightRecord],
        effects: StatblockEffects | None,
        play: Play | None,
        revision: LogRevision | None = None,
        progress: Progress = ignore_progress,
    ) -> int:
        """Save the encounter's step that follows `done`, drop those that could be redone, and return the new `done`.

        With a revision, the entry sums up that correction. If `progress` raises, nothing is saved.
        """
        long_values = NewLongValues(self.long_values)
        row = encode_entry(entry, long_values)
        with self._writing_records(records) as db:
            delete_undone_entries(db, encounter, done)
            long_values.save(db)
            if revision:
                number = append_correction(db, encounter, done, revision, row, progress)
            else:
                number = append_entry(db, encounter, done, row)
            _update_encounter(db, encounter, number, records)
            if play:
                record_step(db, encounter, number, play, int(time.time()))
            self._write_counts[encounter] += 1
            if effects:
                apply_effects(db, encounter, number, effects)
            progress(1)
        return number

    def undo_or_redo(
        self,
        step: EntryRow,
        is_undo: bool,
        records: Sequence[FightRecord],
        plan: UndoRedoPlan,
        progress: Progress = ignore_progress,
    ) -> None:
        """Save the undo or the redo of the step that ends with this entry. If `progress` raises, nothing is saved."""
        with self._writing_records(records) as db:
            if step.inserted_at is not None:
                move_places(db, step.encounter, step.parent, step.inserted_at, -1 if is_undo else 1)
            _update_encounter(db, step.encounter, step.parent if is_undo else step.number, records)
            self._write_counts[step.encounter] += 1
            apply_plan(db, plan)
            progress(1)


def _connect(path: Path, is_read_only: bool) -> Connection:
    if is_missing(path):
        raise StorageError(f"Could not open {path}: there is no such file.", "restore")
    if not is_read_only:
        check_journal_name_fits("open", path)
    connection = Connection(path)
    try:
        with translate_errors("open", path):
            _check_is_campaign(connection, path)
        connection.is_read_only |= is_read_only
        connection.configure()
    except StorageError:
        connection.close()
        raise
    return connection


def _check_is_campaign(connection: Connection, path: Path) -> None:
    if connection.pragma("application_id") != _APPLICATION_ID:
        cause = "it is not" if path.stat().st_size else "it is empty, and not"
        raise StorageError(f"Could not open {path}: {cause} a Gritkeeper campaign.", "restore")
    file_format = connection.pragma("user_version")
    if file_format > latest_format():
        raise StorageError(
            f"Could not open {path}: it was saved by a newer Gritkeeper, in format {file_format}. "
            "It is untouched: upgrade to open it."
        )
    # The size is checked here because SQLite reads the missing end of a last page as zeros.
    if file_format < 1 or path.stat().st_size < connection.pragma("page_count") * connection.pragma("page_size"):
        raise DamagedFileError(f"Could not open {path}: it is damaged.")


def _current_encounters(done: int) -> SelectOfScalar[int]:
    return select(EncounterRow.id).where(
        (col(EncounterRow.added) <= done) | (col(EncounterRow.done) > 0),  # once played, it outlasts an undo
        func.coalesce(EncounterRow.retired, done + 1) > done,
    )


def _insert_encounter(
    db: Transaction, records: Sequence[FightRecord], listing: JsonObject | None = None, added: int = 0
) -> int:
    encounter = db.execute(insert(EncounterRow).values(added=added)).lastrowid
    _update_encounter(db, encounter, 0, records)
    if listing:
        add_listing(db, encounter, listing)
    if round_ := _round_of(records):
        start_sitting(db, encounter, 0, Play(0, round_, is_playing=True, has_ended=False), int(time.time()))
    return encounter


def _round_of(records: Sequence[FightRecord]) -> int:
    return next((data.get("round", 0) for kind, _, data in records if kind == "turn" and data), 0)


def _party_keys_if_begun(records: Sequence[FightRecord]) -> list[int]:
    """Return the keys of the party members in a new encounter that starts in mid-fight, as the demo's does."""
    if not _round_of(records):
        return []
    return [data["key"] for kind, _, data in records if kind == "origins" and data and data.get("in_party")]


def _update_encounter(db: Transaction, encounter: int, done: int, records: Sequence[FightRecord]) -> None:
    db.execute(_SET_DONE, {"encounter_id": encounter, "new_done": done, "now": int(time.time())})
    rows = [{"encounter": encounter, **record._asdict()} for record in records]
    if changed := [row for row in rows if row["data"] is not None]:
        db.execute(_PUT_RECORD, changed)
    if deleted := [row for row in rows if row["data"] is None]:
        db.execute(_DELETE_RECORD, deleted)
