"""Shows the Fight screen as it was at an earlier log entry, and opens the dialog that corrects an entry."""

from collections.abc import Callable
from functools import partial

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.snapshot import Snapshot
from gritkeeper.domain.commands.damage import DealDamage
from gritkeeper.domain.values import Refusal
from gritkeeper.ui.board.board import Board
from gritkeeper.ui.board.log_panel import LogPanel
from gritkeeper.ui.corrections.correction_dialog import CorrectionDialog
from gritkeeper.ui.corrections.snapshot_pane import SnapshotPane


class HistoryBrowser:
    def __init__(
        self, screen: Board, encounter: Encounter, log: LogPanel, show_past: Callable[[SnapshotPane | None], None]
    ) -> None:
        """`show_past` swaps the board's table for a pane, or back given None. It must set the log's viewed entry."""
        self._screen, self._encounter, self._log, self._show_past = screen, encounter, log, show_past
        self.pane: SnapshotPane | None = None

    def go_to(self, number: int, who: int | None = None) -> None:
        if self._screen.attempt(partial(self._show, number)) and self.pane:
            self.pane.show_entry(who)
            self._show_past(self.pane)

    def _show(self, number: int) -> None:
        if self.pane:
            self.pane.snapshot.switch_to(number)
        else:
            self.pane = pane = SnapshotPane(Snapshot(self._encounter, number), self._screen.context.actions)
            pane.entry_chosen.connect(lambda number: self.go_to(number, pane.table.current()))

    def adjacent_entry(self, step: int) -> int | None:
        """Return the number of the entry after the shown one (step 1) or before it (step -1), if there is one."""
        return self._encounter.log.adjacent_number(self._log.viewed_entry, step)

    def step(self, step: int) -> None:
        if number := self.adjacent_entry(step):
            self.go_to(number)

    def end(self) -> None:
        if pane := self.pane:
            self.pane = None
            self._show_past(None)
            for widget in (pane, pane.side_panel):
                widget.hide()
                widget.deleteLater()

    def edit(self) -> None:
        self._open(CorrectionDialog.edit)

    def delete(self) -> None:
        self._open(CorrectionDialog.delete)

    def insert(self) -> None:
        who = self.pane.table.current() if self.pane else None
        self._open(partial(CorrectionDialog.insert, who=who, selected_now=self._screen.table.current()))

    def edit_last_hit(self) -> None:
        if self._encounter.fight.turn.ended:
            self._screen.notify("This fight is over. Undo reopens it, and it can then be corrected.")
            return
        for number, line in self._log.model.lines:  # newest first
            if line.event == "hit" and isinstance(self._encounter.log.entry(number).command, DealDamage):
                self._open(CorrectionDialog.edit, number)
                return
        self._screen.notify("There is no recent hit. Click any line of the log to correct it.")

    def _open(self, open_method: Callable[[CorrectionDialog], None], number: int | None = None) -> None:
        def open_dialog() -> None:
            self._screen.hit_controller.cancel()
            dialog = CorrectionDialog(self._screen, Snapshot(self._encounter, number or self._log.viewed_entry))
            dialog.corrected.connect(self._screen.notify)
            try:
                open_method(dialog)
            except Refusal:
                dialog.deleteLater()
                raise

        self._screen.attempt(open_dialog)
