"""The controls for a chart's axis: which number it is, and its first and last values."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from gritkeeper.forecast.attack.question import SUGGESTED_AXIS
from gritkeeper.forecast.attack.report import Report
from gritkeeper.ui.forecast.attack.picker import Choice
from gritkeeper.ui.forecast.controls import number_box
from gritkeeper.ui.widgets.labels import label
from gritkeeper.ui.widgets.layouts import Stretch, hbox
from gritkeeper.ui.widgets.timers import single_shot

_PAUSE_MS = 350


class AxisRow(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.key = SUGGESTED_AXIS
        self.span: tuple[int, int] | None = None  # None until the GM types a value
        self.choice = Choice("The number to chart against")
        self.first, self.last = number_box("From"), number_box("To")
        self._pause = single_shot(self, _PAUSE_MS, self._on_span_typed)
        self.choice.activated.connect(self._on_picked)
        for box in (self.first, self.last):
            box.valueChanged.connect(lambda: self._pause.start())
        self.setLayout(hbox(label("By", "muted"), Stretch(self.choice), self.first, label("to", "muted"), self.last))

    def show_axis(self, report: Report) -> None:
        if report.axis is None:
            return
        self.choice.offer({each.key: str(each) for each in report.axes}, report.axis.key)
        if report.axis.key != self.key:
            self.span = None
        if self.span is None and not self._pause.isActive():
            for box, value in ((self.first, report.values[0]), (self.last, report.values[-1])):
                with QSignalBlocker(box):
                    box.setValue(value)

    def forget_span(self) -> None:
        self._pause.stop()
        self.span = None

    def _on_picked(self) -> None:
        self.key = self.choice.currentData()
        self.forget_span()
        self.changed.emit()

    def _on_span_typed(self) -> None:
        if self.choice.count() and self.isVisible():
            self.key, self.span = self.choice.currentData(), (self.first.value(), self.last.value())
            self.changed.emit()
