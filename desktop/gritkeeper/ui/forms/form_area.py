"""The scrolling area of a long form."""

from PySide6.QtCore import QEvent, Qt, Slot
from PySide6.QtWidgets import QApplication, QLayout, QScrollArea, QWidget

from gritkeeper.ui.widgets.layouts import scroll_area
from gritkeeper.ui.widgets.timers import call_soon


class FormArea(QScrollArea):
    """Scrolls to each field that gets the focus. Qt does that only for a Tab from another field in the same area."""

    def __init__(self) -> None:
        super().__init__()
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._on_focus_changed)

    @Slot(QWidget, QWidget)
    def _on_focus_changed(self, old: QWidget | None, new: QWidget | None) -> None:
        # A field that is clicked must stay under the pointer, and coming back to the window must move nothing.
        if old and new and self.isAncestorOf(new) and QApplication.mouseButtons() == Qt.MouseButton.NoButton:
            call_soon(self, self.show_focus)

    def show_focus(self) -> None:
        for _ in range(3):  # a row that was just added has its place only once each layout around it has grown
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        if focused := self.window().focusWidget():
            self.ensureWidgetVisible(focused)  # which ignores a widget outside the area


def form_area(layout: QLayout, name: str = "bare") -> QScrollArea:
    return scroll_area(layout, name, FormArea)
