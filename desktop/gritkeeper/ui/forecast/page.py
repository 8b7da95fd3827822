"""What the Forecast screen's pages share: a sentence, warnings, progress and cancel, and figures to export."""

from typing import ClassVar, Generic, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from gritkeeper.forecast.jobs import WORKER_DIED, Refused
from gritkeeper.forecast.report.tables import ResultTable
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.ui.tasks.process_task import Job, ProcessTask
from gritkeeper.ui.widgets.basic import OneLine, button, hbox, label, restyle, say, shrinkable, tooltip
from gritkeeper.ui.widgets.theme import STRONG, font

ResultT = TypeVar("ResultT")
_MAX_WARNINGS = 4


class Page(QWidget, Generic[ResultT]):
    changed = Signal()

    name: ClassVar[str]
    question: ForecastRequest

    def __init__(self, task: ProcessTask) -> None:
        super().__init__()
        self._task, self._is_stale = task, False
        self.figures: ResultTable | None = None
        self.sentence, self.warnings = (
            shrinkable(label(face=font(19, STRONG))),
            shrinkable(label("", "guard", font(13))),
        )
        self.method, self.progress = OneLine("muted", 13), QProgressBar()
        self.progress.setAccessibleName("Progress")
        self.progress.setFixedWidth(140)
        self.stopper = button("Stop", self.stop, "small")
        self.status = hbox(self.method, self.progress, self.stopper)
        self.status.setStretchFactor(self.method, 1)
        self.method.setMinimumHeight(26)
        self._show_busy(False)
        self.warnings.hide()

    @property
    def is_busy(self) -> bool:
        return not self.stopper.isHidden()

    def put(self, question: ForecastRequest) -> None:
        """It has come into view, or the fight has changed."""
        raise NotImplementedError

    def take(self, found: ResultT) -> None:
        raise NotImplementedError

    def wipe(self) -> None:
        """Nothing that it shows is true any more."""
        self.figures = None
        self.warn([])

    def finished(self) -> None:
        """The job came to its end."""

    def work(self, job: Job[ResultT | Refused], steps: int = 0) -> None:
        """What is shown stays, dimmed, until there is something newer."""
        self.progress.setRange(0, steps)
        self.progress.setValue(0)
        self.method.setText("Working it out…")
        restyle(self.sentence, "tint", "muted")
        if self.figures is None:
            self.sentence.setText("")
        self._is_stale, self.figures = True, None
        self.changed.emit()
        self._show_busy(True)
        self._task.start(job, self._take, self._end)

    def stop(self) -> None:
        if self.is_busy:
            self._task.cancel()
            self._show_busy(False)
            if self._is_stale:
                self.refuse("Stopped before there was an answer.")

    def refuse(self, why: str) -> None:
        self.wipe()
        self.sentence.setText(why)
        self.method.setText("")
        restyle(self.sentence, "tint", "muted")
        self.changed.emit()

    def warn(self, warnings: list[str]) -> None:
        more = [f"And {len(warnings) - _MAX_WARNINGS} more: point here to read them."] * (len(warnings) > _MAX_WARNINGS)
        say(self.warnings, "\n".join((*warnings[:_MAX_WARNINGS], *more)))
        self.warnings.setToolTip(tooltip("\n".join(warnings) * bool(more)))

    def _take(self, found: ResultT | Refused) -> None:
        self._is_stale = False
        if isinstance(found, Refused):
            self.stop()
            self.refuse(found.reason)
        else:
            restyle(self.sentence, "tint", "text")
            self.take(found)
            self.changed.emit()

    def _end(self, completed: bool) -> None:
        if not completed:
            self._take(WORKER_DIED)
        elif self.is_busy:
            self._show_busy(False)
            self.finished()

    def _show_busy(self, is_busy: bool) -> None:
        self.progress.setVisible(is_busy)
        self.stopper.setVisible(is_busy)
