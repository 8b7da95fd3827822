"""One clock in the strip above the table: its name, its segments, and buttons that move it."""

from functools import partial

from PySide6.QtCore import QEvent, QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFont, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QWidget

from gritkeeper.domain.fight.clocks import Clock
from gritkeeper.domain.names import join_nonempty
from gritkeeper.ui.widgets.controls import DELETE_KEYS, button, temporary_menu
from gritkeeper.ui.widgets.labels import tooltip
from gritkeeper.ui.widgets.painting import ANTIALIASING, draw_box, draw_text, pen, text_width, unfilled
from gritkeeper.ui.widgets.theme import COLOUR, STRONG, font, metrics

CLOCK_HEIGHT = 26
_PADDING, _GAP, _BUTTON_WIDTH, _SEGMENT_HEIGHT, _SEGMENT_PITCH, _MIN_PITCH_WITH_GAPS = 5, 8, 22, 11, 19, 6
_MAX_NAME_WIDTH, _MAX_SEGMENTS_WIDTH = {False: 200, True: 132}, {False: 192, True: 60}  # by whether it is compact
_STEPS = {Qt.Key.Key_Plus: 1, Qt.Key.Key_Equal: 1, Qt.Key.Key_Minus: -1}
_OFFSETS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}
_EDIT_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2, Qt.Key.Key_E)
_HELP = "Click a segment to fill up to it, or the name to edit. Keys: + and −, Enter to edit, Del to remove."


def describe_clock(clock: Clock) -> str:
    return join_nonempty(
        ", ",
        "full" if clock.is_full else f"{clock.filled} of {clock.size}",
        "each round" if clock.each_round else "",
        "campaign" if clock.of_campaign else "",
        "secret" if clock.secret else "",
    )


