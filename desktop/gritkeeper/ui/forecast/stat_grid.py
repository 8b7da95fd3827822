"""Spin boxes for trying other values of one combatant's stats. A tried value has the real one shown beside it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QSpinBox, QWidget

from gritkeeper.domain.values import MAX_NUMBER
from gritkeeper.forecast.tunable_stats import StatValues, TunableStat
from gritkeeper.ui.widgets.labels import ElidedLabel, label, set_style_property
from gritkeeper.ui.widgets.layouts import clear_layout
from gritkeeper.ui.widgets.theme import font
from gritkeeper.ui.widgets.timers import single_shot

_PAUSE_MS = 350
_MINIMUM_BY_LAYER = {"health": 1, None: -MAX_NUMBER}  # a stat with no layer may be negative, as a bonus may


def number_box(name: str, minimum: int = -MAX_NUMBER, maximum: int = MAX_NUMBER) -> QSpinBox:
    box = QSpinBox()
    for widget in (box, box.lineEdit()):
        widget.setAccessibleName(name)
    box.setRange(minimum, maximum)
    box.setFixedWidth(78)
    box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    return box


class StatGrid(QWidget):
    edited = Signal(object)  # the StatValues that the GM has changed, once the typing has paused

    def __init__(self) -> None:
        super().__init__()
        self.boxes: dict[TunableStat, QSpinBox] = {}
        self._shown: StatValues = {}
        self._real_values: list[QLabel] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setColumnStretch(0, 1)
        self._grid.setVerticalSpacing(4)
        self._pause = single_shot(self, _PAUSE_MS, self._emit_edits)

    def fill(self, stats: list[TunableStat], tried: StatValues) -> None:
        """Show the stats. If only their values have changed, the boxes are kept, and so is the keyboard focus."""
        if [stat._replace(value=0) for stat in stats] != [stat._replace(value=0) for stat in self.boxes]:
            clear_layout(self._grid)
            self._real_values = []
            self.boxes = {stat: self._add_row(stat, row) for row, stat in enumerate(stats)}
        self.boxes = dict(zip(stats, self.boxes.values(), strict=True))
        self._shown = {stat: tried.get(stat, stat.value) for stat in stats}
        for (stat, box), real_value in zip(self.boxes.items(), self._real_values, strict=True):
            box.setMinimum(min(stat.value, self._shown[stat], _MINIMUM_BY_LAYER.get(stat.layer, 0)))
            if box.value() != self._shown[stat]:
                box.setValue(self._shown[stat])
            real_value.setText(f"{stat.value} →" if stat in tried else "")
            set_style_property(box, "tried", stat in tried)
        self._pause.stop()

    def flush(self) -> None:
        for box in self.boxes.values():
            box.interpretText()
        if self._pause.isActive():
            self._emit_edits()

    def _add_row(self, stat: TunableStat, row: int) -> QSpinBox:
        name = ElidedLabel(stat.layer or "text", 14)
        name.setText(stat.label)
        box = number_box(stat.label)
        box.valueChanged.connect(lambda: self._pause.start())
        self._grid.addWidget(name, row, 0)
        self._real_values.append(label("", "guard", font(13)))
        self._grid.addWidget(self._real_values[-1], row, 1, Qt.AlignmentFlag.AlignRight)
        self._grid.addWidget(box, row, 2)
        return box

    def _emit_edits(self) -> None:
        self._pause.stop()
        if edits := {stat: box.value() for stat, box in self.boxes.items() if box.value() != self._shown[stat]}:
            self.edited.emit(edits)
