"""Short ways to lay widgets out. An object's `name` selects rules in resources/theme.qss."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLayout, QScrollArea, QVBoxLayout, QWidget

from gritkeeper.ui.widgets.labels import label
from gritkeeper.ui.widgets.theme import STRONG, font
from gritkeeper.ui.widgets.timers import call_soon


class Stretch(NamedTuple):
    """An item of a box that takes the spare room. Several share it in proportion to their factors."""

    item: QWidget | QLayout
    factor: int = 1


LayoutItem = QWidget | QLayout | Stretch | None  # None is empty space that stretches
_BoxT = TypeVar("_BoxT", QHBoxLayout, QVBoxLayout)


def _filled(layout: _BoxT, items: tuple[LayoutItem, ...], gap: int, margins: tuple[int, int]) -> _BoxT:
    layout.setSpacing(gap)
    layout.setContentsMargins(*margins, *margins)  # they are (horizontal, vertical)
    for entry in items:
        item, factor = entry if isinstance(entry, Stretch) else (entry, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, factor)
        else:
            layout.addWidget(item, factor)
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


def scroll_area(layout: QLayout, name: str = "bare", kind: type[QScrollArea] = QScrollArea) -> QScrollArea:
    area = kind()
    area.setObjectName(name)
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(container(layout, f"{name}_page"))
    return area


def steady_scroll_area(layout: QLayout, name: str) -> QScrollArea:
    """Return an area that always keeps room for its scroll bar, so that its page has one width.

    Use it for a page that can be shorter when it is narrower, as one with wrapped phrases can. Qt would otherwise
    resize such a page back and forth, with and without the bar, until the stack overflowed.
    """
    area = scroll_area(layout, name)
    area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
    bar = area.verticalScrollBar()
    bar.setEnabled(False)  # the style sheet draws nothing for a disabled bar
    bar.rangeChanged.connect(lambda _, maximum: bar.setEnabled(maximum > 0))
    return area


def pane(layout: QLayout, side: Literal["left", "right"]) -> QFrame:
    frame = QFrame()
    frame.setObjectName(f"{side}_pane")
    frame.setLayout(layout)
    return frame


def empty_state(title: str, advice: str, *buttons: QWidget) -> QWidget:
    """Return the centred title, advice and buttons that a screen shows while it has nothing to list."""
    lines = ([label(title, face=font(18, STRONG))], [label(advice, "muted")], buttons)
    return container(vbox(None, *(hbox(None, *line, None) for line in lines), None, gap=12))


def clear_layout(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():  # the widgets of a nested layout are not deleted, so put those in a `container`
            widget.hide()
            widget.deleteLater()


def fix_height(widget: QWidget, height: int) -> None:
    """Set a widget's height. Qt misses a change that is made during a layout, so the layout is redone afterwards."""
    if height != widget.maximumHeight():
        widget.setFixedHeight(height)
        if (page := widget.parentWidget()) and (layout := page.layout()):
            call_soon(layout, layout.invalidate)


class WrappingRow(QWidget):
    """Puts widgets side by side at their full widths, and starts a new line where the next does not fit."""

    def __init__(self, parent: QWidget, widgets: Iterable[QWidget], gap: int) -> None:
        super().__init__(parent)
        self._widgets, self._gap = list(widgets), gap
        for widget in self._widgets:
            widget.setParent(self)

    def arrange(self) -> None:
        """Call this after showing or hiding any of the widgets."""
        x, y, bottom = 0, self._gap, 0
        for widget in (each for each in self._widgets if not each.isHidden()):
            size = widget.sizeHint()
            if x and x + size.width() > self.width() and self.isVisible():  # until it is shown, it has no real width
                x, y = 0, bottom + self._gap
            widget.setGeometry(x, y, min(size.width(), self.width()), size.height())
            x, bottom = x + size.width() + self._gap, max(bottom, y + size.height())
        fix_height(self, bottom + self._gap)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def showEvent(self, event: QShowEvent) -> None:
        call_soon(self, self.arrange)


@contextmanager
def one_layout_pass(widget: QWidget) -> Iterator[None]:
    """Lay the widget out once, afterwards. Qt would do so, with all its parents, for each child that is shown."""
    if not (layout := widget.layout()) or not layout.isEnabled():
        yield
        return
    layout.setEnabled(False)
    try:
        yield
    finally:
        layout.setEnabled(True)
        layout.invalidate()
