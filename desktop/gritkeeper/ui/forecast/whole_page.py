"""The whole fight: who wins, when, and how each comes out of it."""

from functools import partial
from typing import NamedTuple

from gritkeeper.forecast import jobs
from gritkeeper.forecast.report import summary, tables
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.forecast.results import CombatantResult, Estimate, SimulationResult
from gritkeeper.ui.forecast.charts import Chart
from gritkeeper.ui.forecast.page import Page
from gritkeeper.ui.tasks.process_task import ProcessTask
from gritkeeper.ui.widgets.basic import hbox, label, shrinkable, vbox
from gritkeeper.ui.widgets.text_table import Items, TextTable
from gritkeeper.ui.widgets.theme import font

FIGHTS = 50_000
_SEEN = 0.001
_LEFT_OUT = (
    "Each combatant makes one attack a turn, on one target. Left out: healing, movement, range and cover, areas, traits, "
    "flight and surrender."
)


class _Row(NamedTuple):
    """A row holds all that it shows, because Qt may paint the old rows while the page is taking a new outlook."""

    fate: CombatantResult
    goes_down: Estimate


class WholePage(Page[SimulationResult]):
    name = "The whole fight"

    def __init__(self, task: ProcessTask) -> None:
        super().__init__(task)
        self.outlook: SimulationResult | None = None
        self.chart = Chart("When it ends")
        rows = Items[_Row](("Who", "Goes down", "Left at the end, on average"), _cells, _ink)
        self.fates = TextTable(rows, "The result for each combatant", {0: 130, 1: 176}, 42)
        self.fates.setWordWrap(True)
        self.left_out = shrinkable(label(_LEFT_OUT, "muted", font(12)))
        middle = hbox(self.chart, self.fates, gap=18)
        middle.setStretch(0, 2)
        middle.setStretch(1, 3)
        self.setLayout(page := vbox(self.sentence, self.warnings, self.status, middle, self.left_out))
        page.setStretchFactor(middle, 1)

    def put(self, question: ForecastRequest) -> None:
        order = " Nobody has an initiative yet, so the sides alternate, the party first." * question.sides_alternate
        rulesets, fight = question.rulesets(), question.fight
        own = dict.fromkeys(rulesets[profile.ruleset].forecast.assumptions for profile in fight.profiles.values())
        said = " ".join(filter(None, (_LEFT_OUT, *own)))
        self.left_out.setText(said + order + " The active turn's attack is still to come." * fight.has_begun)
        self.work(partial(jobs.simulate, question, FIGHTS), FIGHTS)

    def take(self, found: SimulationResult) -> None:
        self.outlook, self.figures = found, tables.simulation_table(found)
        self.sentence.setText(summary.describe_simulation(found))
        self.warn(found.warnings)
        self.progress.setValue(found.fights)
        rounds = f" · last round {summary.with_interval(found.rounds)}" * bool(found.ended_in)
        self.method.setText(
            f"{found.fights:,} fights, with 95% intervals: the party wins {summary.with_interval(found.wins, True)}{rounds}"
        )
        seen = [at for at, count in found.ended_in.items() if count >= _SEEN * found.fights]
        places = range(found.first_round, max(seen, default=found.first_round) + 1)
        ends = {"The party wins": ("health", found.won_in), "It loses": ("harm", found.lost_in)}
        self.chart.bars(
            places, "Round", {name: (ink, [of[at] / found.fights for at in places]) for name, (ink, of) in ends.items()}
        )
        fates = sorted(found.combatants.values(), key=lambda fate: fate.side.is_enemy)
        self.fates.refill([_Row(fate, found.chance_of(fate.times_down)) for fate in fates], lambda row: False)
        self.fates.clearSelection()

    def wipe(self) -> None:
        super().wipe()
        self.chart.clear()
        self.fates.rows.fill(())


def _cells(row: _Row) -> list[str]:
    left = (
        f"{name} {summary.with_interval(sums.mean)}".replace(" ", "\N{NO-BREAK SPACE}")
        for name, sums in reversed(row.fate.left.items())
    )
    goes_down = "is down" if row.fate.is_down_already else summary.with_interval(row.goes_down, True)
    return [row.fate.name, goes_down, " · ".join(left)]


def _ink(row: _Row, column: int) -> str:
    return "muted" if row.fate.side.is_enemy else "text"
