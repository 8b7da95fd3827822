"""Runs a job on a file in another thread. SQLite does most of such work, which leaves Python free for the window."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from threading import Event
from typing import Generic, TypeVar

from PySide6.QtWidgets import QWidget

from gritkeeper.ui.tasks.progress import run_with_progress

ResultT = TypeVar("ResultT")
_PAUSE_SECONDS, _POLL_SECONDS = 0.001, 0.02


class ThreadTask(Generic[ResultT]):
    """Starts the job at once. Its result or its exception is in `future`.

    The job is given a function to report its progress to, from 0 to 1. That function raises after `cancel`.
    """

    def __init__(self, job: Callable[[Callable[[float], None]], ResultT]) -> None:
        self._progress, self._cancelled = 0.0, Event()
        pool = ThreadPoolExecutor(1)
        self.future = pool.submit(job, self._report_progress)
        pool.shutdown(wait=False)

    def _report_progress(self, progress: float) -> None:
        self._progress = progress
        if self._cancelled.wait(_PAUSE_SECONDS):  # the pause lets the window's thread have the database connection
            raise CancelledError

    def cancel(self) -> None:
        """Stop the job at its next report of progress, and wait for it. It may run to its end instead."""
        self._cancelled.set()
        wait([self.future])

    def wait_with_progress(self, parent: QWidget, text: str) -> bool:
        """Show the progress dialog until the job ends. Return False if the GM cancelled, and raise if the job did."""
        if not run_with_progress(parent, text, self._percentages(), 100):
            self.cancel()
            return False
        self.future.result()
        return True

    def _percentages(self) -> Iterator[int]:
        while wait([self.future], _POLL_SECONDS).not_done:
            yield round(100 * self._progress)
