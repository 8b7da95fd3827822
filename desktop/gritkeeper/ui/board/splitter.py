"""Two panes with a divider that the GM can drag. The preferences remember where it was left."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QSplitter, QSplitterHandle, QWidget

from gritkeeper.ui.settings.preferences import Preferences
from gritkeeper.ui.widgets.labels import tooltip

_MIN_SIDE_WIDTH, _DEFAULT_SIDE_WIDTHS, _SIDE_SHARE = 290, (318, 440), 0.26


class _Handle(QSplitterHandle):
    def __init__(self, splitter: "Splitter") -> None:
        super().__init__(splitter.orientation(), splitter)
        self._splitter = splitter
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setToolTip(tooltip("Drag to resize. Double-click for the usual size."))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._splitter.save_size()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._splitter.reset_size()


class Splitter(QSplitter):
    """The pane at `sized_index` has the size that the GM chose, or else the default. The other one takes the rest."""

    def __init__(
        self,
        orientation: Qt.Orientation,
        panes: tuple[QWidget, QWidget],
        sized_index: int,
        default_size: Callable[[], int],
    ) -> None:
        super().__init__(orientation)
        self._sized_index, self._default_size = sized_index, default_size
        self._chosen_size = 0  # 0 until the GM has dragged the divider
        self._preferences: Preferences | None = None
        self._preference_name = ""
        self.setChildrenCollapsible(False)
        self.setHandleWidth(1 if orientation == Qt.Orientation.Horizontal else 4)
        for pane in panes:
            self.addWidget(pane)
        self.splitterMoved.connect(self._on_dragged)

    def createHandle(self) -> QSplitterHandle:
        return _Handle(self)

    def remember_in(self, preferences: Preferences, name: str) -> None:
        self._preferences, self._preference_name = preferences, name
        preferences.changed.connect(self._load_size)  # the Fight and Party screens share a size
        self._load_size(name)

    def save_size(self) -> None:
        if self._preferences:
            setattr(self._preferences, self._preference_name, self._chosen_size)

    def reset_size(self) -> None:
        self._chosen_size = 0
        self.save_size()
        self.fit()

    def fit(self) -> None:
        is_horizontal = self.orientation() == Qt.Orientation.Horizontal
        room = (self.width() if is_horizontal else self.height()) - self.handleWidth()
        size = max(1, min(room - 1, self._chosen_size or self._default_size()))
        sizes = [room - size, size] if self._sized_index else [size, room - size]
        if room > 1 and sizes != self.sizes():
            self.setSizes(sizes)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()

    def _on_dragged(self) -> None:
        self._chosen_size = self.sizes()[self._sized_index]

    def _load_size(self, name: str) -> None:
        if name == self._preference_name:
            self._chosen_size = max(0, getattr(self._preferences, name))
            self.fit()


def with_side_pane(main: QWidget, side: QWidget, preferences: Preferences) -> Splitter:
    def default_width() -> int:
        narrowest, widest = _DEFAULT_SIDE_WIDTHS
        return max(narrowest, min(widest, round(splitter.width() * _SIDE_SHARE)))

    side.setMinimumWidth(_MIN_SIDE_WIDTH)
    splitter = Splitter(Qt.Orientation.Horizontal, (main, side), 1, default_width)
    splitter.remember_in(preferences, "side_pane_width")
    return splitter
