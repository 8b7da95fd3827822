"""What the GM has chosen for this computer, and how they left the window. None of it is in a campaign's file."""

from collections.abc import Collection
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

from PySide6.QtCore import QObject, Signal

from gritkeeper.ui.settings.settings_file import SettingsFile

T = TypeVar("T")

THEMES = {"system": "Follow the system", "dark": "Dark", "light": "Light"}
TEXT_SIZES = (90, 100, 110, 125, 150, 175, 200)
HEALTH = {"words": "In words", "numbers": "In numbers", "nothing": "Not at all"}
DEFENCES = {"usual": "What wears down, and DR", "all": "All of them", "nothing": "None"}


class _Kept(Generic[T]):
    """A stored value that is not among its choices counts as the usual one."""

    def __init__(self, usual: T, choices: Collection[T] = ()) -> None:
        self._usual, self._choices = usual, choices

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, preferences: "Preferences", owner: type) -> T:
        value = cast(T, preferences.read(self._name, self._usual))
        return value if not self._choices or value in self._choices else self._usual

    def __set__(self, preferences: "Preferences", value: T) -> None:
        if value != self.__get__(preferences, Preferences):
            preferences.write(self._name, value)


class Preferences(QObject):
    """With no file, they last until the app closes."""

    changed = Signal(str)

    theme = _Kept("system", THEMES)
    text_size = _Kept(100, TEXT_SIZES)
    animation = _Kept(True)
    keys = _Kept[list[str]]([])  # "id=keys", of those that were rebound
    enemy_health = _Kept("words", HEALTH)
    enemy_defences = _Kept("usual", DEFENCES)
    display_is_open = _Kept(False)
    monitor = _Kept("")
    display_geometry = _Kept("")
    screen = _Kept("fight")
    log = _Kept("suited", ("suited", "folded", "unfolded"))
    condition_chips = _Kept(False)
    bestiary_order = _Kept("")
    paper = _Kept("")
    print_layout = _Kept("")
    pdf_folder = _Kept("")

    def __init__(self, file: Path | None = None) -> None:
        super().__init__()
        self._stored = SettingsFile(file) if file else None
        self._values: dict[str, Any] = {}

    def read(self, name: str, usual: object) -> Any:
        if name not in self._values:
            self._values[name] = self._stored.read(name, usual) if self._stored else usual
        return self._values[name]

    def write(self, name: str, value: object) -> None:
        self._values[name] = value
        if self._stored:
            self._stored.write(name, value)
        self.changed.emit(name)
