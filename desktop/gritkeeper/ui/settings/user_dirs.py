"""The user's own folders: where campaigns go by default, and what the app remembers between runs."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QByteArray

from gritkeeper.campaign.files.user_folders import data_folder, settings_folder
from gritkeeper.storage.paths import is_folder, is_missing, matching, resolved
from gritkeeper.ui.settings.preferences import Preferences
from gritkeeper.ui.settings.settings_file import SettingsFile

_MAX_RECENT = 10


class UserDirs:
    def __init__(self, campaigns: Path, settings: Path) -> None:
        self.campaigns, self.folder = campaigns, settings.parent
        self.preferences = Preferences(settings)
        self._settings = SettingsFile(settings)

    @classmethod
    def of_user(cls) -> "UserDirs":
        return cls(data_folder(), settings_folder() / "settings.ini")

    def _paths(self, key: str) -> list[Path]:
        return [path for path in map(Path, self._settings.read(key, list[str]())) if path.is_absolute()]

    def _keep(self, key: str, paths: Iterable[Path]) -> None:
        self._settings.write(key, list(dict.fromkeys(str(resolved(path)) for path in paths)))

    def recent(self) -> list[Path]:
        """The last opened comes first."""
        return self._paths("recent")[:_MAX_RECENT]

    def remember(self, opened: Path) -> None:
        self._keep("recent", [opened, *self._paths("recent")])

    def know(self, path: Path) -> None:
        self._keep("recent", [*self._paths("recent"), path])

    def known(self, suffix: str) -> list[Path]:
        """Those in the campaigns' folder, and any other that has been opened and is still there."""
        paths = self._paths("recent") + matching(self.campaigns, f"*{suffix}")
        return list(dict.fromkeys(resolved(path) for path in paths if not (is_missing(path) or is_folder(path))))

    def archived(self) -> list[Path]:
        return self._paths("archived")

    def archive(self, path: Path, away: bool) -> None:
        self._keep("archived", [*(other for other in self.archived() if other != path), *[path] * away])

    def geometry(self) -> QByteArray:
        return self._settings.read("geometry", QByteArray())

    def remember_geometry(self, geometry: QByteArray) -> None:
        self._settings.write("geometry", geometry)
