"""The Compare page. It simulates a range of values of one stat, as a line chart, or of two, as a heat map."""

from functools import partial
from math import ceil, isnan, nan, prod

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from gritkeeper.domain.fight.state import Fight
from gritkeeper.forecast import jobs
from gritkeeper.forecast.dials.groups import values_around
from gritkeeper.forecast.report import summary, tables
from gritkeeper.forecast.request import FIRST_BATCH_SIZE, ForecastRequest
from gritkeeper.forecast.results import SimulationResult
from gritkeeper.forecast.tunable_stats import Trial, TunableStat, statblock_groups, tunable_stats_of
from gritkeeper.ui.forecast.charts import Chart
from gritkeeper.ui.forecast.inputs_panel import narrow_choice
from gritkeeper.ui.forecast.page import Page
from gritkeeper.ui.forecast.stat_grid import number_box
from gritkeeper.ui.tasks.process_task import ProcessTask
from gritkeeper.ui.widgets.controls import ComboBox, button
from gritkeeper.ui.widgets.labels import label
from gritkeeper.ui.widgets.layouts import Stretch, hbox, vbox
from gritkeeper.ui.widgets.theme import STRONG, font

_MAX_VALUES, _DEFAULT_VALUES = 11, 7  # how many there are along an axis


class Axis(QWidget):
    """Chooses a stat and a range of values for it. With a `none_label`, no stat need be chosen."""

    def __init__(self, name: str, none_label: str = "") -> None:
        super().__init__()
        self._none_label, self._options = none_label, list[TunableStat | None]()
        self.choice = narrow_choice(name)
        self.choice.currentIndexChanged.connect(self._suggest_range)
        self.first, self.last = number_box(f"{name}, from"), number_box(f"{name}, to")
        heading = label(name, "muted")
        heading.setFixedWidth(52)
        self.setLayout(hbox(heading, Stretch(self.choice), self.first, label("to", "muted"), self.last))

    @property
    def stat(self) -> TunableStat | None:
        return self._options[self.choice.currentIndex()] if self._options else None

    def set_stats(self, fight: Fight, stats: list[TunableStat], default: TunableStat | None) -> None:
        """Offer these stats. What the GM has chosen is kept, with its range, if it is still on offer."""
        self._fight, old = fight, self.stat
        if self._none_label and self._options and old is None:
            default = None
        kept = next((stat for stat in stats if old and (stat.members, stat.path) == (old.members, old.path)), None)
        self._options = [None, *stats] if self._none_label else [*stats]
        with QSignalBlocker(self.choice):
            self.choice.clear()
            self.choice.addItems([str(stat or self._none_label) for stat in self._options])
            self.choice.setCurrentIndex(self._options.index(kept or default))
        if not kept:
            self._suggest_range()

    def _suggest_range(self) -> None:
        """Set a range around the stat's real value, in steps that include that value."""
        for box in (self.first, self.last):
            box.setEnabled(self.stat is not None)
        if stat := self.stat:
            around = values_around(stat)
            self.first.setValue(around[0])
            self.last.setValue(around[-1])

    def values(self) -> range:
        """Return the values to simulate. A wide range is taken in steps, which land on its last value if they can."""
        low, high = sorted((self.first.value(), self.last.value()))
        span = high - low
        exact_steps = (span // count for count in (_DEFAULT_VALUES - 1, 5, 8, 10) if span % count == 0)
        return range(low, high + 1, 1 if span < _MAX_VALUES else next(exact_steps, ceil(span / (_MAX_VALUES - 1))))


class SweepPage(Page[Trial]):
    name = "Compare"
    apply_requested = Signal(object)  # StatValues

    def __init__(self, task: ProcessTask) -> None:
        super().__init__(task)
        self.sentence.setFont(font(14, STRONG))
        self.axes = Axis("Across"), Axis("Up", "Nothing: draw a chart")
        self.measure = ComboBox("What is shown", ["Rounds to win", "Chance to win"])
        self.measure.currentIndexChanged.connect(self._draw)
        self.start_button = button("Compare", self._start, "primary")
        self.apply_button = button("Apply these stats", self._apply_selected)
        self.chart = Chart("")
        self.chart.clicked.connect(self._select_trial)
        self._ranges: dict[TunableStat, range] = {}  # one for each axis that is in use
        self._trials: list[Trial] = []
        self._selected: Trial | None = None
        top = hbox(Stretch(vbox(*self.axes, gap=6)), vbox(self.measure, self.start_button, gap=6), gap=14)
        bottom = hbox(Stretch(self.sentence), self.apply_button)
        self.setLayout(vbox(top, self.status_row, Stretch(self.chart), bottom, self.warnings))

    def set_request(self, request: ForecastRequest) -> None:
        """Offer every stat. By default, the axes are the toughest enemy's first two of guard, armor and health."""
        self.request, fight = request, request.fight
        stats = [stat for members in statblock_groups(fight) for stat in tunable_stats_of(request, members)]
        self.start_button.setEnabled(bool(stats))
        if not stats:
            self.show_message("Nobody is in this fight yet.")
            return
        healths = [stat for stat in stats if stat.layer == "health" and fight.profiles[stat.members[0]].side.is_enemy]
        toughest = max(healths or stats, key=lambda stat: stat.value)
        its_stats = [stat for stat in stats if stat.members == toughest.members]
        defences = [stat for layer in ("guard", "armor") for stat in its_stats if stat.layer == layer]
        for axis, default in zip(self.axes, [*defences, toughest, None], strict=False):
            axis.set_stats(fight, stats, default)
        self.show_message("Choose one or two stats, then press Compare.")

    def _start(self) -> None:
        if self.axes[0].stat == self.axes[1].stat:
            self.stop()
            self.show_message("Across and Up are the same stat. Change one of them.")
            return
        self.clear()
        self._ranges = {axis.stat: axis.values() for axis in self.axes if axis.stat}
        self.start_job(partial(jobs.sweep, self.request, self._ranges), steps=prod(map(len, self._ranges.values())))

    def clear(self) -> None:
        super().clear()
        self._trials, self._selected = [], None
        self.apply_button.hide()
        self.chart.clear()

    def show_result(self, trial: Trial) -> None:
        self._trials.append(trial)
        self.export_tables, done = {"Sweep": tables.sweep_table(self._trials)}, len(self._trials)
        self.progress.setValue(done)
        guesses = dict.fromkeys(guess for _, result in self._trials if result for guess in result.guesses)
        caveat = summary.guess_caveat(list(guesses))
        self.method.setText(f"{done} of {self.progress.maximum()}, at {FIRST_BATCH_SIZE:,} fights each.{caveat}")
        if not self._selected:
            self.sentence.setText("Click one to read its forecast, or to apply it.")
        self._draw()

    def _position(self, trial: Trial) -> tuple[int, int]:
        """Return the trial's index along each axis. On a line chart, the second is 0."""
        x, *others = (values.index(trial.values[stat]) for stat, values in self._ranges.items())
        return x, others[0] if others else 0

    def _draw(self) -> None:
        if not self._trials:
            return
        is_chance = self.measure.currentIndex() == 1
        titles, labels = [str(stat) for stat in self._ranges], list(self._ranges.values())
        values = [_plotted_value(trial.result, is_chance) for trial in self._trials]
        if len(self._ranges) == 1:
            title = "The party's chance to win" if is_chance else "The round that the party wins in, on average"
            self.chart.title.setText(title)
            self.chart.draw_lines(labels[0], titles[0], {"": ("guard", values)}, as_percent=is_chance)
            return
        known = [value for value in values if not isnan(value)] or [0]
        low, span = (0, 1) if is_chance else (min(known), max(1, max(known) - min(known)))
        self.chart.title.setText("The round that the party wins in, on average, and its chance to win")
        cells = {
            self._position(trial): (1 if isnan(value) else (value - low) / span, _cell_text(trial.result))
            for trial, value in zip(self._trials, values, strict=True)
            if trial.result
        }
        self.chart.draw_heat_map(titles, labels, cells)

    def _select_trial(self, x: int, y: int) -> None:
        position = (x, y) if len(self._ranges) > 1 else (x, 0)
        trial = next((trial for trial in self._trials if self._position(trial) == position), None)
        if trial and trial.result:
            self._selected = trial
            values = ", ".join(f"{stat.label} {value}" for stat, value in trial.values.items())
            self.sentence.setText(f"{values}: {summary.describe_simulation(trial.result, with_guesses=False)}")
            self.show_warnings(trial.result.warnings)
            self.apply_button.show()

    def _apply_selected(self) -> None:
        if self._selected:
            self.apply_requested.emit(self._selected.values)


def _plotted_value(result: SimulationResult | None, is_chance: bool) -> float:
    if result and is_chance:
        return result.wins.value
    return result.winning_round if result and result.won_in.total() else nan


def _cell_text(result: SimulationResult) -> str:
    return f"{result.winning_round:.1f} · {result.wins.value:.0%}" if result.won_in.total() else "never"
