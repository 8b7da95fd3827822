"""Path functions that never raise `OSError`.

Before Python 3.14, `Path.exists` and the like raise for an unreadable folder, and for a name that is too long.
"""

import errno
import os
from pathlib import Path

_MAX_NAME_LENGTH = 255


def exists(path: Path) -> bool:
    return os.path.exists(path)  # noqa: PTH110


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112


def is_missing(path: Path) -> bool:
    """Return whether the path is known not to exist. A path in a folder that may not be read is not missing."""
    try:
        path.stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def is_name_too_long(path: Path) -> bool:
    """Ask the file system, since its limit may be in bytes or below 255. Windows gives no such error, so count too."""
    try:
        path.stat()
    except OSError as error:
        return error.errno == errno.ENAMETOOLONG or len(path.name) > _MAX_NAME_LENGTH
    return False


def safe_glob(folder: Path, pattern: str) -> list[Path]:
    """Return what matches in the folder, sorted. A folder that may not be read has nothing."""
    try:
        return sorted(folder.glob(pattern))
    except OSError:
        return []


def append_suffix(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def resolved(path: Path) -> Path:
    return Path(os.path.realpath(path))
