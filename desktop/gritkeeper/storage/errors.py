from typing import Literal

Remedy = Literal["copy", "reopen", "restore"]  # save a copy, open the file again, or restore a backup
# What reading JSON of the wrong shape raises. Pydantic's ValidationError is a ValueError.
MALFORMED_DATA_ERRORS = (ValueError, LookupError, TypeError, AttributeError)


class StorageError(Exception):
    """The file could not be read or written. The message names the cause, and the file is unchanged."""

    def __init__(self, message: str, *remedies: Remedy) -> None:
        super().__init__(message)
        self.remedies = remedies  # what the window offers the GM, the likeliest to help first


class FileChangedError(StorageError):
    """The open campaign's file has been moved, deleted, replaced or overwritten."""


class DamagedFileError(StorageError):
    def __init__(self, message: str) -> None:
        super().__init__(message, "restore")
