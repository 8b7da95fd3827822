import time

from PySide6.QtCore import QObject
from PySide6.QtGui import QPaintEvent


def show(what, ours, floor, unit, target=""):
    print(f"{what:<48}{ours:>8.1f} {unit:<4}{floor:>8.1f} {unit:<4}{ours / floor:>6.2f}×  {target}")


def timed(work):
    began = time.perf_counter()
    work()
    return (time.perf_counter() - began) * 1000


class Painted(QObject):
    times = 0

    def __init__(self, widget):
        super().__init__(widget)
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        self.times += isinstance(event, QPaintEvent)
        return False
