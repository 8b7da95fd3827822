"""Labels and tooltips that show a user's text as it was typed. Left to itself, Qt would guess that some is HTML.

A `colour` is a name from colours.py. For `label` and `caption`, any but "text" needs a `tint` rule in theme.qss.
"""

import html

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from gritkeeper.ui.widgets.theme import COLOUR, caption_font, font


def label(text: str = "", colour: str = "text", face: QFont | None = None, wrap: bool = False) -> QLabel:
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setWordWrap(wrap)
    widget.setFont(face or font())
    widget.setProperty("tint", colour)
    return widget


class ElidedLabel(QLabel):
    """A one-line label that asks for no width, and is elided to fit the width that it gets."""

    def __init__(self, colour: str, size: int) -> None:
        super().__init__()
        self._colour = colour
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setFont(font(size))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.width() > 50:  # any narrower, it would show little but the ellipsis
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
            with QPainter(self) as painter:
                painter.setPen(COLOUR[self._colour])
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


def caption(text: str, colour: str = "muted") -> QLabel:
    return label(text, colour, caption_font())


def shrinkable(widget: QLabel) -> QLabel:
    """Make the label wrap, and clip a long word instead of widening the page."""
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    widget.setWordWrap(True)
    return widget


def set_text_or_hide(widget: QLabel, text: str) -> None:
    widget.setText(text)
    widget.setVisible(bool(text))


def set_style_property(widget: QWidget, name: str, value: bool | str) -> None:
    """Set a property that the style sheet selects by, and apply the sheet again."""
    if (widget.property(name) or False) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def tooltip(text: str) -> str:
    return f'<p style="white-space:pre-wrap">{html.escape(text)}</p>' if text else ""
