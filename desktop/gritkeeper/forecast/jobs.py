"""What the window asks of its worker. A job goes by name, so that the window need not import what does it."""

import os
from collections.abc import Iterator
from importlib import import_module
from typing import Any, NamedTuple

from gritkeeper.domain.values import Refusal


class Job(NamedTuple):
    module: str
    function: str
    arguments: tuple[Any, ...]


class Refused(NamedTuple):
    why: str


def do(job: Job) -> Iterator[object]:
    """None stands for a moment at which it could be stopped."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would take the window's core
    try:
        yield from getattr(import_module(f"gritkeeper.forecast.{job.module}"), job.function)(*job.arguments)
    except Refusal as refusal:
        yield Refused(str(refusal))
