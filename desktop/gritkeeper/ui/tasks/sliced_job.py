"""Runs a generator on the window's thread, a few milliseconds at a time, so that the GM can go on working."""

from collections.abc import Iterator
from time import monotonic

from PySide6.QtCore import QObject, Signal, SignalInstance

from gritkeeper.domain.values import Refusal
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.widgets.timers import single_shot

_SLICE_SECONDS = 0.015


class SlicedJob(QObject):
    """The campaign may change between two slices. The owner must then start the job again, or stop it."""

    progressed = Signal(object)  # after each slice but the last, with what the generator last yielded
    finished = Signal(object)  # with what the generator returned
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._steps: Iterator[object] | None = None
        self._timer = single_shot(self, 0, self._run_slice)

    @property
    def is_running(self) -> bool:
        return self._steps is not None

    def start(self, steps: Iterator[object]) -> None:
        """Drop any steps that are under way. The first of the new ones is taken from the event loop."""
        self._steps = steps
        self._timer.start()

    def stop(self) -> None:
        self._steps = None
        self._timer.stop()

    def _run_slice(self) -> None:
        steps, deadline = self._steps, monotonic() + _SLICE_SECONDS
        assert steps is not None
        try:
            progress = next(steps)
            while monotonic() < deadline and self._steps is steps:
                progress = next(steps)
        except StopIteration as end:
            self._end(steps, self.finished, end.value)
        except (StorageError, Refusal) as error:
            self._end(steps, self.failed, str(error))
        else:
            if self._steps is steps:
                self._timer.start()
                self.progressed.emit(progress)

    def _end(self, steps: Iterator[object], signal: SignalInstance, outcome: object) -> None:
        if self._steps is steps:  # a step may itself have led to a stop, or to another start
            self._steps = None
            signal.emit(outcome)
