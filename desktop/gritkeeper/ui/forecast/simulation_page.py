"""The page that simulates the whole fight: who wins, in which round, and how each combatant ends it."""

from functools import partial
from typing import NamedTuple

from gritkeeper.domain.names import join_nonempty
from gritkeeper.forecast import jobs
from gritkeeper.forecast.report import assumptions, summary, tables
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.forecast.results import CombatantResult, Estimate, SimulationResult
from gritkeeper.ui.forecast.charts import Chart
from gritkeeper.ui.forecast.page import Page
from gritkeeper.ui.tasks.process_task import ProcessTask
from gritkeeper.ui.widgets.labels import label, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, hbox, vbox
from gritkeeper.ui.widgets.text_table import ItemTableModel, TextTable
from gritkeeper.ui.widgets.theme import font

FIGHTS = 50_000
_MIN_CHARTED_CHANCE = 0.001  # the chart stops at the last round that ends this share of the fights
_ASSUMPTIONS = (
    "Each combatant takes one action a turn, and each attack has one target. Always left out: healing, movement, "
    "range and cover, traits, flight and surrender."
)


class _Row(NamedTuple):
    """A row holds all that it shows, because Qt may paint the old rows while the page is taking a new result."""

    combatant: CombatantResult
    goes_down: Estimate
    dies: Estimate | None


class SimulationPage(Page[SimulationResult]):
    name = "The whole fight"

    def __init__(self, task: ProcessTask) -> None:
        super().__init__(task)
        self.result: SimulationResult | None = None
        self.chart = Chart("When it ends")
        rows = ItemTableModel[_Row](("Who", "Goes down", "At the end, on average"), _cells, _colour)
        self.combatants = TextTable(rows, "The result for each combatant", {0: 130, 1: 176}, 42)
        self.combatants.setWordWrap(True)
        self._assumptions = shrinkable(label(_ASSUMPTIONS, "muted", font(12)))
        middle = hbox(Stretch(self.chart, 2), Stretch(self.combatants, 3), gap=18)
        self.setLayout(vbox(self.sentence, self.warnings, self.status_row, Stretch(middle), self._assumptions))

    def set_request(self, request: ForecastRequest) -> None:
        notes = [assumptions.describe_tactic(request), _ASSUMPTIONS, assumptions.describe_games(request)]
        notes.append(assumptions.describe_first_order(request))
        if request.fight.has_begun:
            notes.append("The active turn's attack is still to come.")
        self._assumptions.setText(join_nonempty(" ", *notes))
        self.start_job(partial(jobs.simulate, request, FIGHTS), steps=FIGHTS)

    def show_result(self, result: SimulationResult) -> None:
        self.result, fights = result, result.fights
        self.export_tables = {"The whole fight": tables.simulation_table(result)}
        self.sentence.setText(summary.describe_simulation(result))
        self.show_warnings(result.warnings)
        self.progress.setValue(fights)
        wins = summary.with_interval(result.wins, True)
        last_round = f" · last round {summary.with_interval(result.rounds)}" if result.ended_in else ""
        self.method.setText(f"{fights:,} fights, with 95% intervals: the party wins {wins}{last_round}")
        likely_ends = [round_ for round_, count in result.ended_in.items() if count >= _MIN_CHARTED_CHANCE * fights]
        rounds = range(result.first_round, max(likely_ends, default=result.first_round) + 1)
        won = [result.won_in[round_] / fights for round_ in rounds]
        lost = [result.lost_in[round_] / fights for round_ in rounds]
        self.chart.draw_bars(rounds, "Round", {"The party wins": ("health", won), "The party loses": ("harm", lost)})
        combatants = sorted(result.combatants.values(), key=lambda combatant: combatant.side.is_enemy)
        self.combatants.refill([_row_of(result, combatant) for combatant in combatants], lambda row: False)
        self.combatants.clearSelection()

    def clear(self) -> None:
        super().clear()
        self.chart.clear()
        self.combatants.rows.fill(())


def _row_of(result: SimulationResult, combatant: CombatantResult) -> _Row:
    deaths = combatant.deaths_to_show
    return _Row(combatant, result.chance_of(combatant.times_down), None if deaths is None else result.chance_of(deaths))


def _cells(row: _Row) -> list[str]:
    combatant = row.combatant
    left = reversed(combatant.left.items())
    gauges = (f"{combatant.labels[id_]} {summary.with_interval(each.mean)}" for id_, each in left)
    goes_down = "is down" if combatant.is_down_already else summary.with_interval(row.goes_down, True)
    if combatant.is_dead_already:
        goes_down = "is dead"
    elif row.dies:
        goes_down += f"\ndies {summary.with_interval(row.dies, True)}"
    return [combatant.name, goes_down, " · ".join(gauge.replace(" ", "\N{NO-BREAK SPACE}") for gauge in gauges)]


def _colour(row: _Row, column: int) -> str:
    return "muted" if row.combatant.side.is_enemy else "text"
