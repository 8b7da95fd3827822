"""The progress dialog, with its Cancel button, for work during which the GM cannot use the window."""

from collections.abc import Generator, Iterator
from time import monotonic

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressDialog, QWidget

_UPDATE_SECONDS = 0.03


def run_with_progress(parent: QWidget, text: str, steps: Iterator[int], total: int) -> bool:
    """Run the steps, each of which yields how many of `total` are done. Return False if the GM cancelled.

    Timers may fire at any yield, and a cancel closes the steps there. So they must not yield after their final commit.
    """
    dialog = QProgressDialog(text, "Cancel", 0, total + 1, parent)
    dialog.setWindowTitle("Gritkeeper")
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    dialog.setMinimumDuration(120)
    dialog.setValue(0)
    last_update = 0.0
    try:
        for done in steps:
            if monotonic() - last_update > _UPDATE_SECONDS:
                value = min(done, total)
                if value == dialog.value():  # the dialog handles events only when its value changes
                    value = max(0, value - 1)
                dialog.setValue(value)
                last_update = monotonic()
            if dialog.wasCanceled():
                return False
    finally:
        if isinstance(steps, Generator):
            steps.close()
        dialog.reset()
        dialog.deleteLater()
    return True
