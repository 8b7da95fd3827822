"""The page that proposes changes to the enemies which make the fight last a chosen number of rounds."""

from functools import partial

from PySide6.QtCore import QSignalBlocker

from gritkeeper.forecast import jobs
from gritkeeper.forecast.report import summary, tables
from gritkeeper.forecast.request import FIRST_BATCH_SIZE, ForecastRequest
from gritkeeper.forecast.tunable_stats import Trial, derived_changes
from gritkeeper.ui.forecast.page import Page
from gritkeeper.ui.forecast.stat_grid import number_box
from gritkeeper.ui.tasks.process_task import ProcessTask
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.labels import label, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, clear_layout, container, hbox, scroll_area, vbox
from gritkeeper.ui.widgets.theme import STRONG, font

_NOTHING_NEAR = "No single change within the game's advice lets the party win by then. This is the closest:"


class LengthPage(Page[Trial]):
    name = "Fight length"

    def __init__(self, task: ProcessTask) -> None:
        super().__init__(task)
        self.sentence.setFont(font(14))
        self.rounds = number_box("Rounds", 1, 99)
        self.rounds.setValue(4)
        self.rounds.valueChanged.connect(lambda: self.set_request(self.request))
        self._prefix, self._suffix = label(face=font(19, STRONG)), label(face=font(19, STRONG))
        self.proposals: list[Trial] = []
        self._list = vbox(gap=10)
        top = hbox(self._prefix, self.rounds, self._suffix, None)
        self.setLayout(vbox(top, self.status_row, self.sentence, scroll_area(vbox(self._list, None))))

    def set_request(self, request: ForecastRequest) -> None:
        self.request, this_round = request, request.fight.turn.round
        is_under_way = this_round > 1
        if is_under_way and self.rounds.value() <= this_round + 1 and not self.rounds.hasFocus():
            with QSignalBlocker(self.rounds):
                self.rounds.setValue(this_round + 3)
        prefix = "The round in which the fight should end" if is_under_way else "The fight should last about"
        self._prefix.setText(prefix)
        self._suffix.setText("" if is_under_way else "rounds")
        self.clear()
        self.start_job(partial(jobs.propose, request, self.rounds.value()))

    def clear(self) -> None:
        super().clear()
        self.proposals = []
        clear_layout(self._list)

    def show_result(self, trial: Trial) -> None:
        result, changes = trial.result, {stat: value for stat, value in trial.values.items() if value != stat.value}
        if result is None or (not changes and any(not proposal.values for proposal in self.proposals)):
            return  # leaving everything as it is gets proposed only once
        self.proposals.append(Trial(changes, result))
        self.export_tables = {"Proposals": tables.proposals_table(self.proposals)}
        title = summary.describe_changes(changes | derived_changes(self.request, changes), "\n")
        outcome = summary.describe_simulation(result, with_guesses=False)
        if result.won_in:
            outcome += f" A win comes in round {result.winning_round:.1f} on average."
        texts = vbox(shrinkable(label(title, face=font(15, STRONG))), shrinkable(label(outcome, "muted")), gap=3)
        row = hbox(Stretch(texts), gap=14, margins=(14, 10))
        if changes:
            row.addWidget(button("Apply", partial(self.apply_requested.emit, changes), "primary"))
        self._list.addWidget(container(row, "proposal"))
        is_near = abs(result.winning_round - self.rounds.value()) <= 0.5 and result.wins.value >= 0.5
        self.sentence.setText("" if is_near else _NOTHING_NEAR)

    def on_job_completed(self) -> None:
        if not self.proposals:
            self.show_message("No enemy is left that has a stat to tune.")
        elif result := self.proposals[0].result:
            caveat = summary.guess_caveat(result.guesses)
            self.method.setText(f"Each suggestion is based on {FIRST_BATCH_SIZE:,} simulated fights.{caveat}")
