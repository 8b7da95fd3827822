"""Divides an axis into runs of values that are alike in some way, and finds their exact ends."""

from collections.abc import Callable, Generator, Mapping
from itertools import groupby, pairwise
from typing import TypeVar

KindT = TypeVar("KindT")


def find_runs(
    charted: Mapping[int, KindT], kind_at: Callable[[int], Generator[None, None, KindT | None]]
) -> Generator[None, None, list[tuple[int, int, KindT]]]:
    """Return the first value, the last value and the kind of each run.

    Where the kind changes between two charted values, bisection finds the place. `kind_at` gives None for a value
    that cannot be worked out.
    """
    kinds, gaps = dict(charted), list(pairwise(charted))
    while gaps:
        low, high = gaps.pop()
        middle = (low + high) // 2
        if low < middle and kinds[low] != kinds[high] and (kind := (yield from kind_at(middle))) is not None:
            kinds[middle] = kind
            gaps += [(low, middle), (middle, high)]
    runs = (list(values) for _, values in groupby(sorted(kinds), kinds.__getitem__))
    return [(values[0], values[-1], kinds[values[0]]) for values in runs]
