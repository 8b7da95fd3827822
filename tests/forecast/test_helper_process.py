"""The helper that a worker starts ends with the job, and with the worker."""

import multiprocessing
import time
from functools import partial

import pytest

from gritkeeper.forecast import second_core
from gritkeeper.worker_process import WorkerProcess

TIMEOUT_SECONDS = 60


def part(pipe, worker_id, index):
    """In the helper, say so and never yield again. In the worker, finish the first part but not the second."""
    if multiprocessing.current_process().pid != worker_id:
        pipe.send("started")
        time.sleep(600)
    while index:
        time.sleep(0.01)
        yield
    return "first"


def long_job(pipe):
    second_core._MIN_SECONDS_LEFT, second_core._core_count = 0, lambda: 2
    with pipe:
        yield from second_core.in_order(partial(part, pipe, multiprocessing.current_process().pid), 3)


@pytest.mark.parametrize("how", ["cancel", "kill"])
def test_the_helper_ends_even_in_the_middle_of_a_step(how):
    (ours, theirs), worker = multiprocessing.Pipe(), WorkerProcess()
    worker.pipe.send((1, partial(long_job, theirs)))
    assert ours.poll(TIMEOUT_SECONDS)
    assert ours.recv() == "started"
    theirs.close()
    if how == "cancel":
        worker.pipe.send((2, None))
    else:
        worker.kill()
    assert ours.poll(TIMEOUT_SECONDS)
    with pytest.raises(EOFError):  # nobody holds the other end any more
        ours.recv()
    if how == "cancel":
        assert worker.process.is_alive()
        worker.kill()
