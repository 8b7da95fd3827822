"""Simulates many whole fights, a batch at a time. `batch/` plays each batch."""

import os
from collections.abc import Collection, Generator, Iterator, Mapping
from contextlib import closing
from functools import cached_property, partial
from time import monotonic
from typing import NamedTuple

import numpy as np

from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.batch import carried
from gritkeeper.forecast.batch.actions import Actions
from gritkeeper.forecast.batch.carried import StatesByFight
from gritkeeper.forecast.batch.combined_table import CombinedTable
from gritkeeper.forecast.batch.lineup import Lineup
from gritkeeper.forecast.batch.rounds import play_rounds
from gritkeeper.forecast.batch.state import BatchState
from gritkeeper.forecast.batch.tally import tally
from gritkeeper.forecast.batch.work_limit import WorkLimit
from gritkeeper.forecast.engine.distribution import IntArray
from gritkeeper.forecast.engine.model import ForecastModel, TableCache
from gritkeeper.forecast.report.left_out import left_out_warnings
from gritkeeper.forecast.report.warnings import futile_attack_warnings, hazard_warnings, no_attack_warnings
from gritkeeper.forecast.request import FIRST_BATCH_SIZE, ForecastRequest
from gritkeeper.forecast.results import SimulationResult
from gritkeeper.forecast.rolls.known_odds import KnownOdds
from gritkeeper.forecast.second_core import PARTS_NEVER_SHARED, in_order
from gritkeeper.forecast.smaller_fight import smaller_fight

_MAX_BATCH_SIZE = 16_000  # fights; the arrays of one step then fit the processor's cache
_MAX_BATCH_STATES = 2_000_000  # fights times combatants
_ROUGH_SIZES = (32, 256)  # fights
_QUICK_SECONDS = 0.08  # if a rough answer takes no longer, a proper one is so near that it would only flicker
_HELPERS_MEMORY_SHARE = 0.6  # of the limits of one process; the two then keep within `MEMORY_CAP` together


class PlayedBatch(NamedTuple):
    result: SimulationResult  # it has no guesses or warnings: see `Simulation.add_notes`
    ends: dict[int, StatesByFight]  # by combatant


