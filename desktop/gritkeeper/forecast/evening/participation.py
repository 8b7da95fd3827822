"""One member's part in one fight of the evening, for a whole array of evenings at once."""

from collections.abc import Callable, Generator, Hashable
from functools import cache, partial
from typing import TypeVar

import numpy as np

from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.forecast.batch.carried import StatesByFight
from gritkeeper.forecast.engine.distribution import IntArray
from gritkeeper.forecast.evening.fights import EveningFight
from gritkeeper.forecast.evening.member_states import UNHURT, MemberStates
from gritkeeper.forecast.evening.tally import STATES_BETWEEN_PAUSES, MemberTally

KEY_BITS = 32  # for each of two numbers that are packed into one key

_ResultT = TypeVar("_ResultT")
Work = Generator[None, None, _ResultT]  # yields wherever it may be cancelled


def map_distinct(keys: IntArray, compute: Callable[[int], int]) -> Work[IntArray]:
    """Return `compute` of each key, which is called once for each distinct one."""
    (distinct, inverse), values = np.unique(keys, return_inverse=True), []
    for key in distinct.tolist():
        values.append(compute(key))
        if len(values) % STATES_BETWEEN_PAUSES == 0:
            yield None
    return np.array(values, np.intp).take(inverse)


class Participation:
    def __init__(self, states: MemberStates, fight: EveningFight, who: int) -> None:
        self._states, self.who, start = states, who, fight.request.fight
        self.on_joining: Callable[[int], AnyTarget] = cache(partial(states.on_joining, fight=start, who=who))
        if fight.is_as_it_stands:
            self.on_joining = lambda state: start.target(who)
        self.tally = MemberTally(states.ruleset, self.on_joining, start.target(who))
        self.changed_supplies: set[int] = set()  # the indexes of those that a fight has changed
        self._written_back: dict[Hashable, int] = {}
        self._has_own_stats = start.profiles[who].stats != states.between_fights(UNHURT).stats

    def starts(self, states: IntArray) -> Work[StatesByFight]:
        targets: list[AnyTarget] = []

        def join(state: int) -> int:
            targets.append(self.on_joining(state))
            return len(targets) - 1

        return StatesByFight(targets, (yield from map_distinct(states, join)))

    def after_fight(self, states: IntArray, ends: StatesByFight) -> Work[IntArray]:
        def write_back(key: int) -> int:
            state, index = divmod(key, 1 << KEY_BITS)
            before = self.tally.reading(state)
            if before.is_dead and self._states.is_dead(state):  # at the table they would not have been in the fight
                return state
            if before.supplies != (after := supplies_at_end(index)):
                self.changed_supplies.update(at for at, value in enumerate(after) if value != before.supplies[at])
            return written_back(state if self._has_own_stats else UNHURT, index)  # the old state matters only then

        @cache
        def supplies_at_end(index: int) -> tuple[int, ...]:
            return self.tally.supplies.read(ends.states[index])

        @cache
        def written_back(state: int, index: int) -> int:
            end = ends.states[index]
            key = state, end.pools, end.conditions
            if key not in self._written_back:
                self._written_back[key] = self._states.after_fight(state, end)
            return self._written_back[key]

        return (yield from map_distinct(states << KEY_BITS | ends.indexes, write_back))
