"""Long work on the window's own thread, in steps, with progress and cancel."""

from collections.abc import Generator, Iterator
from time import monotonic

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressDialog, QWidget

_BREATH = 0.03


def work(parent: QWidget, doing: str, steps: Iterator[int], count: int) -> bool:
    """Each step says how many of `count` are done. True if all were."""
    progress = QProgressDialog(doing, "Cancel", 0, count + 1, parent)
    progress.setWindowTitle("Gritkeeper")
    progress.setWindowModality(Qt.WindowModality.WindowModal)
    progress.setMinimumDuration(120)
    progress.setValue(0)
    last = 0.0
    try:
        for done in steps:
            if monotonic() - last > _BREATH:
                # It lets events through only when the value changes.
                progress.setValue(value if (value := min(done, count)) != progress.value() else max(0, value - 1))
                last = monotonic()
            if progress.wasCanceled():
                return False
    finally:
        if isinstance(steps, Generator):
            steps.close()
        progress.reset()
        progress.deleteLater()
    return True
