"""Simulates two versions of a fight on the same dice, so that luck does not set them apart."""

from collections.abc import Generator, Iterator
from dataclasses import replace

from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.engine.model import TableCache
from gritkeeper.forecast.request import COMPARED_FIGHTS, ForecastRequest
from gritkeeper.forecast.results import Comparison, SimulationResult
from gritkeeper.forecast.simulation import simulate


def compare(a: ForecastRequest, b: ForecastRequest | None) -> Iterator[Comparison | None]:
    """Yield a comparison for each of `COMPARED_FIGHTS`, from the roughest on."""
    caches = TableCache(), TableCache()
    for fights in COMPARED_FIGHTS:
        result_a = yield from _last_result("A" if b else "", a, fights, caches[0])
        result_b = (yield from _last_result("B", replace(b, seed=a.seed), fights, caches[1])) if b else None
        yield Comparison(result_a, result_b)


def _last_result(
    name: str, request: ForecastRequest, fights: int, cache: TableCache
) -> Generator[None, None, SimulationResult]:
    result = None
    try:
        for progress in simulate(request, fights, cache):
            result = progress or result
            yield None
    except Refusal as refusal:
        raise Refusal(f"In {name}: {refusal}" if name else str(refusal)) from refusal
    assert result
    return result
