"""The page that sets two versions of the fight side by side. A is the saved or kept one, and B has the changes."""

from functools import partial
from itertools import accumulate

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from gritkeeper.domain.names import join_nonempty
from gritkeeper.forecast import jobs
from gritkeeper.forecast.report import comparing, summary
from gritkeeper.forecast.report.figures import Figure
from gritkeeper.forecast.report.tables import ResultTable
from gritkeeper.forecast.report.verdict import verdict_of
from gritkeeper.forecast.request import COMPARED_FIGHTS, ForecastRequest
from gritkeeper.forecast.results import Comparison, SimulationResult
from gritkeeper.ui.forecast.charts import Chart
from gritkeeper.ui.forecast.page import Page
from gritkeeper.ui.tasks.process_task import ProcessTask
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.labels import ElidedLabel, label, shrinkable, tooltip
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox, vbox
from gritkeeper.ui.widgets.text_table import ItemTableModel, TextTable
from gritkeeper.ui.widgets.theme import BOLD, font

_Row = tuple[str, Figure | None, Figure | None]
_HINT = "Change a stat, a rule or a tactic on the left, and see B here."
_COLOURS = {"A": "armor", "B": "guard"}
_CHARTED_SHARE = 0.995  # the chart stops once this share of the fights that end have ended


class _Card(QWidget):
    """Says what one of the two versions is, and gives its verdict."""

    def __init__(self, letter: str, action: QWidget) -> None:
        super().__init__()
        self.what, self.verdict = ElidedLabel("text", 14), shrinkable(label("", "muted", font(13)))
        self.what.setAccessibleName(f"What {letter} is")
        heading = hbox(label(letter, _COLOURS[letter], font(19, BOLD)), Stretch(self.what), action)
        self.setLayout(hbox(container(vbox(heading, self.verdict, None, gap=2, margins=(12, 7)), "version")))

    def describe(self, text: str) -> None:
        self.what.setText(text)
        self.what.setToolTip(tooltip(text))

    def show_verdict(self, result: SimulationResult | None) -> None:
        verdict = result and verdict_of(result)
        self.verdict.setText(str(verdict) if verdict else summary.describe_simulation(result, False) if result else "")


class ComparePage(Page[Comparison]):
    name = "Compare"
    kept_changed = Signal()

    def __init__(self, task: ProcessTask) -> None:
        super().__init__(task)
        self.kept: ForecastRequest | None = None  # A, if that is not the encounter as it is saved
        self.tried_text = self._kept_text = ""  # what is being tried now, and what was when A was kept
        self._keep = button("Keep as A", self._keep_as_a, "small", "Compare further changes with this result")
        self._forget = button("Use the saved fight", self._use_saved, "small", "Compare with the encounter as it is")
        self._cards = _Card("A", self._forget), _Card("B", self._keep)
        rows = ItemTableModel[_Row](("What", "A", "B", "Change"), _cells, _colour)
        self.figures = TextTable(rows, "A beside B", {1: 84, 2: 84, 3: 100}, 30)
        self.chart = Chart("The party has won by then")
        cards = hbox(*map(Stretch, self._cards), gap=12)
        middle = hbox(Stretch(self.figures, 3), Stretch(self.chart, 2), gap=18)
        self.setLayout(vbox(self.sentence, cards, self.warnings, Stretch(middle), self.status_row))

    def forget_kept(self) -> None:
        self.kept = None

    def set_request(self, request: ForecastRequest) -> None:
        self.request, (a, b) = request, self._cards
        a.describe(join_nonempty(": ", "Kept", self._kept_text) if self.kept else "As it is saved")
        b.describe((self.tried_text or "As it is now") if self.baseline else "The same as A, so far")
        self._forget.setVisible(self.kept is not None)
        self._keep.setEnabled(request != self.kept)
        versions = (self.baseline, request) if self.baseline else (request, None)
        self.start_job(partial(jobs.compare, *versions), steps=COMPARED_FIGHTS[-1])

    def show_result(self, comparison: Comparison) -> None:
        a, b = comparison
        results = {"A": a, "B": b} if b else {"A": a}
        self.sentence.setText(comparing.describe_difference(a, b) if b else _HINT)
        self.progress.setValue(a.fights)
        method = comparing.describe_same_dice(a, b) if b else f"{a.fights:,} fights."
        self.method.setText(join_nonempty("", method, summary.guess_caveat((b or a).guesses)))
        self.show_warnings([warning for warning in b.warnings if warning not in a.warnings] if b else [])
        for card, result in zip(self._cards, comparison, strict=True):
            card.show_verdict(result)
        self.figures.refill(comparing.paired_figures(a, b), lambda row: False)
        self.figures.clearSelection()
        rounds = range(min(each.first_round for each in results.values()), max(map(_last_round, results.values())) + 1)
        won = {
            name: list(accumulate(result.won_in[round_] / result.fights for round_ in rounds))
            for name, result in results.items()
        }
        self.chart.draw_lines(rounds, "Round", {name: (_COLOURS[name], won[name]) for name in won}, as_percent=True)
        by_round = ResultTable(("Round", *won), list(zip(rounds, *won.values(), strict=True)))
        self.export_tables = {"A beside B": comparing.comparison_table(a, b), "The party has won by then": by_round}

    def clear(self) -> None:
        super().clear()
        self.chart.clear()
        self.figures.rows.fill(())
        for card in self._cards:
            card.show_verdict(None)

    def _keep_as_a(self) -> None:
        self.kept, self._kept_text = self.request, self.tried_text
        self.kept_changed.emit()

    def _use_saved(self) -> None:
        self.forget_kept()
        self.kept_changed.emit()


def _last_round(result: SimulationResult) -> int:
    ended_in, rounds = result.ended_in, sorted(result.ended_in)
    so_far = zip(rounds, accumulate(map(ended_in.__getitem__, rounds)), strict=True)
    return next((round_ for round_, count in so_far if count >= _CHARTED_SHARE * ended_in.total()), result.first_round)


def _cells(row: _Row) -> list[str]:
    name, a, b = row
    return [name, str(a or ""), str(b or ""), b.change_from(a) if a and b else ""]


def _colour(row: _Row, column: int) -> str:
    """A figure that the change leaves alone is dimmed."""
    _, a, b = row
    return "muted" if a and b and not b.change_from(a) else "text"
