"""Calls that are made later, from the event loop. None is made while a slow job has paused to let the window paint."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QObject, QTimer, QTimerEvent

_paused_jobs = 0


@contextmanager
def job_paused() -> Iterator[None]:
    """Hold back every call of this module. They are made once the job has returned to the event loop."""
    global _paused_jobs
    _paused_jobs += 1
    try:
        yield
    finally:
        _paused_jobs -= 1


def is_job_paused() -> bool:
    return _paused_jobs > 0


class Timer(QTimer):
    """A timer that never fires in the middle of a job. If it comes due there, it runs for another interval."""

    def timerEvent(self, event: QTimerEvent) -> None:
        if not is_job_paused():
            super().timerEvent(event)


def call_soon(context: QObject, call: Callable[[], object]) -> None:
    """Make the call from the event loop, unless `context` is deleted first. Report errors, which PySide would hide."""

    def call_and_report() -> None:
        if is_job_paused():
            call_soon(context, call)
            return
        try:
            call()
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)

    QTimer.singleShot(0, context, call_and_report)


def call_later(parent: QObject, milliseconds: int, call: Callable[[], object]) -> None:
    timer = single_shot(parent, milliseconds, call)
    timer.timeout.connect(timer.deleteLater)
    timer.start()


def call_after_painting(parent: QObject, call: Callable[[], object]) -> None:
    """Make the call in the event loop's next turn. `call_soon` would make it before waiting input and timers."""
    call_later(parent, 0, call)


def single_shot(parent: QObject, milliseconds: int, timeout: Callable[[], object]) -> Timer:
    """Return a timer that is not yet running. Each `start` puts its one call off anew."""
    timer = Timer(parent, singleShot=True, interval=milliseconds)
    timer.timeout.connect(timeout)
    return timer
