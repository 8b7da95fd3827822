"""Shows the Fight screen as it was at an earlier log entry, and opens the dialog that corrects an entry."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import QModelIndex

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.long_work import LONG, Cancelled
from gritkeeper.campaign.snapshot import Snapshot
from gritkeeper.domain.commands.damage import DealDamage
from gritkeeper.domain.values import Refusal
from gritkeeper.ui.board.board import Board
from gritkeeper.ui.board.log_panel import LogPanel
from gritkeeper.ui.corrections.correction_dialog import CorrectionDialog
from gritkeeper.ui.corrections.snapshot_pane import SnapshotPane
from gritkeeper.ui.tasks.progress import let_window_paint, paint_now_and_then, run_with_progress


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

    def _read_log_back_to(self, number: int) -> None:
        """The log must list every entry down to the one that is shown, which a click on a chart can put far back."""
        model, root = self._log.model, QModelIndex()

        def oldest_read() -> int:
            return model.lines[-1][0] if model.lines else self._encounter.done

        def read_pages(start: int) -> Iterator[int]:
            while oldest_read() > number and model.canFetchMore(root):
                model.fetchMore(root)
                yield start - oldest_read()

        unread = oldest_read() - number
        if unread > LONG and not run_with_progress(self._screen, "Reading the log…", read_pages(oldest_read()), unread):
            raise Cancelled

    def _show(self, number: int) -> None:
        self._read_log_back_to(number)
        is_far_back = self._encounter.done - number > LONG
        fight = self._encounter.fight_after(number, paint_now_and_then()) if is_far_back else None
        if self.pane:
            self.pane.snapshot.switch_to(number, fight)
            return
        pane = SnapshotPane(Snapshot(self._encounter, number, fight), self._screen.context.actions)
        if is_far_back:
            pane.show_entry(None)
            let_window_paint()
        self.pane = pane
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
            snapshot = self.pane.snapshot if self.pane and number is None else Snapshot(self._encounter, number or 0)
            dialog = CorrectionDialog(self._screen, snapshot)
            dialog.long_save_started.connect(self.end)  # so that the board is shown again before the save ends
            dialog.corrected.connect(self._screen.notify)
            try:
                open_method(dialog)
            except Refusal:
                dialog.deleteLater()
                raise

        self._screen.attempt(open_dialog)
