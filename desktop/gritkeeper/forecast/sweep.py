"""Simulates a fight over a grid of values."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from gritkeeper.forecast import second_core
from gritkeeper.forecast.batch.lineup import Lineup
from gritkeeper.forecast.batch.preferences import Preferences
from gritkeeper.forecast.dials.dial import Dial, DialValues
from gritkeeper.forecast.engine.model import ForecastModel
from gritkeeper.forecast.recent_simulations import MAX_SHARED_COMBATANTS, RecentSimulations
from gritkeeper.forecast.request import SWEEP_FIGHTS, ForecastRequest
from gritkeeper.forecast.results import Trial
from gritkeeper.forecast.trial import run_trial

_Setting = tuple[int, DialValues]  # a number of fights, and the values to simulate them with


class _Trials:
    """Runs a trial by its index. Each reuses the tables of those before it."""

    def __init__(self, request: ForecastRequest, settings: list[_Setting], recent: RecentSimulations) -> None:
        self._request, self._settings, self._recent = request, settings, recent

    def __call__(self, index: int) -> Generator[None, None, Trial]:
        fights, values = self._settings[index]
        return run_trial(self._request, values, self._recent, fights)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process fills tables of its own."""
        return _Trials, (self._request, self._settings, RecentSimulations())


def sweep(request: ForecastRequest, ranges: dict[Dial, Sequence[int]], keeps_attacks: bool) -> Iterator[Trial | None]:
    """Yield a rough trial for every combination of the values, and then a full one. All have the same dice.

    The rough trials start with every other value, so that the shape of the whole can be seen early.
    With `keeps_attacks`, everyone prefers in each trial the attacks that it prefers in the request as it is.
    """
    if keeps_attacks:
        model = ForecastModel(request)
        request = replace(request, kept_rankings=Preferences(model, Lineup(model)).to_keep())
    grid = [dict(zip(ranges, values, strict=True)) for values in product(*ranges.values())]
    spread_out = sorted(grid, key=lambda values: any(ranges[dial].index(values[dial]) % 2 for dial in ranges))
    rough_fights, full_fights = SWEEP_FIGHTS
    rough, full = [(rough_fights, each) for each in spread_out], [(full_fights, each) for each in grid]
    recent, may_share = RecentSimulations(), len(request.fight.lineup) <= MAX_SHARED_COMBATANTS
    # A helper works from the last trial back. A heat map's rough pass is long enough to need one of its own.
    for settings in (rough, full) if len(ranges) > 1 else (rough + full,):
        yield from second_core.in_order(_Trials(request, settings, recent), len(settings), may_share)
