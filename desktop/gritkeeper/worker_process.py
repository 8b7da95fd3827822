"""A worker process, and the loop that it runs. This module must not import Qt, since the worker imports it.

The window sends `(number, job)`. The worker replies `(number, result)` for each result that the job yields, and then
`(number, None)`. A new message cancels the running job at its next yield, so a job with nothing to send yields None.
A message whose job is None is only acknowledged. A worker may have a helper of its own, and does the same to it.
"""

import gc
import os
from contextlib import suppress
from importlib import import_module
from multiprocessing import current_process, get_context, parent_process
from multiprocessing.connection import Connection
from threading import Thread

from gritkeeper.error_log import ErrorLog

_NICENESS = 5  # with every core busy, the window comes first
_KILL_SECONDS = 0.02  # the system takes longer to free the memory of a worker that has read a large file


class WorkerProcess:
    def __init__(self, preload: str = "") -> None:
        """Start a worker, which imports the module `preload` at once. This object is the parent's handle on it."""
        context = get_context("spawn")  # a fork of a process with Qt's threads is not safe
        self.pipe, workers_end = context.Pipe()
        self.process = context.Process(target=_main, args=(workers_end, ErrorLog.active, preload), daemon=True)
        self.process.start()
        workers_end.close()

    def kill(self) -> None:
        self.process.kill()
        self.process.join(_KILL_SECONDS)
        if self.process.exitcode is not None:  # otherwise multiprocessing collects it later
            self.process.close()
        self.pipe.close()


def _main(pipe: Connection, error_log: ErrorLog | None, preload: str) -> None:
    """Run jobs in the worker, and write its crashes and exceptions to the window's error log."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or numpy's idle threads would take the window's core
    if hasattr(os, "nice"):  # Windows favours the window in front by itself
        with suppress(OSError):
            os.nice(_NICENESS)
    current_process().daemon = False  # so that it may start a helper; to its parent it is still a daemon
    Thread(target=_end_with_parent, daemon=True).start()
    if error_log:
        error_log.trace_crashes()
    with pipe:  # it closes last, since the window kills a worker whose pipe has closed
        try:
            if preload:
                _import_quickly(preload)
            with suppress(ConnectionError):  # the window has gone
                _run_jobs(pipe)
        except Exception as error:
            if error_log:
                error_log.record(error)
            raise


def _import_quickly(module: str) -> None:
    """What an import makes is never garbage, so the collector need not look at it, now or later."""
    gc.disable()
    import_module(module)
    gc.freeze()
    gc.enable()


def _end_with_parent() -> None:
    """End this process as soon as its parent has ended, even in the middle of a long step."""
    if parent := parent_process():
        parent.join()
        os._exit(0)


def _run_jobs(pipe: Connection) -> None:
    while True:
        try:
            number, job = pipe.recv()
        except (EOFError, OSError):  # the window has gone
            return
        if job:
            for result in job():
                if pipe.poll():
                    break
                if result is not None:
                    pipe.send((number, result))
        pipe.send((number, None))
