"""A stored record that fails validation is the file's fault. It is kept and flagged, and the rest goes on."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from gritkeeper.campaign.events import Event
from gritkeeper.domain.validation_messages import validation_messages
from gritkeeper.storage.errors import Damaged

# What reading JSON of the wrong shape raises. A ValidationError is a ValueError.
MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError)


class CorruptRecord(ValueError):
    """Its message is for the GM."""


def fault_in(error: Exception) -> str:
    if isinstance(error, CorruptRecord):
        return str(error)
    if isinstance(error, ValidationError):
        complaint = validation_messages(error)[0]
        return str(complaint) if complaint.path else "it cannot be read"
    return f"it refers to {error}, which is not there" if isinstance(error, KeyError) else "it cannot be read"


@contextmanager
def validating(path: Path | None) -> Iterator[None]:
    """For what cannot go on without the record."""
    try:
        yield
    except MISSHAPEN as error:
        raise Damaged(f"Could not read {path}: a record is damaged ({fault_in(error)}).") from error


class DamagedRecords:
    """The damaged records that have been met so far."""

    def __init__(self) -> None:
        self.found: list[str] = []
        self.flagged = Event[[]]()

    def flag(self, subject: str, error: Exception) -> None:
        if (flaw := f"{subject} is damaged: {fault_in(error)}.") not in self.found:
            self.found.append(flaw)
            self.flagged.emit()

    @contextmanager
    def noting(self, subject: str) -> Iterator[None]:
        try:
            yield
        except MISSHAPEN as error:
            self.flag(subject, error)
