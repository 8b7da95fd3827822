"""Calls that are made later, from the event loop."""

import sys
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer


def call_soon(context: QObject, call: Callable[[], object]) -> None:
    """Make the call from the event loop, unless `context` is deleted first. Report errors, which PySide would hide."""

    def call_and_report() -> None:
        try:
            call()
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)

    QTimer.singleShot(0, context, call_and_report)


def call_after_painting(parent: QObject, call: Callable[[], object]) -> None:
    """Make the call in the event loop's next turn. `call_soon` would make it before waiting input and timers."""
    timer = single_shot(parent, 0, call)
    timer.timeout.connect(timer.deleteLater)
    timer.start()


def single_shot(parent: QObject, milliseconds: int, timeout: Callable[[], object]) -> QTimer:
    """Return a timer that is not yet running. Each `start` puts its one call off anew."""
    timer = QTimer(parent, singleShot=True, interval=milliseconds)
    timer.timeout.connect(timeout)
    return timer
