"""The base class of the Forecast screen's pages. A page runs a job in the worker process, and shows its results."""

from typing import ClassVar, Generic, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from gritkeeper.forecast.jobs import WORKER_DIED, Refused
from gritkeeper.forecast.report.tables import ResultTable
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.ui.tasks.process_task import Job, ProcessTask
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.labels import ElidedLabel, label, set_style_property, set_text_or_hide, shrinkable, tooltip
from gritkeeper.ui.widgets.layouts import Stretch, hbox, one_layout_pass
from gritkeeper.ui.widgets.theme import STRONG, font

ResultT = TypeVar("ResultT")
_MAX_WARNINGS = 4


class _ProgressBar(QProgressBar):
    def setValue(self, value: int) -> None:
        """Qt's own repaints the window at once, which would show a page that has taken only a part of a new result."""
        self.setUpdatesEnabled(False)
        super().setValue(value)
        self.setUpdatesEnabled(True)


class Page(QWidget, Generic[ResultT]):
    changed = Signal()
    apply_requested = Signal(object)  # the DialValues of a proposal

    name: ClassVar[str]
    purpose: ClassVar[str]  # the tooltip of its tab
    request: ForecastRequest
    baseline: ForecastRequest | None = None  # A, to show beside the request, which is B; None if they are the same

    def __init__(self, task: ProcessTask) -> None:
        super().__init__()
        self._task, self._awaits_first_result = task, False
        self.export_tables: dict[str, ResultTable] = {}  # by title, the figures of each table and each chart
        self.sentence = shrinkable(label(face=font(19, STRONG)))  # the result in words, or why there is none
        self.warnings = shrinkable(label("", "guard", font(13)))
        self.method = ElidedLabel("muted", 13)  # says how the result was worked out
        self.method.setMinimumHeight(26)
        self.progress = _ProgressBar()
        self.progress.setAccessibleName("Progress")
        self.progress.setFixedWidth(140)
        self.stop_button = button("Stop", self.stop, "small")
        self.status_row = hbox(Stretch(self.method), self.progress, self.stop_button)
        self._set_busy(False)
        self.warnings.hide()

    @property
    def is_busy(self) -> bool:
        return not self.stop_button.isHidden()

    def set_request(self, request: ForecastRequest) -> None:
        """Start over with this request. This is called when the page comes into view, and when the fight changes."""
        raise NotImplementedError

    def show_result(self, result: ResultT) -> None:
        raise NotImplementedError

    def clear(self) -> None:
        self.export_tables = {}
        self.show_warnings([])

    def on_job_completed(self) -> None:
        """React to a job that has run to its end without being stopped."""

    def start_job(self, job: Job[ResultT | Refused], steps: int = 0) -> None:
        """Run the job, leaving any last result in view with its sentence dimmed. `steps` is the progress bar's end."""
        self.progress.setRange(0, steps)
        self.progress.setValue(0)
        self.method.setText("Working it out…")
        set_style_property(self.sentence, "tint", "muted")
        if not self.export_tables:
            self.sentence.setText("")
        self._awaits_first_result, self.export_tables = True, {}
        self.changed.emit()
        self._set_busy(True)
        self._task.start(job, self._on_result, self._on_finished)

    def stop(self) -> None:
        if self.is_busy:
            self._task.cancel()
            self._set_busy(False)
            if self._awaits_first_result:
                self.show_message("Stopped before there was an answer.")

    def show_message(self, text: str) -> None:
        self.clear()
        self.sentence.setText(text)
        self.method.setText("")
        set_style_property(self.sentence, "tint", "muted")
        self.changed.emit()

    def show_warnings(self, warnings: list[str]) -> None:
        lines, extra = warnings[:_MAX_WARNINGS], len(warnings) - _MAX_WARNINGS
        if extra > 0:
            lines.append(f"And {extra} more: point here to read them.")
        set_text_or_hide(self.warnings, "\n".join(lines))
        self.warnings.setToolTip(tooltip("\n".join(warnings)) if extra > 0 else "")

    def _on_result(self, result: ResultT | Refused) -> None:
        self._awaits_first_result = False
        if isinstance(result, Refused):
            self.stop()
            self.show_message(result.reason)
        else:
            set_style_property(self.sentence, "tint", "text")
            with one_layout_pass(self):
                self.show_result(result)
            self.changed.emit()

    def _on_finished(self, completed: bool) -> None:
        if not completed:
            self._on_result(WORKER_DIED)
        elif self.is_busy:
            self._set_busy(False)
            self.on_job_completed()

    def _set_busy(self, is_busy: bool) -> None:
        self.progress.setVisible(is_busy)
        self.stop_button.setVisible(is_busy)
