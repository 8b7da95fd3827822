"""Chooses a dial for a chart's axis, and a range of values for it."""

from collections.abc import Sequence
from math import ceil

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from gritkeeper.forecast.dials.dial import Dial
from gritkeeper.forecast.dials.groups import AXIS_VALUES, DialGroup, dials_of, values_around
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.ui.forecast.controls import GroupChoice, narrow_choice, number_box
from gritkeeper.ui.widgets.labels import label
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox

_MAX_VALUES = 11


class Axis(QWidget):
    """With a `none_label`, no dial need be chosen."""

    changed = Signal()

    def __init__(self, name: str, none_label: str = "") -> None:
        super().__init__()
        self._dials: list[Dial] = []
        self.is_coarse = False  # it then has only its ends, and one value between them
        self.whose, self.choice = GroupChoice(f"{name}, whose", none_label), narrow_choice(name)
        self.choice.setMaxVisibleItems(24)
        self.first, self.last = number_box(f"{name}, from"), number_box(f"{name}, to")
        self._range = container(hbox(self.first, label("to", "muted"), self.last))
        policy = self._range.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._range.setSizePolicy(policy)
        heading = label(name, "muted")
        heading.setFixedWidth(52)
        self.setLayout(hbox(heading, Stretch(self.whose), Stretch(self.choice), self._range))
        self.whose.currentIndexChanged.connect(self._on_group_chosen)
        self.choice.currentIndexChanged.connect(self._on_dial_chosen)
        for box in (self.first, self.last):
            box.valueChanged.connect(self.changed)

    @property
    def dial(self) -> Dial | None:
        return self._dials[self.choice.currentIndex()] if self._dials else None

    def fill(self, request: ForecastRequest, groups: list[DialGroup], default: DialGroup | None) -> None:
        """Offer these groups. What the GM has chosen is kept, with its range, if it is still on offer."""
        self._request, old_group, old = request, self.whose.group, self.dial
        self.whose.fill(groups, default)
        group = self.whose.group
        self._list_dials()
        if not (old and old_group and group and group.is_like(old_group) and self.dial and self.dial.path == old.path):
            self._suggest_range()

    def choose(self, group: DialGroup, dial: Dial) -> None:
        with QSignalBlocker(self):
            self.whose.choose(group)
            self.choice.setCurrentIndex(self._dials.index(dial))
            self._suggest_range()

    def values(self) -> Sequence[int]:
        """Return the values to simulate. A wide range is taken in steps, which land on its last value if they can."""
        if self.dial and self.dial.choices:
            return values_around(self.dial)
        low, high = sorted((self.first.value(), self.last.value()))
        if self.dial and self.is_coarse:
            return sorted({low, self.dial.value if low < self.dial.value < high else (low + high) // 2, high})
        span = high - low
        exact_steps = (span // count for count in (AXIS_VALUES - 1, 5, 8, 10) if span % count == 0)
        return range(low, high + 1, 1 if span < _MAX_VALUES else next(exact_steps, ceil(span / (_MAX_VALUES - 1))))

    def _list_dials(self) -> None:
        """List the group's dials, and choose the one like the last, or else the first defence before health."""
        old, self._dials = self.dial, dials_of(self._request, self.whose.group) if self.whose.group else []
        like_old = (dial for dial in self._dials if old and dial.path == old.path)
        defences = (dial for layer in ("guard", "armor") for dial in self._dials if dial.layer == layer)
        chosen = next(like_old, None) or next(defences, None)
        with QSignalBlocker(self.choice):
            self.choice.clear()
            self.choice.addItems([dial.label for dial in self._dials])
            self.choice.setCurrentIndex(self._dials.index(chosen) if chosen else 0)
        self.choice.setEnabled(bool(self._dials))

    def _suggest_range(self) -> None:
        self._range.setVisible(bool(self.dial and not self.dial.choices))
        if dial := self.dial:
            values = values_around(dial)
            for box, value in ((self.first, values[0]), (self.last, values[-1])):
                with QSignalBlocker(box):
                    box.setRange(min(dial.minimum, value), max(dial.maximum, value))
                    box.setValue(value)

    def _on_group_chosen(self) -> None:
        self._list_dials()
        self._on_dial_chosen()

    def _on_dial_chosen(self) -> None:
        self._suggest_range()
        self.changed.emit()
