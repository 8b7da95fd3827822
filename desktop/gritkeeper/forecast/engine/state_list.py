"""The states of one table, numbered as they are first met."""

from sys import getsizeof
from typing import Any

from gritkeeper.domain.ruleset.stats import BasePools
from gritkeeper.domain.values import copy_with
from gritkeeper.forecast.engine.condition_keys import Conditions
from gritkeeper.forecast.engine.events import State
from gritkeeper.forecast.engine.solo_combatant import SoloCombatant
from gritkeeper.forecast.engine.table_memory import STATE_BYTES, WHOLE_STATE_BYTES

_STATES_PER_MEASUREMENT = 64


class StateList:
    """A state is kept as one flat tuple. That takes a third of the memory of its models, and is quicker to hash.

    The first states are also kept whole while there is memory to spare, since to rebuild one costs a fifth of a hit.
    """

    def __init__(self, solo: SoloCombatant) -> None:
        self._condition_keys, self._pools_key = solo.condition_keys, solo.ruleset.forecast.pools_key
        self._rows: list[tuple[Any, ...]] = []  # each pool, the id of the conditions, and the checks
        self._numbers: dict[tuple[Any, ...], int] = {}  # also by the rows of the states that one stands for
        self._conditions: dict[int, Conditions] = {}  # by id
        self._example: BasePools  # gives the class of the pools and the names of its fields
        self._whole: list[State] = []
        self._new: list[State] = []
        self._entry_bytes = self.bytes_used = 0

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, number: int) -> State:
        if number < len(self._whole):
            return self._whole[number]
        row = self._rows[number]
        pools = copy_with(self._example, **dict(zip(vars(self._example), row, strict=False)))
        return pools, self._conditions[row[-2]], row[-1]

    def number_of(self, state: State) -> int:
        pools, conditions, checks = state
        conditions = conditions and self._condition_keys.of(conditions)
        row = (*pools.__dict__.values(), id(conditions), checks)  # each pool must be hashable
        number = self._numbers.get(row)
        return self._add(row, (pools, conditions, checks)) if number is None else number

    def _add(self, row: tuple[Any, ...], state: State) -> int:
        """Return the number of a known state that plays like this one, or else give it its own."""
        (pools, conditions, checks), count, entries = state, len(self._rows), len(self._numbers)
        key_pools = self._pools_key(pools)
        key = row if key_pools is pools else (*key_pools.__dict__.values(), id(conditions), checks)
        number = self._numbers[row] = self._numbers.setdefault(key, count)
        if number == count:
            if count % _STATES_PER_MEASUREMENT == 0:
                self._example, self._entry_bytes = pools, STATE_BYTES + _size_of(row)
            self._rows.append(row)
            self._conditions[id(conditions)] = conditions
            self._new.append(state)
        self.bytes_used += self._entry_bytes * (len(self._numbers) - entries)
        return number

    def take_new(self, keep_whole: bool) -> list[State]:
        """Return the states that have been added since the last call."""
        new, self._new = self._new, []
        if keep_whole and len(self._whole) + len(new) == len(self._rows):
            self._whole += new
            self.bytes_used += len(new) * WHOLE_STATE_BYTES
        return new


def _size_of(value: object) -> int:
    """Return the bytes of a number, or of a tuple with its contents. Text and small numbers are shared."""
    if isinstance(value, tuple) and value:
        return getsizeof(value) + sum(map(_size_of, value))
    return getsizeof(value) if isinstance(value, int) and not -5 <= value <= 256 else 0
