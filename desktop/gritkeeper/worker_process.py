"""A worker process, and what it runs. It must not load Qt."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import Any

from gritkeeper.error_log import ErrorLog


class WorkerProcess:
    """It runs the loop on its end of the pipe."""

    def __init__(self, loop: Callable[..., None], *arguments: object) -> None:
        context = get_context("spawn")  # a fork of a process with Qt's threads is not safe
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_run, args=(ErrorLog.active, loop, theirs, *arguments), daemon=True)
        self.process.start()
        theirs.close()

    def kill(self) -> None:
        self.process.kill()
        self.process.join()
        self.process.close()
        self.pipe.close()


def _run(log: ErrorLog | None, loop: Callable[..., None], pipe: Connection, *arguments: object) -> None:
    """Run the loop in the worker, whose crashes and exceptions go to the window's error log."""
    if log:
        log.trace_crashes()
    with pipe:  # it closes last, since the window kills a worker whose pipe has closed
        try:
            loop(pipe, *arguments)
        except Exception as error:
            if log:
                log.record(error)
            raise


def serve(pipe: Connection) -> None:
    """Does one job after another. Each has a number, which goes back with all that it yields, and last with None.

    A job that yields None is only letting itself be stopped, which any new message does.
    """
    with suppress(EOFError, OSError):
        while True:
            number, job, argument = pipe.recv()
            for item in job(argument) if job else ():
                if pipe.poll():
                    break
                if item is not None:
                    pipe.send((number, item))
            pipe.send((number, None))


def relay(pipe: Connection, job: Callable[[Any], Iterator[object]], argument: object) -> None:
    """Sends all that the job yields, and then None."""
    with suppress(ConnectionError):  # nobody is waiting any more
        for item in job(argument):
            pipe.send(item)
        pipe.send(None)
