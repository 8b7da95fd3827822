"""Runs jobs in a worker process, where they cannot hold up the window and can always be stopped."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from math import inf
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from PySide6.QtCore import QObject

from gritkeeper.ui.widgets.timers import Timer

if TYPE_CHECKING:
    from gritkeeper.worker_process import WorkerProcess

ResultT = TypeVar("ResultT")

# A job is pickled, so it must be a module-level function or a `partial` of one. It can be cancelled cleanly wherever
# it yields. It yields None to allow that when it has no result to send.
Job = Callable[[], Iterator[ResultT | None]]

_POLL_MS = 10
_MAX_READ_SECONDS = 0.015  # for each poll, so that a flood of results does not freeze the window
_CANCEL_SECONDS = 1.5  # a worker that takes longer to stop is killed


class _Request(NamedTuple):
    job: Job[Any]
    on_result: Callable[[Any], None]
    on_finished: Callable[[bool], None]


class ProcessTask(QObject):
    """Runs one job at a time. The process is kept for the next job until `close`, since it is slow to start."""

    def __init__(self, parent: QObject, preload: str = "") -> None:
        """`preload` names a module that the jobs need, for the process to import as it starts."""
        super().__init__(parent)
        self._preload = preload
        self.worker: WorkerProcess | None = None
        self._request: _Request | None = None
        self._is_sent = False
        self._message_number = 0  # replies to any earlier message are ignored
        self._ready_deadline: float | None = None  # set while the worker is starting, or is stopping a cancelled job
        self._timer = Timer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)

    @property
    def is_busy(self) -> bool:
        return self._request is not None

    def start(
        self, job: Job[ResultT], on_result: Callable[[ResultT], None], on_finished: Callable[[bool], None]
    ) -> None:
        """Cancel any running job, and start this one. `on_finished` gets False if the job raised or the worker died."""
        self.cancel()
        self._request = _Request(job, on_result, on_finished)
        self._timer.start()
        self._poll()

    def warm_up(self) -> None:
        """Start the process now, if there is none, for a job that is about to come."""
        if not self.worker:
            self._start_worker()
            self._timer.start()

    def cancel(self) -> None:
        """Stop the job. Neither of its callbacks is called again."""
        if self.worker and self._is_sent:
            self._ready_deadline = monotonic() + _CANCEL_SECONDS
            with suppress(OSError):
                self._send(self.worker, None)
        self._request, self._is_sent = None, False

    def close(self) -> None:
        """Stop the job, and end the process at once. A later `start` makes a new process."""
        self._timer.stop()
        self._request = None
        self._kill_worker()

    def _kill_worker(self) -> None:
        if self.worker:
            self.worker.kill()
        self.worker, self._is_sent, self._ready_deadline = None, False, None

    def _start_worker(self) -> None:
        from gritkeeper.worker_process import WorkerProcess  # multiprocessing is slow to import

        self.worker, self._ready_deadline = WorkerProcess(self._preload), inf
        self._send(self.worker, None)

    def _send(self, worker: "WorkerProcess", job: Job[Any] | None) -> None:
        self._message_number += 1
        worker.pipe.send((self._message_number, job))

    def _poll(self) -> None:
        if self._ready_deadline is not None and monotonic() > self._ready_deadline:
            self._kill_worker()
        if self._request and not self.worker:
            self._start_worker()
        read_deadline = monotonic() + _MAX_READ_SECONDS
        try:
            while self.worker and monotonic() < read_deadline and self.worker.pipe.poll():
                self._handle_reply(*self.worker.pipe.recv())
            # A job can be large, so sending one would block the window until a busy worker came to read it.
            if self._request and self.worker and not self._is_sent and self._ready_deadline is None:
                self._is_sent = True
                self._send(self.worker, self._request.job)
        except (EOFError, OSError):
            self._kill_worker()
            self._finish(completed=False)
        if not self._request and self._ready_deadline is None:
            self._timer.stop()

    def _handle_reply(self, message_number: int, result: object) -> None:
        if message_number != self._message_number:
            return
        if not (self._request and self._is_sent):
            self._ready_deadline = None
        elif result is None:
            self._finish(completed=True)
        else:
            self._request.on_result(result)

    def _finish(self, completed: bool) -> None:
        request, self._request, self._is_sent = self._request, None, False
        if request:
            request.on_finished(completed)
