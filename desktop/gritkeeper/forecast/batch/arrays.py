"""Containers that numpy lacks: an array that grows, and a hash map that takes a whole array of keys at once."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gritkeeper.forecast.engine.distribution import IntArray

BoolArray = NDArray[np.bool_]
_EMPTY = -1
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
# A map has at least so many slots for each key, so that nearly every key is found at the first try.
_SLOTS_PER_KEY, _SLOTS_PER_KEY_IF_LARGE, _LARGE = 8, 3, 50_000


class GrowingArray:
    """`values` is replaced as the array grows, so fetch it after whatever may extend it."""

    def __init__(self, dtype: DTypeLike) -> None:
        self._store: NDArray[Any] = np.zeros(16, dtype)
        self.values = self._store[:0]

    def __len__(self) -> int:
        return len(self.values)

    def extend(self, more: Sequence[int] | NDArray[Any]) -> None:
        start, end = len(self.values), len(self.values) + len(more)
        if end > len(self._store):
            self._store = np.zeros(2 * end, self._store.dtype)
            self._store[:start] = self.values
        self._store[start:end] = more
        self.values = self._store[:end]


class IntMap:
    """Maps integers that are not negative to integers, and works each value out when it is first asked for."""

    def __init__(self) -> None:
        self._count = 0
        self._make_slots(6)

    @property
    def size_in_bytes(self) -> int:
        return self._slots.nbytes

    def look_up(self, keys: IntArray, compute: Callable[[IntArray], Sequence[int] | IntArray]) -> IntArray:
        """Return the value of each key. `compute` gives the values of the new ones, which it gets once, in order."""
        positions = self._first_positions(keys)
        found = self._slots.take(positions, axis=0)
        values = found[:, 1]
        pending = (found[:, 0] != keys).nonzero()[0]
        if not len(pending):
            return values
        positions, there, new = positions.take(pending), found[pending, 0], []
        while len(pending):  # a key is new if its slot is empty, and may be in the next slot if another key has that
            new.append(pending.compress(there == _EMPTY))
            taken = (there != _EMPTY).nonzero()[0]
            pending, positions = pending.take(taken), (positions.take(taken) + 1) & (len(self._slots) - 1)
            there, values[pending] = self._slots.take(positions, axis=0).T
            others = (there != keys.take(pending)).nonzero()[0]
            pending, positions, there = pending.take(others), positions.take(others), there[others]
        if len(missing := np.concatenate(new)):
            new_keys, inverse = np.unique(keys.take(missing), return_inverse=True)
            new_values = np.array(compute(new_keys), np.intp)
            self._insert(new_keys, new_values)
            values[missing] = new_values.take(inverse)
        return values

    def _make_slots(self, bits: int) -> None:
        self._slots = np.full((1 << bits, 2), _EMPTY, np.intp)  # each has a key and its value
        self._shift = np.uint64(64 - bits)

    def _first_positions(self, keys: IntArray) -> IntArray:
        hashes = keys.view(np.uint64) * _MULTIPLIER
        hashes >>= self._shift
        return hashes.view(np.intp)

    def _insert(self, keys: IntArray, values: IntArray) -> None:
        self._count += len(keys)
        wanted = max(min(self._count, _LARGE) * _SLOTS_PER_KEY, self._count * _SLOTS_PER_KEY_IF_LARGE)
        if wanted > len(self._slots):
            old = self._slots[self._slots[:, 0] != _EMPTY]
            self._make_slots(wanted.bit_length())
            self._place(old[:, 0].copy(), old[:, 1])
        self._place(keys, values)

    def _place(self, keys: IntArray, values: IntArray) -> None:
        positions, (slot_keys, slot_values) = self._first_positions(keys), self._slots.T
        while len(keys):
            is_free = slot_keys[positions] == _EMPTY
            slot_keys[positions[is_free]] = keys[is_free]  # of several that want one slot, one gets it
            is_placed = slot_keys[positions] == keys
            slot_values[positions[is_placed]] = values[is_placed]
            keys, values = keys[~is_placed], values[~is_placed]
            positions = (positions[~is_placed] + 1) & (len(self._slots) - 1)


def distinct_of(small_numbers: IntArray) -> tuple[IntArray, IntArray]:
    """Return what `np.unique` does with `return_inverse`, but without sorting."""
    counts = np.bincount(small_numbers)
    distinct = counts.nonzero()[0]
    counts[distinct] = np.arange(len(distinct))
    return distinct, counts.take(small_numbers)
