"""The user's own folders: where campaigns go by default, and what the app remembers between runs."""

from pathlib import Path
from typing import cast

import platformdirs
from PySide6.QtCore import QByteArray, QSettings

_MOST_RECENT = 10


class Home:
    def __init__(self, campaigns: Path, settings: Path) -> None:
        self.campaigns = campaigns
        self._settings = QSettings(str(settings), QSettings.Format.IniFormat)

    @classmethod
    def of_user(cls) -> "Home":
        folders = platformdirs.PlatformDirs("Gritkeeper", appauthor=False)
        return cls(folders.user_data_path, folders.user_config_path / "settings.ini")

    def recent(self) -> list[Path]:
        """The last opened comes first."""
        return [Path(path) for path in cast(list[str], self._settings.value("recent", [], list))]

    def remember(self, opened: Path) -> None:
        paths = dict.fromkeys([opened.resolve(), *self.recent()])
        self._settings.setValue("recent", [str(path) for path in paths][:_MOST_RECENT])
        self._settings.sync()

    def geometry(self) -> QByteArray:
        return cast(QByteArray, self._settings.value("geometry", QByteArray(), QByteArray))

    def remember_geometry(self, geometry: QByteArray) -> None:
        self._settings.setValue("geometry", geometry)
        self._settings.sync()
