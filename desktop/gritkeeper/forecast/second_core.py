"""Shares the parts of a long job with a helper process, on the processor's second core.

This process works from the first part on, and the helper on later ones. This process never waits for the helper: it
does any part that it comes to and that has not arrived. So a helper that is slow to start, or that fails, costs
nothing but its start. A part's result must not depend on which process works it out.
"""

import os
from collections.abc import Callable, Generator, Hashable, Iterator
from contextlib import closing, suppress
from functools import partial
from time import monotonic
from typing import Generic, TypeVar

from gritkeeper.domain.values import Refusal
from gritkeeper.worker_process import WorkerProcess

ResultT = TypeVar("ResultT")
Work = Callable[[int], Generator[None, None, ResultT]]  # does the part with this index; it is pickled for the helper
Job = Callable[[], Iterator[tuple[Hashable, ResultT] | None]]  # yields each result after its key, and is pickled too

PARTS_NEVER_SHARED = 2  # the first is timed, and this process does the next while the helper starts
_MIN_SECONDS_LEFT = 2.5  # a helper takes about half of this to start, and to work out what this process already has


def in_order(work: Work[ResultT], count: int, may_share: bool = True) -> Generator[ResultT | None, None, None]:
    """Yield the result of each part in turn, and None in between. A helper is started only if much is left to do."""
    with closing(Helper[ResultT]()) as helper:
        for index in range(count):
            began = monotonic()
            result = yield from helper.result_of(index, work(index))
            if may_share and (left := range(index + PARTS_NEVER_SHARED, count)):
                helper.start(partial(_from_the_last, work, left), seconds_left=len(left) * (monotonic() - began))
            yield result


def _core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Helper(Generic[ResultT]):
    """Works out results in another process, before this one needs them. Each is known by a key."""

    def __init__(self) -> None:
        self._job: Job[ResultT] | None = None
        self._worker: WorkerProcess | None = None
        self.results: dict[Hashable, ResultT] = {}

    def start(self, job: Job[ResultT], seconds_left: float) -> None:
        """Start the process, unless that has been tried already, or this one would soon be done without it."""
        if not self._job and seconds_left >= _MIN_SECONDS_LEFT and _core_count() > 1:
            self._job = job
            with suppress(OSError):  # the system may have no room for another process
                self._worker = WorkerProcess()
                self._worker.pipe.send((0, None))

    def result_of(self, key: Hashable, steps: Generator[None, None, ResultT]) -> Generator[None, None, ResultT]:
        """Take these steps until they give the result, or the helper does."""
        with closing(steps):
            while key not in self.results:
                try:
                    next(steps)
                except StopIteration as finished:
                    self.results[key] = finished.value
                else:
                    self.collect()
                    yield None
        return self.results.pop(key)

    def collect(self) -> None:
        """Take what has arrived. The job is sent only once the helper has answered, since sending would wait for it."""
        try:
            while self._worker and self._worker.pipe.poll():
                number, reply = self._worker.pipe.recv()
                if number == 0:
                    self._worker.pipe.send((1, self._job))
                elif reply is None:
                    self.close()
                else:
                    key, self.results[key] = reply
        except (EOFError, OSError):
            self.close()

    def close(self) -> None:
        if self._worker:
            self._worker.kill()
        self._worker = None


def _from_the_last(work: Work[ResultT], parts: range) -> Iterator[tuple[int, ResultT] | None]:
    with suppress(Refusal):  # the other process comes to that part in the end, and reports it
        for index in reversed(parts):
            yield index, (yield from work(index))
