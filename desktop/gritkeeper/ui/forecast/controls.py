"""The small controls that the left panel and the pages share."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QSpinBox

from gritkeeper.domain.values import MAX_NUMBER
from gritkeeper.forecast.dials.groups import DialGroup
from gritkeeper.ui.widgets.controls import ComboBox


class _NumberBox(QSpinBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        """Let the page scroll past a box that does not have the focus."""
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


def number_box(name: str, minimum: int = -MAX_NUMBER, maximum: int = MAX_NUMBER) -> QSpinBox:
    box = _NumberBox()
    for widget in (box, box.lineEdit()):
        widget.setAccessibleName(name)
    box.setRange(minimum, maximum)
    box.setFixedWidth(78)
    box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    return box


def narrow_choice(name: str) -> ComboBox:
    """Return a combo box that long items do not widen."""
    choice = ComboBox(name)
    choice.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return choice


class GroupChoice(ComboBox):
    """A drop-down list of groups of dials, which keeps its choice as the fight changes."""

    def __init__(self, name: str, none_label: str = "") -> None:
        """With a `none_label`, no group need be chosen."""
        super().__init__(name)
        self.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMaxVisibleItems(24)
        self._none_label, self._groups = none_label, list[DialGroup | None]()

    @property
    def group(self) -> DialGroup | None:
        return self._groups[self.currentIndex()] if self._groups else None

    def choose(self, group: DialGroup) -> None:
        self.setCurrentIndex(self._groups.index(group))

    def forget(self) -> None:
        self._groups = []

    def fill(self, groups: list[DialGroup], default: DialGroup | None = None) -> None:
        """List the groups, without a signal."""
        old, self._groups = self.group, [None, *groups] if self._none_label else [*groups]
        chosen = next((group for group in groups if old and group.is_like(old)), default)
        with QSignalBlocker(self):
            self.clear()
            self.addItems([group.name if group else self._none_label for group in self._groups])
            self.setCurrentIndex(self._groups.index(chosen) if chosen else 0)
