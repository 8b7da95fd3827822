"""One SQLite connection: its settings, its transactions, and whether its file is still the one that it opened.

Once it has a mirror, a change goes to the file and then to the mirror, and reads and copies come from the mirror.
"""

import os
import random
import re
import sqlite3
import stat
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import Any

from pydantic_core import from_json, to_json
from sqlalchemy import Connection as Transaction
from sqlalchemy import Engine, StaticPool, event
from sqlmodel import Session, create_engine

from gritkeeper.storage.error_messages import explained
from gritkeeper.storage.errors import Damaged, Disturbed, StorageError
from gritkeeper.storage.mirror import Mirror, Statement
from gritkeeper.storage.paths import exists
from gritkeeper.storage.sqlite_backup import INSTRUCTIONS_A_STEP, Progress, beside, copy, faults_of

# No WAL: GMs copy and sync the one file, and a copy without its WAL opens cleanly with the last changes missing.
_SETTINGS = ("journal_mode=DELETE", "synchronous=EXTRA", "fullfsync=ON", "foreign_keys=ON", "trusted_schema=OFF")
_KEPT = "perhaps by a sync tool. This window has your version, and backs it up."


def json_or_text(text: str) -> Any:
    """What is not JSON comes back as it is, so that it fails validation alone and the other rows are read."""
    try:
        return from_json(text)
    except (ValueError, TypeError):
        return text


def sqlite_uri(file_uri: str) -> str:
    """SQLite takes no host, so that of a Windows share goes into the path."""
    return re.sub("^file://(?!/)", "file:////", file_uri)


def _engine_on(database: Callable[[], sqlite3.Connection]) -> Engine:
    return create_engine(
        "sqlite://",
        creator=database,
        poolclass=StaticPool,
        json_serializer=lambda value: to_json(value).decode(),
        json_deserializer=json_or_text,
    )


