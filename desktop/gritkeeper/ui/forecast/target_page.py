"""The page with the odds of the party against one enemy that does not fight back."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import cycle

from gritkeeper.forecast import jobs
from gritkeeper.forecast.report import assumptions, summary, tables
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.forecast.results import OneTargetResult
from gritkeeper.ui.forecast.charts import Chart
from gritkeeper.ui.forecast.details import Details
from gritkeeper.ui.forecast.page import Page
from gritkeeper.ui.tasks.process_task import ProcessTask
from gritkeeper.ui.widgets.controls import ComboBox
from gritkeeper.ui.widgets.labels import label, set_style_property, set_text_or_hide, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox, vbox
from gritkeeper.ui.widgets.theme import armor_colour, font

_ASSUMPTIONS = "Each party member attacks it on every turn, and it does not strike back."
_WHO_ATTACKS = "Companions attack too, and other allies do not."


class TargetPage(Page[OneTargetResult]):
    name = "One target"
    purpose = "How soon the party takes down one enemy that does not fight back"

    def __init__(self, task: ProcessTask) -> None:
        super().__init__(task)
        self._enemies: list[int] = []
        self.choice = ComboBox("Target")
        self.choice.setMinimumWidth(220)
        self.choice.activated.connect(self._start)
        self.status_row.insertWidget(0, self.choice)
        self._down_chart, self._breakthrough_chart = Chart("It goes down"), Chart("A breakthrough")
        self._armor_chart, self._health_chart = Chart("Armor left"), Chart("Health left")
        top = hbox(self._down_chart, self._breakthrough_chart, gap=18)
        bottom = hbox(self._armor_chart, self._health_chart, gap=18)
        self.first_round, self.tactics = shrinkable(label(face=font(15))), shrinkable(label("", "muted", font(12)))
        self.details = Details[Sequence[tables.Cell]](container(vbox(Stretch(top), Stretch(bottom))), _round_cells)
        self.status_row.addWidget(self.details.button)
        words = self.sentence, self.first_round, self.warnings
        self.setLayout(vbox(*words, self.status_row, Stretch(self.details), self.tactics))

    def set_request(self, request: ForecastRequest) -> None:
        """Keep the chosen target while it is standing. Otherwise choose the standing one of greatest maximum health."""
        fight, rulesets = request.fight, request.rulesets()

        def priority(who: int) -> tuple[bool, bool, int]:
            profile = fight.profiles[who]
            ruleset, is_chosen = rulesets[profile.ruleset], profile.name == self.choice.currentText()
            return ruleset.is_standing(fight.target(who)), is_chosen, ruleset.full_health(profile)

        present = (who for who in fight.lineup if not fight.participants[who].withdrawn)
        self.request, self._enemies = request, [who for who in present if fight.profiles[who].side.is_enemy]
        self.tactics.setText(f"{_ASSUMPTIONS} {assumptions.describe_tactic(request, is_whole_fight=False)}".strip())
        target = max(self._enemies, key=priority, default=None)
        self.choice.clear()
        self.choice.addItems([fight.profiles[who].name for who in self._enemies])
        if target is None:
            self.show_message("This fight has no enemy.")
        else:
            self.choice.setCurrentIndex(self._enemies.index(target))
            self._start()

    def _start(self) -> None:
        if not self.export_tables:
            self.clear()
        set_style_property(self.first_round, "tint", "muted")
        self.start_job(partial(jobs.against_one_target, self.request, self._enemies[self.choice.currentIndex()]))

    def show_result(self, result: OneTargetResult) -> None:
        self.export_tables, count = {"Round by round": tables.one_target_table(result)}, tables.rounds_to_show(result)
        self.sentence.setText(summary.describe_one_target(result, with_guesses=False))
        set_text_or_hide(self.first_round, summary.describe_first_round(result))
        set_style_property(self.first_round, "tint", "text")
        self.method.setText("")
        self.show_warnings(
            list(filter(None, (summary.guess_caveat(result.guesses).strip(), *summary.main_warnings(result))))
        )
        self._show_details(result)
        rounds, left = range(result.first_round, result.first_round + count), result.left_after_round
        self._down_chart.draw_bars(rounds, "Round", {"Down": ("health", result.down_in_round[:count])})
        self._breakthrough_chart.setVisible(bool(result.breakthrough_in_round))
        if chances := result.breakthrough_in_round:
            self._breakthrough_chart.draw_bars(rounds, "Round", {"Breakthrough": ("guard", chances[:count])})

        def draw_gauges(chart: Chart, ids: list[str], colours: Iterable[str]) -> None:
            series = {
                result.labels[id_]: (colour, left[id_][:count]) for id_, colour in zip(ids, colours, strict=False)
            }
            chart.setVisible(bool(ids))
            chart.title.setText(f"{' and '.join(series)[:40]}, on average")
            chart.draw_lines(rounds, "After round", series)

        gauges = result.gauges
        health = [id_ for id_, gauge in gauges.items() if gauge.layer == "health"]
        armor = [id_ for id_ in gauges if id_ not in health]
        # A guard is drawn only if it erodes.
        armor = [id_ for id_ in armor if gauges[id_].layer != "guard" or left[id_][-1] < gauges[id_].full - 1e-6]
        guards = [id_ for id_ in armor if gauges[id_].layer == "guard"][:1]
        others = [id_ for id_ in armor if id_ not in guards]
        draw_gauges(
            self._armor_chart, guards + others, ["guard"] * len(guards) + list(map(armor_colour, range(len(others))))
        )
        draw_gauges(self._health_chart, health, cycle(("health", "harm", "text")))

    def _show_details(self, result: OneTargetResult) -> None:
        assumed = [_ASSUMPTIONS, _WHO_ATTACKS, assumptions.describe_games(self.request)]
        method = summary.describe_method(result)
        self.details.show_text({"Method": [method], "Assumptions": assumed, "In this fight": result.left_out})
        headings, rows = tables.one_target_table(result)
        self.details.show_figures(headings, rows, {column: 116 if column else 70 for column in range(len(headings))})

    def clear(self) -> None:
        super().clear()
        set_text_or_hide(self.first_round, "")
        self.details.clear()
        for chart in self.findChildren(Chart):
            chart.clear()


def _round_cells(row: Sequence[tables.Cell]) -> list[str]:
    return [f"{cell:,.4f}" if isinstance(cell, float) else str(cell) for cell in row]
