"""The page that simulates a range of values of one dial, as a line chart, or of two, as a heat map."""

from functools import partial
from math import nan, prod
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker

from gritkeeper.domain.names import join_nonempty
from gritkeeper.forecast import jobs
from gritkeeper.forecast.dials.dial import Dial, DialValues
from gritkeeper.forecast.dials.groups import dial_groups, toughest_group
from gritkeeper.forecast.report import comparing, summary
from gritkeeper.forecast.report.figures import ROUNDS, WINS, Figure, figures_of
from gritkeeper.forecast.report.verdict import verdict_of
from gritkeeper.forecast.request import SWEEP_FIGHTS, ForecastRequest
from gritkeeper.forecast.results import Trial
from gritkeeper.ui.forecast.axis import Axis
from gritkeeper.ui.forecast.charts import Chart
from gritkeeper.ui.forecast.controls import narrow_choice
from gritkeeper.ui.forecast.page import Page
from gritkeeper.ui.tasks.process_task import ProcessTask
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.labels import label, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, hbox, vbox
from gritkeeper.ui.widgets.theme import STRONG, font
from gritkeeper.ui.widgets.timers import single_shot

_PAUSE_MS = 350
_MAX_WARNINGS = 2
_DRAW_MS = 150  # a heat map is slow to draw, so it is not drawn for each trial


class _Point(NamedTuple):
    trial: Trial
    figures: dict[str, Figure]  # empty if the game does not allow the trial's values


