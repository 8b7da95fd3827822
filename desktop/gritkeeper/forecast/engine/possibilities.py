"""The ways that the attacks on one target may have gone so far, each with its chance. Exact odds are sums over them."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gritkeeper.forecast.engine.distribution import IntArray

Variable = tuple[Literal["state", "uses"], int]  # an attacker's state in its transition table, or in its uses table


class Possibilities(NamedTuple):
    """Each array has an element for each possibility.

    An attacker is nearly always the same in all of them, unless it has a recharge or a tick to roll. Its arrays in
    `attackers` then have a single element.
    """

    states: IntArray  # the target's
    had_breakthrough: IntArray  # in this round, as 1 or 0
    chances: NDArray[np.float64]
    attackers: dict[Variable, IntArray]

    def take(self, indexes: IntArray) -> "Possibilities":
        attackers = {key: each if len(each) == 1 else each[indexes] for key, each in self.attackers.items()}
        return Possibilities(self.states[indexes], self.had_breakthrough[indexes], self.chances[indexes], attackers)

    def repeat(self, chances: NDArray[np.float64]) -> "Possibilities":
        """Return each possibility once for each of these chances, by which its own is multiplied."""
        count = len(chances)
        attackers = {key: each if len(each) == 1 else each.repeat(count) for key, each in self.attackers.items()}
        products = np.outer(self.chances, chances).ravel()
        return Possibilities(self.states.repeat(count), self.had_breakthrough.repeat(count), products, attackers)

    def in_each(self, variable: Variable) -> IntArray:
        """Return the variable with an element for each possibility."""
        return np.broadcast_to(self.attackers[variable], self.states.shape)

    def with_values(self, variable: Variable, values: IntArray) -> "Possibilities":
        is_constant = len(values) > 1 and (values == values[0]).all()
        return self._replace(attackers=self.attackers | {variable: values[:1] if is_constant else values})

    def split(self, keys: IntArray) -> Iterator[tuple[int, "Possibilities"]]:
        """Yield each distinct key, the lowest first, with the possibilities that have it."""
        distinct = np.unique(keys).tolist()
        for key in distinct:
            yield key, self if len(distinct) == 1 else self.take(np.flatnonzero(keys == key))

    @staticmethod
    def join(parts: Sequence["Possibilities"]) -> "Possibilities":
        if len(parts) == 1:
            return parts[0]
        joined = Possibilities(
            np.concatenate([part.states for part in parts]),
            np.concatenate([part.had_breakthrough for part in parts]),
            np.concatenate([part.chances for part in parts]),
            dict(parts[0].attackers),
        )
        for variable, first in parts[0].attackers.items():
            arrays = [part.attackers[variable] for part in parts]
            if any(len(array) != 1 or array[0] != first[0] for array in arrays):
                joined.attackers[variable] = np.concatenate([part.in_each(variable) for part in parts])
        return joined

    def thinned(self, fights: int, rng: np.random.Generator) -> "Possibilities":
        """Drop simulated fights at random, until each stands for one in this many. The chances keep their sum."""
        expected = np.minimum(1, self.chances * fights)  # how often each is kept
        if expected.min(initial=1) > 1 - 1e-9:
            return self
        # Each is kept if the running total passes a whole number, so that as many are kept as are expected.
        totals = np.floor(rng.random() + np.concatenate(([0], expected.cumsum())))
        kept = np.flatnonzero(np.diff(totals))
        if not len(kept):
            kept = rng.integers(len(expected), size=1)
        chances = self.chances[kept] / expected[kept]
        return self.take(kept)._replace(chances=chances * (self.chances.sum() / chances.sum()))

    def merged(self) -> "Possibilities":
        """Return one possibility for each set of equal ones, with the sum of their chances."""
        keys = self.states << 1 | self.had_breakthrough
        for values in self.attackers.values():
            if len(values) > 1:
                _, keys = np.unique(keys * (values.max() + 1) + values, return_inverse=True)
        chance_by_key = np.bincount(keys, self.chances).astype(float)
        example_by_key = np.empty(len(chance_by_key), np.intp)
        example_by_key[keys] = np.arange(len(keys))
        possible = np.flatnonzero(chance_by_key)
        return self.take(example_by_key[possible])._replace(chances=chance_by_key[possible])