class ClockView(QWidget):
    """A click leaves the focus where it was, so that + and − go on typing into the tray."""

    move_requested = Signal(int)  # by so many segments
    edit_requested = Signal()
    removal_requested = Signal()
    neighbour_requested = Signal(int)  # -1 for the clock before it, or 1 for the one after

    def __init__(self, parent: QWidget, clock: Clock) -> None:
        super().__init__(parent)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.back, self.forward = self._step_button("−", -1), self._step_button("+", 1)
        self.show_clock(clock, is_compact=False)

    def _step_button(self, text: str, steps: int) -> QPushButton:
        widget = button(text, partial(self.move_requested.emit, steps), "link")
        widget.setParent(self)
        widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        widget.setStyleSheet("padding: 0")
        widget.setFixedSize(_BUTTON_WIDTH, _BUTTON_WIDTH)
        return widget

    def show_clock(self, clock: Clock, is_compact: bool) -> None:
        """Show the clock, and take the width that it needs. A compact one has fewer words, and no buttons."""
        self.clock, description = clock, describe_clock(clock)
        self._name = metrics(13, STRONG).elidedText(
            clock.name, Qt.TextElideMode.ElideRight, _MAX_NAME_WIDTH[is_compact]
        )
        self._note = f"{clock.filled}/{clock.size}" if is_compact else description
        left = _PADDING + text_width(self._name, 13, STRONG) + _GAP
        width = min(clock.size * _SEGMENT_PITCH, _MAX_SEGMENTS_WIDTH[is_compact])
        self._segments = QRectF(left, (CLOCK_HEIGHT - _SEGMENT_HEIGHT) // 2, width, _SEGMENT_HEIGHT)
        # The buttons come before the note, whose width changes, so that they stay under the pointer.
        self._note_left = left + width + 2
        for widget, verb in ((self.back, "Turn back"), (self.forward, "Advance")):
            widget.setAccessibleName(f"{verb} {clock.name}")
            widget.setVisible(not is_compact)
            widget.move(self._note_left, (CLOCK_HEIGHT - _BUTTON_WIDTH) // 2)
            self._note_left += 0 if is_compact else _BUTTON_WIDTH
        self._note_left += 3
        self.back.setEnabled(clock.filled > 0)
        self.forward.setEnabled(not clock.is_full)
        widest = f"{clock.size}/{clock.size}" if is_compact else describe_clock(_one_short_of_full(clock))
        note_width = max(text_width(self._note, 12), text_width(widest, 12))
        self.setFixedSize(self._note_left + note_width + _PADDING + 3, CLOCK_HEIGHT)
        self.setAccessibleName(f"Clock {clock.name}: {description}")
        self.setAccessibleDescription(_HELP)
        self.setToolTip(tooltip(f"{clock.name}: {description}\n{_HELP}"))
        self.update()

    def segment_rect(self, index: int) -> QRectF:
        pitch = self._segments.width() / self.clock.size
        return QRectF(self._segments.left() + index * pitch, self._segments.top(), pitch, _SEGMENT_HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        clock, middle = self.clock, CLOCK_HEIGHT // 2
        fill = COLOUR["alert_fill" if clock.is_full else "armor_2"]
        with QPainter(self) as painter:
            painter.setRenderHint(ANTIALIASING)
            if self.hasFocus():
                draw_box(painter, self.rect(), None, 5, pen("armor"))
            name_font = QFont(font(13, STRONG))
            name_font.setItalic(clock.secret)
            painter.setFont(name_font)
            painter.setPen(COLOUR["text"])
            painter.drawText(_PADDING, middle + 5, self._name)
            if (pitch := self.segment_rect(0).width()) >= _MIN_PITCH_WITH_GAPS:
                for index in range(clock.size):
                    segment = self.segment_rect(index).adjusted(0, 0, -2, 0)
                    draw_box(painter, segment, fill if index < clock.filled else unfilled(), 2)
            else:
                draw_box(painter, self._segments, unfilled(), 2)
                draw_box(painter, self._segments.adjusted(0, 0, (clock.filled - clock.size) * pitch, 0), fill, 2)
            colour = "alert" if clock.is_full else "muted"
            draw_text(painter, self._note_left, middle, self.width(), self._note, colour, 12)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        x, filled = event.position().x(), self.clock.filled
        if x < self._segments.left() - _GAP / 2:
            self.edit_requested.emit()
        elif self._segments.left() <= x < self._segments.right():
            number = int((x - self._segments.left()) / self.segment_rect(0).width()) + 1
            self.move_requested.emit(-1 if number == filled else number - filled)  # the last filled one empties

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Ignore the second click, which would empty the segment that the first has filled."""

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = temporary_menu(self.window())
        menu.addAction("Advance", partial(self.move_requested.emit, 1)).setEnabled(not self.clock.is_full)
        menu.addAction("Turn back", partial(self.move_requested.emit, -1)).setEnabled(self.clock.filled > 0)
        menu.addAction("Edit…", self.edit_requested.emit)
        menu.addAction("Remove", self.removal_requested.emit)
        menu.popup(self.mapToGlobal(QPoint(event.pos().x(), self.height())))

    def event(self, event: QEvent) -> bool:
        # Without this, + would go to the tray, and Del would remove the selected combatant.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and _is_own_key(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not _is_own_key(event):
            super().keyPressEvent(event)
        elif (key := Qt.Key(event.key())) in _STEPS:
            self.move_requested.emit(_STEPS[key])
        elif key in _OFFSETS:
            self.neighbour_requested.emit(_OFFSETS[key])
        elif key in _EDIT_KEYS:
            self.edit_requested.emit()
        elif not event.isAutoRepeat():
            self.removal_requested.emit()


def _one_short_of_full(clock: Clock) -> Clock:
    return clock.model_copy(update={"filled": clock.size - 1})


def _is_own_key(event: QKeyEvent) -> bool:
    is_chord = event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
    return not is_chord and event.key() in (*_STEPS, *_OFFSETS, *_EDIT_KEYS, *DELETE_KEYS)
