"""The chips, which the GM drags onto a row or clicks to put in the tray's field, and the widget that lays them out."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QSizePolicy, QWidget

from gritkeeper.pending.pending_action import PendingAction
from gritkeeper.ui.board.table.drag_drop import start_drag
from gritkeeper.ui.widgets.condition_chip import ChipStyle, chip_width, draw_condition_chip
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.labels import tooltip
from gritkeeper.ui.widgets.layouts import fix_height
from gritkeeper.ui.widgets.painting import ANTIALIASING, draw_box, draw_text, pen, text_width
from gritkeeper.ui.widgets.theme import COLOUR, STRONG

CHIP_HEIGHT = 34
_GAP, _GRIP_WIDTH, _MAX_WIDTH, _MORE_BUTTON_ROOM = 5, 10, 280, 44


class Chip(QAbstractButton):
    """A button that can be dragged. `make_action` makes the pending action when a drag starts."""

    focus_policy = Qt.FocusPolicy.TabFocus

    def __init__(
        self, text: str, make_action: Callable[[], PendingAction], on_click: Callable[[], object], tip: str = ""
    ) -> None:
        super().__init__()
        self.make_action = make_action
        self.colour, self.small_print, self._tip = "text", "", tip
        self.min_text_width = 0
        self._pressed_at = QPoint()
        self.captions = (text, text)  # the full one, and a short one for when the chips do not all fit
        self.set_caption(text)
        self.setToolTip(tooltip(tip))
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setFocusPolicy(self.focus_policy)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: on_click())

    def set_caption(self, text: str) -> None:
        self.caption = text
        self.setAccessibleName(text)
        if self.sizeHint() != self.size():
            self.updateGeometry()
        self.update()

    def set_small_print(self, text: str, description: str) -> None:
        """Show text under the caption. The chip does not grow for it, so that no chip moves from under the mouse."""
        if (text, description) != (self.small_print, self.accessibleDescription()):
            self.small_print = text
            self.setAccessibleDescription(description)
            self.setToolTip(tooltip(f"{self._tip}\n{description}".strip()))
            self.update()

    def sizeHint(self) -> QSize:
        width = max(self.min_text_width, text_width(self.caption, 14, STRONG))
        return QSize(min(_MAX_WIDTH, width + 22 + _GRIP_WIDTH), CHIP_HEIGHT)

    def minimumSizeHint(self) -> QSize:
        return QSize(min(70, self.sizeHint().width()), self.sizeHint().height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position().toPoint()
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        distance = (event.position().toPoint() - self._pressed_at).manhattanLength()
        if self.isDown() and distance >= QApplication.startDragDistance():
            self.setDown(False)
            pending = self.make_action()
            start_drag(self, pending, pending.caption)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(ANTIALIASING)
            painter.setOpacity(1 if self.isEnabled() else 0.4)
            self.draw(painter, self.rect())

    def draw(self, painter: QPainter, rect: QRect) -> None:
        self.draw_background(painter, rect)
        left, middle = 11 + _GRIP_WIDTH, rect.center().y() + 1
        for dot in range(6):  # the grip
            painter.fillRect(9 + 4 * (dot % 2), middle - 5 + 4 * (dot // 2), 2, 2, COLOUR[self.colour])
        caption_y = middle - 7 if self.small_print else middle
        draw_text(painter, left, caption_y, rect.right() - 7, self.caption, self.colour, 14, STRONG)
        if self.small_print:
            parts, right = self.small_print.split(" · "), rect.right() - 3
            while len(parts) > 1 and text_width(" · ".join(parts), 11) > right - left:
                parts.pop()  # a number that was cut short would mislead
            draw_text(painter, left, middle + 8, right, " · ".join(parts), "guard", 11)

    def draw_background(self, painter: QPainter, rect: QRect) -> None:
        border = "edge" if self.colour == "text" else self.colour
        fill = COLOUR["selected" if self.underMouse() else "raised"]
        draw_box(painter, rect, fill, 7, pen("armor" if self.hasFocus() else border))


class NumberChip(Chip):
    focus_policy = Qt.FocusPolicy.NoFocus  # typing the number is quicker than tabbing to it

    def sizeHint(self) -> QSize:
        return QSize(CHIP_HEIGHT + 2, CHIP_HEIGHT)

    def minimumSizeHint(self) -> QSize:
        return QSize(27, CHIP_HEIGHT)

    def draw(self, painter: QPainter, rect: QRect) -> None:
        self.draw_background(painter, rect)
        x = (rect.width() - text_width(self.caption, 14, STRONG)) // 2
        draw_text(painter, x, rect.center().y() + 1, rect.right(), self.caption, self.colour, 14, STRONG)


class ConditionChip(Chip):
    chip_style: ChipStyle = "reminder"

    def sizeHint(self) -> QSize:
        return QSize(min(_MAX_WIDTH, chip_width(self.caption)), 24)

    def draw(self, painter: QPainter, rect: QRect) -> None:
        draw_condition_chip(painter, 0, 12, rect.width(), self.caption, self.chip_style, new=self.hasFocus())


class ChipRow(QWidget):
    """Wraps chips like words. Given `show_all`, it keeps to one line instead, with a "+3" button for the rest."""

    def __init__(self, show_all: Callable[[], object] | None = None) -> None:
        super().__init__()
        self.chips: list[QWidget] = []
        self._more_button = button("", show_all, "link", "All of them") if show_all else None
        if self._more_button:
            self._more_button.setParent(self)
            self._more_button.hide()
            self.setMinimumSize(_MORE_BUTTON_ROOM, CHIP_HEIGHT)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def fill(self, chips: Iterable[QWidget]) -> None:
        for chip in self.chips:
            chip.hide()
            chip.deleteLater()
        self.chips = list(chips)
        for chip in self.chips:
            chip.setParent(self)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _try_captions(self, short: bool) -> bool:
        """Give the chips their full or their short captions, and return whether they then fit on one line."""
        for chip in self.chips:
            if isinstance(chip, Chip):
                full_caption, short_caption = chip.captions
                chip.set_caption(short_caption if short else full_caption)
        return sum(chip.sizeHint().width() + _GAP for chip in self.chips) - _GAP <= self.width()

    def _arrange(self) -> None:
        x = y = bottom = hidden_count = 0
        room, more_button = self.width(), self._more_button
        if more_button and not (self._try_captions(short=False) or self._try_captions(short=True)):
            room -= _MORE_BUTTON_ROOM
        for chip in self.chips:
            size = chip.sizeHint().boundedTo(QSize(room, CHIP_HEIGHT))
            overflows = x > 0 and x + size.width() > room
            if more_button and (overflows or hidden_count):
                chip.hide()
                hidden_count += 1
            else:
                x, y = (0, bottom + _GAP) if overflows else (x, y)
                chip.show()
                chip.setGeometry(QRect(QPoint(x, y), size))
                x, bottom = x + size.width() + _GAP, y + size.height()
        if more_button:
            more_button.setText(f"+{hidden_count}")
            more_button.setGeometry(x, 0, _MORE_BUTTON_ROOM - _GAP, CHIP_HEIGHT)
            more_button.setVisible(hidden_count > 0)
        else:
            fix_height(self, bottom)
