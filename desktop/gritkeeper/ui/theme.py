"""Colours and type. Amber is always the guard layer, blue armor, green health."""

from functools import cache, lru_cache
from string import Template

from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetrics, QPalette
from PySide6.QtWidgets import QApplication

from gritkeeper.bundled import resource

_HEX = {
    "deep": "#0d0f13",
    "ground": "#14161c",
    "panel": "#1b1e26",
    "active": "#1f2128",
    "selected": "#222c3f",
    "target": "#272316",
    "raised": "#2b303d",
    "line": "#282d38",
    "edge": "#3a4150",
    "text": "#eceef2",
    "muted": "#9ba3b2",
    "faint": "#737b8b",
    "ink": "#14161c",
    "guard": "#f2b138",
    "guard_lit": "#ffc65c",
    "armor": "#79b5ff",
    "armor_2": "#c5a8ff",
    "armor_3": "#67dbe0",
    "health": "#5fd39a",
    "health_bar": "#25815a",
    "guard_bar": "#8a6318",
    "armor_bar": "#31639f",
    "alert": "#ff8a54",
    "harm": "#ff7480",
    "tick_chip": "#4b2522",
    "tick_text": "#ffb4a6",
    "boon_chip": "#173a2c",
    "chip": "#362b54",
    "chip_text": "#d3c4ff",
}
COLOUR = {name: QColor(value) for name, value in _HEX.items()}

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


@lru_cache(64)
def faded(colour: str, alpha: float) -> QColor:
    made = QColor(COLOUR[colour])
    made.setAlphaF(alpha)
    return made


def armor_colour(pool: int) -> str:
    return ("armor", "armor_2", "armor_3")[pool % 3]


def dress(app: QApplication) -> None:
    for file in sorted(resource("fonts").glob("*.otf")):
        QFontDatabase.addApplicationFont(str(file))
    app.setStyle("Fusion")
    app.setFont(font())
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
    app.setPalette(palette)
    sheet = Template(resource("theme.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(_HEX, icons=resource("icons").as_posix()))