class Connection:
    def __init__(self, path: Path | None) -> None:
        """Opens a file that exists, or with no path, a database in memory."""
        self.path = path
        with explained("open", path):
            self._seen = path.stat() if path else None
            # The mode is read too, since an administrator may write to anything.
            self.is_read_only = bool(path and not (os.access(path, os.W_OK) and path.stat().st_mode & stat.S_IWUSR))
            mode = "ro" if self.is_read_only else "rw"
            address = f"{sqlite_uri(path.absolute().as_uri())}?mode={mode}" if path else ":memory:"
            # With the driver's own transactions, CREATE TABLE and user_version would survive a rollback.
            # A backup runs on this connection from another thread: on its own, it would hold up a commit.
            self._sqlite = sqlite3.connect(address, uri=True, isolation_level=None, timeout=1, check_same_thread=False)
        self._sqlite.text_factory, self.has_met_bad_text = self._text, False
        self._engine = _engine_on(lambda: self._sqlite)
        event.listen(self._engine, "after_cursor_execute", self._note_statement)
        self._version, self._writer, self.has_written = 0, 0, False
        self.last_changed = self._seen.st_mtime_ns if self._seen else 0
        self._is_overwritten = False
        self._statements: list[Statement] | None = None  # those of the transaction under way, if there is a mirror
        self._mirror: Mirror | None = None
        self._mirror_engine = self._engine
        self._lock = RLock()  # held for a transaction, and for a look at whether the file has changed

    def _text(self, stored: bytes) -> str:
        """Left to the driver, one bad byte would fail every row of its query."""
        try:
            return stored.decode()
        except UnicodeDecodeError:
            self.has_met_bad_text = True
            return stored.decode(errors="replace")

    def pragma(self, name: str) -> int:
        with explained("open", self.path):
            return int(self._sqlite.execute(f"PRAGMA {name}").fetchone()[0])

    def adopt(self) -> None:
        """Only for a file known to be ours: the settings may write to it."""
        with explained("open", self.path):
            for setting in _SETTINGS[self.is_read_only :]:
                self._sqlite.execute(f"PRAGMA {setting}")
            self._version, self._writer = self.pragma("data_version"), self._last_writer()

    @contextmanager
    def writable_copy_if_read_only(self) -> Iterator[None]:
        """For changes without which it cannot be read. If the file is read-only, they go to a copy in memory."""
        if (was_read_only := self.is_read_only) and self._seen:
            with explained("open", self.path), closing(self._sqlite) as file:
                self._sqlite = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
                self._sqlite.text_factory = self._text
                file.backup(self._sqlite)
            self._engine.dispose(close=False)
            self._seen = None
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
            self._must_not_meet_a_strangers_journal()
            self._must_not_be_overwritten()

        pages = self.pragma("page_count")
        for place in dict.fromkeys((path, None)):
            with suppress(OSError, sqlite3.Error):
                self._mirror = Mirror(place)
                break
        if mirror := self._mirror:
            mirror.database.text_factory = self._text
            self._mirror_engine = _engine_on(lambda: mirror.database)
            mirror.fill(self._sqlite, pages, self._lock, check)

    @property
    def is_mirrored(self) -> bool:
        return self._mirror is not None and self._mirror.is_complete

    def _note_statement(self, _db: object, cursor: Any, sql: str, values: Any, _context: object, many: bool) -> None:
        if self._statements is not None and cursor.description is None:
            self._statements.append(Statement(sql, values if many else [values]))

    @contextmanager
    def reading(self) -> Iterator[Session]:
        if self.is_mirrored:
            engine = self._mirror_engine
        else:
            self._must_not_meet_a_strangers_journal()
            engine = self._engine
        with explained("read", self.path), Session(engine) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        """No session: it would add a millisecond to every hit."""
        with self._lock:
            self.must_be_undisturbed()
            if self.is_read_only:
                raise StorageError(f"Could not save {self.path}: it is read-only.", "copy", "reopen")
            statements = self._statements = [] if self.is_mirrored else None
            try:
                with explained("save", self.path), self._engine.begin() as transaction:
                    self._sqlite.execute("BEGIN IMMEDIATE")
                    writer = self._writer
                    if self._seen:
                        self._must_be_as_left(self._writer)
                        if not self.has_written:
                            writer = random.getrandbits(62)
                            transaction.exec_driver_sql("UPDATE cover SET writer = ?", (writer,))
                    yield transaction
            finally:
                self._statements = None
            self._writer, self.has_written = writer, True
            if self._mirror and statements:
                self._mirror.replay(statements)
            with suppress(OSError):  # it is saved all the same, and the next save says what has become of it
                self.last_changed = self.path.stat().st_mtime_ns if self.path else 0

    @property
    def _is_displaced(self) -> bool:
        """Its file is no longer at its path, though it can still be read through this connection."""
        try:
            return bool(self.path and self._seen and not os.path.samestat(self.path.stat(), self._seen))
        except OSError:
            return True

    @property
    def has_own_version(self) -> bool:
        """Whether every step that it has saved can still be read, whatever has become of the file."""
        return self.is_mirrored or not self._is_overwritten

    def must_be_undisturbed(self, is_thorough: bool = False) -> None:
        """Sync tools move, delete, replace and overwrite files that are open.

        Unless `is_thorough`, a file is taken not to have been overwritten while its time is the same.
        """
        if not (self.path and self._seen):
            return
        with explained("save", self.path):
            if not self.path.exists():
                raise Disturbed(f"{self.path} was moved or deleted while open. This window still has it all.", "copy")
            if not os.path.samestat(self.path.stat(), self._seen):
                raise Disturbed(f"{self.path} was replaced while open, {_KEPT}", "copy", "reopen")
            self._must_not_be_overwritten(is_thorough)

    def _must_not_be_overwritten(self, is_thorough: bool = False) -> None:
        if not (self.path and self._seen) or self._is_displaced:
            return
        with self._lock:
            changed = self.path.stat().st_mtime_ns
            if is_thorough or self._is_overwritten or changed != self.last_changed:
                # SQLite trusts its cache while the count of changes is the same, as it may be in another version.
                self._sqlite.execute("PRAGMA shrink_memory")
                self._must_be_as_left(self._writer if self._is_overwritten else self._writer_if_readable())
                self.last_changed = changed

    def _must_not_meet_a_strangers_journal(self) -> None:
        """SQLite finds a journal by its path. It would play another version's into ours, and spoil both."""
        if self.path and exists(beside(self.path, "-journal")) and self._is_displaced:
            raise StorageError(f"{self.path} was replaced while open, by a version that is not yet whole.", "reopen")

    def _last_writer(self) -> int:
        return next((writer for (writer,) in self._sqlite.execute("SELECT writer FROM cover").fetchall()), 0)

    def _writer_if_readable(self) -> int | None:
        """Return None for a file that is cut short or half overwritten, or is no longer a campaign."""
        try:
            return self._last_writer()
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")):
                return None
            raise

    def _must_be_as_left(self, writer: int | None) -> None:
        if self._is_overwritten or writer != self._writer or self.pragma("data_version") != self._version:
            self._is_overwritten = True
            cause = f"{self.path} was changed by another program or window,"
            if self.is_mirrored:
                raise Disturbed(f"{cause} {_KEPT}", "copy", "reopen")
            raise Disturbed(f"{cause} perhaps by a sync tool. Open it again to see it as it is.", "reopen", "restore")

    def copy_to(self, path: Path, progress: Progress = lambda share: None, verified: bool = False) -> None:
        """A copy that fails leaves whatever was at the path. It may run in a thread, while the file is changed."""

        def watchful(share: float) -> None:
            self._must_not_be_overwritten()
            progress(share)

        with explained("write", path):
            if self._seen and exists(path) and os.path.samestat(path.stat(), self._seen):
                raise StorageError(f"{path} is the open campaign itself. Choose another name for the copy.")
            if self._mirror and self.is_mirrored:
                faults = copy(self._mirror.database, path, progress, verified)
            else:
                self._must_not_meet_a_strangers_journal()
                self.pragma("page_count")  # so that damage is laid at the right file's door
                faults = copy(self._sqlite, path, watchful, verified)
        if faults:
            raise Damaged(f"{self.path} is damaged. SQLite finds that {faults[0]}.")

    @contextmanager
    def interruptible(self, progress: Callable[[], None]) -> Iterator[None]:
        """Call `progress` now and then during long statements. If it raises, the statement fails."""
        self._sqlite.set_progress_handler(progress, INSTRUCTIONS_A_STEP)
        try:
            yield
        finally:
            self._sqlite.set_progress_handler(None, 0)

    def faults(self, breathe: Callable[[], None] = lambda: None) -> list[str]:
        """What SQLite's own checks find."""
        with explained("read", self.path):
            return faults_of(self._sqlite, breathe)

    def close(self) -> None:
        if self._mirror:
            self._mirror.close()
        self._engine.dispose()
        self._sqlite.close()
