"""What the GM has chosen for this computer, and how they left the window. None of it is in a campaign's file."""

from collections.abc import Collection
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtGui import QScreen

from gritkeeper.ui.settings.settings_file import SettingsFile

T = TypeVar("T")

THEMES = {"system": "Follow the system", "dark": "Dark", "light": "Light"}
TEXT_SIZES = (90, 100, 110, 125, 150, 175, 200)
ENEMY_HEALTH = {"words": "In words", "numbers": "In numbers", "nothing": "Not at all"}
ENEMY_DEFENCES = {"usual": "Defences that wear down, and DR", "all": "All of them", "nothing": "None"}
MIN_WINDOW_SIZE = QSize(1100, 600)  # at a text size of 100


def text_sizes_that_fit(monitor: QScreen, current_text_size: int) -> list[int]:
    """Return the text sizes at which the window fits on the monitor, which Qt measures at the current text size."""
    available = monitor.availableSize() * (current_text_size / 100)
    return [
        size for size in TEXT_SIZES if size <= 100 or available.expandedTo(MIN_WINDOW_SIZE * (size / 100)) == available
    ]


class _Preference(Generic[T]):
    """A descriptor that is stored under its attribute's name. A value not among `choices` reads as the default."""

    def __init__(self, default: T, choices: Collection[T] = ()) -> None:
        self._default, self._choices = default, choices

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, preferences: "Preferences", owner: type) -> T:
        value = cast(T, preferences.read(self._name, self._default))
        return value if not self._choices or value in self._choices else self._default

    def __set__(self, preferences: "Preferences", value: T) -> None:
        if value != self.__get__(preferences, Preferences):
            preferences.write(self._name, value)


class Preferences(QObject):
    """Each attribute is saved as soon as it is set. With no file, the values last until the app closes."""

    changed = Signal(str)  # with the preference's name

    theme = _Preference("system", THEMES)
    text_size = _Preference(100, TEXT_SIZES)
    animation = _Preference(True)
    keys = _Preference[list[str]]([])  # "id=keys", for each action that the GM has rebound
    enemy_health = _Preference("words", ENEMY_HEALTH)  # the player display refreshes for names that begin "enemy"
    enemy_defences = _Preference("usual", ENEMY_DEFENCES)
    titled_campaigns = _Preference[list[str]]([])  # the ids of those whose names the player display may show
    display_is_open = _Preference(False)
    monitor = _Preference("")  # for the player display: a monitor's name, "window", or "" until the GM has chosen
    display_geometry = _Preference("")
    screen = _Preference("fight")
    log = _Preference("suited", ("suited", "folded", "unfolded"))  # "suited" folds it only in a short window
    side_pane_width = _Preference(0)  # these two are in pixels, or 0 until the GM has dragged their dividers
    acting_pane_height = _Preference(0)
    condition_chips = _Preference(False)
    bestiary_order = _Preference("")
    paper = _Preference("")
    print_layout = _Preference("")
    pack_encounters = _Preference[list[str]]([])  # "campaign's id/encounter's id", in the order of the last pack
    pack_has_party = _Preference(True)
    pack_has_rules = _Preference(True)
    pack_has_notes = _Preference(False)
    pack_has_recap = _Preference(False)
    pdf_folder = _Preference("")

    def __init__(self, file: Path | None = None) -> None:
        super().__init__()
        self._file = SettingsFile(file) if file else None
        self._values: dict[str, Any] = {}

    def read(self, name: str, default: object) -> Any:
        if name not in self._values:
            self._values[name] = self._file.read(name, default) if self._file else default
        return self._values[name]

    def write(self, name: str, value: object) -> None:
        self._values[name] = value
        if self._file:
            self._file.write(name, value)
        self.changed.emit(name)
