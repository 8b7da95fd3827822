"""A campaign's id, which stays the same when its file is moved, renamed or copied."""

import re
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from gritkeeper.storage.paths import is_file

_ID = re.compile(rb"campaign-[0-9a-f]{32}")
_PAGE = 4096
_HEAD = 64 * _PAGE  # The one row of `cover` is on its table's first page, which is among the file's first.


def new_campaign_id() -> str:
    return f"campaign-{uuid4().hex}"


def campaign_id_in(path: Path) -> str:
    """Return the id in that file, or "" if it has none. The bytes are searched, since SQLite refuses a damaged file."""
    found = _ID.search(_head_of(path))
    return found[0].decode() if found else ""


def starts_alike(damaged: Path, other: Path) -> bool:
    """Return whether most of the first pages of a damaged file are the same in the other."""
    ours, theirs = _head_of(damaged), _head_of(other)
    starts = range(_PAGE, len(ours) - _PAGE + 1, _PAGE)  # the first page differs in every copy
    same = sum(ours[start : start + _PAGE] == theirs[start : start + _PAGE] for start in starts)
    return same > 0.8 * len(starts)


def _head_of(path: Path) -> bytes:
    if is_file(path):
        with suppress(OSError), path.open("rb") as file:
            return file.read(_HEAD)
    return b""
