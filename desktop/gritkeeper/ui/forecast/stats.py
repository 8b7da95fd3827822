"""One combatant's chief numbers, to turn while the forecast follows."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QGridLayout, QSpinBox, QWidget

from gritkeeper.domain.values import LARGEST
from gritkeeper.forecast.knobs import Knob
from gritkeeper.ui.widgets import OneLine, empty

_PAUSE_MS = 350


def number_box(name: str, least: int = -LARGEST, most: int = LARGEST) -> QSpinBox:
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
        self.boxes: dict[Knob, QSpinBox] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setColumnStretch(0, 1)
        self._grid.setVerticalSpacing(4)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._turn)

    def fill(self, knobs: list[Knob]) -> None:
        """The same stats keep their boxes, and so the keys."""
        if [knob._replace(value=0) for knob in knobs] != [knob._replace(value=0) for knob in self.boxes]:
            empty(self._grid)
            self.boxes = {knob: self._box(knob, row) for row, knob in enumerate(knobs)}
        self.boxes = dict(zip(knobs, self.boxes.values(), strict=True))
        for knob, box in self.boxes.items():
            if box.value() != knob.value:
                box.setValue(knob.value)
        self._pause.stop()

    def flush(self) -> None:
        for box in self.boxes.values():
            box.interpretText()
        if self._pause.isActive():
            self._turn()

    def _box(self, knob: Knob, row: int) -> QSpinBox:
        name, box = (
            OneLine(knob.layer or "text", 14),
            number_box(knob.label, int(knob.layer == "health") if knob.layer else -LARGEST),
        )
        name.setText(knob.label)
        box.valueChanged.connect(lambda: self._pause.start())
        self._grid.addWidget(name, row, 0)
        self._grid.addWidget(box, row, 1)
        return box

    def _turn(self) -> None:
        self._pause.stop()
        if turns := {knob: box.value() for knob, box in self.boxes.items() if box.value() != knob.value}:
            self.turned.emit(turns)
