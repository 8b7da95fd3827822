"""Questions about a path that never raise.

Before Python 3.14, `Path.exists` and its kin raise for a folder that may not be read and for a name that is too long.
"""

import os
from pathlib import Path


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


def resolved(path: Path) -> Path:
    return Path(os.path.realpath(path))
