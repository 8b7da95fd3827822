"""Has a worker process read an import's files, and read a record again when it is selected or mended."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from gritkeeper.exchange.importer.messages import ImportBatch, ImportRequest
from gritkeeper.exchange.importer.preview_jobs import Marks, MendRequest, read_all, read_mended
from gritkeeper.exchange.importer.source_text import MAX_EDITABLE
from gritkeeper.ui.exchange.preview_rows import PreviewRows, RowGroup
from gritkeeper.ui.tasks.process_task import ProcessTask
from gritkeeper.ui.widgets.timers import single_shot

_TYPING_PAUSE_MS = 400
_STOPPED = "Reading stopped early: the file is damaged, or too large for this computer's memory."


class PreviewReader(QObject):
    progressed = Signal(float)
    finished = Signal(str)  # with the reason if the whole import is refused
    rows_replaced = Signal()  # those of a mended group
    marks_found = Signal(object)  # with the RowGroup

    def __init__(self, parent: QObject, rows: PreviewRows) -> None:
        super().__init__(parent)
        self.task, self._rows = ProcessTask(self), rows
        self.is_reading_files = False
        self._request: ImportRequest | None = None
        self._stale: dict[RowGroup, None] = {}  # in order, those whose rows are not yet those of their mends
        self._selected: RowGroup | None = None
        self._typing_pause = single_shot(self, _TYPING_PAUSE_MS, self._start_next)

    @property
    def is_settled(self) -> bool:
        """Return whether the rows are those of the files and the mends as they now are."""
        return not (self.is_reading_files or self._stale)

    @property
    def stale_groups(self) -> list[RowGroup]:
        return list(self._stale)

    def read_files(self, request: ImportRequest) -> None:
        if self.is_reading_files:  # it may be in the middle of a large file, and slow to cancel
            self.task.close()
        self._typing_pause.stop()
        self._request, self._stale, self._selected, self.is_reading_files = request, {}, None, True
        self._rows.start()
        if request.sources:
            self.task.start(partial(read_all, request), self._on_batch, self._on_files_read)
        else:
            self.task.cancel()
            self._on_files_read(completed=True)

    def _on_batch(self, batch: ImportBatch) -> None:
        if batch.refusal:
            self.task.cancel()
            self._refuse(batch.refusal)
        else:
            self._rows.add_batch(batch)
            self.progressed.emit(batch.progress)

    def _on_files_read(self, completed: bool) -> None:
        if not completed:
            self._refuse(_STOPPED)
            return
        self._rows.finish()
        self._stale, self.is_reading_files = dict.fromkeys(self._rows.read_alone), False
        self.finished.emit("")
        self._start_next()

    def _refuse(self, reason: str) -> None:
        self._rows.start()
        self.is_reading_files = False
        self.finished.emit(reason)

    def select(self, group: RowGroup | None) -> None:
        """Find the marks in this group's text, once nothing more urgent is left."""
        self._selected = group
        if self.is_settled:
            self._start_next()

    def read_again(self, group: RowGroup, is_typing: bool = False) -> None:
        """Read the group under its mend. While the GM is typing, that waits for a pause."""
        self._stale[group], group.marks = None, None
        self.task.cancel()
        if is_typing:
            self._typing_pause.start()
        else:
            self._start_next()

    def hurry(self) -> None:
        """Stop waiting for a pause in the typing."""
        if self._typing_pause.isActive():
            self._start_next()

    def _start_next(self) -> None:
        self._typing_pause.stop()
        group = next(iter(self._stale), self._selected)
        if group is None or self._request is None:
            return
        is_markable = 0 < len(group.original.source.text) <= MAX_EDITABLE
        if group not in self._stale and (group.marks is not None or not is_markable):
            return
        request = self._request._replace(sources=(), games=group.carried_games or self._request.games)
        mend = MendRequest(request, group.original, group.text, group.mend.edits if group.mend else {})
        results: list[ImportBatch | Marks] = []
        self.task.start(partial(read_mended, mend), results.append, partial(self._on_group_read, group, results))

    def _on_group_read(self, group: RowGroup, results: list[ImportBatch | Marks], completed: bool) -> None:
        group.marks = next((result.marks for result in results if isinstance(result, Marks)), [])
        if group in self._stale:
            del self._stale[group]
            batches = [result for result in results if isinstance(result, ImportBatch)]
            if not group.is_read_alone:  # in its file, a record may read otherwise than by itself
                batches = [ImportBatch(1, [group.original])]
            elif not completed:
                batches = [ImportBatch(1, [group.original._replace(record=None, error=_STOPPED)])]
            self._rows.replace_rows(group, batches)
            self.rows_replaced.emit()
        self.marks_found.emit(group)
        if not self.task.is_busy:
            self._start_next()

    def close(self) -> None:
        self._typing_pause.stop()
        self.task.close()
        self._request, self._stale, self._selected = None, {}, None
