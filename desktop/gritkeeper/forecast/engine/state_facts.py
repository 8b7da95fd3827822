"""What a forecast needs to know of each state of a table, in arrays that are indexed by the state's number."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gritkeeper.forecast.engine.distribution import IntArray
from gritkeeper.forecast.engine.events import State

_NUMBER_COUNT = 5  # the fields of `Facts` that come before its flags


class Facts(NamedTuple):
    tick_class: int
    check_class: int
    phase: int
    target_class: int = 0
    attacker_class: int = 0
    can_attack: bool = False
    down: bool = False  # this includes the unconscious
    dead: bool = False
    lingers: bool = False  # it is down, and may yet come back or die
    loses_turn: bool = False


class FactArrays:
    """Has an array for each field of `Facts`.

    The arrays are replaced as states are added, so get a state's number before you fetch the array to index with it.
    """

    def _forget_facts(self) -> None:
        self._numbers_buffer = np.zeros((_NUMBER_COUNT, 0), np.intp)
        self._flags_buffer = np.zeros((len(Facts._fields) - _NUMBER_COUNT, 0), bool)
        self.some_linger = False
        self._show(0)

    def _add_facts(self, facts: list[Facts]) -> None:
        start, end = len(self.down), len(self.down) + len(facts)
        if end > self._flags_buffer.shape[1]:  # leave room to spare, so that they are seldom copied
            padding = (0, 0), (0, end // 2 + len(facts) + 16)
            self._numbers_buffer = np.pad(self._numbers_buffer, padding)
            self._flags_buffer = np.pad(self._flags_buffer, padding)
        added = np.array(facts, np.intp).T
        self._numbers_buffer[:, start:end] = added[:_NUMBER_COUNT]
        self._flags_buffer[:, start:end] = added[_NUMBER_COUNT:]
        self.some_linger = self.some_linger or any(each.lingers for each in facts)
        self._show(end)

    def _show(self, count: int) -> None:
        numbers, flags = self._numbers_buffer[:, :count], self._flags_buffer[:, :count]
        self.tick_class: IntArray = numbers[0]
        self.check_class: IntArray = numbers[1]
        self.phase: IntArray = numbers[2]
        self.target_class: IntArray = numbers[3]
        self.attacker_class: IntArray = numbers[4]
        self.can_attack: NDArray[np.bool_] = flags[0]
        self.down: NDArray[np.bool_] = flags[1]
        self.dead: NDArray[np.bool_] = flags[2]
        self.lingers: NDArray[np.bool_] = flags[3]
        self.loses_turn: NDArray[np.bool_] = flags[4]


class StateClasses:
    """Numbers the keys of states as they are first met, and keeps the first state with each as an example."""

    def __init__(self) -> None:
        self.examples: list[State] = []
        self._numbers: dict[Hashable, int] = {}

    def number_of(self, key: Hashable, state: State) -> int:
        number = self._numbers.setdefault(key, len(self.examples))
        if number == len(self.examples):
            self.examples.append(state)
        return number
