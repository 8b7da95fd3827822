import subprocess
import sys
import time

from PySide6.QtCore import QObject
from PySide6.QtGui import QPaintEvent

from tests.table import child_environment


def show(what, ours, floor, unit, target=""):
    print(f"{what:<48}{ours:>8.1f} {unit:<4}{floor:>8.1f} {unit:<4}{ours / floor:>6.2f}×  {target}")


def timed(work):
    began = time.perf_counter()
    work()
    return (time.perf_counter() - began) * 1000


def one_start(home, *arguments):
    env = child_environment(XDG_DATA_HOME=str(home), XDG_CONFIG_HOME=str(home), PYTHONDONTWRITEBYTECODE=None)
    command = [sys.executable, "-m", "tests.benchmarks.started", *arguments]
    began = time.perf_counter()
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE) as process:
        memory = int(process.stdout.readline())
        return (time.perf_counter() - began) * 1000, memory / 1024


class Painted(QObject):
    times = 0

    def __init__(self, widget):
        super().__init__(widget)
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        self.times += isinstance(event, QPaintEvent)
        return False
