"""Work on thousands of statblocks or log entries. It stops often to let the window show its progress, or cancel it."""

import gc
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from threading import Event, Thread
from time import sleep
from typing import Any, TypeVar

from gritkeeper.domain.values import Refusal

T = TypeVar("T")
# It is given the fraction that is done, lets the window handle its events, and returns whether the GM has cancelled.
ShowProgress = Callable[[float], bool]

LONG = 500  # work on more statblocks than this is long
HUGE = 5000  # a garbage collection over more than this would be noticed
_PAGE_SIZE = 1000
_POLL_SECONDS = 0.01


class Cancelled(Refusal):
    def __init__(self) -> None:
        super().__init__("Cancelled. Nothing was changed.")


def is_long_log(entries: int, combatants: int) -> bool:
    """Return whether work on that many log entries is long. In a large fight, each of them may be about everyone."""
    return entries * max(10, combatants) > 1500


def keep_from_collector() -> None:
    """Exempt what is now in memory from garbage collection, which would stall the window to look at every statblock.

    Such objects are still freed when the last reference to them goes.
    """
    gc.collect(1)
    gc.freeze()


def free_gradually(*containers: list[Any] | dict[Any, Any]) -> None:
    """Empty these in a thread, since freeing a whole bestiary at once would stall the window. Do not use them again."""

    def empty() -> None:
        for container in containers:
            remove_one = container.popitem if isinstance(container, dict) else container.pop
            while container:
                for _ in range(min(_PAGE_SIZE // 4, len(container))):
                    remove_one()
                sleep(0.002)

    if sum(map(len, containers)) > LONG:
        Thread(target=empty, daemon=True).start()


class Work:
    """One piece of work, in phases. If it is short or there is no window, it is not shown and runs straight through."""

    def __init__(self, show_progress: ShowProgress | None = None) -> None:
        self._show_progress, self.is_shown = show_progress, show_progress is not None
        self._start, self._end, self._can_cancel = 0.0, 1.0, True

    def start_phase(self, start: float, end: float, can_cancel: bool = True) -> None:
        """Say which part of the progress bar the next call fills."""
        self._start, self._end, self._can_cancel = start, end, can_cancel

    def _is_cancelled(self, fraction: float) -> bool:
        done = self._start + fraction * (self._end - self._start)
        return self._show_progress is not None and self._show_progress(done) and self._can_cancel

    def pause(self, fraction: float = 1) -> None:
        """Let the window handle its events. This raises Cancelled if the GM has asked for that."""
        if self._is_cancelled(fraction):
            raise Cancelled

    def pages(self, items: Sequence[T]) -> Iterator[Sequence[T]]:
        """Yield the items a page at a time, with a pause after each."""
        for start in range(0, len(items), _PAGE_SIZE):
            yield items[start : start + _PAGE_SIZE]
            if self.is_shown and start >= HUGE:
                keep_from_collector()
            self.pause(min(1, (start + _PAGE_SIZE) / len(items)))

    def in_thread(self, job: Callable[[Callable[[float], None]], T]) -> T:
        """Run a job that mostly waits on SQLite. It is given a function to report to, which may raise Cancelled."""
        fraction, cancelled = 0.0, Event()

        def report(done: float) -> None:
            nonlocal fraction
            fraction = done
            if cancelled.is_set():
                raise Cancelled

        if not self.is_shown:
            return job(report)
        self.pause(0)
        with ThreadPoolExecutor(1) as pool:
            future = pool.submit(job, report)
            while wait([future], _POLL_SECONDS).not_done:
                if self._is_cancelled(fraction):
                    cancelled.set()
        return future.result()


class LongWork:
    def __init__(self) -> None:
        self.show: Callable[[str], AbstractContextManager[ShowProgress]] | None = None  # set by the window
        self.is_running = False

    def check_is_idle(self) -> None:
        """Refuse a step in the middle of long work, as from a field that loses the focus to the progress dialog."""
        if self.is_running:
            raise Refusal("The campaign is busy. Try again in a moment.")

    @contextmanager
    def running(self, text: str, is_long: bool) -> Iterator[Work]:
        self.check_is_idle()
        if not (is_long and self.show):
            yield Work()
            return
        self.is_running = True
        try:
            with self.show(text) as show_progress:
                yield Work(show_progress)
        finally:
            self.is_running = False
