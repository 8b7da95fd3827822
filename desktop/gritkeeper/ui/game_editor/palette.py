"""The column of buttons beside a list of cards. Each adds one card."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from gritkeeper.definitions.editing.draft import GameDraft
from gritkeeper.ui.forms.form_area import form_area
from gritkeeper.ui.game_editor.emblems import Emblem, draw_emblem
from gritkeeper.ui.widgets.labels import caption
from gritkeeper.ui.widgets.layouts import hbox, vbox
from gritkeeper.ui.widgets.painting import ANTIALIASING, draw_box, draw_text, pen
from gritkeeper.ui.widgets.theme import COLOUR, STRONG

_WIDTH, _BUTTON_HEIGHT = 232, 34


class PaletteItem(NamedTuple):
    name: str
    hint: str
    emblem: Emblem
    add: Callable[[GameDraft], int]  # returns the position of the new card


class _ItemButton(QAbstractButton):
    def __init__(self, item: PaletteItem) -> None:
        super().__init__()
        self._item = item
        self.setText(item.name)
        self.setAccessibleName(f"Add {item.name}")
        self.setAccessibleDescription(item.hint)
        self.setFixedHeight(_BUTTON_HEIGHT)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(ANTIALIASING)
            is_lit = self.underMouse() or self.hasFocus()
            if is_lit:
                draw_box(painter, self.rect(), COLOUR["raised"], 7, pen("armor") if self.hasFocus() else None)
                draw_text(painter, self.width() - 17, 10, self.width(), "+", "muted", 15, STRONG)
            draw_emblem(painter, QRectF(4, 4, 26, 26), self._item.emblem)
            draw_text(painter, 38, 10, self.width() - 4, self._item.name, size=13, weight=STRONG)
            draw_text(painter, 38, 24, self.width() - 4, self._item.hint, "muted", size=11)


class Palette(QWidget):
    chosen = Signal(object)  # the item's `add`

    def __init__(self, title: str, items: Iterable[PaletteItem]) -> None:
        super().__init__()
        buttons = []
        for item in items:
            buttons.append(_ItemButton(item))
            buttons[-1].clicked.connect(partial(self._choose, item))
        self.setFixedWidth(_WIDTH)
        column = vbox(hbox(caption(title), margins=(4, 3)), *buttons, None, gap=0, margins=(10, 8))
        self.setLayout(vbox(form_area(column)))

    def _choose(self, item: PaletteItem) -> None:
        self.chosen.emit(item.add)
