"""One combatant's chief numbers, to try other values of. One that is being tried is marked, beside its real value."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QSpinBox, QWidget

from gritkeeper.domain.values import MAX_NUMBER
from gritkeeper.forecast.tunable_stats import TunableStat
from gritkeeper.ui.widgets.basic import OneLine, empty, label, restyle
from gritkeeper.ui.widgets.theme import font

_PAUSE_MS = 350


def number_box(name: str, least: int = -MAX_NUMBER, most: int = MAX_NUMBER) -> QSpinBox:
    box = QSpinBox()
    for widget in (box, box.lineEdit()):
        widget.setAccessibleName(name)
    box.setRange(least, most)
    box.setFixedWidth(78)
    box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    return box


class Stats(QWidget):
    turned = Signal(object)  # the knobs, and their values

    def __init__(self) -> None:
        super().__init__()
        self.boxes: dict[TunableStat, QSpinBox] = {}
        self._shown: dict[TunableStat, int] = {}
        self._real_values: list[QLabel] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setColumnStretch(0, 1)
        self._grid.setVerticalSpacing(4)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._turn)

    def fill(self, knobs: list[TunableStat], tried: dict[TunableStat, int]) -> None:
        """The same stats keep their boxes, and so the keys."""
        if [knob._replace(value=0) for knob in knobs] != [knob._replace(value=0) for knob in self.boxes]:
            empty(self._grid)
            self._real_values = []
            self.boxes = {knob: self._box(knob, row) for row, knob in enumerate(knobs)}
        self.boxes = dict(zip(knobs, self.boxes.values(), strict=True))
        self._shown = {knob: tried.get(knob, knob.value) for knob in knobs}
        for (knob, box), real_value in zip(self.boxes.items(), self._real_values, strict=True):
            if box.value() != self._shown[knob]:
                box.setValue(self._shown[knob])
            real_value.setText(f"{knob.value} →" if knob in tried else "")
            restyle(box, "tried", knob in tried)
        self._pause.stop()

    def flush(self) -> None:
        for box in self.boxes.values():
            box.interpretText()
        if self._pause.isActive():
            self._turn()

    def _box(self, knob: TunableStat, row: int) -> QSpinBox:
        name, box = (
            OneLine(knob.layer or "text", 14),
            number_box(knob.label, int(knob.layer == "health") if knob.layer else -MAX_NUMBER),
        )
        name.setText(knob.label)
        box.valueChanged.connect(lambda: self._pause.start())
        self._grid.addWidget(name, row, 0)
        self._real_values.append(label("", "guard", font(13)))
        self._grid.addWidget(self._real_values[-1], row, 1, Qt.AlignmentFlag.AlignRight)
        self._grid.addWidget(box, row, 2)
        return box

    def _turn(self) -> None:
        self._pause.stop()
        if turns := {knob: box.value() for knob, box in self.boxes.items() if box.value() != self._shown[knob]}:
            self.turned.emit(turns)
