"""Writes a file so that a failure leaves what was there."""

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
            yield Path(folder, path.name)
            Path(folder, path.name).replace(path)
    except OSError as error:
        raise Refusal(f"Could not write {path}: {error.strerror}.") from None
