"""Work on a file in another thread. SQLite does most of it, which leaves Python free for the window."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from threading import Event
from typing import Generic, TypeVar

from PySide6.QtWidgets import QWidget

from gritkeeper.ui.tasks.progress import work

ResultT = TypeVar("ResultT")
_BREATH = 0.001


class ThreadTask(Generic[ResultT]):
    def __init__(self, job: Callable[[Callable[[float], None]], ResultT]) -> None:
        """The job is given a function to tell its progress to, which raises once it has been stopped."""
        self._share, self._stopped = 0.0, Event()
        pool = ThreadPoolExecutor(1)
        self.future = pool.submit(job, self._note)
        pool.shutdown(wait=False)

    def _note(self, share: float) -> None:
        self._share = share
        if self._stopped.wait(_BREATH):  # the pause lets the window's thread have the connection
            raise CancelledError

    def stop(self) -> None:
        self._stopped.set()
        wait([self.future])

    def watch(self, parent: QWidget, doing: str) -> bool:
        """With progress and cancel. True if it came to its end; it raises what the job did."""
        if not work(parent, doing, self._steps(), 100):
            self.stop()
            return False
        self.future.result()
        return True

    def _steps(self) -> Iterator[int]:
        while wait([self.future], 0.02).not_done:
            yield round(100 * self._share)
