"""Brings a file of an earlier format up to this one."""

from collections.abc import Callable

from sqlalchemy import Connection as Transaction

from gritkeeper.storage.connection import Connection
from gritkeeper.storage.errors import StorageError

# The first takes format 1 to 2, and so on. Each is plain SQL: the classes in `tables` describe only the latest.
MIGRATIONS: list[Callable[[Transaction], None]] = []


def latest_format() -> int:
    return len(MIGRATIONS) + 1


def migrate(connection: Connection) -> None:
    """All of them or none."""
    found = connection.pragma("user_version")
    try:
        with connection.writing() as db:
            for migration in MIGRATIONS[found - 1 :]:
                migration(db)
            db.exec_driver_sql(f"PRAGMA user_version={latest_format()}")
    except Exception as error:  # a migration meets data that its author never saw
        raise StorageError(
            f"Could not bring {connection.path} up from format {found}. It is as it was, and still opens in the "
            f"Gritkeeper that saved it. The cause: {error}"
        ) from error
