"""The tray's text field, and the keys that it gives meaning to."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit


class EntryField(QLineEdit):
    cancelled = Signal()
    stepped = Signal(int)
    retyped = Signal(int)
    focus_moved = Signal()
    entered = Signal(bool)  # whether with Shift

    def __init__(self) -> None:
        super().__init__()
        self.takes_tab = False  # only while the amount is bare, so Tab otherwise moves on as usual
        self.is_typing = False
        self.setPlaceholderText("7, 2d6+3 fire, +4, 7@name")
        self.setAccessibleName("Damage, healing, an attack or a condition")

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            key = event.key()
            if key == Qt.Key.Key_Escape:
                self.cancelled.emit()
                return True
            if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
                self.entered.emit(Qt.KeyboardModifier.ShiftModifier in event.modifiers())
                return True
            if key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
                self.stepped.emit(1 if key == Qt.Key.Key_Down else -1)
                return True
            if key in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab) and self.takes_tab:
                self.retyped.emit(1 if key == Qt.Key.Key_Tab else -1)
                return True
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.is_typing = True
        self.focus_moved.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        # A menu of the tray's is a pause in typing, and no end to it.
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.is_typing = False
            self.focus_moved.emit()
