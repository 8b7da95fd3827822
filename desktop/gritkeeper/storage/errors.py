class StorageError(Exception):
    """The file could not be read or written. The message names the cause, and the file is as it was."""
