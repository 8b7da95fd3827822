"""The process that works forecasts out. It stays between them, since starting one takes longer than most do."""

from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QTimer

from gritkeeper.forecast.jobs import Job, Refused, do
from gritkeeper.worker_process import WorkerProcess, serve

_POLL_MS, _LONGEST_READ, _PATIENCE = 15, 0.015, 1.5
_STOPPED_SHORT = Refused("The forecast stopped short. It may be too large for this computer's memory.")


class _Asked(NamedTuple):
    job: Job
    gave: Callable[[Any], None]
    ended: Callable[[], None]


class ForecastWorker(QObject):
    """It takes one job at a time: a new one stops the last, which is told no more."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.child: WorkerProcess | None = None
        self._asked: _Asked | None = None
        self._is_sent, self._number = False, 0
        self._awaited: float | None = None  # since when it has been asked to stop
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._read)

    @property
    def is_busy(self) -> bool:
        return self._asked is not None

    def ask(self, job: Job, gave: Callable[[Any], None], ended: Callable[[], None] = lambda: None) -> None:
        self.cancel()
        self._asked = _Asked(job, gave, ended)
        self._poll.start()
        self._read()

    def cancel(self) -> None:
        """Only a short message is sent while it works: a long one would hold the window until it was read."""
        if self.child and self._is_sent:
            self._number, self._awaited = self._number + 1, monotonic()
            with suppress(OSError):
                self.child.pipe.send((self._number, None, None))
        self._asked, self._is_sent = None, False

    def close(self) -> None:
        self._poll.stop()
        self._asked = None
        self._kill()

    def _kill(self) -> None:
        if self.child:
            self.child.kill()
        self.child, self._is_sent, self._awaited = None, False, None

    def _start(self) -> None:
        self.child = WorkerProcess(serve)
        self.child.pipe.send((self._number, None, None))
        self._awaited = float("inf")  # however long it takes to start

    def _read(self) -> None:
        if self._awaited is not None and monotonic() - self._awaited > _PATIENCE:
            self._kill()
        if self._asked and not self.child:
            self._start()
        until = monotonic() + _LONGEST_READ
        try:
            while self.child and monotonic() < until and self.child.pipe.poll():
                self._take(*self.child.pipe.recv())
            if self._asked and self.child and not self._is_sent and self._awaited is None:
                self._number, self._is_sent = self._number + 1, True
                self.child.pipe.send((self._number, do, self._asked.job))
        except (EOFError, OSError):
            asked, self._asked = self._asked, None
            self._kill()
            if asked:
                asked.gave(_STOPPED_SHORT)
                asked.ended()
        if not self._asked and self._awaited is None:
            self._poll.stop()

    def _take(self, number: int, item: object) -> None:
        if number != self._number:
            return
        if not (self._is_sent and (asked := self._asked)):
            self._awaited = None
        elif item is None:
            self._asked, self._is_sent = None, False
            asked.ended()
        else:
            asked.gave(item)