class SweepPage(Page[Trial]):
    name = "Sweep"
    purpose = "Chart the fight against one number, or against two"

    def __init__(self, task: ProcessTask) -> None:
        super().__init__(task)
        self.sentence.setFont(font(16, STRONG))
        self.axes = Axis("Vary"), Axis("And", "Nothing else")
        self.figure = narrow_choice("What is shown")
        self.figure.setMaxVisibleItems(24)
        self.figure.addItems([WINS, ROUNDS])
        self.figure.activated.connect(self._choose_figure)
        self.chart = Chart("")
        self.chart.clicked.connect(self._select)
        self.selection = shrinkable(label("", "muted", font(14)))
        self.apply_button = button("Apply these values", self._apply_selected)
        self._ranges: dict[Dial, range] = {}  # one for each axis that is in use
        self._points: dict[tuple[int, int], _Point] = {}  # by the index along each axis; on a line, the second is 0
        self._selected: Trial | None = None
        self._figure_name = ROUNDS
        self._pause, self._draw_soon = (
            single_shot(self, _PAUSE_MS, self._start),
            single_shot(self, _DRAW_MS, self._draw),
        )
        for axis in self.axes:
            axis.changed.connect(lambda: self._pause.start())
        heading = label("Show", "muted")
        heading.setFixedWidth(52)
        top = vbox(*self.axes, hbox(heading, Stretch(self.figure), Stretch(hbox(None))), gap=6)
        bottom = hbox(Stretch(self.selection), self.apply_button)
        self.setLayout(vbox(top, self.sentence, Stretch(self.chart), bottom, self.warnings, self.status_row))

    def set_request(self, request: ForecastRequest) -> None:
        self.request, groups = request, dial_groups(request)
        for axis, default in zip(self.axes, (toughest_group(request, groups), None), strict=True):
            axis.fill(request, groups, default)
        self._start()

    def flush(self) -> None:
        if self._pause.isActive():
            self._start()

    def stop(self) -> None:
        self._pause.stop()
        super().stop()

    def _start(self) -> None:
        self.stop()
        self.clear()
        across, up = (axis.dial for axis in self.axes)
        if not self.request.has_both_sides:
            self.show_message("A forecast needs somebody on each side.")
        elif not across:
            self.show_message("There is no number to change here. Choose another beside Vary.")
        elif across == up:
            self.show_message("That is the same number twice. Change one of them.")
        else:
            self._ranges = {axis.dial: axis.values() for axis in self.axes if axis.dial}
            steps = len(SWEEP_FIGHTS) * prod(map(len, self._ranges.values()))
            self.start_job(partial(jobs.sweep, self.request, self._ranges), steps)

    def clear(self) -> None:
        super().clear()
        self._points, self._selected = {}, None
        self.selection.setText("")
        self.apply_button.hide()
        self.chart.clear()

    def show_result(self, trial: Trial) -> None:
        x, *others = (values.index(trial.values[dial]) for dial, values in self._ranges.items())
        self._points[x, others[0] if others else 0] = _Point(trial, figures_of(trial.result) if trial.result else {})
        self.progress.setValue(self.progress.value() + 1)
        if not self._draw_soon.isActive():
            self._draw_soon.start()

    def on_job_completed(self) -> None:
        self._draw()

    def _choose_figure(self) -> None:
        self._figure_name = self.figure.currentText()
        self._draw()

    def _draw(self) -> None:
        self._draw_soon.stop()
        if not self._points:
            return
        self._points = dict(sorted(self._points.items()))
        trials = [point.trial for point in self._points.values()]
        names = list({name: None for point in self._points.values() for name in point.figures})
        name = self._figure_name if self._figure_name in names else WINS
        with QSignalBlocker(self.figure):
            if names and names != [self.figure.itemText(row) for row in range(self.figure.count())]:
                self.figure.clear()
                self.figure.addItems(names)
            self.figure.setCurrentText(name)
        self.export_tables = {"Sweep": comparing.sweep_table(trials)}
        guesses = next((result.guesses for _, result in trials if result), [])
        guesses = [guess for guess in guesses if all(guess in result.guesses for _, result in trials if result)]
        fights = min((result.fights for _, result in trials if result), default=SWEEP_FIGHTS[-1])
        method = f"{'Rough so far: ' if fights < SWEEP_FIGHTS[-1] else ''}{fights:,} fights each, on the same dice."
        self.method.setText(method + summary.guess_caveat(guesses))
        if not self._selected:
            self.selection.setText("Click the chart to read one forecast, or to apply its values.")
        self.chart.title.setText(name)
        self.show_warnings([*self._effects_of_rules(name), *self._changed_choices()])
        known = {place: point.figures[name] for place, point in self._points.items() if name in point.figures}
        if not known:
            self.sentence.setText("The game allows none of these values.")
        elif len(self._ranges) == 1:
            self._draw_line(name, known)
        else:
            self._draw_heat_map(name, known)
        if len(self._points) < (count := prod(map(len, self._ranges.values()))):  # too soon for any conclusion
            self.sentence.setText(f"Working it out: {len(self._points)} of {count} so far.")
        self.changed.emit()

    def _effects_of_rules(self, name: str) -> list[str]:
        """A rule that helps the party helps the enemies too, which shows in the fight's length."""
        lengths = [point.figures[ROUNDS] for point in self._points.values() if ROUNDS in point.figures]
        if name == ROUNDS or not lengths or all(dial.members for dial in self._ranges):
            return []
        shortest, longest = min(lengths), max(lengths)
        text = f"A rule holds for the enemies too. Here the last round goes from {shortest} to {longest}."
        return [text] if longest.value - shortest.value >= 1 else []

    def _changed_choices(self) -> list[str]:
        """Return, for each axis, a warning for the first few steps at which a combatant prefers another attack."""
        results, warnings = {place: point.trial.result for place, point in self._points.items()}, list[str]()
        for axis, (dial, values) in enumerate(self._ranges.items()):
            found: dict[int, list[str]] = {}  # by the index along this axis
            for (x, y), after in results.items():
                index, before = (x, y)[axis], results.get((x, y - 1) if axis else (x - 1, y))
                if before and after and not found.get(index):
                    where = f"At {_describe({dial: values[index]})}"
                    found[index] = comparing.changed_choices(before, after, where)
            along_axis = [warning for index in sorted(found) for warning in found[index]]
            warnings += along_axis[: _MAX_WARNINGS // len(self._ranges)]
        return warnings

    def _labels(self) -> list[list[str]]:
        return [list(map(dial.text_of, values)) for dial, values in self._ranges.items()]

    def _draw_line(self, name: str, known: dict[tuple[int, int], Figure]) -> None:
        [(dial, values)], [labels] = self._ranges.items(), self._labels()
        points = [(values[x], figure) for (x, _), figure in known.items()]
        self.sentence.setText(comparing.describe_sweep(dial, name, points))
        heights = [known[x, 0].value if (x, 0) in known else nan for x in range(len(values))]
        self.chart.draw_lines(labels, str(dial), {"": ("guard", heights)}, as_percent=points[0][1].unit == "share")

    def _draw_heat_map(self, name: str, known: dict[tuple[int, int], Figure]) -> None:
        lowest, highest = min(known.values()), max(known.values())
        low, span = (0, 1) if lowest.unit == "share" else (lowest.value, max(1, highest.value - lowest.value))
        least, most = (self._points[pick(known, key=known.__getitem__)].trial.values for pick in (min, max))
        self.sentence.setText(f"{name}: from {lowest}, at {_describe(least)}, to {highest}, at {_describe(most)}.")
        cells = {place: ((figure.value - low) / span, str(figure)) for place, figure in known.items()}
        self.chart.draw_heat_map([str(dial) for dial in self._ranges], self._labels(), cells)

    def _select(self, x: int, y: int) -> None:
        point = self._points.get((x, y if len(self._ranges) > 1 else 0))
        if point and (result := point.trial.result):
            self._selected = point.trial
            verdict, sentence = verdict_of(result), summary.describe_simulation(result, with_guesses=False)
            changes = summary.describe_changes(point.trial.values)
            self.selection.setText(join_nonempty(" ", f"{changes}.", f"{verdict.title}." if verdict else "", sentence))
            self.apply_button.show()

    def _apply_selected(self) -> None:
        if self._selected:
            self.apply_requested.emit(self._selected.values)


def _describe(values: DialValues) -> str:
    return " and ".join(f"{dial.label} {dial.text_of(value)}" for dial, value in values.items())
