"""A private copy of the open campaign, which no sync tool can overwrite.

Each transaction that the campaign's file has committed is run again here. The mirror does not flush them, so it
adds little time to a step. It survives a crash of the program, but may not survive a power cut.
"""

import os
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from threading import Event, RLock, Thread
from typing import Any, NamedTuple

from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.sqlite_backup import Progress, integrity_errors

# The lock is held until the mirror is closed, which tells a mirror in use from one that a crash left behind.
_SETUP = "PRAGMA locking_mode=EXCLUSIVE; PRAGMA synchronous=OFF; PRAGMA trusted_schema=OFF; BEGIN EXCLUSIVE; COMMIT"
_PAGES_PER_STEP = 512
_PAUSE_SECONDS = 0.001


class Statement(NamedTuple):
    sql: str
    rows: Sequence[Any]  # the parameters of each run


class Mirror:
    def __init__(self, path: Path | None) -> None:
        """Make an empty mirror. With no path it is a temporary file of SQLite's, which even a crash deletes."""
        self.is_complete = False  # it has every transaction of the campaign's file
        self._fill_thread: Thread | None = None
        self._closing = Event()
        with ExitStack() as cleanup:
            self._file = None
            if path:
                cleanup.callback(path.unlink, missing_ok=True)
                # It stays open, since closing any descriptor of a file drops the process's locks on it.
                self._file = cleanup.enter_context(path.open("xb"))
            self.database = sqlite3.connect(path or "", isolation_level=None, check_same_thread=False)
            cleanup.callback(self.database.close)
            self.database.executescript(_SETUP)
            self._cleanup = cleanup.pop_all()

    def fill(self, source: sqlite3.Connection, pages: int, lock: "RLock", check: Callable[[], None]) -> None:
        """Copy the source into the mirror: at once if it has few pages, and else in a thread.

        Whoever writes to the source must hold the lock. `check` raises if the source is no longer the campaign's own.
        """
        if pages <= _PAGES_PER_STEP:
            self._fill(source, lock, check)
        else:
            self._fill_thread = Thread(target=self._fill, args=(source, lock, check), daemon=True)
            self._fill_thread.start()

    def _fill(self, source: sqlite3.Connection, lock: "RLock", check: Callable[[], None]) -> None:
        def after_step(status: int, remaining: int, total: int) -> None:
            if status != sqlite3.SQLITE_DONE:
                lock.release()  # Play can go on: SQLite brings what is written meanwhile into the copy.
                try:
                    self._pause()
                finally:
                    lock.acquire()
            check()

        try:
            with lock:
                source.backup(self.database, pages=_PAGES_PER_STEP, progress=after_step, sleep=_PAUSE_SECONDS)
                self.is_complete = True
        except (OSError, sqlite3.Error, StorageError):
            self._delete()

    def _pause(self) -> None:
        if self._file:
            os.fsync(self._file.fileno())  # little by little, or a hit's own sync would wait for all of it
        if self._closing.wait(_PAUSE_SECONDS):
            raise InterruptedError

    def replay(self, statements: Sequence[Statement]) -> None:
        """Run one transaction. If the mirror's disk is full or failing, the mirror is no longer used."""
        try:
            with self.database:
                self.database.execute("BEGIN")
                for sql, rows in statements:
                    self.database.executemany(sql, rows)
        except sqlite3.Error:
            self.is_complete = False

    def close(self) -> None:
        self._closing.set()
        if self._fill_thread:
            self._fill_thread.join()
        self.is_complete = False
        self._delete()

    def _delete(self) -> None:
        with suppress(OSError):
            self._cleanup.close()


def is_recoverable(path: Path, progress: Progress) -> bool | None:
    """Return whether the mirror that a crash left is complete and undamaged, or None if it is in use or unreadable."""
    try:
        with closing(sqlite3.connect(path, timeout=0)) as database:
            is_filled = database.execute("PRAGMA application_id").fetchone() != (0,)
            return is_filled and not integrity_errors(database, lambda: progress(0))
    except sqlite3.OperationalError:
        return None
    except sqlite3.DatabaseError:
        return False
