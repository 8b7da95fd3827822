"""Simulates a fight over a grid of values."""

from collections.abc import Iterator, Sequence
from itertools import product

from gritkeeper.forecast.engine.model import TableCache
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.forecast.trial import run_trial
from gritkeeper.forecast.tunable_stats import Trial, TunableStat


def sweep(request: ForecastRequest, ranges: dict[TunableStat, Sequence[int]]) -> Iterator[Trial | None]:
    """Yield a trial for every combination of the values. All have one seed, so that luck does not set them apart."""
    cache = TableCache()
    for values in product(*ranges.values()):
        trial = yield from run_trial(request, dict(zip(ranges, values, strict=True)), cache)
        yield trial
