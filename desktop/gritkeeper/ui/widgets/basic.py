"""Helpers that make standard widgets and layouts. They stop Qt from reading a user's text as HTML or as a mnemonic.

A `colour` is a name from colours.py. A button's `look` and an object's `name` select rules in resources/theme.qss.
"""

import html
import sys
from collections.abc import Callable, Mapping
from typing import Literal, TypeVar

from PySide6.QtCore import QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QAction, QFont, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QListWidget,
    QMenu,
    QMessageBox,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from gritkeeper.ui.widgets.theme import COLOUR, STRONG, caption_font, font, metrics

DELETE_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)  # a Mac's delete key reaches a widget as Backspace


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


class ComboBox(QComboBox):
    """A combo box that ignores the mouse wheel, so that scrolling the page does not change its value."""

    def __init__(self) -> None:
        super().__init__()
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
    widget.ensurePolished()  # Without this, the rows are measured without their padding.
    widget.addItems(items)
    return widget


def caption(text: str, colour: str = "muted") -> QLabel:
    return label(text, colour, caption_font())


def set_text_or_hide(widget: QLabel, text: str) -> None:
    widget.setText(text)
    widget.setVisible(bool(text))


def tooltip(text: str) -> str:
    return f'<p style="white-space:pre-wrap">{html.escape(text)}</p>' if text else ""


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

    def __init__(self, fill_menu: Callable[[QMenu], None], tip: str, look: str = "menu") -> None:
        super().__init__()
        self._fill_menu = fill_menu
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
        x, y = self.width() - 13, self.height() // 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(COLOUR["muted"], 1.6))
            painter.drawPolyline([QPoint(x - 4, y - 1), QPoint(x, y + 3), QPoint(x + 4, y - 1)])


def temporary_menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def fix_height(widget: QWidget, height: int) -> None:
    """Set a widget's height. Qt misses a change that is made during a layout, so the layout is redone afterwards."""
    if height != widget.maximumHeight():
        widget.setFixedHeight(height)
        if (page := widget.parentWidget()) and (layout := page.layout()):
            call_soon(layout, layout.invalidate)


def set_style_property(widget: QWidget, name: str, value: bool | str) -> None:
    """Set a property that the style sheet selects by, and apply the sheet again."""
    if (widget.property(name) or False) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


LayoutItem = QWidget | QLayout | None  # None adds a stretch
_BoxT = TypeVar("_BoxT", QHBoxLayout, QVBoxLayout)


def _filled(layout: _BoxT, items: tuple[LayoutItem, ...], gap: int, margins: tuple[int, int]) -> _BoxT:
    layout.setSpacing(gap)
    layout.setContentsMargins(*margins, *margins)  # they are (horizontal, vertical)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


def hbox(*items: LayoutItem, gap: int = 8, margins: tuple[int, int] = (0, 0)) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, gap, margins)


def vbox(*items: LayoutItem, gap: int = 8, margins: tuple[int, int] = (0, 0)) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, gap, margins)


def container(layout: QLayout, name: str = "") -> QWidget:
    widget = QWidget()
    widget.setObjectName(name)
    widget.setLayout(layout)
    return widget


def scroll_area(layout: QLayout, name: str = "bare") -> QScrollArea:
    area = QScrollArea()
    area.setObjectName(name)
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(container(layout, f"{name}_page"))
    return area


def clear_layout(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def show_message_box(
    parent: QWidget, text: str, fixes: Mapping[str, Callable[[], object]] = {}, is_good_news: bool = False
) -> None:
    """Open a message box, unless the same one is open. `fixes` maps the text of each extra button to what it does."""
    if any(box.isVisible() and box.text() == text for box in parent.window().findChildren(QMessageBox)):
        return
    icon = QMessageBox.Icon.Information if is_good_news else QMessageBox.Icon.Warning
    box = QMessageBox(icon, "Gritkeeper", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for name, fix in fixes.items():
        # The fix runs after the box has closed, because it may delete the box's parent.
        fix_button = box.addButton(button_text(name), QMessageBox.ButtonRole.AcceptRole)
        fix_button.clicked.connect(lambda _checked=False, fix=fix: call_soon(parent.window(), fix))
    # The default is never a fix: the box may open while the GM is typing a hit, and receive the Enter.
    box.setDefaultButton(box.addButton("Not now" if fixes else "OK", QMessageBox.ButtonRole.RejectRole))
    box.open()


def call_soon(context: QObject, call: Callable[[], object]) -> None:
    """Make the call from the event loop, unless `context` is deleted first. Report errors, which PySide would hide."""

    def call_and_report() -> None:
        try:
            call()
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)

    QTimer.singleShot(0, context, call_and_report)


def pane(layout: QLayout, side: Literal["left", "right"]) -> QFrame:
    frame = QFrame()
    frame.setObjectName(f"{side}_pane")
    frame.setLayout(layout)
    return frame


def empty_state(title: str, advice: str, *buttons: QWidget) -> QWidget:
    """Return the centred title, advice and buttons that a screen shows while it has nothing to list."""
    lines = ([label(title, face=font(18, STRONG))], [label(advice, "muted")], buttons)
    return container(vbox(None, *(hbox(None, *line, None) for line in lines), None, gap=12))


def shrinkable(widget: QLabel) -> QLabel:
    """Make the label wrap, and clip a long word instead of widening the page."""
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    widget.setWordWrap(True)
    return widget
