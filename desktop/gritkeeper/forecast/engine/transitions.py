"""One statblock's states, numbered, and where each move leads from each. A cell is filled when it is first needed."""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gritkeeper.domain.ruleset.gauges import Bar, Boxes, Eroding, Gauge, Pips
from gritkeeper.forecast.engine.solo_combatant import Move, Moved, SoloCombatant, State

Numbers = NDArray[np.intp]

# A cell is the next state's number, then which recoil there is, then whether there was a breakthrough.
BROKE, RECOIL_BITS, STATE_SHIFT = 1, 0b11110, 5


class OverBudget(Exception):
    pass


def dwindling(gauges: tuple[Gauge, ...]) -> dict[str, Gauge]:
    """Those that a fight uses up."""
    return {gauge.id: gauge for gauge in gauges if isinstance(gauge, Eroding | Bar | Boxes) and gauge.full}


class TransitionTable:
    def __init__(self, lone: SoloCombatant, most_cells: int, most_states: int) -> None:
        self.lone, self._most_cells, self._most_states = lone, most_cells, most_states
        self.budget: int | None = None  # of calls to `resolve`
        self.recoils: list[tuple[str, ...]] = [()]
        self.footings: dict[Hashable, int] = {}
        self.examples: list[State] = []  # one of each footing
        self._moves: dict[Move, int] = {}
        self._movers: list[Move | Callable[[State], Moved]] = []
        self._clear()

    def _clear(self) -> None:
        self.states: list[State] = []
        self.has_conditions = False
        self._numbers: dict[Hashable, int] = {}
        self._idle: dict[Move, int] = {}  # for how many states each move is known to change nothing; -1 if it does
        self._cells = np.full((0, 0), -1, np.int32)
        self._gauges: dict[int, tuple[Gauge, ...]] = {}
        # One who is unconscious counts as down here, but still takes ticks.
        self.down, self.unconscious = np.zeros(0, bool), np.zeros(0, bool)
        self.able, self.footing = np.zeros(0, bool), np.zeros(0, np.intp)

    def number(self, state: State) -> int:
        number = self._number(state)
        self._describe_new()
        return number

    def _number(self, state: State) -> int:
        if (number := self._numbers.setdefault((*vars(state[0]).values(), state[1]), len(self.states))) == len(
            self.states
        ):
            self.states.append(state)
        return number

    def _describe_new(self) -> None:
        if not (fresh := self.states[len(self.down) :]):
            return
        ruleset, targets = self.lone.ruleset, [self.lone.target(state) for state in fresh]
        footings = [
            self.footings.setdefault(ruleset.forecast.roll_state_key(each), len(self.footings)) for each in targets
        ]
        for state, footing in zip(fresh, footings, strict=True):
            self.examples += [state] * (footing == len(self.examples))
        self.has_conditions |= any(conditions for _, conditions in fresh)
        down = [not ruleset.is_standing(each) for each in targets]
        unconscious = [is_down and not ruleset.is_down(each) for is_down, each in zip(down, targets, strict=True)]
        self.down, self.unconscious = np.append(self.down, down), np.append(self.unconscious, unconscious)
        self.able = np.append(self.able, [ruleset.can_attack(each) for each in targets])
        self.footing = np.append(self.footing, footings)

    def column(self, move: Move) -> int:
        if (column := self._moves.setdefault(move, len(self._movers))) == len(self._movers):
            self._movers.append(move)
        return column

    def cells(self, states: Numbers, columns: Numbers | int) -> Numbers:
        width, height = len(self._movers), len(self.states)
        if not self._make_room(height, width):
            return self._filled(states * width + columns, width, None)
        flat, width = self._cells.ravel(), self._cells.shape[1]
        places = states * width + columns
        found = flat.take(places).astype(np.intp)
        if found.min(initial=0) < 0:
            missing = np.flatnonzero(found < 0)
            found[missing] = self._filled(places[missing], width, flat)
        return found

    def after(self, states: Numbers, move: Move) -> Numbers:
        return self.cells(states, self.column(move))

    def is_idle(self, move: Move) -> bool:
        """It changes none of the states that there are, so no fight need be put through it."""
        if 0 <= (known := self._idle.get(move, 0)) < len(self.states):
            fresh = np.arange(known, len(self.states))
            self._idle[move] = len(self.states) if np.array_equal(self.after(fresh, move) >> STATE_SHIFT, fresh) else -1
        return self._idle[move] >= 0

    def _make_room(self, height: int, width: int) -> bool:
        """False if it is past its cap. It then remembers nothing until it has been shrunk."""
        old = self._cells
        if height <= old.shape[0] and width <= old.shape[1]:
            return True
        if height * width > self._most_cells:
            return False
        width = old.shape[1] if width <= old.shape[1] else min(width + width // 4 + 4, self._most_cells // height)
        height = min(max(old.shape[0], 2 * height), self._most_cells // width)
        if height < len(self.states):
            return False
        self._cells = np.full((height, width), -1, np.int32)
        self._cells[: old.shape[0], : old.shape[1]] = old[:height]
        return True

    def _filled(self, places: Numbers, width: int, kept_in: NDArray[np.int32] | None) -> Numbers:
        distinct, back = np.unique(places, return_inverse=True)
        if self.budget is not None and self.lone.resolves + len(distinct) > self.budget:
            raise OverBudget
        cells, states, movers = [], self.states, self._movers
        for place in distinct.tolist():
            state, column = divmod(place, width)
            if not callable(mover := movers[column]):
                mover = movers[column] = self.lone.mover(mover)
            after, broke, recoils = mover(states[state])
            if recoils and recoils not in self.recoils:
                self.recoils.append(recoils)
            cells.append(
                self._number(after) << STATE_SHIFT | (self.recoils.index(recoils) << 1 if recoils else 0) | broke
            )
        self._describe_new()
        filled = np.array(cells, np.intp)
        if kept_in is not None:
            kept_in[distinct] = filled
        return filled[back]

    @property
    def is_overgrown(self) -> bool:
        return len(self.states) > self._most_states or len(self.states) * len(self._movers) > self._most_cells

    def shrink(self, in_use: list[Numbers]) -> list[Numbers]:
        """Forgets all but these states, and gives their new numbers."""
        old, kept = self.states, np.unique(np.concatenate(in_use))
        self._clear()
        for number in kept.tolist():
            self._number(old[number])
        self._describe_new()
        return [np.searchsorted(kept, states) for states in in_use]

    def gauges(self, state: int) -> tuple[Gauge, ...]:
        if state not in self._gauges:
            self._gauges[state] = self.lone.ruleset.display.gauges(self.lone.target(self.states[state]))
        return self._gauges[state]

    def readings(self, states: Numbers, labels: list[str]) -> NDArray[Any]:
        """A row for each state."""
        distinct, back = np.unique(states, return_inverse=True)
        shown = [{gauge.id: gauge.value for gauge in self.gauges(state)} for state in distinct.tolist()]
        return np.array([[each[label] for label in labels] for each in shown], float).reshape(-1, len(labels))[back]

    def harm(self, states: Numbers) -> Numbers:
        """A number for each, which stays the same for as long as nothing lasting is done to it."""
        distinct, back = np.unique(states, return_inverse=True)
        lasting = (
            hash(tuple(gauge.next_full if isinstance(gauge, Pips) else gauge.value for gauge in self.gauges(state)))
            for state in distinct.tolist()
        )
        return np.fromiter(lasting, np.intp)[back]
