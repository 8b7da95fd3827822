"""Stops a simulation early when its fights seldom meet a state that is known, as with huge dice and huge health.

A fight is cheap only because its hits are looked up. One that has to calculate them takes a hundred times as long.
"""

from collections.abc import Callable, Generator, Iterable
from itertools import count
from typing import TypeVar

from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.engine.transitions import TransitionTable
from gritkeeper.forecast.results import SimulationResult

ResultT = TypeVar("ResultT")
# Each of these counts the calls of `resolve` for the one table that has needed the most.
_CALLS_IN_ONE_GO = 30_000  # past this, the first fights are played in smaller batches
_CALLS_TO_STOP_AT = 50_000
_CALLS_TO_REFUSE_AT = 300_000
_CALLS_OF_A_COSTLY_FIGHT = 25
_SMALLEST_BATCH = 32


class WorkLimit:
    def __init__(self, tables: Iterable[TransitionTable]) -> None:
        self._calls_at_start = {table.solo: table.solo.resolve_calls for table in tables}

    def _busiest(self) -> tuple[int, str]:
        return max((solo.resolve_calls - before, solo.name) for solo, before in self._calls_at_start.items())

    def unless_costly(self, playing: Generator[None, None, ResultT]) -> Generator[None, None, ResultT | None]:
        """Play the batch to its end, or give it up and return None."""
        return self._within(_CALLS_IN_ONE_GO, playing)

    def _within(self, calls: int, playing: Generator[None, None, ResultT]) -> Generator[None, None, ResultT | None]:
        steps_between_checks = 1 + len(self._calls_at_start) // 16  # a check looks at every table
        steps = count()
        try:
            while next(steps) % steps_between_checks or self._busiest()[0] <= calls:
                yield next(playing)
        except StopIteration as stop:
            result: ResultT = stop.value
            return result
        return None

    def in_growing_batches(
        self, play: Callable[[range], Generator[None, None, SimulationResult]], fights: int
    ) -> Generator[None, None, SimulationResult]:
        """Return the tally of as many of the first fights as can be afforded. Each batch doubles their number."""
        result, done = None, 0
        while done < fights:
            batch, (before, _) = range(done, min(fights, max(_SMALLEST_BATCH, 2 * done))), self._busiest()
            if not (more := (yield from self._within(_CALLS_TO_REFUSE_AT, play(batch)))):
                break
            result, done, (calls, _) = result.plus(more) if result else more, batch.stop, self._busiest()
            per_fight = (calls - before) / len(batch)
            if per_fight > _CALLS_OF_A_COSTLY_FIGHT and calls + per_fight * done > _CALLS_TO_STOP_AT:
                break
        if not result:
            raise Refusal(
                f"{self._busiest()[1]} cannot be forecast: even {min(fights, _SMALLEST_BATCH)} fights need more than "
                f"{_CALLS_TO_REFUSE_AT:,} hits to be calculated. Try less health, fewer attackers or smaller dice."
            )
        return result

    def why_stopped(self, fights: int) -> str:
        return f"This is from only {fights:,} fights, since {self._busiest()[1]} can be hurt in too many ways."
