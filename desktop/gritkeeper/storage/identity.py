"""A campaign's id, which stays the same when its file is moved, renamed or copied."""

import re
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from gritkeeper.storage.paths import is_file

_ID_PATTERN = re.compile(rb"campaign-[0-9a-f]{32}")
_PAGE_SIZE = 4096
_HEAD_SIZE = 64 * _PAGE_SIZE  # The id is on the first page of the table `cover`, which is among the file's first.


def new_campaign_id() -> str:
    return f"campaign-{uuid4().hex}"


def read_campaign_id(path: Path) -> str:
    """Return the id in that file, or "" if it has none. The bytes are searched, since SQLite refuses a damaged file."""
    match = _ID_PATTERN.search(_read_head(path))
    return match[0].decode() if match else ""


def have_similar_start(damaged: Path, other: Path) -> bool:
    """Return whether most of the first pages of a damaged file are the same in the other file."""
    ours, theirs = _read_head(damaged), _read_head(other)
    offsets = range(_PAGE_SIZE, len(ours) - _PAGE_SIZE + 1, _PAGE_SIZE)  # the first page differs in every copy
    equal_pages = sum(ours[offset : offset + _PAGE_SIZE] == theirs[offset : offset + _PAGE_SIZE] for offset in offsets)
    return equal_pages > 0.8 * len(offsets)


def _read_head(path: Path) -> bytes:
    if is_file(path):
        with suppress(OSError), path.open("rb") as file:
            return file.read(_HEAD_SIZE)
    return b""
