"""Copying a database that is in use, and SQLite's own checks of one."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

_PAGES_A_STEP, _INSTRUCTIONS_A_STEP = 128, 200_000

Progress = Callable[[float], None]  # is told the share that is done, and may raise to stop the work


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def copy(database: sqlite3.Connection, path: Path, progress: Progress, verified: bool) -> list[str]:
    """Returns the faults that verifying found. With any, what was at the path stays."""
    draft = beside(path, ".part")
    try:
        with draft.open("wb") as file, closing(sqlite3.connect(draft)) as copied:

            def step(status: int, left: int, pages: int) -> None:
                os.fsync(file.fileno())  # little by little, or a hit's own sync would wait for all of it
                progress((1 - left / max(1, pages)) / (1 + verified))

            copied.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF")
            database.backup(copied, pages=_PAGES_A_STEP, progress=step, sleep=0.005)
            if verified and (faults := faults_of(copied, lambda: progress(0.5))):
                return faults
        for left in (beside(path, suffix) for suffix in ("-journal", "-wal")):
            if left.exists():  # by a crash. SQLite would play it into the new file.
                left.replace(beside(left, ".old"))
        draft.replace(path)
        return []
    finally:
        draft.unlink(missing_ok=True)


def faults_of(database: sqlite3.Connection, breathe: Callable[[], None]) -> list[str]:
    database.set_progress_handler(breathe, _INSTRUCTIONS_A_STEP)
    try:
        found = [" ".join(text.split()) for (text,) in database.execute("PRAGMA integrity_check(10)") if text != "ok"]
        strays = database.execute("PRAGMA foreign_key_check").fetchall()
    except sqlite3.DatabaseError as error:
        breathe()  # if that is what stopped it, it raises again
        if not error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            raise
        return [str(error)]
    finally:
        database.set_progress_handler(None, 0)
    return [*found, *dict.fromkeys(f"a row of {table} names a missing {other}" for table, _, other, _ in strays)]
