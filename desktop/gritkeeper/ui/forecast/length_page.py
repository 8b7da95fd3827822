"""“The fight should last about 4 rounds”: stats that would, each a click away."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal

from gritkeeper.forecast import jobs
from gritkeeper.forecast.report import summary, tables
from gritkeeper.forecast.request import FIRST_BATCH_SIZE, ForecastRequest
from gritkeeper.forecast.tunable_stats import Trial, derived_changes
from gritkeeper.ui.forecast.page import Page
from gritkeeper.ui.forecast.stat_grid import number_box
from gritkeeper.ui.tasks.process_task import ProcessTask
from gritkeeper.ui.widgets.basic import button, container, empty, hbox, label, scrolling, shrinkable, vbox
from gritkeeper.ui.widgets.theme import STRONG, font


class LengthPage(Page[Trial]):
    name = "Fight length"
    chosen = Signal(object)  # the knobs, and their values

    def __init__(self, task: ProcessTask) -> None:
        super().__init__(task)
        self.sentence.setFont(font(14))
        self.rounds = number_box("Rounds", 1, 99)
        self.rounds.setValue(4)
        self.rounds.valueChanged.connect(lambda: self.put(self.question))
        self._before, self._after = (label(face=font(19, STRONG)) for _ in range(2))
        self.proposals: list[Trial] = []
        self._list = vbox(gap=10)
        top = hbox(self._before, self.rounds, self._after, None)
        self.setLayout(vbox(top, self.status, self.sentence, scrolling(vbox(self._list, None))))

    def put(self, question: ForecastRequest) -> None:
        self.question, begun = question, question.fight.turn.round > 1
        if self.rounds.value() <= (now := question.fight.turn.round) + 1 and begun and not self.rounds.hasFocus():
            with QSignalBlocker(self.rounds):
                self.rounds.setValue(now + 3)
        self._before.setText("The round in which the fight should end" if begun else "The fight should last about")
        self._after.setText("" if begun else "rounds")
        self.wipe()
        self.sentence.setText("")
        self.work(partial(jobs.propose, question, self.rounds.value()))

    def wipe(self) -> None:
        super().wipe()
        self.proposals = []
        empty(self._list)

    def take(self, found: Trial) -> None:
        turns = {knob: value for knob, value in found.values.items() if value != knob.value}
        if found.result is None or (not turns and any(each.values == {} for each in self.proposals)):
            return
        self.proposals.append(Trial(turns, found.result))
        self.figures = tables.proposals_table(self.proposals)
        change = summary.describe_changes(turns | derived_changes(self.question, turns), "\n")
        said = summary.describe_simulation(found.result, with_guesses=False)
        said += f" A win comes in round {found.result.winning_round:.1f} on average." * bool(found.result.won_in)
        words = vbox(shrinkable(label(change, face=font(15, STRONG))), shrinkable(label(said, "muted")), gap=3)
        use = [button("Apply", partial(self.chosen.emit, turns), "primary")] if turns else []
        self._list.addWidget(container(row := hbox(words, *use, gap=14, margins=(14, 10)), "proposal"))
        row.setStretch(0, 1)
        is_near = abs(found.result.winning_round - self.rounds.value()) <= 0.5 <= found.result.wins.value
        self.sentence.setText(
            ""
            if is_near
            else "No single change within the game's advice lets the party win by then. This is the closest:"
        )

    def finished(self) -> None:
        if not self.proposals:
            self.refuse("There is no enemy left to tune.")
        elif outlook := self.proposals[0].result:
            self.method.setText(
                f"Each suggestion is based on {FIRST_BATCH_SIZE:,} simulated fights.{summary.guess_caveat(outlook.guesses)}"
            )
