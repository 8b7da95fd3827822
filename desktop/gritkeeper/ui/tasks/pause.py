"""Lets Qt handle events in the middle of a job, and keeps from it whatever could change the job's objects."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QEvent, QObject

from gritkeeper.ui.widgets.timers import job_paused

_DEPTH = 12  # far deeper than the events that closing a dialog or a menu sends


class _DeepCall(QObject):
    """Makes a call from inside many nested events.

    Qt carries out a `deleteLater` as soon as it handles events at a lesser depth than that of the request. So a dialog
    that has just closed would be deleted by any pause in its own handlers, which are still running.
    """

    def __init__(self, call: Callable[[], object]) -> None:
        super().__init__()
        self._call, self._depth = call, 0
        self.error: BaseException | None = None

    def send(self) -> None:
        self._depth += 1
        QCoreApplication.sendEvent(self, QEvent(QEvent.Type.User))

    def customEvent(self, event: QEvent) -> None:
        if self._depth < _DEPTH:
            self.send()
            return
        try:
            self._call()
        except BaseException as error:  # PySide might lose it on the way out
            self.error = error


def pause_job(handle_events: Callable[[], object]) -> None:
    """Make the call, which may handle events. The app's timers, `call_soon` and `deleteLater` wait for the job."""
    deep_call = _DeepCall(handle_events)
    with job_paused():
        deep_call.send()
    if deep_call.error:
        raise deep_call.error
