"""One SQLite connection: its settings, its transactions, and the checks that no other program has changed its file.

Once it has a mirror, a change goes to the file and then to the mirror, and reads and copies come from the mirror.
"""

import os
import random
import re
import sqlite3
import stat
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import Any, TypeVar, TypeVarTuple

from pydantic_core import from_json, to_json
from sqlalchemy import Connection as Transaction
from sqlalchemy import Engine, Row, Select, StaticPool, event, make_url
from sqlalchemy.dialects import sqlite
from sqlmodel import Session
from sqlmodel.sql.expression import SelectOfScalar

from gritkeeper.storage import sqlite_backup
from gritkeeper.storage.error_messages import translate_errors
from gritkeeper.storage.errors import DamagedFileError, FileChangedError, StorageError
from gritkeeper.storage.mirror import Mirror, Statement
from gritkeeper.storage.paths import append_suffix, exists
from gritkeeper.storage.sqlite_backup import Progress, copy_database, ignore_progress, integrity_errors

T = TypeVar("T")
Columns = TypeVarTuple("Columns")

# No WAL: GMs copy and sync the one file, and a copy without its WAL opens cleanly with the last changes missing.
_JOURNAL_MODE = "journal_mode=DELETE"
_SETTINGS = ("synchronous=EXTRA", "fullfsync=ON", "foreign_keys=ON", "trusted_schema=OFF")
_SYNC_TOOL_HINT = "perhaps by a sync tool. This window has your version, and backs it up."


def json_or_text(text: str) -> Any:
    """Decode JSON. Return other text unchanged, so that only its own row fails validation."""
    try:
        return from_json(text)
    except (ValueError, TypeError):
        return text


def sqlite_uri(file_uri: str) -> str:
    """Move the host of a Windows share into the URI's path, since SQLite accepts no host."""
    return re.sub("^file://(?!/)", "file:////", file_uri)


# All engines share these, so that a statement is compiled once for the file, its mirror and every later campaign.
_DIALECT = sqlite.dialect(
    dbapi=sqlite3, json_serializer=lambda value: to_json(value).decode(), json_deserializer=json_or_text
)
_ENGINE_OPTIONS: dict[str, Any] = {"compiled_cache": {}}


def _make_engine(get_database: Callable[[], Any]) -> Engine:
    pool = StaticPool(get_database, dialect=_DIALECT)
    return Engine(pool, _DIALECT, make_url("sqlite://"), execution_options=_ENGINE_OPTIONS)


