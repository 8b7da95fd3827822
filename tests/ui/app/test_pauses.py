"""Nothing of the app's own runs while a slow job pauses to let the window paint. All of it runs after the job."""

import time

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from gritkeeper.ui.tasks.pause import pause_job
from gritkeeper.ui.tasks.progress import let_window_paint, progress_dialog
from gritkeeper.ui.widgets.dialogs import Dialog
from gritkeeper.ui.widgets.timers import call_later, call_soon


def paint_twice(_window):
    for _ in range(2):
        time.sleep(0.005)
        let_window_paint()


def show_progress_dialog(window):
    with progress_dialog(window, "Working…") as show_progress:
        while not QApplication.activeModalWidget():
            show_progress(0.01)
        time.sleep(0.03)
        show_progress(0.5)


any_job = pytest.mark.parametrize("job", [paint_twice, show_progress_dialog])


@any_job
def test_timers_and_queued_calls_wait_for_the_end_of_a_job(gm, job):
    calls = []
    call_soon(gm.window, lambda: calls.append("first"))
    call_soon(gm.window, lambda: calls.append("second"))
    call_later(gm.window, 1, lambda: calls.append("timer"))
    QTimer.singleShot(0, gm.window, lambda: calls.append("Qt's own"))
    job(gm.window)
    assert calls == ["Qt's own"]
    gm.wait_until(lambda: len(calls) >= 4, 5)
    assert calls == ["Qt's own", "first", "second", "timer"]


@any_job
def test_a_closed_dialog_outlives_a_job_in_its_handler(gm, job):
    dialog, was_alive = Dialog(gm.window, "Title"), []
    dialog.accepted.connect(lambda: (job(gm.window), was_alive.append(isValid(dialog))))
    dialog.open()
    call_soon(dialog, dialog.accept)
    gm.wait_until(lambda: not isValid(dialog), 5)
    assert was_alive == [True]


def test_the_window_closes_only_after_the_job(gm):
    pause_job(gm.window.close)
    assert gm.window.isVisible()
    gm.wait_until(lambda: not gm.window.isVisible(), 5)


def test_an_error_in_a_pause_reaches_the_job_and_holds_nothing_back(gm):
    calls = []
    with pytest.raises(ZeroDivisionError):
        pause_job(lambda: 1 / 0)
    call_soon(gm.window, lambda: calls.append("made"))
    gm.wait_until(lambda: calls, 5)
