"""The random numbers of a batch, and the columns that they pick.

A number depends only on the seed, the fight's number and the name of the roll. So two forecasts with one seed play on
the same dice, whatever else differs between them, and it does not matter how the fights are divided into batches.
"""

from collections.abc import Hashable, Sequence
from hashlib import blake2b

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gritkeeper.forecast.batch.arrays import GrowingArray
from gritkeeper.forecast.engine.distribution import IntArray

NUMBER_BITS = 40
NUMBER_RANGE = 1 << NUMBER_BITS  # a random number is from 0 up to this
_BUCKETS_PER_VALUE, _MAX_BUCKETS = 32, 2048

RollName = tuple[Hashable, ...]  # such as the round, the combatant and which of its attacks; only numbers and text


def _hash(value: object) -> np.uint64:
    return np.uint64(int.from_bytes(blake2b(repr(value).encode(), digest_size=8).digest(), "little"))


class FightDice:
    """Each fight has a random odd key, and each roll a random multiplier. A number is the top of their product."""

    def __init__(self, seed: int, fight_numbers: IntArray) -> None:
        keys = fight_numbers.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + _hash(seed)
        for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):  # SplitMix64's mixing
            keys = (keys ^ keys >> np.uint64(shift)) * np.uint64(multiplier)
        self._seed, self._keys = seed, (keys ^ keys >> np.uint64(31)) | np.uint64(1)

    def roll(self, fights: IntArray, name: RollName) -> IntArray:
        numbers: NDArray[np.uint64] = self._keys.take(fights)
        numbers *= _hash((self._seed, name))
        numbers >>= np.uint64(64 - NUMBER_BITS)
        return numbers.view(np.intp)

    def keep(self, fights: IntArray) -> None:
        self._keys = self._keys.take(fights)


class Sampler:
    """Holds many distributions, so that each fight can draw from its own. A higher number picks a later value.

    A binary search for every draw would be slow. So the range of the numbers is cut into buckets. One that lies
    wholly within one value's share holds that value, and the others hold -1.
    """

    def __init__(self) -> None:
        self._ids: dict[Hashable, int] = {}
        self._ids_of_constants: dict[int, int] = {}
        self._first_buckets, self._shifts = GrowingArray(np.intp), GrowingArray(np.intp)  # by distribution
        self._buckets = GrowingArray(np.intp)
        self._values, self._ends = GrowingArray(np.int32), GrowingArray(np.intp)  # `_ends` has the id in its top bits

    @property
    def size_in_bytes(self) -> int:
        return 12 * len(self._buckets) + 24 * len(self._values) + 200 * len(self._ids)

    def add(self, values: Sequence[int] | IntArray, weights: ArrayLike) -> int:
        """Return the id of the distribution that gives these values, in proportion to these weights."""
        if len(values) > 1:
            return self._add(values, weights)
        if values[0] not in self._ids_of_constants:  # flat damage brings hundreds of these
            self._ids_of_constants[values[0]] = self._add(values, weights)
        return self._ids_of_constants[values[0]]

    def _add(self, values: Sequence[int] | IntArray, weights: ArrayLike) -> int:
        sums = np.asarray(weights, float).cumsum()
        ends = (sums / (sums[-1] or 1) * NUMBER_RANGE).round().astype(np.intp)
        ends[-1] = NUMBER_RANGE
        as_array = np.array(values, np.int32)
        id_ = self._ids.setdefault((as_array.tobytes(), ends.tobytes()), len(self._ids))
        if id_ == len(self._shifts):
            count = min(_MAX_BUCKETS, 1 << (_BUCKETS_PER_VALUE * (len(ends) - 1)).bit_length())
            starts = np.arange(0, NUMBER_RANGE, NUMBER_RANGE // count)
            first, last = ends.searchsorted(starts, "right"), ends.searchsorted(starts + NUMBER_RANGE // count)
            self._first_buckets.extend([len(self._buckets)])
            self._shifts.extend([NUMBER_BITS + 1 - count.bit_length()])
            self._buckets.extend(np.where(first == last, as_array[first], -1))
            self._values.extend(as_array)
            self._ends.extend(ends + id_ * NUMBER_RANGE)
        return id_

    def only_value(self, id_: int) -> int | None:
        """Return the distribution's value if it has only one, so that nothing need be rolled."""
        has_one = self._shifts.values[id_] == NUMBER_BITS
        return int(self._buckets.values[self._first_buckets.values[id_]]) if has_one else None

    def draw(self, ids: IntArray | int, numbers: IntArray) -> IntArray:
        """Return the value that each number picks from its distribution."""
        shifts, first_buckets = self._shifts.values.take(ids), self._first_buckets.values.take(ids)
        positions = numbers >> shifts
        positions += first_buckets
        values: IntArray = self._buckets.values.take(positions)
        if len(undecided := (values < 0).nonzero()[0]):
            points = (ids if isinstance(ids, int) else ids.take(undecided)) * NUMBER_RANGE + numbers.take(undecided)
            values[undecided] = self._values.values.take(self._ends.values.searchsorted(points, "right"))
        return values
