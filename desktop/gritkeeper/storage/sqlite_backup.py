"""Copies a database that is in use, and runs SQLite's own integrity checks."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.paths import append_suffix, is_name_too_long

_PAGES_PER_STEP = 128
INSTRUCTIONS_PER_TICK = 200_000  # how often SQLite calls a progress handler

Progress = Callable[[float], None]  # is called with the fraction that is done, and may raise to stop the work
Runner = Callable[[Callable[[Progress], None]], None]  # runs a long job to its end, perhaps showing its progress


def ignore_progress(fraction: float) -> None:
    pass


def run_directly(job: Callable[[Progress], None]) -> None:
    job(ignore_progress)


def check_journal_name_fits(verb: str, path: Path) -> None:
    """Refuse a name that SQLite could not save under. No other file beside a campaign has a longer name."""
    if path.name and is_name_too_long(append_suffix(path, "-journal")):
        raise StorageError(f"Could not {verb} {path}: its name is too long. Give the file a shorter name.")


def copy_database(database: sqlite3.Connection, path: Path, progress: Progress, verify: bool) -> list[str]:
    """Return the errors that verifying the copy found. If there are any, what was at the path is left alone."""
    check_journal_name_fits("write", path)
    draft = append_suffix(path, ".part")
    copying_share = 0.5 if verify else 1
    try:
        with draft.open("wb") as file, closing(sqlite3.connect(draft)) as copy:

            def after_step(status: int, remaining: int, total: int) -> None:
                os.fsync(file.fileno())  # little by little, or a hit's own sync would wait for all of it
                progress((1 - remaining / max(1, total)) * copying_share)

            copy.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF")
            database.backup(copy, pages=_PAGES_PER_STEP, progress=after_step, sleep=0.005)
            if verify and (errors := integrity_errors(copy, lambda: progress(copying_share))):
                return errors
        for kind in ("journal", "wal"):
            leftover = append_suffix(path, f"-{kind}")
            if leftover.exists():  # A crash left it, and SQLite would replay it into the new file.
                leftover.replace(append_suffix(path, f".{kind}"))
        draft.replace(path)
        return []
    finally:
        draft.unlink(missing_ok=True)


def integrity_errors(database: sqlite3.Connection, tick: Callable[[], None]) -> list[str]:
    """Return what SQLite finds wrong. `tick` is called now and then, and may raise to stop the checks."""
    database.set_progress_handler(tick, INSTRUCTIONS_PER_TICK)
    try:
        errors = [" ".join(text.split()) for (text,) in database.execute("PRAGMA integrity_check(10)") if text != "ok"]
        orphans = database.execute("PRAGMA foreign_key_check").fetchall()
    except sqlite3.DatabaseError as error:
        tick()  # SQLite swallows what a handler raises. If `tick` stopped it, this raises that again.
        if not error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            raise
        return [str(error)]
    finally:
        database.set_progress_handler(None, 0)
    return [*errors, *dict.fromkeys(f"a row of {table} names a missing {parent}" for table, _, parent, _ in orphans)]
