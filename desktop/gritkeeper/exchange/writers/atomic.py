"""Writes a file or a folder atomically: if anything fails, whatever was at the path stays as it was."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

from gritkeeper.domain.values import Refusal


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write to. If the block ends without an error, that is renamed to `path`."""
    # Not `tempfile`: on Windows it takes "access denied" for a clash of names, and tries two billion others.
    temporary = path.parent / f".gritkeeper-{token_hex(8)}"
    try:
        yield temporary
        if temporary.is_file():  # or a power cut could leave an empty file in place of the old one
            with temporary.open("rb+") as file:
                os.fsync(file.fileno())
        temporary.replace(path)
    except OSError as error:
        raise Refusal(f"Could not write {path}: {error.strerror}.") from None
    finally:
        shutil.rmtree(temporary, ignore_errors=True)
        with suppress(OSError):
            temporary.unlink()
