"""Writes a file so that a failure leaves what was there."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from gritkeeper.domain.values import Refusal


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a path beside it to write to, which takes its place at the end."""
    try:
        with TemporaryDirectory(dir=path.parent, prefix=".gritkeeper-") as folder:
            yield (draft := Path(folder, path.name))
            if draft.is_file():  # or a power cut could leave an empty file in place of the old one
                with draft.open("rb+") as file:
                    os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise Refusal(f"Could not write {path}: {error.strerror}.") from None
