"""A badge that says how hard a fight is. Its word and its filled pips say so without colour."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gritkeeper.ui.widgets.labels import tooltip
from gritkeeper.ui.widgets.painting import ANTIALIASING, draw_box, draw_text, pen, text_width
from gritkeeper.ui.widgets.theme import COLOUR, STRONG, faded

if TYPE_CHECKING:
    from gritkeeper.forecast.report.verdict import Verdict

_COLOURS = {"easy": "health", "fair": "armor", "hard": "guard", "deadly": "harm"}  # from the easiest


def _text(verdict: "Verdict", is_rough: bool) -> str:
    return f"{verdict.title}?" if is_rough else verdict.title


def _pip_step(text_size: int) -> int:
    return text_size // 2


def badge_size(verdict: "Verdict", is_rough: bool, text_size: int) -> QSize:
    pips_and_gaps = (len(_COLOURS) + 3) * _pip_step(text_size)
    return QSize(pips_and_gaps + text_width(_text(verdict, is_rough), text_size, STRONG), text_size * 3 // 2 + 1)


def draw_badge(painter: QPainter, x: int, middle: int, verdict: "Verdict", is_rough: bool, text_size: int) -> None:
    """Draw the badge from `x`, centred on the y `middle`. A rough one has a dashed outline and a question mark."""
    colour, size, step = _COLOURS[verdict.level], badge_size(verdict, is_rough, text_size), _pip_step(text_size)
    painter.setRenderHint(ANTIALIASING)
    outline = QRectF(x, middle - size.height() // 2, size.width(), size.height())
    draw_box(painter, outline, faded(colour, 0.1), radius=step, outline=pen(colour, dashed=is_rough))
    filled = list(_COLOURS).index(verdict.level) + 1
    for index in range(len(_COLOURS)):
        height = text_size * (0.35 + 0.15 * index)
        pip = QRectF(x + step * (index + 1), middle + text_size * 0.4 - height, step - 2, height)
        draw_box(painter, pip, COLOUR[colour] if index < filled else faded("muted", 0.3), radius=1)
    text_x = x + step * (len(_COLOURS) + 1) + step // 2
    draw_text(painter, text_x, middle, x + size.width(), _text(verdict, is_rough), colour, text_size, STRONG)


class VerdictBadge(QWidget):
    """It is hidden while it has no verdict, and dimmed while it is disabled."""

    def __init__(self, text_size: int = 13) -> None:
        super().__init__()
        self.verdict: Verdict | None = None
        self.is_rough, self._text_size = False, text_size
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.hide()

    def show_verdict(self, verdict: "Verdict | None", is_rough: bool = False) -> None:
        """Call this once the badge is in a layout, or it would show as a window of its own."""
        self.verdict, self.is_rough = verdict, is_rough
        self.setAccessibleName(_text(verdict, is_rough) if verdict else "")
        self.setAccessibleDescription(verdict.meaning if verdict else "")
        self.setToolTip(tooltip(verdict.meaning if verdict else ""))
        self.setVisible(verdict is not None)
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return badge_size(self.verdict, self.is_rough, self._text_size) if self.verdict else QSize(0, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.verdict:
            with QPainter(self) as painter:
                painter.setOpacity(1 if self.isEnabled() else 0.45)
                draw_badge(painter, 0, self.height() // 2, self.verdict, self.is_rough, self._text_size)
