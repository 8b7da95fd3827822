"""Keeps the simulations of a series of like fights, as in a sweep, so that each reuses what the others worked out."""

from collections.abc import Generator

from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.engine.model import TableCache
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.forecast.results import SimulationResult
from gritkeeper.forecast.rolls.known_odds import KnownOdds
from gritkeeper.forecast.simulation import Simulation, tallies

MAX_SHARED_COMBATANTS = 100  # with more, a series in two processes might pass the cap on memory
_MAX_IDLE_MEMORY = 0.4  # of what one simulation may use, for all those that are not being played
_MAX_IDLE_OUTCOMES = 30_000
_SHARE_PER_COMBATANT = 0.001  # for all that a simulation keeps outside its tables


class RecentSimulations:
    """A fight that comes again has its own simulation again, and any other gets the tables and odds that it shares."""

    def __init__(self) -> None:
        self._kept: list[tuple[Simulation, TableCache]] = []  # the latest is last
        self._odds = KnownOdds()

    def result(self, request: ForecastRequest, fights: int) -> Generator[None, None, SimulationResult]:
        simulation, result = self._simulation_of(request), None
        try:
            for progress in tallies(simulation, fights):
                result = progress or result
                yield None
        except Refusal:
            self._kept.clear()
            raise
        finally:
            if simulation.model.memory.has_overflowed:  # its tables have numbered their states anew
                self._kept.clear()
        assert result
        return result

    def free_memory(self) -> None:
        """Forget the oldest, until the rest may stay idle."""
        if self._odds.count > _MAX_IDLE_OUTCOMES:
            self._odds = KnownOdds()
        while sum(_memory_share_of(idle) for idle, _ in self._kept) > _MAX_IDLE_MEMORY:
            del self._kept[0]

    def _simulation_of(self, request: ForecastRequest) -> Simulation:
        same = next((index for index, (each, _) in enumerate(self._kept) if each.model.request == request), None)
        if same is None:
            tables = {key: table for _, cache in self._kept for key, table in cache.items()}
            simulation = Simulation(request, tables, self._odds)
        else:
            simulation, tables = self._kept.pop(same)
            for table in tables.values():
                table.share(simulation.model.memory)
        self.free_memory()
        self._kept.append((simulation, tables))
        return simulation


def _memory_share_of(simulation: Simulation) -> float:
    return simulation.memory_share + _SHARE_PER_COMBATANT * len(simulation.model.lineup)
