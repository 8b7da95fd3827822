"""The tray's text field, which turns Esc, Enter, Tab, Up and Down into signals."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit


class EntryField(QLineEdit):
    cancelled = Signal()
    entered = Signal(bool)  # whether Shift was held
    arrow_pressed = Signal(int)  # 1 for Down, -1 for Up
    tab_pressed = Signal(int)  # 1 for Tab, -1 for Shift+Tab
    focus_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.captures_tab = False  # while this is false, Tab moves the focus as usual
        self.is_typing = False  # like `hasFocus`, but it stays true while a menu is open
        self.setPlaceholderText("7, 2d6+3 fire, +4, 7@name, /roll d20")
        self.setAcceptDrops(False)  # the window imports what is dropped
        self.setAccessibleName("Damage, healing, an attack or a condition")

    def event(self, event: QEvent) -> bool:
        if not (event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent)):
            return super().event(event)
        if event.key() == Qt.Key.Key_Escape:
            self.cancelled.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered.emit(Qt.KeyboardModifier.ShiftModifier in event.modifiers())
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.arrow_pressed.emit(1 if event.key() == Qt.Key.Key_Down else -1)
        elif event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab) and self.captures_tab:
            self.tab_pressed.emit(1 if event.key() == Qt.Key.Key_Tab else -1)
        else:
            return super().event(event)
        return True

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.is_typing = True
        self.focus_changed.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.is_typing = False
            self.focus_changed.emit()
