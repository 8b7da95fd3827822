"""The chances of some columns of a transition table, such as the outcomes of an attack or the rolls of a tick."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

IntArray = NDArray[np.intp]
_BUCKETS = 1024


class Distribution:
    def __init__(self, columns: list[int], chances: Iterable[float]) -> None:
        self.columns: IntArray = np.array(columns, np.intp)
        self.chances = np.array(list(chances))
        # A binary search for every sample would be a third of a simulation's time. So the range of the random number
        # is cut into buckets. One that lies wholly within one outcome holds its column, and the others hold -1.
        self._boundaries = self.chances.cumsum()[:-1] * _BUCKETS
        at_edges = self._boundaries.searchsorted(np.arange(_BUCKETS + 1), "right")
        self._buckets = np.where(at_edges[:-1] == at_edges[1:], np.take(columns, at_edges[:-1]), -1)

    def sample(self, rng: np.random.Generator, count: int) -> IntArray:
        """Return this many columns, drawn by their chances."""
        return self.pick(rng.random(count))

    def pick(self, numbers: NDArray[np.float64]) -> IntArray:
        """Return the column that each number from 0 up to 1 falls in."""
        points = numbers * _BUCKETS
        columns: IntArray = self._buckets.take(points.astype(np.intp))
        undecided = np.flatnonzero(columns < 0)
        columns[undecided] = self.columns.take(self._boundaries.searchsorted(points[undecided], "right"))
        return columns
