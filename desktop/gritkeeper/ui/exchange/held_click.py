"""Keeps a click that comes while the preview is reading again, and carries it out once the rows are ready."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from gritkeeper.ui.exchange.preview_reader import PreviewReader
from gritkeeper.ui.exchange.preview_rows import PreviewRows, RowGroup
from gritkeeper.ui.widgets.timers import call_soon


class HeldClick(QObject):
    refused = Signal()  # the new reading leaves out a row that the GM expected to import

    def __init__(self, parent: QObject, reader: PreviewReader, rows: PreviewRows) -> None:
        super().__init__(parent)
        self._reader, self._rows = reader, rows
        self._action: Callable[[], object] | None = None
        self._imports = False
        self._mended: list[RowGroup] = []  # those that were being read at the click
        self._left_out_seen = 0  # how many rows the last finished reading left out
        reader.finished.connect(self._on_read)
        reader.rows_replaced.connect(self._on_read)

    def run(self, action: Callable[[], object], imports: bool = True) -> None:
        """Call the action now, or after the reading. One that `imports` is refused if the reading loses a creature."""
        self.drop()
        if self._reader.is_settled:
            action()
        else:
            self._action, self._imports, self._mended = action, imports, self._reader.stale_groups
            self._reader.hurry()

    def drop(self) -> None:
        self._action, self._mended = None, []

    def before_reading(self) -> None:
        """Call this before each change that is read again. An earlier click was not meant for its result."""
        self.drop()
        if self._reader.is_settled:
            self._left_out_seen = self._rows.left_out_count

    def _on_read(self) -> None:
        if self._action:
            call_soon(self, self._release)  # the action may close the reader, which is still in its callback

    def _release(self) -> None:
        if not (self._action and self._reader.is_settled):
            return
        has_failed_mend = any(not any(row.record for row in group.rows) for group in self._mended)
        action = self._action
        self.drop()
        if self._imports and (has_failed_mend or self._rows.left_out_count > self._left_out_seen):
            self.refused.emit()
        else:
            action()
