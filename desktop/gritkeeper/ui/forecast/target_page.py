"""The party against one target, exactly."""

from functools import partial

from gritkeeper.forecast import jobs
from gritkeeper.forecast.report import summary, tables
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.forecast.results import OneTargetResult
from gritkeeper.ui.forecast.charts import Chart
from gritkeeper.ui.forecast.page import Page
from gritkeeper.ui.tasks.process_task import ProcessTask
from gritkeeper.ui.widgets.basic import Choice, hbox, label, shrinkable, vbox
from gritkeeper.ui.widgets.theme import armor_colour, font

_LEFT_OUT = "Each party member attacks it once a turn, and it does not strike back."


class TargetPage(Page[OneTargetResult]):
    name = "One target"

    def __init__(self, task: ProcessTask) -> None:
        super().__init__(task)
        self._enemies: list[int] = []
        self.choice = Choice()
        self.choice.setAccessibleName("Target")
        self.choice.setMinimumWidth(220)
        self.choice.activated.connect(self._ask)
        self.status.insertWidget(0, self.choice)
        self.downs, self.breaks = Chart("It goes down"), Chart("A breakthrough")
        self.armor, self.health = Chart("Armor left"), Chart("Health left")
        rows = hbox(self.downs, self.breaks, gap=18), hbox(self.armor, self.health, gap=18)
        left_out = shrinkable(label(_LEFT_OUT, "muted", font(12)))
        self.setLayout(page := vbox(self.sentence, self.warnings, self.status, *rows, left_out))
        for row in rows:
            page.setStretchFactor(row, 1)

    def put(self, question: ForecastRequest) -> None:
        """It keeps its target while that stands, and else takes the toughest."""
        fight, rulesets = question.fight, question.rulesets()

        def toughness(who: int) -> tuple[bool, bool, int]:
            ruleset = rulesets[fight.profiles[who].ruleset]
            is_kept = fight.profiles[who].name == self.choice.currentText()
            return (
                ruleset.is_standing(fight.target(who)),
                is_kept,
                getattr(fight.profiles[who].stats, ruleset.health_stat),
            )

        self.question, self._enemies = question, [who for who in fight.lineup if fight.profiles[who].side.is_enemy]
        target = max(self._enemies, key=toughness, default=None)
        self.choice.clear()
        self.choice.addItems([fight.profiles[who].name for who in self._enemies])
        if target is None:
            self.refuse("This fight has no enemy.")
        else:
            self.choice.setCurrentIndex(self._enemies.index(target))
            self._ask()

    def _ask(self) -> None:
        self.work(partial(jobs.against_one_target, self.question, self._enemies[self.choice.currentIndex()]))

    def take(self, found: OneTargetResult) -> None:
        self.figures, count = tables.one_target_table(found), tables.rounds_to_show(found)
        self.sentence.setText(summary.describe_one_target(found))
        self.method.setText(summary.describe_method(found))
        self.warn(found.warnings)
        places = range(found.first_round, found.first_round + count)
        self.downs.bars(places, "Round", {"Down": ("health", found.down_in_round[:count])})
        self.breaks.setVisible(bool(found.breakthrough_in_round))
        if found.breakthrough_in_round:
            self.breaks.bars(places, "Round", {"Breakthrough": ("guard", found.breakthrough_in_round[:count])})
        for chart in (self.armor, self.health):
            labels = [name for name, layer in found.layers.items() if (layer == "health") == (chart is self.health)]
            labels = [
                name
                for name in labels
                if found.layers[name] != "guard" or found.left_after_round[name][-1] < found.full[name] - 1e-6
            ]
            inks = ("health", "harm") if chart is self.health else map(armor_colour, range(len(labels)))
            series = {
                name: (ink, found.left_after_round[name][:count]) for name, ink in zip(labels, inks, strict=False)
            }
            chart.setVisible(bool(labels))
            chart.title.setText(f"{' and '.join(labels)[:40]}, on average")
            chart.lines(places, "After round", series)

    def wipe(self) -> None:
        super().wipe()
        for chart in (self.downs, self.breaks, self.armor, self.health):
            chart.clear()
