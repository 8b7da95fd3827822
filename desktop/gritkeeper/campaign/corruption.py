"""Handles stored records that fail validation. Such a record is kept and flagged, and the rest still works."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from gritkeeper.campaign.events import Event
from gritkeeper.domain.validation_messages import validation_messages
from gritkeeper.storage.errors import MALFORMED_DATA_ERRORS, DamagedFileError


class CorruptRecord(ValueError):
    """A record fails one of our own checks. The message is shown to the GM."""


def _describe(error: Exception) -> str:
    if isinstance(error, CorruptRecord):
        return str(error)
    if isinstance(error, ValidationError):
        message = validation_messages(error)[0]
        return str(message) if message.path else "it cannot be read"
    return f"it refers to {error}, which is not there" if isinstance(error, KeyError) else "it cannot be read"


@contextmanager
def raise_if_damaged(path: Path | None) -> Iterator[None]:
    """Report a malformed record as a damaged file. This is for code that cannot go on without the record."""
    try:
        yield
    except MALFORMED_DATA_ERRORS as error:
        raise DamagedFileError(f"Could not read {path}: a record is damaged ({_describe(error)}).") from error


class DamagedRecords:
    """Collects a message for each damaged record that has been read so far."""

    def __init__(self) -> None:
        self.messages: list[str] = []
        self.flagged = Event[[]]()

    def flag(self, subject: str, error: Exception) -> None:
        message = f"{subject} is damaged: {_describe(error)}."
        if message not in self.messages:
            self.messages.append(message)
            self.flagged.emit()

    @contextmanager
    def flag_errors(self, subject: str) -> Iterator[None]:
        """If the block meets a malformed record, flag it and carry on after the block."""
        try:
            yield
        except MALFORMED_DATA_ERRORS as error:
            self.flag(subject, error)
