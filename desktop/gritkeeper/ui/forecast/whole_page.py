"""The whole fight: who wins, when, and how each comes out of it."""

from gritkeeper.forecast import figures, wording
from gritkeeper.forecast.jobs import Job
from gritkeeper.forecast.question import Question
from gritkeeper.forecast.tallying import Fate, Outlook
from gritkeeper.ui.forecast.charts import Chart
from gritkeeper.ui.forecast.oracle import Oracle
from gritkeeper.ui.forecast.page import Page
from gritkeeper.ui.listing import Items, Listing
from gritkeeper.ui.theme import font
from gritkeeper.ui.widgets import across, down, label, shrinkable

FIGHTS = 50_000
_SEEN = 0.001
_LEFT_OUT = (
    "Each makes one attack a turn, on one target. Left out: healing, movement, range and cover, areas, traits, "
    "flight and surrender."
)


class WholePage(Page):
    name = "The whole fight"

    def __init__(self, oracle: Oracle) -> None:
        super().__init__(oracle)
        self.outlook: Outlook | None = None
        self.chart = Chart("When it ends")
        rows = Items(("Who", "Goes down", "Left at the end, on average"), self._cells, self._ink)
        self.fates = Listing(rows, "How each comes out of it", {0: 130, 1: 176}, 42)
        self.fates.setWordWrap(True)
        self.left_out = shrinkable(label(_LEFT_OUT, "muted", font(12)))
        middle = across(self.chart, self.fates, gap=18)
        middle.setStretch(0, 2)
        middle.setStretch(1, 3)
        self.setLayout(page := down(self.sentence, self.warnings, self.status, middle, self.left_out))
        page.setStretchFactor(middle, 1)

    def put(self, question: Question) -> None:
        order = " Nobody has an initiative yet, so the sides alternate, the party first." * question.alternates
        games, fight = question.games(), question.fight
        own = dict.fromkeys(games[profile.ruleset].ruleset.forecast_assumes for profile in fight.profiles.values())
        said = " ".join(filter(None, (_LEFT_OUT, *own)))
        self.left_out.setText(said + order + " The active turn's attack is still to come." * fight.begun)
        self.work(Job("simulation", "simulate", (question, FIGHTS)), FIGHTS)

    def take(self, found: Outlook) -> None:
        self.outlook, self.figures = found, figures.of_outlook(found)
        self.sentence.setText(wording.of_outlook(found))
        self.warn(found.remarks)
        self.progress.setValue(found.fights)
        rounds = f" · last round {wording.ranged(found.rounds)}" * bool(found.ended_in)
        self.method.setText(
            f"{found.fights:,} fights, with 95% intervals: the party wins {wording.ranged(found.wins, True)}{rounds}"
        )
        seen = [at for at, count in found.ended_in.items() if count >= _SEEN * found.fights]
        places = range(found.first_round, max(seen, default=found.first_round) + 1)
        ends = {"The party wins": ("health", found.won_in), "It loses": ("harm", found.lost_in)}
        self.chart.bars(
            places, "Round", {name: (ink, [of[at] / found.fights for at in places]) for name, (ink, of) in ends.items()}
        )
        self.fates.refill(sorted(found.fates.values(), key=lambda fate: fate.side == "enemy"), lambda fate: False)
        self.fates.clearSelection()

    def wipe(self) -> None:
        super().wipe()
        self.chart.clear()
        self.fates.rows.fill(())

    def _cells(self, fate: Fate) -> list[str]:
        assert self.outlook is not None
        left = (
            f"{name} {wording.ranged(sums.mean)}".replace(" ", "\N{NO-BREAK SPACE}")
            for name, sums in reversed(fate.left.items())
        )
        down_ = "is down" if fate.is_down_already else wording.ranged(self.outlook.share(fate.downs), True)
        return [fate.name, down_, " · ".join(left)]

    def _ink(self, fate: Fate, column: int) -> str:
        return "muted" if fate.side == "enemy" else "text"
