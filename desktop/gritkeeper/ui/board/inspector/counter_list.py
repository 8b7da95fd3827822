"""The inspector's list of a game's own counters, such as death saves. A click on − or + sets one by hand."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.damage import SetValues
from gritkeeper.domain.ruleset.gauges import CounterGauge
from gritkeeper.ui.board.inspector.use_controls import Stepper
from gritkeeper.ui.widgets.labels import ElidedLabel, tooltip
from gritkeeper.ui.widgets.layouts import Stretch, clear_layout, container, hbox, vbox


class CounterList(QWidget):
    def __init__(self, execute: Callable[[Command], bool]) -> None:
        super().__init__()
        self._execute, self._who = execute, 0
        self._counters: tuple[CounterGauge, ...] = ()
        self._steppers: list[Stepper] = []
        self._layout = vbox(gap=3)
        self.setLayout(self._layout)
        self.hide()

    def fill(self, who: int, counters: tuple[CounterGauge, ...]) -> None:
        old, self._who, self._counters = self._counters, who, counters
        if list(map(_without_value, old)) != list(map(_without_value, counters)):  # else a button keeps the focus
            clear_layout(self._layout)
            self._steppers = [self._add_row(index, counter) for index, counter in enumerate(counters)]
            self.setVisible(bool(counters))
        for stepper, counter in zip(self._steppers, counters, strict=True):
            stepper.set_value(counter.value)

    def _add_row(self, index: int, counter: CounterGauge) -> Stepper:
        name = ElidedLabel("text", 13)
        name.setText(counter.label)
        name.setToolTip(tooltip(counter.help or counter.label))
        stepper = Stepper(counter.label, counter.full, partial(self._change, index), counter.minimum)
        self._layout.addWidget(container(hbox(Stretch(name), stepper)))
        return stepper

    def _change(self, index: int, step: int) -> None:
        counter = self._counters[index]
        self._execute(SetValues(who=self._who, values={counter.id: counter.value + step}))


def _without_value(counter: CounterGauge) -> object:
    return counter.id, counter.label, counter.help, counter.minimum, counter.full
