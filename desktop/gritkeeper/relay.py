"""What a worker process runs. It must not load Qt."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any


def relay(pipe: Connection, job: Callable[[Any], Iterator[object]], argument: object) -> None:
    """Sends all that the job yields, and then None."""
    with pipe, suppress(BrokenPipeError):  # nobody is waiting any more
        for item in job(argument):
            pipe.send(item)
        pipe.send(None)
