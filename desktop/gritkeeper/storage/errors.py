from typing import Literal

Way = Literal["copy", "reopen", "restore"]


class StorageError(Exception):
    """The file could not be read or written. The message names the cause, and the file is as it was."""

    def __init__(self, message: str, *ways: Way) -> None:
        super().__init__(message)
        self.ways = ways  # on from here, the likeliest first


class Disturbed(StorageError):
    """The open campaign's file has been moved, deleted, replaced or overwritten."""


class Damaged(StorageError):
    def __init__(self, message: str) -> None:
        super().__init__(message, "restore")
