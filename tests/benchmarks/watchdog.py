"""Records each time that the window's thread keeps its event loop waiting, with the step of a script that did it."""

import time
from typing import NamedTuple

from PySide6.QtCore import QEventLoop, Qt, QTimer


class Stall(NamedTuple):
    wall_ms: float
    cpu_ms: float  # of the window's thread; the rest was spent waiting for the disk, a lock or a core
    step: str


def pause(milliseconds):
    """Run the event loop for a while. Unlike `QTest.qWait`, this lets Python's other threads run."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def pause_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        pause(20)


class Watchdog:
    def __init__(self):
        self.step = ""
        self.worst_by_step = {}
        self._timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer, timeout=self.tick)

    def __enter__(self):
        self._last = time.perf_counter(), time.thread_time()
        self._timer.start()
        return self

    def __exit__(self, *_):
        self.tick()
        self._timer.stop()

    def tick(self):
        before, self._last = self._last, (time.perf_counter(), time.thread_time())
        stall = Stall(*(1000 * (now - then) for now, then in zip(self._last, before, strict=True)), self.step)
        self.worst_by_step[self.step] = max(stall, self.worst_by_step.get(self.step, stall))
        return stall

    def worst(self):
        """Return the longest stall of each step, the longest first."""
        return sorted(self.worst_by_step.values(), reverse=True)