class Simulation:
    """One fight, ready to be played in any number of batches. Each one reuses what the earlier ones worked out."""

    def __init__(
        self, request: ForecastRequest, table_cache: TableCache | None = None, known_odds: KnownOdds | None = None
    ) -> None:
        if not request.has_both_sides:
            raise Refusal("A forecast needs somebody on each side.")
        self.model = ForecastModel(request, table_cache, known_odds)
        self._lineup = Lineup(self.model)
        self._table = CombinedTable(self._lineup.tables)
        self._actions = Actions(self.model, self._lineup, self._table)

    def __reduce__(self) -> tuple[type["Simulation"], tuple[ForecastRequest]]:
        """Only the request goes to another process, which works the rest out for itself."""
        return Simulation, (self.model.request,)

    def batches(self, fights: int) -> list[range]:
        """Return the numbers of this many fights, in batches. The first is small, for an early answer."""
        largest = min(_MAX_BATCH_SIZE, _MAX_BATCH_STATES // max(1, len(self._lineup.who)))
        first = min(fights, FIRST_BATCH_SIZE, largest)
        later = (range(start, min(fights, start + largest)) for start in range(first, fights, largest))
        return [range(first), *later]

    def play(
        self, fights: range | IntArray, starts: Mapping[int, StatesByFight] = {}, ends_of: Collection[int] = ()
    ) -> Generator[None, None, PlayedBatch]:
        """Play the fights with these numbers, as one batch. A fight's number and the seed decide its dice.

        Those in `starts` begin each fight in the state given there, and not as the request has them. The states in
        which they and those in `ends_of` end each fight are returned.
        """
        model, lineup, table = self.model, self._lineup, self._table
        numbers = np.arange(fights.start, fights.stop, fights.step) if isinstance(fights, range) else fights
        first_states = [table.number_of(model.tables[who], model.start_state(who)) for who in lineup.who]
        states = np.array(first_states, np.intp)[:, None].repeat(len(numbers), axis=1)
        uses = {who: np.zeros(len(numbers), np.intp) for who in model.uses}
        for who, start in starts.items():
            states[lineup.row_of[who]], uses[who] = carried.numbers_of(model, table, who, start)
        batch = BatchState(model, lineup, table, numbers, states, uses)
        yield from play_rounds(batch, self._actions, starts.keys())
        return PlayedBatch(tally(batch), {who: carried.states_at_end(batch, who) for who in (*starts, *ends_of)})

    @property
    def memory_share(self) -> float:
        """Roughly how much of its limits it has used so far, where 1 is all."""
        return max(self.model.memory_share, self._table.memory_share)

    def tally(self, fights: range) -> Generator[None, None, SimulationResult]:
        result, _ = yield from self.play(fights)
        return result

    def add_notes(self, result: SimulationResult) -> None:
        """Give the result its guesses and warnings. Only those that the fights so far have come upon are known."""
        model, attack_warnings = self.model, self._attack_warnings
        result.left_out = left_out = [*left_out_warnings(model, model.lineup), *hazard_warnings(model)]
        result.guesses, result.warnings = list(model.guesses), [*attack_warnings, *model.warnings, *left_out]

    @cached_property
    def _attack_warnings(self) -> list[str]:
        model = self.model
        return [
            *no_attack_warnings(model, model.lineup),
            *futile_attack_warnings(model, model.party, model.enemies),
            *futile_attack_warnings(model, model.enemies + model.hazards, model.party),
        ]


def simulate(
    request: ForecastRequest,
    fights: int,
    table_cache: TableCache | None = None,
    rough_first: bool = False,
    second_core: bool = False,
) -> Iterator[SimulationResult | None]:
    """Simulate this many fights, or fewer if none can end. Yield None as it works, and the tally after each batch.

    It also stops early, and says so, if the fights are too much work or their tables do not fit in memory.

    With `rough_first`, a fight that is slow to simulate gets some rough answers before that. With `second_core`, a
    long job is shared with a helper process. Neither changes how a fight goes.
    """
    if rough_first and (smaller := smaller_fight(request)):
        yield from _answer_from_smaller(smaller, len(request.fight.lineup))
    began = monotonic()
    yield from tallies(Simulation(request, table_cache), fights, began if rough_first else None, second_core)


def tallies(
    simulation: Simulation, fights: int, rough_since: float | None = None, second_core: bool = False
) -> Iterator[SimulationResult | None]:
    """Do what `simulate` does, with a simulation that may have been used. `rough_since` is when the wait began."""
    first, *later = simulation.batches(fights)
    limit = WorkLimit(simulation.model.tables.values())
    for size in _ROUGH_SIZES:
        if rough_since is None or size * 4 > len(first):
            break
        rough = yield from limit.unless_costly(simulation.tally(range(size)))
        if not rough:
            break
        rough.guesses = list(simulation.model.guesses)
        yield rough if monotonic() - rough_since >= _QUICK_SECONDS else None
    in_one_go = yield from limit.unless_costly(simulation.tally(first))
    result = in_one_go or (yield from limit.in_growing_batches(simulation.tally, len(first)))
    simulation.add_notes(result)
    is_cut_short = result.fights < len(first)
    # Only these fights can stop it for lack of memory, or where it stopped would depend on which ones a helper played.
    never_shared = len(first) + sum(map(len, later[:PARTS_NEVER_SHARED]))
    later_tallies = in_order(partial(_tally_of, simulation, later, os.getpid()), len(later), may_share=second_core)
    with closing(later_tallies):
        while result.fights < fights and not result.cannot_end:
            if is_cut_short or (result.fights <= never_shared and simulation.model.memory.has_overflowed):
                result.warnings = [limit.why_stopped(result.fights), *result.warnings]
                break
            yield result
            while not (more := next(later_tallies)):
                yield None
            result = result.plus(more)
    yield result


def _tally_of(
    simulation: Simulation, batches: list[range], own_process_id: int, index: int
) -> Generator[None, None, SimulationResult]:
    """A helper, which has another process id, gives up if it needs too much memory."""
    steps, is_helper = simulation.tally(batches[index]), os.getpid() != own_process_id
    try:
        while not (is_helper and simulation.memory_share > _HELPERS_MEMORY_SHARE):
            yield next(steps)
    except StopIteration as stop:
        result: SimulationResult = stop.value
        return result
    raise Refusal("The helper has no more memory.")


def _answer_from_smaller(smaller: ForecastRequest, full_size: int) -> Iterator[SimulationResult | None]:
    simulation = Simulation(smaller)
    result, _ = yield from simulation.play(range(_ROUGH_SIZES[0]))
    size = len(simulation.model.lineup)
    result.guesses, result.some_withdrew = list(simulation.model.guesses), False
    result.warnings = [f"This answer is from a smaller fight, with {size} of the {full_size:,} in it."]
    if not result.is_decided:  # those who stand may be among the others
        yield result
