"""Simulates a fight over a grid of values."""

from collections.abc import Generator, Iterator, Sequence
from itertools import product
from typing import Any

from gritkeeper.forecast import second_core
from gritkeeper.forecast.dials.dial import Dial
from gritkeeper.forecast.recent_simulations import MAX_SHARED_COMBATANTS, RecentSimulations
from gritkeeper.forecast.request import SWEEP_FIGHTS, ForecastRequest
from gritkeeper.forecast.results import Trial
from gritkeeper.forecast.trial import run_trial


class _Trials:
    """Runs a sweep's trial by its index. Each reuses the tables of those before it."""

    def __init__(self, request: ForecastRequest, ranges: dict[Dial, Sequence[int]]) -> None:
        self._request, self._ranges, self._recent = request, ranges, RecentSimulations()
        self.settings = list(product(SWEEP_FIGHTS, *ranges.values()))

    def __call__(self, index: int) -> Generator[None, None, Trial]:
        fights, *values = self.settings[index]
        return run_trial(self._request, dict(zip(self._ranges, values, strict=True)), self._recent, fights)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process fills tables of its own."""
        return _Trials, (self._request, self._ranges)


def sweep(request: ForecastRequest, ranges: dict[Dial, Sequence[int]]) -> Iterator[Trial | None]:
    """Yield a rough trial for every combination of the values, and then a full one. All have the same dice."""
    trials = _Trials(request, ranges)
    return second_core.in_order(
        trials, len(trials.settings), may_share=len(request.fight.lineup) <= MAX_SHARED_COMBATANTS
    )
