"""A stored record that fails validation is the file's fault, and is reported as that."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from gritkeeper.domain.complaints import complaints
from gritkeeper.storage.errors import StorageError


@contextmanager
def validating(path: Path | None) -> Iterator[None]:
    try:
        yield
    except (ValidationError, KeyError) as error:
        fault = complaints(error)[0] if isinstance(error, ValidationError) else f"it refers to {error}"
        raise StorageError(f"Could not read {path}: a record is damaged ({fault}).") from error
