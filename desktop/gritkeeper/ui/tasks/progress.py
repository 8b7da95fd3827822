"""The progress dialog, with its Cancel button, for work during which the GM cannot use the window."""

from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, contextmanager
from time import monotonic

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtWidgets import QApplication, QProgressDialog, QWidget

from gritkeeper.ui.tasks.pause import pause_job

_UPDATE_SECONDS = 0.02
_STEPS = 1000
_NO_INPUT = QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents | QEventLoop.ProcessEventsFlag.ExcludeSocketNotifiers


def let_window_paint() -> None:
    """Paint between two parts of a job that are each slow. Keys, clicks, timers and deletions wait for its end."""
    pause_job(lambda: QApplication.processEvents(_NO_INPUT))


def paint_now_and_then() -> Callable[[], None]:
    """Return a function to call often during a job that is too short for a dialog. It paints only when that is due."""
    last_paint = monotonic()

    def pause() -> None:
        nonlocal last_paint
        if monotonic() - last_paint > _UPDATE_SECONDS:
            let_window_paint()
            last_paint = monotonic()

    return pause


@contextmanager
def progress_dialog(parent: QWidget, text: str) -> Iterator[Callable[[float], bool]]:
    """Give a function that shows the fraction that is done, and returns whether the GM has cancelled.

    Any call of it may pause the job. Work that is over in a moment shows no dialog.
    """
    dialog = QProgressDialog(text, "Cancel", 0, _STEPS + 1, parent)
    dialog.setWindowTitle("Gritkeeper")
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    dialog.setMinimumDuration(120)
    dialog.setValue(0)
    last_update = 0.0

    def update(fraction: float) -> None:
        if not dialog.wasCanceled():
            dialog.setValue(round(_STEPS * min(1, fraction)))  # which handles events too
        if dialog.isVisible():
            QApplication.processEvents()
        else:  # nothing shields the window yet from the GM
            QApplication.processEvents(_NO_INPUT)

    def show_progress(fraction: float) -> bool:
        nonlocal last_update
        if monotonic() - last_update > _UPDATE_SECONDS:
            pause_job(lambda: update(fraction))
            last_update = monotonic()
        return dialog.wasCanceled()

    try:
        yield show_progress
    finally:
        _close(dialog, parent)


def _close(dialog: QProgressDialog, parent: QWidget) -> None:
    """Give the keyboard back to the dialog's parent. A window manager might give it to another window, or to none."""
    # A dialog that has only just been shown is not active yet, but is about to be.
    has_keyboard = dialog.isVisible() and QApplication.activeWindow() in (dialog, parent.window())
    dialog.reset()
    if has_keyboard:
        parent.activateWindow()
    dialog.deleteLater()


def progress_on_top(window: QWidget, text: str) -> AbstractContextManager[Callable[[float], bool]]:
    """Show the progress over whichever dialog is open, or else over the window."""
    return progress_dialog(QApplication.activeModalWidget() or window, text)


def run_with_progress(parent: QWidget, text: str, steps: Iterator[int], total: int) -> bool:
    """Run the steps, each of which yields how many of `total` are done. Return False if the GM cancelled.

    A cancel closes the steps at a yield, so they must not yield after their final commit.
    """
    with progress_dialog(parent, text) as show_progress:
        try:
            return not any(show_progress(done / max(1, total)) for done in steps)
        finally:
            if isinstance(steps, Generator):
                steps.close()
