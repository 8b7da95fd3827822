"""Turns a failure of SQLite or of the disk into a `StorageError` that a GM can understand."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy.exc import DBAPIError, NoResultFound

from gritkeeper.storage.errors import DamagedFileError, Remedy, StorageError

_MAX_PATH_BYTES = 504  # SQLite allows no more, except on Windows
_CAUSES: dict[str, tuple[str, tuple[Remedy, ...]]] = {
    "SQLITE_NOTADB": ("it is not a Gritkeeper campaign", ("restore",)),
    "SQLITE_FULL": ("the disk is full. Free some space and try again, or use another disk", ("copy",)),
    "SQLITE_READONLY_DBMOVED": ("it was moved, deleted or replaced while open", ("copy",)),
    "SQLITE_READONLY_DIRECTORY": ("its folder is read-only", ("copy",)),
    "SQLITE_READONLY": ("it is read-only", ("copy", "reopen")),
    "SQLITE_BUSY": ("another program is using it. Try again in a moment", ()),
    "SQLITE_CANTOPEN": ("it is missing, or it or its folder may not be used", ("copy", "restore")),
    "SQLITE_IOERR": ("the disk did not answer as it should. It may be full, failing or unplugged", ("copy", "restore")),
}


@contextmanager
def translate_errors(verb: str, path: Path | None) -> Iterator[None]:
    """Raise each failure of the block as a `StorageError` that reads "Could not <verb> <path>: <cause>."."""
    try:
        yield
    except (DBAPIError, NoResultFound, sqlite3.Error, OSError, UnicodeDecodeError) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        prefix = f"Could not {verb} {path or 'the campaign'}"
        code = getattr(cause, "sqlite_errorname", "")
        # A missing row and text that is not UTF-8 have no SQLite code, and both mean damage.
        if code.startswith("SQLITE_CORRUPT") or not (code or isinstance(cause, OSError | sqlite3.ProgrammingError)):
            raise DamagedFileError(f"{prefix}: it is damaged.") from error
        if getattr(cause, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            code = "SQLITE_FULL"
        if code == "SQLITE_CANTOPEN" and path and len(os.fsencode(path.absolute())) > _MAX_PATH_BYTES:
            raise StorageError(f"{prefix}: its path is too long. Use a shorter name, or another folder.") from error
        primary_code = "_".join(code.split("_")[:2])  # SQLITE_IOERR_READ becomes SQLITE_IOERR
        known = _CAUSES.get(code) or _CAUSES.get(primary_code)
        explanation, remedies = known or (getattr(cause, "strerror", None) or str(cause), ("restore",))
        raise StorageError(f"{prefix}: {explanation}.", *remedies) from error
