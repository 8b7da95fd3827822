"""The page that sets two versions of the fight side by side. A is the saved or kept one, and B has the changes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import accumulate

from PySide6.QtWidgets import QWidget

from gritkeeper.domain.names import join_nonempty, shortened
from gritkeeper.forecast import jobs
from gritkeeper.forecast.report import comparing, summary
from gritkeeper.forecast.report.figures import Figure
from gritkeeper.forecast.report.tables import ResultTable
from gritkeeper.forecast.report.verdict import is_settled, verdict_of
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
from gritkeeper.ui.widgets.verdict_badge import VerdictBadge

_Row = tuple[str, Figure | None, Figure | None]
_HINT = "Change a stat or a rule on the left, and see that as B."
_MAX_DESCRIPTION = 110  # characters
_COLOURS = {"A": "armor", "B": "guard"}
_CHARTED_SHARE = 0.995  # the chart stops once this share of the fights that end have ended


@dataclass
class Versions:
    """What A and B are. Other pages show A too, so the screen holds this."""

    kept: ForecastRequest | None = None  # A, if that is not the encounter as it is saved
    kept_text: str = ""  # what was being tried when A was kept
    tried_text: str = ""  # what is being tried now


class _Card(QWidget):
    """Says what one of the two versions is, and gives its verdict."""

    def __init__(self, letter: str, action: QWidget) -> None:
        super().__init__()
        self.what, self.badge, self.meaning = shrinkable(label()), VerdictBadge(), ElidedLabel("muted", 13)
        self.what.setAccessibleName(f"What {letter} is")
        heading = hbox(label(letter, _COLOURS[letter], font(19, BOLD)), Stretch(self.what), action)
        self.meaning.setMinimumHeight(22)
        body = vbox(heading, None, hbox(self.badge, Stretch(self.meaning)), gap=2, margins=(12, 7))
        self.setLayout(hbox(container(body, "version")))

    def describe(self, text: str) -> None:
        self.what.setText(shortened(text, _MAX_DESCRIPTION))
        self.what.setToolTip(tooltip(text))

    def show_verdict(self, result: SimulationResult | None) -> None:
        verdict = verdict_of(result) if result else None
        self.badge.show_verdict(verdict, is_rough=bool(result and not is_settled(result)))
        self.meaning.setText(verdict.meaning if verdict else summary.describe_simulation(result) if result else "")
        self.meaning.setToolTip(tooltip(self.meaning.text()))


class ComparePage(Page[Comparison]):
    name = "Compare"
    purpose = "The fight as it is, beside the fight with your changes"

    def __init__(self, task: ProcessTask, versions: Versions, on_kept: Callable[[], object]) -> None:
        super().__init__(task)
        self._versions, self._on_kept = versions, on_kept
        self._keep = button("Keep as A", self._keep_as_a, "small", "Compare further changes with this result")
        self._forget = button("Use the saved fight", self._use_saved, "small", "Compare with the encounter as it is")
        self._cards = _Card("A", self._forget), _Card("B", self._keep)
        rows = ItemTableModel[_Row](("What", "A", "B", "Change"), _cells, _colour)
        self.figures = TextTable(rows, "A beside B", {1: 92, 2: 92, 3: 104}, 30)
        self.chart = Chart("The party has won by then")
        cards = hbox(*map(Stretch, self._cards), gap=12)
        middle = hbox(Stretch(self.figures, 2), Stretch(self.chart), gap=18)
        self.setLayout(vbox(self.sentence, cards, self.warnings, Stretch(middle), self.status_row))

    def set_request(self, request: ForecastRequest) -> None:
        self.request, (a, b) = request, self._cards
        a.describe(join_nonempty(": ", "Kept", self._versions.kept_text) if self._versions.kept else "As it is saved")
        b.describe((self._versions.tried_text or "As it is now") if self.baseline else "The same as A, so far")
        self._forget.setVisible(self._versions.kept is not None)
        self._keep.setEnabled(request != self._versions.kept)
        versions = (self.baseline, request) if self.baseline else (request, None)
        self.start_job(partial(jobs.compare, *versions), steps=COMPARED_FIGHTS[-1])

    def show_result(self, comparison: Comparison) -> None:
        a, b = comparison
        results = {"A": a, "B": b} if b else {"A": a}
        self.sentence.setText(comparing.describe_difference(a, b) if b else _HINT)
        self.progress.setValue(a.fights)
        method = comparing.describe_same_dice(a, b) if b else f"{a.fights:,} fights."
        self.method.setText(join_nonempty("", method, summary.guess_caveat((b or a).guesses)))
        new_warnings = [warning for warning in summary.main_warnings(b) if warning not in a.warnings] if b else []
        choices = comparing.changed_choices(a, b, "In B") if b else []
        advice = (f"{change} To rule that out, choose its attack on the left." for change in choices)
        self.show_warnings([*new_warnings, *advice] if b else [])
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
        self._versions.kept, self._versions.kept_text = self.request, self._versions.tried_text
        self._on_kept()

    def _use_saved(self) -> None:
        self._versions.kept = None
        self._on_kept()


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
