"""The page on which the GM sets an aim, and reads the proposals that meet it."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox

from gritkeeper.forecast import jobs
from gritkeeper.forecast.report import summary
from gritkeeper.forecast.request import FIRST_BATCH_SIZE, MAX_ROUNDS, ForecastRequest
from gritkeeper.forecast.tuning.aim import Aim
from gritkeeper.forecast.tuning.limits import REASONABLE
from gritkeeper.forecast.tuning.proposals import Findings, Proposal, describe_findings, proposals_table
from gritkeeper.ui.forecast.controls import number_box
from gritkeeper.ui.forecast.page import Page
from gritkeeper.ui.forecast.tune.card import proposal_card
from gritkeeper.ui.forecast.tune.locks import Locks
from gritkeeper.ui.tasks.process_task import ProcessTask
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.labels import label, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, clear_layout, hbox, scroll_area, vbox
from gritkeeper.ui.widgets.theme import STRONG, font
from gritkeeper.ui.widgets.verdict_badge import VerdictBadge

_PROGRESS_STEPS = 100
_METHOD = f"Each proposal is checked in {FIRST_BATCH_SIZE:,} simulated fights. It changes only the enemies."


class TunePage(Page[Findings]):
    name = "Tune"
    purpose = "Find changes to the enemies that give the fight a length, or a chance to win"

    def __init__(self, task: ProcessTask) -> None:
        super().__init__(task)
        self.proposals: list[Proposal] = []
        self._aim = Aim()
        self.sentence.setFont(font(16, STRONG))
        self.aims_at_length, self.aims_at_wins = QCheckBox(), QCheckBox("A chance to win of")
        self.aims_at_length.setChecked(True)
        self.rounds, self.wins = number_box("Rounds", 1, MAX_ROUNDS - 1), number_box("Chance to win", 10, 99)
        self.rounds.setValue(4)
        self.wins.setValue(90)
        self.wins.setSuffix("%")
        self.wins.setSingleStep(5)
        self._rounds_suffix, self.locks = label(), Locks()
        self.badge, self._now = VerdictBadge(), shrinkable(label("", "muted"))
        self._limits = shrinkable(label("\n".join((_METHOD, *REASONABLE)), "muted", font(13)))
        limits_button = button("What is reasonable?", look="small")
        limits_button.setCheckable(True)
        self.status_row.addWidget(limits_button)
        self._list = vbox(gap=10)
        aims = self.aims_at_length, self.rounds, self._rounds_suffix, self.aims_at_wins, self.wins
        top = hbox(label("Aim at", face=font(16, STRONG)), *aims, None, self.locks.menu_button)
        top.insertSpacing(4, 12)
        self.method.hide()
        self.status_row.insertWidget(0, self.badge)
        self.status_row.insertWidget(1, self._now, 1)
        found = scroll_area(vbox(self._limits, self.warnings, self.sentence, self._list, None))
        self.setLayout(vbox(top, self.locks, self.status_row, Stretch(found)))
        self._limits.hide()
        limits_button.toggled.connect(self._limits.setVisible)
        for box, checkbox in ((self.rounds, self.aims_at_length), (self.wins, self.aims_at_wins)):
            box.valueChanged.connect(partial(self._on_aim_edited, checkbox))
            checkbox.toggled.connect(lambda: self._search())
        self.locks.changed.connect(self._search)

    def set_request(self, request: ForecastRequest) -> None:
        self.request, this_round = request, max(1, request.fight.turn.round)
        with QSignalBlocker(self.rounds):
            if 1 < this_round >= self.rounds.value() - 1 and self.rounds.minimum() != this_round:
                self.rounds.setRange(this_round, this_round + MAX_ROUNDS - 2)
                self.rounds.setValue(this_round + 3)
            self.rounds.setRange(this_round, this_round + MAX_ROUNDS - 2)
        self.aims_at_length.setText("A win in round" if this_round > 1 else "A length of")
        self._rounds_suffix.setText("" if this_round > 1 else "rounds")
        self.locks.set_request(request)
        self._search()

    def show_result(self, findings: Findings) -> None:
        now = findings.now
        self.badge.show_verdict(now.verdict)
        self._now.setText(f"As it is: {now.sentence}")
        self.show_warnings(list(filter(None, (summary.guess_caveat(now.guesses).strip(), *now.warnings))))
        self.sentence.setText(describe_findings(self._aim, findings))
        self.progress.setValue(round(findings.progress * _PROGRESS_STEPS))
        for proposal in [findings.nearest] if findings.nearest else findings.proposals[len(self.proposals) :]:
            self.proposals.append(proposal)
            apply = partial(self.apply_requested.emit, proposal.values)
            self._list.addWidget(proposal_card(proposal, apply, self.locks.toggle))
        self.export_tables = {"Proposals": proposals_table(now, self.proposals)}

    def stop(self) -> None:
        if self.is_busy:
            self.sentence.setText("Stopped. There may be more ways than these:" if self.proposals else "Stopped.")
        super().stop()

    def clear(self) -> None:
        super().clear()
        self.proposals = []
        self.badge.show_verdict(None)
        self._now.setText("")
        clear_layout(self._list)

    def _on_aim_edited(self, checkbox: QCheckBox, value: int) -> None:
        """To set a figure is to aim at it."""
        with QSignalBlocker(checkbox):
            checkbox.setChecked(True)
        self._search()

    def _search(self) -> None:
        last_round = self.rounds.value() if self.aims_at_length.isChecked() else None
        wins = self.wins.value() / 100 if self.aims_at_wins.isChecked() else None
        self._aim = Aim(last_round, wins, max(1, self.request.fight.turn.round))
        self.clear()
        self.start_job(partial(jobs.propose, self.request, self._aim, frozenset(self.locks.locked)), _PROGRESS_STEPS)
        self.sentence.setText("Working it out…")
