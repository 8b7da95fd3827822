"""What the gauges of a table's states show. Each state is read once, when it is first asked about."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gritkeeper.domain.ruleset.gauges import PipsGauge
from gritkeeper.forecast.engine.distribution import IntArray
from gritkeeper.forecast.engine.solo_combatant import SoloCombatant
from gritkeeper.forecast.engine.state_list import StateList


class GaugeReadings:
    """Only the numbers are kept, since a state's gauges take more memory than the state does."""

    def __init__(self, solo: SoloCombatant, states: StateList) -> None:
        self._solo, self._states = solo, states
        self._is_read = np.zeros(0, bool)
        self._hashes = np.zeros(0, np.intp)
        self._values: dict[str, NDArray[np.float64]] = {}  # by gauge id; 0 in a state that lacks the gauge

    @property
    def bytes_used(self) -> int:
        return self._is_read.nbytes + self._hashes.nbytes * (1 + len(self._values))

    def values(self, states: IntArray, gauge_ids: list[str]) -> NDArray[Any]:
        """Return a matrix with a row for each state and a column for each gauge."""
        self._read(states)
        matrix = np.zeros((len(gauge_ids), len(states)))
        for row, id_ in zip(matrix, gauge_ids, strict=True):
            if id_ in self._values:
                row[:] = self._values[id_].take(states)
        return matrix.T

    def damage_hashes(self, states: IntArray) -> IntArray:
        """Return a hash of each state's lasting damage. What is in a meter that resets every turn does not count."""
        self._read(states)
        return self._hashes.take(states)

    def _read(self, states: IntArray) -> None:
        if (missing := len(self._states) - len(self._is_read)) > 0:
            self._is_read, self._hashes = _extended(self._is_read, missing), _extended(self._hashes, missing)
            self._values = {id_: _extended(values, missing) for id_, values in self._values.items()}
        unread = states[~self._is_read.take(states)]
        for state in np.unique(unread).tolist() if len(unread) else ():
            self._read_one(state)
        self._is_read[unread] = True

    def _read_one(self, state: int) -> None:
        ruleset, target = self._solo.ruleset, self._solo.as_target(self._states[state])
        gauges = ruleset.display.gauges(target)
        for gauge in gauges:
            if gauge.id not in self._values:
                self._values[gauge.id] = np.zeros(len(self._is_read))
            self._values[gauge.id][state] = gauge.value
        if (lasting := ruleset.forecast.lasting_values(target)) is not None:
            damage = [ruleset.is_standing(target), repr(lasting)]  # -1 and -2 have the same hash
        else:
            damage = [gauge.next_full if isinstance(gauge, PipsGauge) else gauge.value for gauge in gauges]
        self._hashes[state] = hash((target.pools.temp, *damage))


def _extended(array: NDArray[Any], count: int) -> NDArray[Any]:
    return np.concatenate((array, np.zeros(count, array.dtype)))
