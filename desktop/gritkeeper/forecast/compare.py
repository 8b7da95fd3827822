"""Simulates two versions of a fight on the same dice, so that luck does not set them apart."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import product
from typing import Any

from gritkeeper.domain.values import Refusal
from gritkeeper.forecast import second_core
from gritkeeper.forecast.recent_simulations import MAX_SHARED_COMBATANTS, RecentSimulations
from gritkeeper.forecast.request import COMPARED_FIGHTS, ForecastRequest
from gritkeeper.forecast.results import Comparison, SimulationResult


class Comparer:
    """Makes one comparison after another. A seldom changes while the GM tries things in B, so its results are kept."""

    def __init__(self) -> None:
        self._recent = RecentSimulations()
        self._a: ForecastRequest | None = None
        self._results_of_a: dict[int, SimulationResult] = {}  # by the number of fights

    def compare(self, a: ForecastRequest, b: ForecastRequest | None) -> Iterator[Comparison | None]:
        """Yield a comparison for each of `COMPARED_FIGHTS`, from the roughest on."""
        if a != self._a:
            self._a, self._results_of_a = a, {}
        requests = {"A": a, "B": replace(b, seed=a.seed)} if b else {"": a}
        parts, known = _Parts(requests, self._recent, self._results_of_a), self._results_of_a
        may_share = all(len(each.fight.lineup) <= MAX_SHARED_COMBATANTS for each in requests.values())
        try:
            with closing(second_core.in_order(parts, len(parts.all), may_share)) as results:
                for fights in COMPARED_FIGHTS:
                    known[fights] = yield from _next_result(results)
                    yield Comparison(known[fights], (yield from _next_result(results)) if b else None)
        finally:
            self._recent.free_memory()


class _Parts:
    """Simulates one version with one number of fights, by the index of that pair."""

    def __init__(
        self, requests: dict[str, ForecastRequest], recent: RecentSimulations, results_of_a: dict[int, SimulationResult]
    ) -> None:
        self._requests, self._recent, self._results_of_a = requests, recent, results_of_a
        self.all = list(product(COMPARED_FIGHTS, requests))

    def __call__(self, index: int) -> Generator[None, None, SimulationResult]:
        fights, name = self.all[index]
        if name != "B" and fights in self._results_of_a:
            return self._results_of_a[fights]
        try:
            return (yield from self._recent.result(self._requests[name], fights))
        except Refusal as refusal:
            raise Refusal(f"In {name}: {refusal}" if name else str(refusal)) from refusal

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process fills tables of its own."""
        return _Parts, (self._requests, RecentSimulations(), self._results_of_a)


def _next_result(results: Iterator[SimulationResult | None]) -> Generator[None, None, SimulationResult]:
    while not (result := next(results)):
        yield None
    return result
