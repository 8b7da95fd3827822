"""Reads and writes `settings.ini`. The file may be damaged in any way, so each value is checked as it is read."""

from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QSettings

T = TypeVar("T")

_BOOLEANS = {"true": True, "false": False}


class SettingsFile:
    def __init__(self, path: Path) -> None:
        self._settings = QSettings(str(path), QSettings.Format.IniFormat)

    def read(self, key: str, default: T) -> T:
        """Return the stored value if it is of the default's type, and otherwise the default."""
        # Given a type to convert to, PySide crashes on some values. Without one, it raises for those it cannot wrap.
        with suppress(RuntimeError, TypeError, ValueError, EOFError):
            value = _convert(self._settings.value(key), type(default))
            if isinstance(value, type(default)) and type(value) is type(default):
                return value
        return default

    def write(self, key: str, value: object) -> None:
        self._settings.setValue(key, value)
        self._settings.sync()


def _convert(stored: object, kind: type) -> object:
    """Undo what the INI format does: booleans and numbers come back as text, and so does a list of one."""
    if kind is list:
        items = stored if isinstance(stored, list) else [stored]
        return [item for item in items if _is_text(item)]
    if not isinstance(stored, str):
        return stored
    if kind is bool:
        return _BOOLEANS.get(stored)
    if kind is int:
        return int(stored)
    return stored if _is_text(stored) else None


def _is_text(value: object) -> bool:
    """Return whether the value is a string with no NUL and no lone surrogate. Using a path with one may raise."""
    return isinstance(value, str) and not any(char == "\0" or "\ud800" <= char <= "\udfff" for char in value)
