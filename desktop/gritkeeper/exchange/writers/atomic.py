"""Writes a file so that a failure leaves what was there."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

from gritkeeper.domain.values import Refusal


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a path to write a file or a folder to. At the end, what was written takes the place of `path`."""
    # Not `tempfile`: on Windows it takes "access denied" for a clash of names, and tries two billion others.
    draft = path.parent / f".gritkeeper-{token_hex(8)}"
    try:
        yield draft
        if draft.is_file():  # or a power cut could leave an empty file in place of the old one
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise Refusal(f"Could not write {path}: {error.strerror}.") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        with suppress(OSError):
            draft.unlink()
