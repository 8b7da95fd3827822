"""A failure of SQLite or of the disk, in a GM's words."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy.exc import DBAPIError, NoResultFound

from gritkeeper.storage.errors import Damaged, StorageError, Way

_LONGEST_PATH = 504  # in bytes. SQLite allows no more, except on Windows
_FULL = "the disk is full. Free some space and try again, or use another disk"
_CAUSES: dict[str, tuple[str, tuple[Way, ...]]] = {
    "SQLITE_NOTADB": ("it is not a Gritkeeper campaign", ("restore",)),
    "SQLITE_FULL": (_FULL, ("copy",)),
    "SQLITE_READONLY_DBMOVED": ("it was moved, deleted or replaced while open", ("copy",)),
    "SQLITE_READONLY_DIRECTORY": ("its folder is read-only", ("copy",)),
    "SQLITE_READONLY": ("it is read-only", ("copy", "reopen")),
    "SQLITE_BUSY": ("another program is using it. Try again in a moment", ()),
    "SQLITE_CANTOPEN": ("it is missing, or it or its folder may not be used", ("copy", "restore")),
    "SQLITE_IOERR": ("the disk did not answer as it should. It may be full, failing or unplugged", ("copy", "restore")),
}


@contextmanager
def explained(doing: str, path: Path | None) -> Iterator[None]:
    try:
        yield
    except (DBAPIError, NoResultFound, sqlite3.Error, OSError, UnicodeDecodeError) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        failed = f"Could not {doing} {path or 'the campaign'}"
        name = getattr(cause, "sqlite_errorname", "")
        # The driver's own complaints, such as text that is not UTF-8, have no name.
        if name.startswith("SQLITE_CORRUPT") or not (name or isinstance(cause, OSError | sqlite3.ProgrammingError)):
            raise Damaged(f"{failed}: it is damaged.") from error
        if getattr(cause, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            name = "SQLITE_FULL"
        if name == "SQLITE_CANTOPEN" and path and len(os.fsencode(path.absolute())) > _LONGEST_PATH:
            raise StorageError(f"{failed}: its path is too long. Use a shorter name, or another folder.") from error
        known = _CAUSES.get(name) or _CAUSES.get("_".join(name.split("_")[:2]))
        words, ways = known or (getattr(cause, "strerror", None) or str(cause), ("restore",))
        raise StorageError(f"{failed}: {words}.", *ways) from error