class Connection:
    def __init__(self, path: Path | None) -> None:
        """Open a file that exists or, with no path, a database in memory."""
        self.path = path
        with translate_errors("open", path):
            self._opened_stat = path.stat() if path else None  # None while the database is only in memory
            # The mode is read too, since an administrator may write to anything.
            self.is_read_only = bool(path and not (os.access(path, os.W_OK) and path.stat().st_mode & stat.S_IWUSR))
            mode = "ro" if self.is_read_only else "rw"
            address = f"{sqlite_uri(path.absolute().as_uri())}?mode={mode}" if path else ":memory:"
            # With the driver's own transactions, CREATE TABLE and user_version would survive a rollback.
            # Threads copy from this connection, since a second connection would hold up a commit.
            self._sqlite = sqlite3.connect(address, uri=True, isolation_level=None, timeout=1, check_same_thread=False)
        self._sqlite.text_factory = self._decode_text
        self.has_read_bad_text = False
        self._engine = _make_engine(lambda: self._sqlite)
        event.listen(self._engine, "after_cursor_execute", self._log_statement)
        self._data_version = 0  # SQLite changes this when another connection commits
        self._writer_id = 0  # see CampaignMetaRow.writer
        self.has_written = False
        self.commit_count = 0  # while it stays the same, so does the result of any query
        self.last_changed = self._opened_stat.st_mtime_ns if self._opened_stat else 0  # the file's, as last seen
        self._is_overwritten = False
        self._statements: list[Statement] | None = None  # those of the transaction under way, if there is a mirror
        self._mirror: Mirror | None = None
        self._mirror_engine = self._engine
        self._lock = RLock()  # held for a transaction, a read, a check of the file, and each step of filling the mirror

    def _decode_text(self, stored: bytes) -> str:
        """Replace bad bytes. With the driver's own decoding, one of them would fail every row of its query."""
        try:
            return stored.decode()
        except UnicodeDecodeError:
            self.has_read_bad_text = True
            return stored.decode(errors="replace")

    def pragma(self, name: str) -> int:
        with translate_errors("open", self.path):
            return int(self._sqlite.execute(f"PRAGMA {name}").fetchone()[0])

    def configure(self) -> None:
        """Apply the settings. They may write to the file, so first check that it is a campaign."""
        with translate_errors("open", self.path):
            if not self.is_read_only:
                self._sqlite.execute(f"PRAGMA {_JOURNAL_MODE}")
            for setting in _SETTINGS:
                self._sqlite.execute(f"PRAGMA {setting}")
            self._data_version, self._writer_id = self.pragma("data_version"), self._read_writer_id()

    @contextmanager
    def writable_copy_if_read_only(self) -> Iterator[None]:
        """Allow changes that are needed to read the campaign. If its file is read-only, switch to a copy in memory."""
        was_read_only = self.is_read_only
        if was_read_only and self._opened_stat:
            with translate_errors("open", self.path), closing(self._sqlite) as file:
                self._sqlite = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
                self._sqlite.text_factory = self._decode_text
                file.backup(self._sqlite)
            self._engine.dispose(close=False)
            self._opened_stat = None
        self.is_read_only = False
        try:
            yield
        finally:
            self.is_read_only = was_read_only

    @contextmanager
    def without_foreign_keys(self) -> Iterator[None]:
        """Let a table that others refer to be rebuilt. SQLite ignores this setting once a transaction has begun."""
        self._sqlite.execute("PRAGMA foreign_keys=OFF")
        try:
            yield
        finally:
            self._sqlite.execute("PRAGMA foreign_keys=ON")

    def start_mirror(self, path: Path | None) -> None:
        """Mirror the campaign at that path, or else in a temporary file. A large one is copied in a thread.

        Play goes on without a mirror if none can be made.
        """

        def check() -> None:
            self._check_no_foreign_journal()
            self._check_not_overwritten()

        pages = self.pragma("page_count")
        for location in dict.fromkeys((path, None)):
            with suppress(OSError, sqlite3.Error):
                self._mirror = Mirror(location)
                break
        if mirror := self._mirror:
            mirror.database.text_factory = self._decode_text
            self._mirror_engine = _make_engine(lambda: mirror.database)
            mirror.fill(self._sqlite, pages, self._lock, check)

    @property
    def is_mirrored(self) -> bool:
        return self._mirror is not None and self._mirror.is_complete

    def _log_statement(self, _db: object, cursor: Any, sql: str, values: Any, _context: object, many: bool) -> None:
        if self._statements is not None and cursor.description is None:  # only a query has a description
            self._statements.append(Statement(sql, values if many else [values]))

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with self._lock:  # a session ends with a rollback, which would end another thread's transaction too
            if self.is_mirrored:
                engine = self._mirror_engine
            else:
                self._check_no_foreign_journal()
                engine = self._engine
            with translate_errors("read", self.path), Session(engine) as session:
                yield session

    def fetch_rows(self, query: Select[*Columns], **parameters: object) -> Sequence[Row[*Columns]]:
        with self.reading() as session:
            return session.connection().execute(query, parameters).all()

    def fetch_plain(self, sql: str, parameters: Sequence[object] | Mapping[str, object]) -> list[Any]:
        """Run a query without SQLAlchemy, which takes thirty times as long over a small one."""
        with self._lock:
            if self._mirror and self.is_mirrored:
                database = self._mirror.database
            else:
                self._check_no_foreign_journal()
                database = self._sqlite
            with translate_errors("read", self.path):
                return database.execute(sql, parameters).fetchall()

    def fetch_all(self, query: SelectOfScalar[T]) -> Sequence[T]:
        with self.reading() as session:
            return session.exec(query).all()

    def fetch_first(self, query: SelectOfScalar[T]) -> T | None:
        return next(iter(self.fetch_all(query)), None)

    def fetch_one(self, query: SelectOfScalar[T]) -> T:
        """Return the only result. If there is none, the file is damaged."""
        with self.reading() as session:
            return session.exec(query).one()

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        """Run one transaction. It has no ORM session, which would add a millisecond to every hit.

        The mirror runs each write again, so times and random numbers must be parameters, and none may use RETURNING.
        """
        with self._lock:
            self.check_file_unchanged()
            if self.is_read_only:
                raise StorageError(f"Could not save {self.path}: it is read-only.", "copy", "reopen")
            statements = self._statements = [] if self.is_mirrored else None
            try:
                with translate_errors("save", self.path), self._engine.begin() as transaction:
                    self._sqlite.execute("BEGIN IMMEDIATE")
                    writer = self._writer_id
                    if self._opened_stat:
                        self._check_last_writer(self._writer_id)
                        if not self.has_written:
                            writer = random.getrandbits(62)
                            transaction.exec_driver_sql("UPDATE cover SET writer = ?", (writer,))
                    yield transaction
            finally:
                self._statements = None
            self._writer_id, self.has_written = writer, True
            self.commit_count += 1
            if self._mirror and statements:
                self._mirror.replay(statements)
            with suppress(OSError):  # the step is saved, and the next save reports what has happened to the file
                self.last_changed = self.path.stat().st_mtime_ns if self.path else 0

    @property
    def _has_left_path(self) -> bool:
        """Return whether the file was moved, deleted or replaced. This connection can then still read it."""
        try:
            return bool(self.path and self._opened_stat and not os.path.samestat(self.path.stat(), self._opened_stat))
        except OSError:
            return True

    @property
    def has_own_version(self) -> bool:
        """Return whether every saved step can still be read, whatever has happened to the file."""
        return self.is_mirrored or not self._is_overwritten

    def check_file_unchanged(self, is_thorough: bool = False) -> None:
        """Raise if the file has been moved, deleted, replaced or overwritten, as sync tools do to open files.

        Unless `is_thorough`, a file whose modification time is the same is assumed not to be overwritten.
        """
        if not (self.path and self._opened_stat):
            return
        with translate_errors("save", self.path):
            if not self.path.exists():
                raise FileChangedError(
                    f"{self.path} was moved or deleted while open. This window still has it all.", "copy"
                )
            if not os.path.samestat(self.path.stat(), self._opened_stat):
                raise FileChangedError(f"{self.path} was replaced while open, {_SYNC_TOOL_HINT}", "copy", "reopen")
            self._check_not_overwritten(is_thorough)

    def _check_not_overwritten(self, is_thorough: bool = False) -> None:
        if not (self.path and self._opened_stat) or self._has_left_path:
            return
        with self._lock:
            modified = self.path.stat().st_mtime_ns
            if is_thorough or self._is_overwritten or modified != self.last_changed:
                # SQLite trusts its cache while the count of changes is the same, as it may be in another version.
                self._sqlite.execute("PRAGMA shrink_memory")
                self._check_last_writer(self._writer_id if self._is_overwritten else self._writer_id_if_readable())
                self.last_changed = modified

    def _check_no_foreign_journal(self) -> None:
        """Raise if the journal is another file's. SQLite finds it by path, and would replay it and corrupt both."""
        if self.path and exists(append_suffix(self.path, "-journal")) and self._has_left_path:
            raise StorageError(f"{self.path} was replaced while open, by a version that is not complete yet.", "reopen")

    def _read_writer_id(self) -> int:
        return next((writer for (writer,) in self._sqlite.execute("SELECT writer FROM cover").fetchall()), 0)

    def _writer_id_if_readable(self) -> int | None:
        """Return None for a file that is cut short or half overwritten, or is no longer a campaign."""
        try:
            return self._read_writer_id()
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")):
                return None
            raise

    def _check_last_writer(self, writer: int | None) -> None:
        if self._is_overwritten or writer != self._writer_id or self.pragma("data_version") != self._data_version:
            self._is_overwritten = True
            cause = f"{self.path} was changed by another program or window,"
            if self.is_mirrored:
                raise FileChangedError(f"{cause} {_SYNC_TOOL_HINT}", "copy", "reopen")
            raise FileChangedError(
                f"{cause} perhaps by a sync tool. Open it again to see it as it is.", "reopen", "restore"
            )

    def copy_to(self, path: Path, progress: Progress = ignore_progress, verify: bool = False) -> None:
        """Write a copy, or fail and leave the path alone. This may run in a thread while the campaign changes."""

        def checked_progress(fraction: float) -> None:
            self._check_not_overwritten()
            progress(fraction)

        with translate_errors("write", path):
            if self._opened_stat and exists(path) and os.path.samestat(path.stat(), self._opened_stat):
                raise StorageError(f"{path} is the open campaign itself. Choose another name for the copy.")
            if self._mirror and self.is_mirrored:
                errors = copy_database(self._mirror.database, path, progress, verify)
            else:
                self._check_no_foreign_journal()
                self.pragma("page_count")  # if the campaign is unreadable, the error then names it and not the copy
                errors = copy_database(self._sqlite, path, checked_progress, verify)
        if errors:
            raise DamagedFileError(f"{self.path} is damaged. SQLite finds that {errors[0]}.")

    @contextmanager
    def interruptible(self, tick: Callable[[], None]) -> Iterator[None]:
        """Call `tick` now and then during long statements. If it raises, the statement fails."""
        self._sqlite.set_progress_handler(tick, sqlite_backup.INSTRUCTIONS_PER_TICK)
        try:
            yield
        finally:
            self._sqlite.set_progress_handler(None, 0)

    def integrity_errors(self, tick: Callable[[], None]) -> list[str]:
        with translate_errors("read", self.path):
            return integrity_errors(self._sqlite, tick)

    def close(self) -> None:
        if self._mirror:
            self._mirror.close()
        self._engine.dispose()
        self._sqlite.close()
