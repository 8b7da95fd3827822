"""The user's folders, and what the app remembers there between runs."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QByteArray

from gritkeeper.campaign.files.user_folders import data_folder, settings_folder
from gritkeeper.storage.paths import is_folder, is_missing, resolved, safe_glob
from gritkeeper.ui.settings.preferences import Preferences
from gritkeeper.ui.settings.settings_file import SettingsFile

_MAX_RECENT = 10


class UserDirs:
    def __init__(self, data_folder: Path, settings_path: Path) -> None:
        self.data_folder = data_folder  # for new campaigns, backups and the error log
        self.settings_folder = settings_path.parent
        self.preferences = Preferences(settings_path)
        self._settings = SettingsFile(settings_path)

    @classmethod
    def of_user(cls) -> "UserDirs":
        return cls(data_folder(), settings_folder() / "settings.ini")

    def _read_paths(self, key: str) -> list[Path]:
        return [path for path in map(Path, self._settings.read(key, list[str]())) if path.is_absolute()]

    def _write_paths(self, key: str, paths: Iterable[Path]) -> None:
        self._settings.write(key, list(dict.fromkeys(str(resolved(path)) for path in paths)))

    def recent(self) -> list[Path]:
        """Return the campaigns that were opened last, with the latest first."""
        return self._read_paths("recent")[:_MAX_RECENT]

    def remember(self, opened: Path) -> None:
        self._write_paths("recent", [opened, *self._read_paths("recent")])

    def add_known(self, path: Path) -> None:
        """Add a campaign at the end of "recent". That list is never cut, because it also records the known ones."""
        self._write_paths("recent", [*self._read_paths("recent"), path])

    def known(self, suffix: str) -> list[Path]:
        """Return the campaigns in the data folder, and any other that has been opened and still exists."""
        paths = self._read_paths("recent") + safe_glob(self.data_folder, f"*{suffix}")
        return list(dict.fromkeys(resolved(path) for path in paths if not (is_missing(path) or is_folder(path))))

    def archived(self) -> list[Path]:
        return self._read_paths("archived")

    def set_archived(self, path: Path, is_archived: bool) -> None:
        others = [other for other in self.archived() if other != path]
        self._write_paths("archived", [*others, path] if is_archived else others)

    def geometry(self) -> QByteArray:
        return self._settings.read("geometry", QByteArray())

    def remember_geometry(self, geometry: QByteArray) -> None:
        self._settings.write("geometry", geometry)
