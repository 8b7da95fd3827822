"""Joins the transition tables of a fight, so that one lookup serves fights whose targets have different tables.

A state here is numbered across all the tables. An event is named by a *code*: either a column of the state's own
table, or a *shared code*, which means the same event in any table.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from itertools import pairwise

import numpy as np

from gritkeeper.forecast.batch.arrays import BoolArray, GrowingArray, IntMap, distinct_of
from gritkeeper.forecast.batch.dice import Sampler
from gritkeeper.forecast.engine.distribution import Distribution, IntArray
from gritkeeper.forecast.engine.events import Event
from gritkeeper.forecast.engine.transitions import TransitionTable, next_states, retaliation_indexes

_MAX_CELL_BYTES = 80 << 20
_CODE_BITS = 26
_FIRST_SHARED_CODE = 1 << (_CODE_BITS - 1)
# A cell has the next state in its high bits, and under those the index of a retaliation. Its lowest bit is set if
# there is more to do than to store that state: the combatant falls or rises, or a check or a retaliation is due.
STATE_SHIFT, RETALIATION_SHIFT, RETALIATION_MASK = 9, 1, 0xFF
_FACTS = {
    **dict.fromkeys(("down", "dead", "lingers", "loses_turn", "can_attack"), np.bool_),
    **dict.fromkeys(("target_class", "attacker_class", "tick_class", "check_class", "phase"), np.intp),
}


class CombinedTable:
    def __init__(self, tables: Iterable[TransitionTable]) -> None:
        self.tables = list(dict.fromkeys(tables))
        self._indexes = {table: index for index, table in enumerate(self.tables)}
        self.sampler = Sampler()
        self._sampler_ids: dict[Distribution, int] = {}
        self._shared_codes: dict[Hashable, int] = {}
        self._shared_events: list[Event] = []
        self._forget_states()

    def _forget_states(self) -> None:
        self._cells, self._columns = IntMap(), IntMap()  # the second has each shared code's column in each table
        self._remembered = defaultdict[Hashable, IntMap](IntMap)
        self._numbers: list[list[int]] = [[] for _ in self.tables]  # for each table, the number here of each state
        self._table_indexes, self._own_numbers = GrowingArray(np.intp), GrowingArray(np.intp)
        self.has_classes = False  # whether any table has a second target class or attacker class
        self._facts = {name: GrowingArray(dtype) for name, dtype in _FACTS.items()}

    @property
    def memory_share(self) -> float:
        """How much of their limit its own cells take, where 1 is all. `shrink` frees them."""
        return (self._cells.size_in_bytes + self._columns.size_in_bytes) / _MAX_CELL_BYTES

    def fact(self, name: str, states: IntArray) -> IntArray:
        """Return each state's element in the array of this name that a transition table has, such as "phase"."""
        return self._facts[name].values.take(states)

    def flag(self, name: str, states: IntArray) -> BoolArray:
        """Do what `fact` does, for one that is true or false, such as "down"."""
        return self._facts[name].values.take(states)

    def own_numbers(self, states: IntArray) -> IntArray:
        """Return the number that each state has in its own table."""
        return self._own_numbers.values.take(states)

    def table_of(self, state: int) -> tuple[TransitionTable, int]:
        """Return the state's table, and its number there."""
        return self.tables[self._table_indexes.values[state]], int(self._own_numbers.values[state])

    def number_of(self, table: TransitionTable, own_number: int) -> int:
        index = self._indexes[table]
        self._add_new_states([index])
        return self._numbers[index][own_number]

    def shared_code(self, key: Hashable, make_event: Callable[[], Event]) -> int:
        """Return the code of the event that this key stands for. A key can be much quicker to hash than its event."""
        if key not in self._shared_codes:
            self._shared_codes[key] = _FIRST_SHARED_CODE + len(self._shared_events)
            self._shared_events.append(make_event())
        return self._shared_codes[key]

    def code_of(self, event: Event) -> int:
        return self.shared_code((type(event).__name__, event), lambda: event)

    def sampler_id(self, distribution: Distribution) -> int:
        """Return the sampler's id for a distribution of the columns of one table."""
        if distribution not in self._sampler_ids:
            self._sampler_ids[distribution] = self.sampler.add(distribution.columns, distribution.chances)
        return self._sampler_ids[distribution]

    def remember(self, name: Hashable, states: IntArray, compute: Callable[[TransitionTable, int], int]) -> IntArray:
        """Return `compute` of each state's table and own number. Its results are remembered under `name`."""
        return self._remembered[name].look_up(states, lambda new: [compute(*self.table_of(each)) for each in new])

    def look_up(self, states: IntArray, codes: IntArray | int) -> IntArray:
        keys = states << _CODE_BITS
        keys |= codes
        return self._cells.look_up(keys, self._compute_cells)

    def _compute_cells(self, keys: IntArray) -> IntArray:
        order = self._table_indexes.values.take(keys >> _CODE_BITS).argsort(kind="stable")
        states, codes = np.divmod(keys.take(order), 1 << _CODE_BITS)
        indexes = self._table_indexes.values.take(states)
        if len(shared := (codes >= _FIRST_SHARED_CODE).nonzero()[0]):
            codes[shared] = self._columns.look_up(indexes[shared] << _CODE_BITS | codes[shared], self._find_columns)
        edges = [0, *(np.diff(indexes).nonzero()[0] + 1).tolist(), len(keys)]
        rows, columns, index_list = self.own_numbers(states).tolist(), codes.tolist(), indexes.tolist()
        own_cells: list[int] = []
        for start, end in pairwise(edges):
            own_cells += self.tables[index_list[start]].look_up_each(rows[start:end], columns[start:end])
        self._add_new_states(index_list[start] for start in edges[:-1])
        as_array, numbers = np.array(own_cells), self._numbers
        after = np.array(
            [numbers[index][own] for index, own in zip(index_list, next_states(as_array).tolist(), strict=True)]
        )
        retaliations = retaliation_indexes(as_array)
        has_more = (self.flag("down", after) != self.flag("down", states)) | (self.fact("check_class", after) > 0)
        cells = np.empty_like(keys)
        cells[order] = after << STATE_SHIFT | retaliations << RETALIATION_SHIFT | has_more | (retaliations > 0)
        return cells

    def _find_columns(self, keys: IntArray) -> list[int]:
        pairs = (divmod(key, 1 << _CODE_BITS) for key in keys.tolist())
        return [self.tables[index].column_of(self._shared_events[code - _FIRST_SHARED_CODE]) for index, code in pairs]

    def _add_new_states(self, indexes: Iterable[int]) -> None:
        """Number the states that these tables have gained."""
        added: list[tuple[int, int, int]] = []
        count = len(self._own_numbers)
        for index in indexes:
            start, end = len(self._numbers[index]), len(self.tables[index].states)
            if end > start:
                added.append((index, start, end))
                self._numbers[index] += range(count, count + end - start)
                count += end - start
        if added:
            self.has_classes = self.has_classes or any(_has_classes(self.tables[index]) for index, _, _ in added)
            self._table_indexes.extend([index for index, start, end in added for _ in range(start, end)])
            self._own_numbers.extend([number for _, start, end in added for number in range(start, end)])
            for name, facts in self._facts.items():
                facts.extend(np.concatenate([getattr(self.tables[at], name)[start:end] for at, start, end in added]))

    def shrink(self, states_in_use: list[IntArray]) -> None:
        """Forget every cell, and every state but these. The arrays are changed to hold the states' new numbers."""
        kept, _ = distinct_of(np.concatenate([states.ravel() for states in states_in_use]))
        indexes, own_numbers = self._table_indexes.values.take(kept), self.own_numbers(kept)
        new_numbers, order = np.zeros(len(self._own_numbers), np.intp), indexes.argsort(kind="stable")
        self._forget_states()
        by_table = np.split(order, indexes.take(order).searchsorted(np.arange(1, len(self.tables))))
        for index, (table, positions) in enumerate(zip(self.tables, by_table, strict=True)):
            [renumbered] = table.shrink([own_numbers.take(positions)])
            self._add_new_states([index])
            new_numbers[kept.take(positions)] = np.array(self._numbers[index], np.intp).take(renumbered)
        for states in states_in_use:
            states[...] = new_numbers.take(states)


def _has_classes(table: TransitionTable) -> bool:
    return len(table.target_classes.examples) > 1 or len(table.attacker_classes.examples) > 1
