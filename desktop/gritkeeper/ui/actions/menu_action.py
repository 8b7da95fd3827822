"""The declaration of a menu action, and the names of the screens that one can work on."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Generic, TypeVar

TargetT = TypeVar("TargetT", contravariant=True)

SCREENS = ("fight", "encounters", "bestiary", "party", "journal", "forecast", "rules")  # in the order of their tabs
# Ctrl+1 shows the first of these, and so on. A new screen goes last, so that the others keep their keys.
SCREENS_BY_KEY = ("fight", "encounters", "bestiary", "party", "forecast", "rules", "journal")

# Values for `MenuAction.screens`. They are tuples, so that they can be added.
FIGHT, ENCOUNTERS, BESTIARY, PARTY, FORECAST = ("fight",), ("encounters",), ("bestiary",), ("party",), ("forecast",)
JOURNAL = ("journal",)
PAST = ("past",)  # the Fight screen while it shows an earlier entry of the log; FIGHT does not include this
BOARDS = FIGHT + PARTY
EVERYWHERE = SCREENS + PAST


@dataclass(frozen=True, eq=False)
class MenuAction(Generic[TargetT]):
    """Something that the GM can ask for. Its menu item, key, buttons and palette entry all come from this.

    Its functions are given its target, which is usually the current screen. They are only called on its `screens`.
    """

    id: str  # stored in settings.ini with any keys that the GM has rebound, so it must never change
    label: str
    keys: str  # several are separated by "; ". Two actions may share a key only if they share no screen.
    screens: tuple[str, ...]
    run: Callable[[TargetT], object]
    _: KW_ONLY
    enabled: Callable[[TargetT], object] | None = None
    current_label: Callable[[TargetT], str] | None = None  # for a label that changes
    keywords: str = ""  # other words that the command palette finds it by
    repeats: bool = False  # while its key is held down
    opens_screen: bool = False  # the palette offers it on other screens too, and goes to the first of its own
