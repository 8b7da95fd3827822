"""Work in another process, where it cannot hold the window up and can be stopped at once."""

from collections.abc import Callable, Iterator
from time import monotonic
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from gritkeeper.worker_process import WorkerProcess, relay

_POLL_MS, _LONGEST_READ = 10, 0.015


class Worker(QObject):
    gave = Signal(object)
    ended = Signal(bool)  # whether it got to its end

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._read)

    @property
    def is_busy(self) -> bool:
        return self._poll.isActive()

    def start(self, job: Callable[[Any], Iterator[object]], argument: object) -> None:
        self.stop()
        self.child = WorkerProcess(relay, job, argument)
        self._poll.start()

    def stop(self) -> None:
        if self.is_busy:
            self._poll.stop()
            self.child.kill()

    def _read(self) -> None:
        until = monotonic() + _LONGEST_READ
        while self.is_busy and monotonic() < until:
            try:
                if not self.child.pipe.poll():
                    return
                item, is_sound = self.child.pipe.recv(), True
            except (EOFError, OSError):
                item, is_sound = None, False
            if item is None:
                self.stop()
                self.ended.emit(is_sound)
            else:
                self.gave.emit(item)
