"""The page that simulates a range of values of one dial, or of two, and draws lines or a heat map."""

from collections.abc import Sequence
from functools import partial
from itertools import cycle
from math import nan, prod
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QMenu

from gritkeeper.domain.names import join_nonempty
from gritkeeper.forecast import jobs
from gritkeeper.forecast.dials.dial import Dial
from gritkeeper.forecast.dials.groups import dial_groups, toughest_group
from gritkeeper.forecast.dials.suggested_sweeps import SuggestedSweep, suggested_sweeps
from gritkeeper.forecast.report import comparing, summary, sweeps
from gritkeeper.forecast.report.figures import ROUNDS, WINS, Figure, cost_to_party, figures_of
from gritkeeper.forecast.report.verdict import verdict_of
from gritkeeper.forecast.request import SWEEP_FIGHTS, ForecastRequest
from gritkeeper.forecast.results import Trial
from gritkeeper.ui.forecast.axis import Axis
from gritkeeper.ui.forecast.charts import Chart
from gritkeeper.ui.forecast.controls import narrow_choice
from gritkeeper.ui.forecast.page import Page
from gritkeeper.ui.tasks.process_task import ProcessTask
from gritkeeper.ui.widgets.controls import MenuButton, button, button_text
from gritkeeper.ui.widgets.labels import label, shrinkable, tooltip
from gritkeeper.ui.widgets.layouts import Stretch, hbox, vbox
from gritkeeper.ui.widgets.theme import STRONG, font
from gritkeeper.ui.widgets.timers import single_shot

