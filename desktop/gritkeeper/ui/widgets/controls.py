"""Buttons, menus and lists of choices. A button's `look` and an object's `name` select rules in resources/theme.qss."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QComboBox, QListWidget, QMenu, QPushButton, QWidget

from gritkeeper.ui.widgets.labels import tooltip
from gritkeeper.ui.widgets.theme import COLOUR, metrics

DELETE_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)  # a Mac's delete key reaches a widget as Backspace


def key_name(key: str) -> str:
    """Return a key as this system writes it. For "Ctrl+S" that is ⌘S on a Mac."""
    return QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)


def button_text(text: str, max_width: int = 420) -> str:
    """Return the text as a button or a menu item needs it: elided, and with each ampersand doubled."""
    return metrics().elidedText(text, Qt.TextElideMode.ElideRight, max_width).replace("&", "&&")


def button(text: str, clicked: Callable[[], object] | None = None, look: str = "", tip: str = "") -> QPushButton:
    widget = QPushButton(button_text(text))
    widget.setProperty("look", look)
    widget.setToolTip(tooltip(tip))
    widget.setAutoDefault(False)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click must not take the focus from the table or from a field
    if clicked:
        widget.clicked.connect(lambda: clicked())  # the lambda drops Qt's `checked` argument
    return widget


class ActionButton(QPushButton):
    """Triggers an action, and mirrors its state. With no text of its own, it shows the action's text and key."""

    def __init__(self, action: QAction, text: str | None) -> None:
        super().__init__()
        self.action, self._text = action, text
        self.clicked.connect(action.trigger)
        action.changed.connect(self._mirror_action)
        self._mirror_action()

    def _mirror_action(self) -> None:
        key = self.action.shortcut().toString()
        hint = f"  ({key})" if len(key) == 1 else ""
        self.setText(self.action.text() + hint if self._text is None else button_text(self._text))
        self.setEnabled(self.action.isEnabled())
        self.setToolTip(self.action.toolTip())
        self.setAccessibleName(self.action.iconText())


def action_button(action: QAction, text: str | None = None, look: str = "") -> QPushButton:
    widget = ActionButton(action, text)
    widget.setProperty("look", look)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget


class MenuButton(QPushButton):
    """Opens a menu that is filled afresh each time. Styles differ on where their own arrow goes, so it draws one."""

    def __init__(
        self, fill_menu: Callable[[QMenu], None], tip: str, look: str = "menu", has_arrow: bool = True
    ) -> None:
        super().__init__()
        self._fill_menu, self._has_arrow = fill_menu, has_arrow
        self.popup_menu = QMenu(self)
        self.setProperty("look", look)
        self.setToolTip(tooltip(tip))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(self._open_menu)

    def _open_menu(self) -> None:
        self.popup_menu.clear()
        self._fill_menu(self.popup_menu)
        self.popup_menu.popup(self.mapToGlobal(QPoint(0, self.height() + 2)))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._has_arrow:
            return
        x, y = self.width() - 13, self.height() // 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(COLOUR["muted"], 1.6))
            painter.drawPolyline([QPoint(x - 4, y - 1), QPoint(x, y + 3), QPoint(x + 4, y - 1)])


def temporary_menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def add_checkable(menu: QMenu, text: str, triggered: Callable[[], object], is_checked: bool) -> None:
    item = menu.addAction(text, triggered)
    item.setCheckable(True)
    item.setChecked(is_checked)


class ComboBox(QComboBox):
    """A combo box that ignores the mouse wheel, so that scrolling the page does not change its value."""

    def __init__(self, accessible_name: str, items: Iterable[str] = ()) -> None:
        super().__init__()
        self.setAccessibleName(accessible_name)
        self.addItems(list(items))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Qt would search the list for the character of a chord such as Ctrl+é, which is AZERTY's Ctrl+2.
        if event.modifiers() == Qt.KeyboardModifier.ControlModifier and event.text() and event.text().isprintable():
            event.ignore()
        else:
            super().keyPressEvent(event)


def list_widget(name: str, accessible_name: str, items: list[str]) -> QListWidget:
    widget = QListWidget()
    widget.setObjectName(name)
    widget.setAccessibleName(accessible_name)
    widget.setWordWrap(True)
    widget.setTextElideMode(Qt.TextElideMode.ElideNone)  # or the focused row, with its border, is cut to one line
    widget.ensurePolished()  # Without this, the rows are measured without their padding.
    widget.addItems(items)
    return widget
