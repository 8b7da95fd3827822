"""Things to pick up: drag one onto a row, or click it to put it in the tray's field."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QSizePolicy, QWidget

from gritkeeper.pending.pending_action import PendingAction
from gritkeeper.ui.board.table.drag_drop import drag
from gritkeeper.ui.widgets.basic import button, fix_height, tooltip
from gritkeeper.ui.widgets.painting import SMOOTH, Look, box, chip_width, condition_chip, pen, text_width, write
from gritkeeper.ui.widgets.theme import COLOUR, STRONG

HEIGHT, GAP, _GRIP, _WIDEST = 34, 5, 10, 280


class Chip(QAbstractButton):
    def __init__(
        self, text: str, pick_up: Callable[[], PendingAction], load: Callable[[], object], tip: str = ""
    ) -> None:
        super().__init__()
        self.pick_up = pick_up
        self.colour, self.small_print, self._tip = "text", "", tip
        self._note_width = self.least_width = 0
        self._pressed_at = QPoint()
        self.captions = (text, text)  # with room, and without
        self.set_caption(text)
        self.setToolTip(tooltip(tip))
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: load())

    def set_caption(self, text: str) -> None:
        self.caption = text
        self.setAccessibleName(text)
        if self.sizeHint() != self.size():
            self.updateGeometry()
        self.update()

    def set_small_print(self, brief: str, in_full: str) -> None:
        """Under its caption. It takes no more room for it, so that no chip moves from under the mouse."""
        if (brief, in_full) != (self.small_print, self.accessibleDescription()):
            self.small_print = brief
            self.setAccessibleDescription(in_full)
            self.setToolTip(tooltip(f"{self._tip}\n{in_full}".strip()))
            self.update()

    def set_note(self, text: str) -> None:
        """Small print that stays, and so has room made for it."""
        self.small_print, self._note_width = text, text_width(text, 11)
        self.setAccessibleDescription(text)

    def sizeHint(self) -> QSize:
        return QSize(
            min(_WIDEST, max(self._note_width, self.least_width, text_width(self.caption, 14, STRONG)) + 22 + _GRIP),
            HEIGHT,
        )

    def minimumSizeHint(self) -> QSize:
        return QSize(min(70, self.sizeHint().width()), self.sizeHint().height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position().toPoint()
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved = (event.position().toPoint() - self._pressed_at).manhattanLength()
        if self.isDown() and moved >= QApplication.startDragDistance():
            self.setDown(False)
            pending = self.pick_up()
            drag(self, pending, pending.caption)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(SMOOTH)
            painter.setOpacity(1 if self.isEnabled() else 0.4)
            self.draw(painter, self.rect())

    def draw(self, painter: QPainter, rect: QRect) -> None:
        self.draw_face(painter, rect)
        middle = rect.center().y() + 1
        for dot in range(6):
            painter.fillRect(9 + 4 * (dot % 2), middle - 5 + 4 * (dot // 2), 2, 2, COLOUR[self.colour])
        write(
            painter,
            11 + _GRIP,
            middle - 7 * bool(self.small_print),
            rect.right() - 7,
            self.caption,
            self.colour,
            14,
            STRONG,
        )
        if self.small_print:
            colour = "muted" if self._note_width else "guard"
            parts, room = self.small_print.split(" · "), rect.right() - 14 - _GRIP
            while len(parts) > 1 and text_width(" · ".join(parts), 11) > room:  # a figure cut short would mislead
                parts.pop()
            write(painter, 11 + _GRIP, middle + 8, rect.right() - 3, " · ".join(parts), colour, 11)

    def draw_face(self, painter: QPainter, rect: QRect) -> None:
        edge = "armor" if self.hasFocus() else "edge" if self.colour == "text" else self.colour
        box(painter, rect, COLOUR["selected" if self.underMouse() else "raised"], 7, pen(edge))


class NumberChip(Chip):
    def __init__(
        self, text: str, pick_up: Callable[[], PendingAction], load: Callable[[], object], tip: str = ""
    ) -> None:
        super().__init__(text, pick_up, load, tip)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # its digits are quicker than a dozen tabs

    def sizeHint(self) -> QSize:
        return QSize(HEIGHT + 2, HEIGHT)

    def minimumSizeHint(self) -> QSize:
        return QSize(27, HEIGHT)

    def draw(self, painter: QPainter, rect: QRect) -> None:
        self.draw_face(painter, rect)
        x = (rect.width() - text_width(self.caption, 14, STRONG)) // 2
        write(painter, x, rect.center().y() + 1, rect.right(), self.caption, self.colour, 14, STRONG)


class ConditionChip(Chip):
    look: Look = "reminder"

    def sizeHint(self) -> QSize:
        return QSize(min(_WIDEST, chip_width(self.caption)), 24)

    def draw(self, painter: QPainter, rect: QRect) -> None:
        condition_chip(painter, 0, 12, rect.width(), self.caption, self.look, new=self.hasFocus())


class Shelf(QWidget):
    """Lays chips out as words in a paragraph. Given `more`, it keeps to one line, and a button stands for the rest."""

    def __init__(self, more: Callable[[], object] | None = None) -> None:
        super().__init__()
        self.chips: list[QWidget] = []
        self.more = button("", more, "link", "All of them") if more else None
        if self.more:
            self.more.setParent(self)
            self.more.hide()
            self.setMinimumSize(44, HEIGHT)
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

    def _is_crowded(self) -> bool:
        return sum(chip.sizeHint().width() + GAP for chip in self.chips) - GAP > self.width()

    def _arrange(self) -> None:
        x = y = bottom = left_out = 0
        crowded = False
        for short in (0, 1) if self.more else ():
            for chip in self.chips:
                if isinstance(chip, Chip) and (not short or crowded):
                    chip.set_caption(chip.captions[short])
            crowded = self._is_crowded()
        room = self.width() - (44 if self.more and crowded else 0)
        for chip in self.chips:
            size = chip.sizeHint().boundedTo(QSize(room, HEIGHT))
            overflows = x > 0 and x + size.width() > room
            left_out += bool(self.more and (overflows or left_out))
            chip.setVisible(not left_out)
            if not left_out:
                x, y = (0, bottom + GAP) if overflows else (x, y)
                chip.setGeometry(QRect(QPoint(x, y), size))
                x, bottom = x + size.width() + GAP, y + size.height()
        if self.more:
            self.more.setText(f"+{left_out}")
            self.more.setGeometry(x, 0, 39, HEIGHT)
            self.more.setVisible(left_out > 0)
        else:
            fix_height(self, bottom)
