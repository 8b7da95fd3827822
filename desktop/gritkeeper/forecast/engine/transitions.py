"""The transition table of one statblock: a row for each state, and a column for each event.

States and events are numbered as they are first met, and a cell is filled when it is first needed. Outside this
module a state is only its number, so one numpy lookup takes a whole array of states through their events.

A cell packs a transition into one integer. Bit 0 is set for a breakthrough. Bits 1 to 4 are an index into the
table's `retaliations`. The higher bits number the next state. An empty cell is -1.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gritkeeper.domain.ruleset.gauges import Gauge
from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.engine import table_memory
from gritkeeper.forecast.engine.distribution import Distribution, IntArray
from gritkeeper.forecast.engine.events import Event, State, Transition, TurnEvent
from gritkeeper.forecast.engine.gauge_readings import GaugeReadings
from gritkeeper.forecast.engine.solo_combatant import SoloCombatant
from gritkeeper.forecast.engine.state_facts import FactArrays, Facts, StateClasses
from gritkeeper.forecast.engine.state_list import StateList
from gritkeeper.forecast.engine.table_memory import TableMemory
from gritkeeper.forecast.results import is_depletable
from gritkeeper.forecast.rolls.due_checks import DueCheck, check_odds
from gritkeeper.forecast.rolls.tick_odds import TickDice, tick_odds

_RETALIATION_SHIFT, _STATE_SHIFT = 1, 5
_MAX_RETALIATIONS = 1 << (_STATE_SHIFT - _RETALIATION_SHIFT)
_MAY_BE_IRRELEVANT = ("turn ends", "round ends", "round starts", "round passes", "has attacked")
_MAX_KEPT_GAUGES = 8  # states
_CELL_BYTES = np.dtype(np.int32).itemsize


def next_states(cells: IntArray) -> IntArray:
    return cells >> _STATE_SHIFT


def breakthroughs(cells: IntArray) -> IntArray:
    return cells & 1


def retaliation_indexes(cells: IntArray) -> IntArray:
    return (cells >> _RETALIATION_SHIFT) & (_MAX_RETALIATIONS - 1)


class OverBudgetError(Exception):
    """Exact odds would take too much work."""


class TransitionTable(FactArrays):
    """Holds one statblock's transitions, and in arrays that are indexed by state, the facts that a forecast needs.

    Standing states are in one *target class* if an attack on them rolls the same dice, and in one *attacker class* if
    their own attacks do. An attack's odds are worked out once for each pair of those. Most games have only one of
    each. States are in one *tick class* if their ticks roll the same dice, and in one *check class* if the next check
    that they must make does. Those that roll none are in class 0.
    """

    def __init__(self, solo: SoloCombatant) -> None:
        self.solo, self._memory = solo, TableMemory()
        self.token = object()  # stands for it in a key that must not keep it in memory
        self.budget: int | None = None  # past this many of `solo.resolve_calls`, OverBudgetError is raised
        self.retaliations: list[tuple[str, ...]] = [()]  # each set of conditions that has been put on an attacker
        self.target_classes, self.attacker_classes = StateClasses(), StateClasses()
        self._check_class_by_dice: dict[str, int] = {}
        self.check_distributions: dict[int, Distribution] = {}  # by check class; empty while no state has a check
        self.averaged_ticks: dict[str, None] = {}  # the formulas that had too many results to be rolled
        self._tick_class_by_dice: dict[TickDice, int] = {(): 0}
        self._tick_distributions: dict[int, Distribution] = {}  # by tick class
        self._columns: dict[Event, int] = {}
        self._events: list[Event] = []  # by column
        self._forget_states()

    def _forget_states(self) -> None:
        self.states = StateList(self.solo)
        self._forget_facts()
        self._functions: dict[int, Callable[[State], Transition]] = {}  # by column
        self._relevant_kinds: set[str] = set()  # of the events that act on some state's conditions
        self.some_tick = False  # whether any state has a condition that deals damage
        self._unchanged_states: dict[Event, int] = {}  # how many it is known to leave alone; -1 once it changes one
        self._cells = np.full((0, 0), -1, np.int32)
        self._gauges: dict[int, tuple[Gauge, ...]] = {}
        self._readings = GaugeReadings(self.solo, self.states)

    def share(self, memory: TableMemory) -> None:
        """Count towards this allowance from now on."""
        self._memory, self.solo.actions = memory, memory.actions
        self._record_size()

    def _record_size(self) -> None:
        examples = len(self.target_classes.examples) + len(self.attacker_classes.examples)
        columns = len(self._events) * table_memory.COLUMN_BYTES + len(self._functions) * table_memory.FUNCTION_BYTES
        states = self.states.bytes_used + examples * table_memory.WHOLE_STATE_BYTES + self._readings.bytes_used
        self._memory.record(self, self.solo.name, self._cells.nbytes, columns + states + self.solo.bytes_kept)

    def number_of(self, state: State) -> int:
        number = self.states.number_of(state)
        self._extend_arrays()
        return number

    def _extend_arrays(self, may_keep_whole: bool = True) -> None:
        if not (new_states := self.states.take_new(may_keep_whole and self._memory.share_used < 0.2)):
            return
        self._add_facts(list(map(self._facts_of, new_states)))
        for conditions in {id(conditions): conditions for _, conditions, _ in new_states}.values():
            self._relevant_kinds.update(self.solo.kinds_that_affect(conditions))
            self.some_tick = self.some_tick or any(condition.tick for condition in conditions)

    def _facts_of(self, state: State) -> Facts:
        (pools, _, checks), solo, target = state, self.solo, self.solo.as_target(state)
        ruleset, hints, by_dice = solo.ruleset, solo.ruleset.forecast, self._tick_class_by_dice
        tick_class = by_dice.setdefault(solo.tick_dice(state), len(by_dice))
        shared = tick_class, self._check_class_of(checks[0]) if checks else 0, pools.phase
        if not ruleset.is_standing(target):
            is_dead = ruleset.is_dead(target)
            lingers = not is_dead and (hints.down_can_change or not ruleset.is_down(target))
            return Facts(*shared, down=True, dead=is_dead, lingers=lingers, loses_turn=solo.loses_turn(state))
        key = hints.roll_state_key(target)
        attacker_key = hints.attacker_key(target, key), solo.watched_conditions(target)
        classes = self.target_classes.number_of(key, state), self.attacker_classes.number_of(attacker_key, state)
        return Facts(*shared, *classes, ruleset.can_attack(target))

    def _check_class_of(self, check: DueCheck) -> int:
        number = self._check_class_by_dice.setdefault(check.dice, len(self._check_class_by_dice) + 1)
        if number not in self.check_distributions:
            chances = check_odds(check)
            self.check_distributions[number] = Distribution(list(map(self.column_of, chances)), chances.values())
        return number

    def column_of(self, event: Event) -> int:
        column = self._columns.setdefault(event, len(self._events))
        if column == len(self._events):
            self._events.append(event)
        return column

    def look_up(self, states: IntArray, columns: IntArray | int) -> IntArray:
        """Return the cell of each state in its column, filling those that are empty."""
        height, width = len(self.states), len(self._events)
        if not self._make_room(height, width):
            return self._compute_cells(states * width + columns, width, store=None)
        flat_cells, width = self._cells.ravel(), self._cells.shape[1]
        positions = states * width + columns
        cells = flat_cells.take(positions).astype(np.intp)
        if cells.min(initial=0) < 0:
            empty = np.flatnonzero(cells < 0)
            cells[empty] = self._compute_cells(positions[empty], width, store=flat_cells)
        return cells

    def look_up_each(self, states: list[int], columns: list[int]) -> list[int]:
        """Do what `look_up` does, for so few cells that numpy would only slow it down."""
        if not self._make_room(len(self.states), len(self._events)):
            return self._run_rules(zip(states, columns, strict=True))
        store = self._cells
        cells: list[int] = list(map(store.item, states, columns))
        if not (empty := [index for index, cell in enumerate(cells) if cell < 0]):
            return cells
        for index, cell in zip(empty, self._run_rules((states[each], columns[each]) for each in empty), strict=True):
            store[states[index], columns[index]] = cells[index] = cell
        return cells

    def states_after(self, states: list[int], event: Event) -> dict[int, int]:
        """Return the state to which the event leads from each of a few."""
        distinct = sorted(set(states))
        cells = self.look_up_each(distinct, [self.column_of(event)] * len(distinct))
        return {state: cell >> _STATE_SHIFT for state, cell in zip(distinct, cells, strict=True)}

    def look_up_event(self, states: IntArray, event: Event) -> IntArray:
        return self.look_up(states, self.column_of(event))

    @property
    def has_tick_dice(self) -> bool:
        return len(self._tick_class_by_dice) > 1

    def rolls_dice(self, event: TurnEvent) -> bool:
        """Return whether the event may roll dice, so that its columns must come from `tick_distribution`."""
        return self.has_tick_dice and self.solo.brings_ticks(event)

    def tick_distribution(self, event: TurnEvent, tick_class: int) -> Distribution:
        """Return the odds of the event that brings this game's ticks, for the states of one tick class."""
        if tick_class not in self._tick_distributions:
            dice = list(self._tick_class_by_dice)[tick_class]
            chances = tick_odds(dice)
            rolled = [formula for formula, _ in next(iter(chances))]
            self.averaged_ticks |= dict.fromkeys(each for each in dice if rolled.count(each) < dice.count(each))
            columns = [self.column_of(event._replace(rolls=rolls)) for rolls in chances]
            self._tick_distributions[tick_class] = Distribution(columns, chances.values())
        return self._tick_distributions[tick_class]

    def is_irrelevant(self, event: TurnEvent) -> bool:
        """Return whether the event acts only on conditions of a kind that no state has. This runs no rule."""
        kind = event.kind
        return kind in _MAY_BE_IRRELEVANT and not (kind in self._relevant_kinds or self.solo.has_rules_at(event))

    def changes_nothing(self, event: Event) -> bool:
        """Return whether the event leaves every known state as it is, so that a simulation can skip it."""
        if isinstance(event, TurnEvent) and self.is_irrelevant(event):
            return True
        checked = self._unchanged_states.get(event, 0)
        if 0 <= checked < len(self.states):
            unchecked = checked + np.flatnonzero(self.check_class[checked:] == 0)
            try:
                is_unchanged = np.array_equal(next_states(self.look_up_event(unchecked, event)), unchecked)
            except Refusal:  # the event may never come to the state that refuses it
                is_unchanged = False
            self._unchanged_states[event] = len(self.states) if is_unchanged else -1
        return self._unchanged_states[event] >= 0

    def _make_room(self, height: int, width: int) -> bool:
        """Grow the table to at least this size. Return False if that is past its cap: nothing is stored then."""
        old = self._cells
        old_height, old_width = old.shape
        if height <= old_height and width <= old_width:
            return True
        max_cells = old.size + self._memory.free_cell_bytes // _CELL_BYTES
        if height * max(width, old_width) > max_cells:
            return False
        # Leave room to spare, so that the table is seldom copied.
        width = old_width if width <= old_width else min(width + width // 4 + 4, max_cells // height)
        height = min(max(old_height, 2 * height), max_cells // width)
        self._cells = np.full((height, width), -1, np.int32)
        self._cells[:old_height, :old_width] = old[:height]
        self._record_size()
        return True

    def _compute_cells(self, positions: IntArray, width: int, store: NDArray[np.int32] | None) -> IntArray:
        """Run the rules once for each distinct position in the flattened table. Write the cells to `store` too."""
        distinct, inverse = np.unique(positions, return_inverse=True)
        if self.budget is not None and self.solo.resolve_calls + len(distinct) > self.budget:
            raise OverBudgetError
        rows, columns = np.divmod(distinct, width)
        computed = np.array(self._run_rules(zip(rows.tolist(), columns.tolist(), strict=True)), np.intp)
        if store is not None:
            store[distinct] = computed
        return computed[inverse]

    def _run_rules(self, rows_and_columns: Iterable[tuple[int, int]]) -> list[int]:
        cells, states, functions = [], self.states, self._functions
        number_of, last_row, size_before = states.number_of, -1, len(states) + len(functions)
        for row, column in rows_and_columns:
            if row != last_row:
                state, last_row = states[row], row
            if column not in functions:
                functions[column] = self.solo.transition_function(self._events[column])
            try:
                after, is_breakthrough, retaliation = functions[column](state)
                index = self._index_of(retaliation) if retaliation else 0
            except Refusal as refusal:
                self._extend_arrays()
                raise Refusal(f"{self.solo.name} cannot be forecast. {refusal}") from refusal
            cell = number_of(after) << _STATE_SHIFT | is_breakthrough
            cells.append(cell | index << _RETALIATION_SHIFT if index else cell)
        if len(states) + len(functions) > size_before:
            self._extend_arrays()
            self._record_size()
        return cells

    def _index_of(self, retaliation: tuple[str, ...]) -> int:
        if retaliation not in self.retaliations:
            if len(self.retaliations) == _MAX_RETALIATIONS:
                raise Refusal(f"It puts more than {_MAX_RETALIATIONS - 1} sets of conditions on its attackers.")
            self.retaliations.append(retaliation)
        return self.retaliations.index(retaliation)

    def shrink(self, states_in_use: list[IntArray]) -> list[IntArray]:
        """Forget every cell, and every state but these. Return the same arrays with the states' new numbers."""
        old_states, kept = self.states, np.unique(np.concatenate(states_in_use))
        self.solo.forget()
        self._forget_states()
        for number in kept.tolist():
            self.states.number_of(old_states[number])
        self._extend_arrays(may_keep_whole=False)
        self._record_size()
        return [np.searchsorted(kept, states) for states in states_in_use]

    def gauges(self, state: int) -> tuple[Gauge, ...]:
        if state not in self._gauges:
            if len(self._gauges) >= _MAX_KEPT_GAUGES:
                self._gauges.clear()
            self._gauges[state] = self.solo.ruleset.display.gauges(self.solo.as_target(self.states[state]))
        return self._gauges[state]

    def depletable_gauges(self, state: int) -> list[Gauge]:
        return list(filter(is_depletable, self.gauges(state)))

    def gauge_values(self, states: IntArray, gauge_ids: list[str]) -> NDArray[Any]:
        """Return a matrix with a row for each state and a column for each gauge."""
        return self._readings.values(states, gauge_ids)

    def damage_hashes(self, states: IntArray) -> IntArray:
        return self._readings.damage_hashes(states)
