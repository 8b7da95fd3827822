"""A card with one large figure, in the style of the inspector's gauges."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from gritkeeper.domain.names import join_nonempty
from gritkeeper.ui.widgets.labels import tooltip
from gritkeeper.ui.widgets.painting import ANTIALIASING, draw_box, draw_text, pen
from gritkeeper.ui.widgets.theme import BOLD, COLOUR, STRONG


class FigureCard(QAbstractButton):
    def __init__(self, title: str, colour: str) -> None:
        super().__init__()
        self._title, self._colour = title, colour
        self.value = self.remark = ""
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.set_link("")

    def sizeHint(self) -> QSize:
        return QSize(130, 50)

    def fill(self, value: str, remark: str) -> None:
        self.value, self.remark = value, remark
        self.setAccessibleName(join_nonempty(" ", f"{self._title}: {value}", remark))
        self.update()

    def set_link(self, tip: str) -> None:
        """With a tip, the card can be clicked, and reached with Tab."""
        self.setToolTip(tooltip(tip))
        self.setEnabled(bool(tip))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if tip else Qt.FocusPolicy.NoFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor if tip else Qt.CursorShape.ArrowCursor)

    def paintEvent(self, event: QPaintEvent) -> None:
        outline = pen("armor") if self.hasFocus() else pen("edge") if self.isEnabled() else None
        right = self.width() - 6
        with QPainter(self) as painter:
            painter.setRenderHint(ANTIALIASING)
            draw_box(painter, self.rect(), COLOUR["ground"], 7, outline)
            draw_text(painter, 10, 14, right, self._title.upper(), self._colour, 11, STRONG)
            end = draw_text(painter, 10, 34, right, self.value, "faint" if self.value == "0" else "text", 19, BOLD)
            draw_text(painter, end + 6, 36, right, self.remark, "muted", 12)
