"""One SQLite connection: its settings, its transactions, and its failures in a GM's words."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from sqlalchemy import Connection as Transaction
from sqlalchemy import StaticPool
from sqlalchemy.exc import DBAPIError, NoResultFound
from sqlmodel import Session, create_engine

from gritkeeper.storage.errors import StorageError

# No WAL: GMs copy and sync the one file, and a copy without its WAL opens cleanly with the last changes missing.
_SETTINGS = ("journal_mode=DELETE", "synchronous=EXTRA", "fullfsync=ON", "foreign_keys=ON", "trusted_schema=OFF")

_CAUSES = {
    "SQLITE_NOTADB": "it is not a Gritkeeper campaign",
    "SQLITE_CORRUPT": "it is damaged",
    "SQLITE_FULL": "the disk is full",
    "SQLITE_READONLY_DBMOVED": "it was moved or deleted while open",
    "SQLITE_READONLY": "it is read-only",
    "SQLITE_READONLY_DIRECTORY": "its folder is read-only",
    "SQLITE_BUSY": "another program is using it",
    "SQLITE_CANTOPEN": "it is missing, or may not be opened",
}


@contextmanager
def explained(doing: str, path: Path | None) -> Iterator[None]:
    try:
        yield
    except (NoResultFound, json.JSONDecodeError) as error:
        raise StorageError(f"Could not {doing} {path}: it is damaged.") from error
    except (DBAPIError, sqlite3.Error, OSError) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        known = _CAUSES.get(getattr(cause, "sqlite_errorname", "")) or getattr(cause, "strerror", None)
        raise StorageError(f"Could not {doing} {path or 'the campaign'}: {known or cause}.") from error


class Connection:
    def __init__(self, path: Path | None) -> None:
        """Opens a file that exists, or with no path, a database in memory."""
        self.path = path
        with explained("open", path):
            address = f"{path.absolute().as_uri()}?mode=rw" if path else ":memory:"
            # With the driver's own transactions, CREATE TABLE and user_version would survive a rollback.
            self._sqlite = sqlite3.connect(address, uri=True, isolation_level=None, timeout=1)
        self._engine = create_engine(
            "sqlite://",
            creator=lambda: self._sqlite,
            poolclass=StaticPool,
            json_serializer=partial(json.dumps, separators=(",", ":"), ensure_ascii=False),
        )
        self._seen_version: int | None = None

    def pragma(self, name: str) -> int:
        with explained("open", self.path):
            return int(self._sqlite.execute(f"PRAGMA {name}").fetchone()[0])

    def adopt(self) -> None:
        """Only for a file known to be ours: the settings may write to it."""
        with explained("open", self.path):
            for setting in _SETTINGS:
                self._sqlite.execute(f"PRAGMA {setting}")
        self._seen_version = self.pragma("data_version")

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with explained("read", self.path), Session(self._engine) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        """No session: it would add a millisecond to every hit."""
        with explained("save", self.path), self._engine.begin() as transaction:
            self._sqlite.execute("BEGIN IMMEDIATE")
            if self.pragma("data_version") != self._seen_version:
                raise StorageError(f"Could not save {self.path}: another window has changed it. Open it again.")
            yield transaction

    def copy_to(self, path: Path) -> None:
        """A copy that fails leaves whatever was at the path."""
        with explained("write", path):
            if self.path and path.exists() and self.path.exists() and path.samefile(self.path):
                raise StorageError(f"{path} is the open campaign itself. Choose another name for the copy.")
            draft = path.with_name(f"{path.name}.part")
            draft.write_bytes(b"")
            try:
                with closing(sqlite3.connect(draft)) as copy:
                    self._sqlite.backup(copy)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)

    def close(self) -> None:
        self._engine.dispose()
        self._sqlite.close()
