"""Upgrades a file of an earlier format to the latest."""

from collections import Counter
from collections.abc import Callable
from itertools import count
from pkgutil import resolve_name

from sqlalchemy import Connection as Transaction

from gritkeeper.storage.connection import Connection
from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.sqlite_backup import Progress


def _lazy_upgrade(module: str) -> Callable[[Transaction], None]:
    """Return that module's `upgrade`, without making every start pay for its import."""
    return lambda db: resolve_name(f"{__package__}.{module}:upgrade")(db)


# The first takes format 1 to 2, and so on. None may rename `cover` or its `writer`, which are read before any runs,
# move `cover` from the file's start (see identity.py), or change what callers of `open_without_upgrade` read.
MIGRATIONS: list[Callable[[Transaction], None]] = [_lazy_upgrade("to_v2")]


def latest_format() -> int:
    return len(MIGRATIONS) + 1


def migrate(connection: Connection, progress: Progress) -> None:
    """Run all the migrations that the file needs in one transaction, so that a failure leaves it as it was."""
    file_format, ticks = connection.pragma("user_version"), count()

    def tick() -> None:
        progress(1 - 0.98 ** next(ticks))  # the length of a migration is not known beforehand

    try:
        with connection.without_foreign_keys(), connection.writing() as db, connection.interruptible(tick):
            broken_before = _broken_references(db)
            for migration in MIGRATIONS[file_format - 1 :]:
                migration(db)
            if broken := _broken_references(db) - broken_before:
                raise ValueError(f"rows of {', '.join(broken)} would refer to rows that are not there")
            tick()
            db.exec_driver_sql(f"PRAGMA user_version={latest_format()}")
    except Exception as error:  # a migration meets data that its author never saw
        raise StorageError(
            f"Could not bring {connection.path} up from format {file_format}. It is as it was, and still opens in the "
            f"Gritkeeper that saved it. The cause: {error}"
        ) from error


def _broken_references(db: Transaction) -> Counter[str]:
    return Counter(table for table, *_ in db.exec_driver_sql("PRAGMA foreign_key_check"))
