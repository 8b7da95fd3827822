"""The page that simulates the whole fight: how hard it is, how long it lasts, and what it costs each combatant."""

from functools import partial

from PySide6.QtCore import Qt

from gritkeeper.domain.names import join_nonempty
from gritkeeper.forecast import jobs
from gritkeeper.forecast.report import assumptions, summary, tables
from gritkeeper.forecast.report.tables import NamedEstimate
from gritkeeper.forecast.report.verdict import FULL_FORECAST_FIGHTS, describe_thresholds, is_settled, verdict_of
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.forecast.results import SimulationResult
from gritkeeper.ui.forecast.charts import Chart
from gritkeeper.ui.forecast.combatant_table import CombatantTable
from gritkeeper.ui.forecast.details import Details
from gritkeeper.ui.forecast.page import Page
from gritkeeper.ui.tasks.process_task import ProcessTask
from gritkeeper.ui.widgets.labels import label, set_style_property, set_text_or_hide, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, hbox, vbox
from gritkeeper.ui.widgets.theme import STRONG, font
from gritkeeper.ui.widgets.verdict_badge import VerdictBadge

FIGHTS = FULL_FORECAST_FIGHTS
_MIN_CHARTED_CHANCE = 0.002  # the chart has the rounds from the first to the last that end this share of the fights
_ASSUMPTIONS = (
    "Each combatant takes one action a turn. Always left out: movement, range and cover, traits, flight and surrender."
)


class SimulationPage(Page[SimulationResult]):
    name = "The whole fight"
    purpose = "How hard the fight is, how long it lasts, and who is at risk"

    def __init__(self, task: ProcessTask) -> None:
        super().__init__(task)
        self.result: SimulationResult | None = None
        self._assumptions: list[str] = []
        self.badge, self.meaning = VerdictBadge(17), shrinkable(label(face=font(18, STRONG)))
        self.sentence.setFont(font(15))
        self.tactics = shrinkable(label("", "muted", font(12)))
        self.unplayed = shrinkable(label("", "muted", font(13)))
        self.chart, self.combatants = Chart("When it ends"), CombatantTable()
        self.chart.setMaximumHeight(210)
        self.details = Details[NamedEstimate](self.combatants, _figure_cells)
        self.status_row.addWidget(self.details.button)
        verdict = hbox(self.badge, Stretch(self.meaning), gap=12)
        verdict.setAlignment(self.badge, Qt.AlignmentFlag.AlignTop)
        words = vbox(verdict, self.sentence, self.warnings, self.unplayed, None, self.status_row)
        top = hbox(Stretch(words, 3), Stretch(self.chart, 2), gap=18)
        self.setLayout(vbox(top, Stretch(self.details), self.tactics))
        self.meaning.hide()

    def set_request(self, request: ForecastRequest) -> None:
        set_text_or_hide(self.tactics, assumptions.describe_tactic(request))
        set_text_or_hide(self.unplayed, assumptions.describe_unplayed(request))
        self._assumptions = [
            _ASSUMPTIONS,
            assumptions.describe_games(request),
            assumptions.describe_first_order(request),
        ]
        if request.fight.has_begun:
            self._assumptions.append("The active turn's attack is still to come.")
        if not self.export_tables:
            self.clear()
        self._dim_verdict(True)
        self.start_job(partial(jobs.simulate, request, FIGHTS), steps=FIGHTS)

    def show_result(self, result: SimulationResult) -> None:
        self.result, verdict, is_rough = result, verdict_of(result), summary.is_rough(result)
        self._dim_verdict(False)
        self.badge.show_verdict(verdict, is_rough or not is_settled(result))
        set_text_or_hide(self.meaning, verdict.meaning if verdict else "")
        outcome = summary.describe_simulation(result, with_guesses=False)
        self.sentence.setText(join_nonempty(" ", outcome, summary.describe_costs(result)))
        rough = "This is a rough first answer." if is_rough else ""
        notes = rough, *summary.main_warnings(result), summary.guess_caveat(result.guesses).strip()
        self.show_warnings(list(filter(None, notes)))
        self.progress.setValue(result.fights)
        self.method.setText(f"From {result.fights:,} fights.")
        self._draw_chart(result)
        self.combatants.show_result(result)
        self.export_tables = {self.name: tables.simulation_table(result), "When it ends": tables.endings_table(result)}
        self._show_details(result)

    def on_job_completed(self) -> None:
        self.badge.show_verdict(self.badge.verdict, is_rough=self.result is not None and summary.is_rough(self.result))

    def clear(self) -> None:
        super().clear()
        self.badge.show_verdict(None)
        set_text_or_hide(self.meaning, "")
        self.chart.clear()
        self.combatants.rows.fill(())
        self.details.clear()

    def _dim_verdict(self, is_dimmed: bool) -> None:
        self.badge.setEnabled(not is_dimmed)
        set_style_property(self.meaning, "tint", "muted" if is_dimmed else "text")

    def _draw_chart(self, result: SimulationResult) -> None:
        fights = result.fights
        likely = [round_ for round_, count in result.ended_in.items() if count >= _MIN_CHARTED_CHANCE * fights]
        rounds = range(min(likely, default=result.first_round), max(likely, default=result.first_round) + 1)
        won = [result.won_in[round_] / fights for round_ in rounds]
        lost = [result.lost_in[round_] / fights for round_ in rounds]
        series = {"The party wins": ("health", won)} | ({"The party loses": ("harm", lost)} if any(lost) else {})
        self.chart.title.setText("When it ends · losses are striped" if any(lost) else "When it ends")
        self.chart.draw_bars(rounds, "Round", series, has_legend=False)  # a legend would cover so low a chart

    def _show_details(self, result: SimulationResult) -> None:
        method = f"{result.fights:,} fights were simulated by the rules of real play. Each figure has its 95% interval."
        self.details.show_text(
            {
                "Method": [method],
                "Assumptions": self._assumptions,
                "In this fight": result.left_out,
                "A verdict is the first of these that is reached": describe_thresholds(),
            }
        )
        figures = tables.LazyList(partial(tables.simulation_figures, result))
        self.details.show_figures(("Who", "What", "Figure"), figures, {0: 116, 2: 164})


def _figure_cells(figure: NamedEstimate) -> list[str]:
    return [figure.who, figure.what, summary.with_interval(figure.estimate, figure.is_chance)]
