"""Finds the files that complete another: Open5e keeps actions apart from creatures, and 5etools copies across books."""

from collections.abc import Callable, Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from gritkeeper.exchange.parsing.json_text import load_json
from gritkeeper.exchange.parsing.read_result import MAX_BYTES, Unreadable
from gritkeeper.exchange.readers.decoding import decode
from gritkeeper.storage.paths import is_file, safe_glob

LoadRelated = Callable[[str], Any]  # returns the JSON of the file with this name, or None if there is none
_SUPPLEMENTS = {  # by a pattern for the files that they complete
    "creature.json": ("creatureaction.json", "creatureactionattack.json", "creaturetrait.json"),
    "bestiary-*.json": ("legendarygroups.json", "template.json"),
}


def nothing_related(name: str) -> None:
    """Pasted text, or a record that is read again, has no files beside it."""


class RelatedFiles:
    """The JSON files that are imported together, or that lie beside one of those. Each is loaded once at most."""

    def __init__(self, sources: Sequence[object]) -> None:
        self._imported = {source.name.lower(): source for source in sources if isinstance(source, Path)}
        self._supplements = {
            supplement
            for pattern, supplements in _SUPPLEMENTS.items()
            if any(fnmatch(name, pattern) for name in self._imported)
            for supplement in supplements
        }
        self._folders: dict[Path, dict[str, Path]] = {}
        self._documents: dict[Path, Any] = {}

    def is_supplement(self, source: object) -> bool:
        """Return whether this file only completes another that is being imported."""
        return isinstance(source, Path) and source.name.lower() in self._supplements

    def load(self, source: object, name: str) -> Any:
        """Return the JSON of the file with this name beside `source`, or else among those imported, or else None."""
        if not isinstance(source, Path):
            return None
        if (folder := source.parent) not in self._folders:
            self._folders[folder] = {file.name.lower(): file for file in safe_glob(folder, "*.json")}
        path = self._folders[folder].get(name.lower()) or self._imported.get(name.lower())
        if path is None or not is_file(path):
            return None
        if path not in self._documents:
            self._documents[path] = _load(path)
        return self._documents[path]


def _load(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise Unreadable(f"It is over {MAX_BYTES // 10**6} MB.")
        return load_json(decode(data).text)
    except OSError as error:
        raise Unreadable(f"It needs {path.name}, which cannot be read: {error.strerror}.") from None
    except Unreadable as error:
        raise Unreadable(f"It needs {path.name}, which cannot be read. {error}") from None
