"""One stat against the outcome, as a chart, or two, as a heat map."""

from functools import partial
from math import isnan, nan, prod

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from gritkeeper.domain.fight.state import Fight
from gritkeeper.forecast import jobs
from gritkeeper.forecast.report import summary, tables
from gritkeeper.forecast.request import FIRST_BATCH_SIZE, ForecastRequest
from gritkeeper.forecast.results import SimulationResult
from gritkeeper.forecast.tunable_stats import Trial, TunableStat, statblock_groups, tunable_stats_of
from gritkeeper.ui.forecast.charts import Chart
from gritkeeper.ui.forecast.page import Page
from gritkeeper.ui.forecast.stat_grid import number_box
from gritkeeper.ui.tasks.process_task import ProcessTask
from gritkeeper.ui.widgets.basic import Choice, button, hbox, label, vbox
from gritkeeper.ui.widgets.theme import STRONG, font

_MAX_VALUES, _USUAL_VALUES = 11, 7


class Axis(QWidget):
    def __init__(self, name: str, none: str = "") -> None:
        super().__init__()
        self._none, self._knobs = none, list[TunableStat | None]()
        self.choice, self.first, self.last = Choice(), number_box(f"{name}, from"), number_box(f"{name}, to")
        self.choice.setAccessibleName(name)
        self.choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.choice.currentIndexChanged.connect(self._suggest)
        heading = label(name, "muted")
        heading.setFixedWidth(52)
        self.setLayout(row := hbox(heading, self.choice, self.first, label("to", "muted"), self.last))
        row.setStretchFactor(self.choice, 1)

    @property
    def knob(self) -> TunableStat | None:
        return self._knobs[self.choice.currentIndex()] if self._knobs else None

    def offer(self, fight: Fight, offered: list[TunableStat], usual: TunableStat | None) -> None:
        """It keeps the stat that it had, and its range."""
        self._fight = fight
        had, self._knobs = self.knob, [*[None] * bool(self._none), *offered]
        kept = next((each for each in offered if had and (each.members, each.path) == (had.members, had.path)), None)
        is_kept = kept or (had is None and self.choice.count())
        with QSignalBlocker(self.choice):
            self.choice.clear()
            self.choice.addItems([str(each or self._none) for each in self._knobs])
            self.choice.setCurrentIndex(self._knobs.index(kept if is_kept and kept in self._knobs else usual))
        if not kept:
            self._suggest()

    def _suggest(self) -> None:
        for box in (self.first, self.last):
            box.setEnabled(self.knob is not None)
        if knob := self.knob:
            step = max(1, knob.value // 6)
            self.first.setValue(
                first := max(knob.value % step or step * (not knob.allows(self._fight, 0)), knob.value - 3 * step)
            )
            self.last.setValue(first + step * (_USUAL_VALUES - 1))

    def values(self) -> range:
        low, high = sorted((self.first.value(), self.last.value()))
        span = high - low
        fitting = (span // count for count in (_USUAL_VALUES - 1, 5, 8, 10) if span % count == 0)
        return range(low, high + 1, 1 if span < _MAX_VALUES else next(fitting, -(-span // (_MAX_VALUES - 1))))


class SweepPage(Page[Trial]):
    name = "Compare"
    chosen = Signal(object)  # the knobs, and their values

    def __init__(self, task: ProcessTask) -> None:
        super().__init__(task)
        self.sentence.setFont(font(14, STRONG))
        self.axes = Axis("Across"), Axis("Up", "Nothing: draw a chart")
        self.measure = Choice()
        self.measure.setAccessibleName("What is shown")
        self.measure.addItems(["Rounds to win", "Chance to win"])
        self.measure.currentIndexChanged.connect(self._draw)
        self.starter, self.user = button("Compare", self.sweep, "primary"), button("Apply these stats", self._use)
        self.chart = Chart("")
        self.chart.picked.connect(self.pick)
        self._ranges: dict[TunableStat, range] = {}
        self._trials: list[Trial] = []
        self._picked: Trial | None = None
        top = hbox(vbox(*self.axes, gap=6), vbox(self.measure, self.starter, gap=6), gap=14)
        top.setStretch(0, 1)
        foot = hbox(self.sentence, self.user)
        foot.setStretch(0, 1)
        self.setLayout(page := vbox(top, self.status, self.chart, foot, self.warnings))
        page.setStretchFactor(self.chart, 1)

    def put(self, question: ForecastRequest) -> None:
        self.question, offered = (
            question,
            [knob for those in statblock_groups(question.fight) for knob in tunable_stats_of(question, those)],
        )
        self.starter.setEnabled(bool(offered))
        if not offered:
            self.refuse("Nobody is in this fight yet.")
            return
        healths = [
            knob
            for knob in offered
            if knob.layer == "health" and question.fight.profiles[knob.members[0]].side.is_enemy
        ]
        toughest = max(healths or offered, key=lambda knob: knob.value)
        own = sorted(
            (knob for knob in offered if knob.members == toughest.members), key=lambda knob: knob.layer != "guard"
        )
        usual = [*(knob for knob in own if knob.layer in ("guard", "armor")), toughest]
        self.axes[0].offer(question.fight, offered, usual[0])
        self.axes[1].offer(question.fight, offered, usual[1] if usual[1:] else None)
        self.refuse("Choose one or two stats, then press Compare.")

    def sweep(self) -> None:
        self.wipe()
        self._ranges = {axis.knob: axis.values() for axis in self.axes if axis.knob}
        self.sentence.setText("")
        self.work(partial(jobs.sweep, self.question, self._ranges), prod(map(len, self._ranges.values())))

    def wipe(self) -> None:
        super().wipe()
        self._trials, self._picked = [], None
        self.user.hide()
        self.chart.clear()

    def take(self, found: Trial) -> None:
        self._trials.append(found)
        self.figures = tables.sweep_table(self._trials)
        self.progress.setValue(len(self._trials))
        guesses = {guess: None for _, outlook in self._trials if outlook for guess in outlook.guesses}
        self.method.setText(
            f"{len(self._trials)} of {self.progress.maximum()}, at {FIRST_BATCH_SIZE:,} fights each."
            + summary.guess_caveat(list(guesses))
        )
        if not self._picked:
            self.sentence.setText("Click one to read its forecast, or to apply it.")
        self._draw()

    def _value(self, outlook: SimulationResult | None) -> float:
        if outlook and self.measure.currentIndex():
            return outlook.wins.value
        return outlook.winning_round if outlook and outlook.won_in.total() else nan

    def _place(self, trial: Trial) -> tuple[int, int]:
        x, y, *_ = (*(values.index(trial.values[knob]) for knob, values in self._ranges.items()), 0)
        return x, y

    def _draw(self) -> None:
        if not self._trials:
            return
        is_share, axes = (
            bool(self.measure.currentIndex()),
            [(str(knob), values) for knob, values in self._ranges.items()],
        )
        values = [self._value(trial.result) for trial in self._trials]
        self.chart.title.setText(
            "The party's chance to win" if is_share else "The round that the party wins in, on average"
        )
        if len(axes) == 1:
            self.chart.lines(axes[0][1], axes[0][0], {"": ("guard", values)}, is_share)
            return
        known = [value for value in values if not isnan(value)] or [0]
        low, span = (0, 1) if is_share else (min(known), max(1, max(known) - min(known)))
        self.chart.title.setText("The round that the party wins in, on average, and its chance to win")
        cells = {
            self._place(trial): (1 if isnan(value) else (value - low) / span, _both(trial.result))
            for trial, value in zip(self._trials, values, strict=True)
            if trial.result
        }
        self.chart.heat(axes[0], axes[1], cells)

    def pick(self, x: int, y: int) -> None:
        at = x, y * (len(self._ranges) > 1)
        if (trial := next((each for each in self._trials if self._place(each) == at), None)) and trial.result:
            self._picked = trial
            turns = ", ".join(f"{knob.label} {value}" for knob, value in trial.values.items())
            self.sentence.setText(f"{turns}: {summary.describe_simulation(trial.result, with_guesses=False)}")
            self.warn(trial.result.warnings)
            self.user.show()

    def _use(self) -> None:
        if self._picked:
            self.chosen.emit(self._picked.values)


def _both(outlook: SimulationResult) -> str:
    return f"{outlook.winning_round:.1f} · {outlook.wins.value:.0%}" if outlook.won_in.total() else "never"
