"""A private copy of the open campaign, which no sync tool can overwrite.

Each transaction that the campaign's file has committed is run again here. The mirror is never synced to disk, so it
costs a step little. It outlives a crash of the program, and may not outlive a power cut.
"""

import os
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from threading import Event, RLock, Thread
from typing import Any, NamedTuple

from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.sqlite_backup import Progress, faults_of

# The lock is held until the mirror is closed, which tells a mirror in use from one that a crash left behind.
_SETUP = "PRAGMA locking_mode=EXCLUSIVE; PRAGMA synchronous=OFF; PRAGMA trusted_schema=OFF; BEGIN EXCLUSIVE; COMMIT"
_PAGES_A_STEP, _PAUSE = 512, 0.001


class Statement(NamedTuple):
    sql: str
    rows: Sequence[Any]  # the parameters of each run


class Mirror:
    def __init__(self, path: Path | None) -> None:
        """Make an empty one. With no path it is a temporary file of SQLite's, which even a crash deletes."""
        self.is_complete = False  # it has all that the campaign's file has been given
        self._filler: Thread | None = None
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
        """Copy a source of so many pages: a small one at once, and a large one in a thread.

        Whoever writes to the source must hold the lock. `check` raises if the source is no longer the campaign's own.
        """
        if pages <= _PAGES_A_STEP:
            self._fill(source, lock, check)
        else:
            self._filler = Thread(target=self._fill, args=(source, lock, check), daemon=True)
            self._filler.start()

    def _fill(self, source: sqlite3.Connection, lock: "RLock", check: Callable[[], None]) -> None:
        def after_step(status: int, left: int, pages: int) -> None:
            if status != sqlite3.SQLITE_DONE:
                lock.release()  # SQLite brings what is written meanwhile into the copy
                try:
                    self._pause()
                finally:
                    lock.acquire()
            check()

        try:
            with lock:
                source.backup(self.database, pages=_PAGES_A_STEP, progress=after_step, sleep=_PAUSE)
                self.is_complete = True
        except (OSError, sqlite3.Error, StorageError):
            self._delete()

    def _pause(self) -> None:
        if self._file:
            os.fsync(self._file.fileno())  # little by little, or a hit's own sync would wait for all of it
        if self._closing.wait(_PAUSE):
            raise InterruptedError

    def replay(self, statements: Sequence[Statement]) -> None:
        """Run one transaction. If the mirror's disk is full or failing, it is given up."""
        try:
            with self.database:
                self.database.execute("BEGIN")
                for sql, rows in statements:
                    self.database.executemany(sql, rows)
        except sqlite3.Error:
            self.is_complete = False

    def close(self) -> None:
        self._closing.set()
        if self._filler:
            self._filler.join()
        self.is_complete = False
        self._delete()

    def _delete(self) -> None:
        with suppress(OSError):
            self._cleanup.close()


def is_sound_leftover(path: Path, progress: Progress) -> bool | None:
    """Return whether a crash left that mirror whole, or None if it is still in use."""
    try:
        with closing(sqlite3.connect(path, timeout=0)) as database:
            is_filled = database.execute("PRAGMA application_id").fetchone() != (0,)
            return is_filled and not faults_of(database, lambda: progress(0))
    except sqlite3.OperationalError:
        return None
    except sqlite3.DatabaseError:
        return False
