"""The user's own folders: where campaigns go by default, and what the app remembers between runs."""

from collections.abc import Iterable
from pathlib import Path
from typing import cast

from PySide6.QtCore import QByteArray, QSettings

from gritkeeper.campaign.folders import data_folder, settings_folder
from gritkeeper.ui.preferences import Preferences

_MOST_RECENT = 10


class Home:
    def __init__(self, campaigns: Path, settings: Path) -> None:
        self.campaigns, self.folder = campaigns, settings.parent
        self.preferences = Preferences(settings)
        self._settings = QSettings(str(settings), QSettings.Format.IniFormat)

    @classmethod
    def of_user(cls) -> "Home":
        return cls(data_folder(), settings_folder() / "settings.ini")

    def _paths(self, key: str) -> list[Path]:
        return [Path(path) for path in cast(list[str], self._settings.value(key, [], list))]

    def _keep(self, key: str, paths: Iterable[Path]) -> None:
        self._settings.setValue(key, list(dict.fromkeys(str(path.resolve()) for path in paths)))
        self._settings.sync()

    def recent(self) -> list[Path]:
        """The last opened comes first."""
        return self._paths("recent")[:_MOST_RECENT]

    def remember(self, opened: Path) -> None:
        self._keep("recent", [opened, *self._paths("recent")])

    def know(self, path: Path) -> None:
        self._keep("recent", [*self._paths("recent"), path])

    def known(self, suffix: str) -> list[Path]:
        """Those in the campaigns' folder, and any other that has been opened and is still there."""
        paths = (*self._paths("recent"), *sorted(self.campaigns.glob(f"*{suffix}")))
        return list(dict.fromkeys(path.resolve() for path in paths if path.is_file()))

    def archived(self) -> list[Path]:
        return self._paths("archived")

    def archive(self, path: Path, away: bool) -> None:
        self._keep("archived", [*(other for other in self.archived() if other != path), *[path] * away])

    def geometry(self) -> QByteArray:
        return cast(QByteArray, self._settings.value("geometry", QByteArray(), QByteArray))

    def remember_geometry(self, geometry: QByteArray) -> None:
        self._settings.setValue("geometry", geometry)
        self._settings.sync()
