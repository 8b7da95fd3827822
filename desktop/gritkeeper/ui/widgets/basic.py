"""Stock widgets, made so that users' text stays text: Qt would guess at HTML, and eat ampersands."""

import html
import sys
from collections.abc import Callable, Mapping
from typing import Literal

from PySide6.QtCore import QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QAction, QFont, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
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
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    made.setFont(face or font())
    made.setProperty("tint", colour)
    return made


class OneLine(QLabel):
    """It asks for no room, and is cut short to fit what it gets."""

    def __init__(self, colour: str, size: int) -> None:
        super().__init__()
        self._colour = colour
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setFont(font(size))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(COLOUR[self._colour])
            shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, shown * (self.width() > 50))


class Choice(QComboBox):
    """The wheel scrolls the page that it is on, and changes nothing."""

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


def caption(text: str, colour: str = "muted") -> QLabel:
    return label(text, colour, caption_font())


def say(line: QLabel, text: str) -> None:
    """For a label that takes no room while it has nothing to say."""
    line.setText(text)
    line.setVisible(bool(text))


def tooltip(text: str) -> str:
    return f'<p style="white-space:pre-wrap">{html.escape(text)}</p>' if text else ""


def key_name(key: str) -> str:
    """Return a key as this system writes it. For "Ctrl+S" that is ⌘S on a Mac."""
    return QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)


def literal(text: str, widest: int = 420) -> str:
    """For a button or a menu item."""
    return metrics().elidedText(text, Qt.TextElideMode.ElideRight, widest).replace("&", "&&")


def button(text: str, clicked: Callable[[], object] | None = None, look: str = "", tip: str = "") -> QPushButton:
    made = QPushButton(literal(text))
    made.setProperty("look", look)
    made.setToolTip(tooltip(tip))
    made.setAutoDefault(False)
    # A click must not take the keys away from the table or from a field.
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if clicked:
        made.clicked.connect(lambda: clicked())
    return made


class ActionButton(QPushButton):
    def __init__(self, action: QAction, text: str | None) -> None:
        super().__init__()
        self.followed, self._text = action, text
        self.clicked.connect(action.trigger)
        action.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        key = self.followed.shortcut().toString()
        hint = f"  ({key})" * (len(key) == 1 and self._text is None)
        self.setText(self.followed.text() + hint if self._text is None else literal(self._text))
        self.setEnabled(self.followed.isEnabled())
        self.setToolTip(self.followed.toolTip())
        self.setAccessibleName(self.followed.iconText())


def action_button(action: QAction, text: str | None = None, look: str = "") -> QPushButton:
    made = ActionButton(action, text)
    made.setProperty("look", look)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return made


class MenuButton(QPushButton):
    """Opens a menu that is filled afresh each time. Styles differ on where their own arrow goes, so it draws one."""

    def __init__(self, fill: Callable[[QMenu], None], tip: str, look: str = "menu") -> None:
        super().__init__()
        self._fill = fill
        self.choices = QMenu(self)
        self.setProperty("look", look)
        self.setToolTip(tooltip(tip))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(self._offer)

    def _offer(self) -> None:
        self.choices.clear()
        self._fill(self.choices)
        self.choices.popup(self.mapToGlobal(QPoint(0, self.height() + 2)))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        x, y = self.width() - 13, self.height() // 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(COLOUR["muted"], 1.6))
            painter.drawPolyline([QPoint(x - 4, y - 1), QPoint(x, y + 3), QPoint(x + 4, y - 1)])


def passing_menu(parent: QWidget) -> QMenu:
    """One that is shown once."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def fix_height(widget: QWidget, height: int) -> None:
    """For a widget that wraps. A change made while its page is being laid out goes unnoticed, so it is said again."""
    if height != widget.maximumHeight():
        widget.setFixedHeight(height)
        if (page := widget.parentWidget()) and (layout := page.layout()):
            soon(layout, layout.invalidate)


def restyle(widget: QWidget, name: str, value: bool | str) -> None:
    """Sets a property that the style sheet selects by."""
    if (widget.property(name) or False) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


Item = QWidget | QLayout | None  # None stretches


def _fill(layout: QHBoxLayout | QVBoxLayout, items: tuple[Item, ...], gap: int, margins: tuple[int, int]) -> None:
    layout.setSpacing(gap)
    layout.setContentsMargins(*margins, *margins)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)


def hbox(*items: Item, gap: int = 8, margins: tuple[int, int] = (0, 0)) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, items, gap, margins)
    return layout


def vbox(*items: Item, gap: int = 8, margins: tuple[int, int] = (0, 0)) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, items, gap, margins)
    return layout


def container(layout: QLayout, name: str = "") -> QWidget:
    widget = QWidget()
    widget.setObjectName(name)
    widget.setLayout(layout)
    return widget


def scrolling(layout: QLayout, name: str = "bare") -> QScrollArea:
    area = QScrollArea()
    area.setObjectName(name)
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(container(layout, f"{name}_page"))
    return area


def empty(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def tell(parent: QWidget, text: str, ways: Mapping[str, Callable[[], object]] = {}, is_good_news: bool = False) -> None:
    """With a button for each way on. The same news is not shown twice at once."""
    if any(box.isVisible() and box.text() == text for box in parent.window().findChildren(QMessageBox)):
        return
    box = QMessageBox(
        QMessageBox.Icon.Information if is_good_news else QMessageBox.Icon.Warning, "Gritkeeper", "", parent=parent
    )
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for name, way in ways.items():
        # Queued, so that the box has gone: a way on may take its parent away.
        taken = box.addButton(literal(name), QMessageBox.ButtonRole.AcceptRole)
        taken.clicked.connect(lambda _=False, way=way: soon(parent.window(), way))
    # Never a way on: the box may come up while a hit is being typed, and take its Enter.
    box.setDefaultButton(box.addButton("Not now" if ways else "OK", QMessageBox.ButtonRole.RejectRole))
    box.open()


def soon(context: QObject, call: Callable[[], object]) -> None:
    """From the event loop, if the context still lives. PySide alone would swallow what it raises."""

    def reported() -> None:
        try:
            call()
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)

    QTimer.singleShot(0, context, reported)


def pane(layout: QLayout, side: Literal["left", "right"]) -> QFrame:
    frame = QFrame()
    frame.setObjectName(f"{side}_pane")
    frame.setLayout(layout)
    return frame


def invitation(title: str, advice: str, *buttons: QWidget) -> QWidget:
    """What an empty screen says."""
    lines = ([label(title, face=font(18, STRONG))], [label(advice, "muted")], buttons)
    return container(vbox(None, *(hbox(None, *line, None) for line in lines), None, gap=12))


def shrinkable(text: QLabel) -> QLabel:
    """A long word is cut, and does not widen the page."""
    text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    text.setWordWrap(True)
    return text
