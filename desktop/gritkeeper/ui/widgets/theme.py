"""The theme in force, and type."""

from collections.abc import Callable
from functools import cache
from string import Template
from typing import Any, TypeVar, cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetrics, QPalette
from PySide6.QtWidgets import QApplication

from gritkeeper.bundled import font_files, resource
from gritkeeper.ui.widgets.colours import HEX

MakerT = TypeVar("MakerT", bound=Callable[..., object])

COLOUR: dict[str, QColor] = {}
_CACHES: list[Any] = []

FAMILY = "Inter"
REGULAR, STRONG, BOLD = QFont.Weight.Normal, QFont.Weight.DemiBold, QFont.Weight.Bold


@cache
def font(pixels: int = 14, weight: QFont.Weight = REGULAR) -> QFont:
    """Shared: copy it before changing it."""
    made = QFont(FAMILY)
    made.setPixelSize(pixels)
    made.setWeight(weight)
    return made


@cache
def metrics(pixels: int = 14, weight: QFont.Weight = REGULAR) -> QFontMetrics:
    return QFontMetrics(font(pixels, weight))


@cache
def caption_font() -> QFont:
    made = QFont(font(11, STRONG))
    made.setCapitalization(QFont.Capitalization.AllUppercase)
    made.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, 0.7)
    return made


def per_theme(make: MakerT) -> MakerT:
    """Keeps what is made of colours until the theme changes."""
    _CACHES.append(cached := cache(make))
    return cast(MakerT, cached)


def faded(colour: str, alpha: float) -> QColor:
    made = QColor(COLOUR[colour])
    made.setAlphaF(alpha)
    return made


def fill_of(colour: str) -> QColor:
    """A hue that is dark enough to read on a light ground is too dull to fill with."""
    return COLOUR.get(f"{colour}_fill") or COLOUR[colour]


def armor_colour(pool: int) -> str:
    return ("armor", "armor_2", "armor_3")[pool % 3]


def init_theme(app: QApplication, theme: str = "system") -> None:
    for file in font_files():
        QFontDatabase.addApplicationFont(file)
    app.setStyle("Fusion")
    app.setFont(font())
    apply_theme(theme)


def apply_theme(theme: str) -> None:
    """A system that states no preference gets the dark one."""
    app, scheme = cast(QApplication, QApplication.instance()), Qt.ColorScheme
    hints = app.styleHints()
    # So that the title bar matches. Only some systems grant it.
    hints.setColorScheme({"dark": scheme.Dark, "light": scheme.Light}.get(theme, scheme.Unknown))
    is_light = theme == "light" or (theme == "system" and hints.colorScheme() == scheme.Light)
    chosen = {name: pair[is_light] for name, pair in HEX.items()}
    if COLOUR.get("ground") == QColor(chosen["ground"]):
        return
    COLOUR.update({name: QColor(value) for name, value in chosen.items()})
    for cached in _CACHES:
        cached.cache_clear()
    app.setPalette(_palette())
    sheet = Template(resource("theme.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(chosen, icons=resource("icons").as_posix()))


def _palette() -> QPalette:
    palette, role = QPalette(COLOUR["raised"], COLOUR["ground"]), QPalette.ColorRole
    for roles, colour in (
        ((role.Text, role.WindowText, role.ButtonText, role.HighlightedText), "text"),
        ((role.Base,), "ground"),
        ((role.AlternateBase,), "panel"),
        ((role.PlaceholderText,), "faint"),
        ((role.Highlight,), "edge"),
        ((role.Link,), "armor"),
    ):
        for each in roles:
            palette.setColor(each, COLOUR[colour])
    return palette
