"""Timing and reporting for the benchmarks. A floor is the least work that could do the same job: see speed.md."""

import subprocess
import sys
import time
from itertools import pairwise
from statistics import median, quantiles

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QApplication

from tests.table import child_environment


def print_row(what, ours, floor, unit, target=""):
    print(f"{what:<48}{ours:>8.1f} {unit:<4}{floor:>8.1f} {unit:<4}{ours / floor:>6.2f}×  {target}")


def time_ms(work):
    began = time.perf_counter()
    work()
    return (time.perf_counter() - began) * 1000


def time_start(home, *arguments):
    """Run `startup_child.py`, and return its milliseconds to the first paint and its peak memory in MiB."""
    env = child_environment(XDG_DATA_HOME=str(home), XDG_CONFIG_HOME=str(home), PYTHONDONTWRITEBYTECODE=None)
    command = [sys.executable, "-m", "tests.benchmarks.startup_child", *arguments]
    began = time.perf_counter()
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE) as process:
        memory = int(process.stdout.readline())
        return (time.perf_counter() - began) * 1000, memory / 1024


def medians(rows):
    """Return the median of each column."""
    return [median(column) for column in zip(*rows, strict=True)]


def percentile_95(values):
    return quantiles(values, n=20)[-1]


class PaintWatcher(QObject):
    def __init__(self, widget):
        super().__init__(widget)
        self._was_painted = False
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        if isinstance(event, QPaintEvent):
            self._was_painted = True
        return False

    def time_until_painted(self, work):
        """Return the milliseconds from the start of the work until the widget has been repainted."""

        def work_and_wait():
            work()
            while not self._was_painted:
                QApplication.processEvents()

        self._was_painted = False
        return time_ms(work_and_wait)


def time_with_longest_stall(work):
    """Return how long the work took, and the longest that it kept the event loop waiting, both in milliseconds."""
    ticks = [time.perf_counter()]
    timer = QTimer(interval=1, timeout=lambda: ticks.append(time.perf_counter()))
    timer.start()
    duration = time_ms(work)
    timer.stop()
    ticks.append(time.perf_counter())
    return duration, 1000 * max(later - earlier for earlier, later in pairwise(ticks))
