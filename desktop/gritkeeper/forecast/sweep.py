"""Simulates a fight over a grid of values."""

from collections.abc import Iterator, Sequence
from itertools import product

from gritkeeper.forecast.dials.dial import Dial
from gritkeeper.forecast.engine.model import TableCache
from gritkeeper.forecast.request import SWEEP_FIGHTS, ForecastRequest
from gritkeeper.forecast.results import Trial
from gritkeeper.forecast.trial import run_trial


def sweep(request: ForecastRequest, ranges: dict[Dial, Sequence[int]]) -> Iterator[Trial | None]:
    """Yield a rough trial for every combination of the values, and then a full one. All have the same dice."""
    cache = TableCache()
    for fights, *values in product(SWEEP_FIGHTS, *ranges.values()):
        trial = yield from run_trial(request, dict(zip(ranges, values, strict=True)), cache, fights)
        yield trial
