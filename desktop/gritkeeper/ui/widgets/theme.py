"""Applies the dark or the light theme, and provides its colours and fonts."""

from collections.abc import Callable
from functools import cache
from string import Template
from typing import Any, TypeVar, cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetrics, QPalette
from PySide6.QtWidgets import QApplication

from gritkeeper.bundled import font_files, resource
from gritkeeper.ui.widgets.colours import HEX

_FunctionT = TypeVar("_FunctionT", bound=Callable[..., object])

COLOUR: dict[str, QColor] = {}  # the current theme's colours, by their names in colours.py
_CACHES: list[Any] = []

FAMILY = "Inter"
REGULAR, STRONG, BOLD = QFont.Weight.Normal, QFont.Weight.DemiBold, QFont.Weight.Bold


@cache
def font(size: int = 14, weight: QFont.Weight = REGULAR) -> QFont:
    """Return the app's font at this size. It is cached, so copy it before changing it."""
    new_font = QFont(FAMILY)
    new_font.setPixelSize(size)
    new_font.setWeight(weight)
    return new_font


@cache
def metrics(size: int = 14, weight: QFont.Weight = REGULAR) -> QFontMetrics:
    return QFontMetrics(font(size, weight))


@cache
def caption_font() -> QFont:
    new_font = QFont(font(11, STRONG))
    new_font.setCapitalization(QFont.Capitalization.AllUppercase)
    new_font.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, 0.7)
    return new_font


def per_theme(function: _FunctionT) -> _FunctionT:
    """Cache the results of a function that uses colours, until the theme changes."""
    _CACHES.append(cached := cache(function))
    return cast(_FunctionT, cached)


def faded(colour: str, alpha: float) -> QColor:
    translucent = QColor(COLOUR[colour])
    translucent.setAlphaF(alpha)
    return translucent


def fill_of(colour: str) -> QColor:
    """Return the colour's brighter variant for filling shapes, if it has one. The text colour can be too dull."""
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
    """Apply "dark", "light" or "system". A system that states no preference gets the dark theme."""
    app, scheme = cast(QApplication, QApplication.instance()), Qt.ColorScheme
    hints = app.styleHints()
    # This makes the title bar match, on the systems that allow it.
    hints.setColorScheme({"dark": scheme.Dark, "light": scheme.Light}.get(theme, scheme.Unknown))
    is_light = theme == "light" or (theme == "system" and hints.colorScheme() == scheme.Light)
    hex_colours = {name: light if is_light else dark for name, (dark, light) in HEX.items()}
    if COLOUR.get("ground") == QColor(hex_colours["ground"]):  # it is already applied
        return
    COLOUR.update({name: QColor(value) for name, value in hex_colours.items()})
    for cached in _CACHES:
        cached.cache_clear()
    app.setPalette(_palette())
    sheet = Template(resource("theme.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(hex_colours, icons=resource("icons").as_posix()))


def _palette() -> QPalette:
    palette, role = QPalette(COLOUR["raised"], COLOUR["ground"]), QPalette.ColorRole
    for text_role in (role.Text, role.WindowText, role.ButtonText, role.HighlightedText):
        palette.setColor(text_role, COLOUR["text"])
    palette.setColor(role.Base, COLOUR["ground"])
    palette.setColor(role.AlternateBase, COLOUR["panel"])
    palette.setColor(role.PlaceholderText, COLOUR["faint"])
    palette.setColor(role.Highlight, COLOUR["edge"])
    palette.setColor(role.Link, COLOUR["armor"])
    return palette