_PAUSE_MS = 350
_MAX_WARNINGS = 2
_LINE_COLOURS = ("armor", "guard", "harm", "health")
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
        self.questions = MenuButton(self._list_questions, "Set up a chart that answers a common question")
        self.questions.setText("Questions")
        self.as_heat_map, self.keeps_attacks = QCheckBox("Heat map"), QCheckBox("Nobody changes attack")
        self.keeps_attacks.setToolTip(tooltip("At every value, each prefers the attacks that are best for it now"))
        self.chart = Chart("")
        self.chart.clicked.connect(self._select)
        self.selection = shrinkable(label("", "muted", font(14)))
        self.apply_button = button("Apply these values", self._apply_selected)
        self._ranges: dict[Dial, Sequence[int]] = {}  # one for each axis that is in use
        self._points: dict[tuple[int, int], _Point] = {}  # by the index along each axis; on a line, the second is 0
        self._selected: Trial | None = None
        self._figure_name: str | None = ROUNDS  # None is for whichever best shows the cost to the party
        self._pause, self._draw_soon = (
            single_shot(self, _PAUSE_MS, self._start),
            single_shot(self, _DRAW_MS, self._draw),
        )
        for axis in self.axes:
            axis.changed.connect(lambda: self._pause.start())
        for box in (self.as_heat_map, self.keeps_attacks):
            box.clicked.connect(self._start)
        heading = label("Show", "muted")
        heading.setFixedWidth(52)
        options = hbox(heading, Stretch(self.figure), self.as_heat_map, self.keeps_attacks, self.questions)
        top = vbox(*self.axes, options, gap=6)
        bottom = hbox(Stretch(self.selection), self.apply_button)
        self.setLayout(vbox(top, self.sentence, Stretch(self.chart), bottom, self.warnings, self.status_row))

    def set_request(self, request: ForecastRequest) -> None:
        self.request, groups = request, dial_groups(request)
        for axis, default in zip(self.axes, (toughest_group(request, groups), None), strict=True):
            axis.fill(request, groups, default)
        self.keeps_attacks.setVisible(request.tactics.best_ability and request.tactics_called_for.best_ability)
        self._start()

    def _list_questions(self, menu: QMenu) -> None:
        for sweep in suggested_sweeps(self.request, dial_groups(self.request)):
            menu.addAction(button_text(sweep.question, 600), partial(self._set_up, sweep))
        if menu.isEmpty():
            menu.addAction("Nobody here deals damage").setEnabled(False)

    def _set_up(self, sweep: SuggestedSweep) -> None:
        for axis, (group, dial) in zip(self.axes, (sweep.varied, sweep.damage), strict=True):
            axis.choose(group, dial)
        self._figure_name = ROUNDS if sweep.varied[0].kind == "enemies" else None
        self.keeps_attacks.setChecked(True)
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
        self.as_heat_map.setVisible(bool(up))
        self.axes[1].is_coarse = not self.as_heat_map.isChecked()
        if not self.request.has_both_sides:
            self.show_message("A forecast needs somebody on each side.")
        elif not across:
            self.show_message("There is no number to change here. Choose another beside Vary.")
        elif across == up:
            self.show_message("That is the same number twice. Change one of them.")
        else:
            self._ranges = {axis.dial: axis.values() for axis in self.axes if axis.dial}
            steps = len(SWEEP_FIGHTS) * prod(map(len, self._ranges.values()))
            self.start_job(partial(jobs.sweep, self.request, self._ranges, self.keeps_attacks.isChecked()), steps)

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
        name = self._figure_name or next((cost_to_party(result) for _, result in trials if result), WINS)
        name = name if name in names else WINS
        with QSignalBlocker(self.figure):
            if names and names != [self.figure.itemText(row) for row in range(self.figure.count())]:
                self.figure.clear()
                self.figure.addItems(names)
            self.figure.setCurrentText(name)
        self.export_tables = {"Sweep": sweeps.sweep_table(trials)}
        guesses = next((result.guesses for _, result in trials if result), [])
        guesses = [guess for guess in guesses if all(guess in result.guesses for _, result in trials if result)]
        fights = min((result.fights for _, result in trials if result), default=SWEEP_FIGHTS[-1])
        method = f"{'Rough so far: ' if fights < SWEEP_FIGHTS[-1] else ''}{fights:,} fights each, on the same dice."
        self.method.setText(method + summary.guess_caveat(guesses))
        if not self._selected:
            self.selection.setText("Click the chart to read one forecast, or to apply its values.")
        self.chart.title.setText(name)
        self.show_warnings([*self._about_length(name), *self._changed_choices()])
        known = {place: point.figures[name] for place, point in self._points.items() if name in point.figures}
        if known:
            (self._draw_heat_map if len(self._ranges) > 1 and self.as_heat_map.isChecked() else self._draw_lines)(known)
        if len(self._points) < (count := prod(map(len, self._ranges.values()))):  # too soon for any conclusion
            self.sentence.setText(f"Working it out: {len(self._points)} of {count} so far.")
        else:
            self.sentence.setText(self._conclusion(name, known))
        self.changed.emit()

    def _about_length(self, name: str) -> list[str]:
        """Return what the fight's length adds to the figure that is shown, or takes from its meaning."""
        played = [point.figures for point in self._points.values() if ROUNDS in point.figures]
        if name == ROUNDS:
            is_lost = any(figures[WINS].value < 0.5 for figures in played)
            return (
                ["At some of these values the party usually loses, so a short fight may be a lost one."]
                if is_lost
                else []
            )
        if not played or all(dial.members for dial in self._ranges):
            return []
        shortest, longest = (pick(figures[ROUNDS] for figures in played) for pick in (min, max))
        text = f"The rule changes the enemies too. In this chart, fights end between round {shortest} and {longest}."
        return [text] if longest.value - shortest.value >= 1 else []

    def _changed_choices(self) -> list[str]:
        """Return, for each axis, a warning for the first few steps at which a combatant prefers another attack."""
        if self.keeps_attacks.isChecked():
            return []
        results, warnings = {place: point.trial.result for place, point in self._points.items()}, list[str]()
        for axis, (dial, values) in enumerate(self._ranges.items()):
            found: dict[int, list[str]] = {}  # by the index along this axis
            for (x, y), after in results.items():
                index, before = (x, y)[axis], results.get((x, y - 1) if axis else (x - 1, y))
                if before and after and not found.get(index):
                    where = f"With {dial.with_value(values[index])}"
                    found[index] = comparing.changed_choices(before, after, where)
            along_axis = [warning for index in sorted(found) for warning in found[index]]
            warnings += along_axis[: _MAX_WARNINGS // len(self._ranges)]
        return [f"{warning} To rule that out, tick “{self.keeps_attacks.text()}”." for warning in warnings]

    def _labels(self) -> list[list[str]]:
        return [list(map(dial.text_of, values)) for dial, values in self._ranges.items()]

    def _conclusion(self, name: str, known: dict[tuple[int, int], Figure]) -> str:
        if not known:
            return "The game allows none of these values."
        (across, xs), *others = self._ranges.items()
        lines: dict[int, list[tuple[int, Figure]]] = {}  # by the index along the second axis
        for (x, y), figure in known.items():
            lines.setdefault(y, []).append((xs[x], figure))
        if not others or len(lines) == 1:
            return sweeps.describe_line(across, name, next(iter(lines.values())))
        [(other, ys)] = others
        if len({x for x, _ in known}) == 1:
            return sweeps.describe_line(other, name, [(ys[y], figure) for (_, y), figure in known.items()])
        return sweeps.describe_dependence(across, other, name, {ys[y]: line for y, line in sorted(lines.items())})

    def _draw_lines(self, known: dict[tuple[int, int], Figure]) -> None:
        """Draw a line for each value of the second dial, and mark the first one's present value."""
        (across, xs), *others = self._ranges.items()
        names = [dial.with_value(value) for dial, values in others for value in values] or [""]
        colours = cycle(_LINE_COLOURS) if others else ["guard"]
        series = {
            name: (colour, [known[x, y].value if (x, y) in known else nan for x in range(len(xs))])
            for y, (name, colour) in enumerate(zip(names, colours, strict=False))
        }
        is_share = next(iter(known.values())).unit == "share"
        marks = {float(xs.index(across.value)): "now"} if across.value in xs else {}
        self.chart.draw_lines(self._labels()[0], str(across), series, is_share, marks=marks)

    def _draw_heat_map(self, known: dict[tuple[int, int], Figure]) -> None:
        lowest, highest = min(known.values()), max(known.values())
        low, span = (0, 1) if lowest.unit == "share" else (lowest.value, max(1, highest.value - lowest.value))
        cells = {place: ((figure.value - low) / span, str(figure)) for place, figure in known.items()}
        across, up = self._ranges
        self.chart.draw_heat_map([str(across), up.plain_label], self._labels(), cells)

    def _select(self, x: int, height: float) -> None:
        """Select the cell that was clicked, or the point on the nearest line."""
        name, is_heat_map = self.figure.currentText(), len(self._ranges) > 1 and self.as_heat_map.isChecked()
        column = {y: point for (at, y), point in self._points.items() if at == x and name in point.figures}
        heights = {y: y if is_heat_map else point.figures[name].value for y, point in column.items()}
        point = column[min(heights, key=lambda y: abs(heights[y] - height))] if column else None
        if point and (result := point.trial.result):
            self._selected = point.trial
            verdict, sentence = verdict_of(result), summary.describe_simulation(result, with_guesses=False)
            changes = summary.describe_changes(point.trial.values)
            self.selection.setText(join_nonempty(" ", f"{changes}.", f"{verdict.title}." if verdict else "", sentence))
            self.apply_button.show()

    def _apply_selected(self) -> None:
        if self._selected:
            self.apply_requested.emit(self._selected.values)
