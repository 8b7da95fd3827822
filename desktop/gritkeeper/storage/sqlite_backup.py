"""Copying a database that is in use, and SQLite's own checks of one."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.paths import is_name_too_long

_PAGES_A_STEP, INSTRUCTIONS_A_STEP = 128, 200_000

Progress = Callable[[float], None]  # is told the share that is done, and may raise to stop the work
Runner = Callable[[Callable[[Progress], None]], None]  # runs a long job to its end, perhaps showing its progress


def run_at_once(job: Callable[[Progress], None]) -> None:
    job(lambda share: None)


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def must_have_room_for_journal(doing: str, path: Path) -> None:
    """Refuse a name that SQLite could not save under. No other file beside a campaign has a longer name."""
    if path.name and is_name_too_long(beside(path, "-journal")):
        raise StorageError(f"Could not {doing} {path}: its name is too long. Give the file a shorter name.")


def copy(database: sqlite3.Connection, path: Path, progress: Progress, verified: bool) -> list[str]:
    """Returns the faults that verifying found. With any, what was at the path stays."""
    must_have_room_for_journal("write", path)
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
        for kind in ("journal", "wal"):
            if (left := beside(path, f"-{kind}")).exists():  # by a crash. SQLite would play it into the new file.
                left.replace(beside(path, f".{kind}"))
        draft.replace(path)
        return []
    finally:
        draft.unlink(missing_ok=True)


def faults_of(database: sqlite3.Connection, breathe: Callable[[], None]) -> list[str]:
    database.set_progress_handler(breathe, INSTRUCTIONS_A_STEP)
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
