"""Counts what one member has left at one moment of the evening, over all the evenings that get that far."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import NamedTuple

import numpy as np

from gritkeeper.domain.ruleset import uses
from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.gauges import Gauge
from gritkeeper.domain.statblock import unhurt_target
from gritkeeper.forecast.engine.distribution import IntArray
from gritkeeper.forecast.evening.results import MemberResult, Supply
from gritkeeper.forecast.results import RunningMean, gauge_labels, is_depletable

STATES_BETWEEN_PAUSES = 200


class Supplies:
    """What one combatant can use up that does not come back as a fight ends."""

    def __init__(self, ruleset: AnyRuleset, target: AnyTarget) -> None:
        self._ruleset, unhurt = ruleset, unhurt_target(ruleset, target)
        pools = sorted(filter(is_depletable, ruleset.display.gauges(unhurt)), key=lambda gauge: gauge.layer != "health")
        counters = [each for each in ruleset.display.counters(unhurt) if each.full and not each.is_idle]
        self._gauges: list[Gauge] = [*pools, *counters]
        self._abilities = [
            each for each in uses.by_uses_name(target.abilities).values() if uses.outlasts_fight(each.per)
        ]
        self._counters = [each for each in target.counters if uses.outlasts_fight(each.resets)]
        labels = gauge_labels(self._gauges)
        self.all = [Supply(labels[each.id], each.full, each.layer == "guard") for each in self._gauges]
        self.all += [Supply(each.uses_name, each.max_uses or 0, True) for each in self._abilities]
        self.all += [Supply(each.name, each.maximum, True) for each in self._counters]

    def read(self, target: AnyTarget) -> tuple[int, ...]:
        display = self._ruleset.display
        values = {gauge.id: gauge.value for gauge in (*display.gauges(target), *display.counters(target))}
        return (
            *(values.get(gauge.id, 0) for gauge in self._gauges),
            *(uses.uses_left(target, ability) or 0 for ability in self._abilities),
            *(uses.counter_value(target, counter) for counter in self._counters),
        )


class _Reading(NamedTuple):
    supplies: tuple[int, ...]
    health: float
    is_down: bool
    is_dead: bool
    conditions: frozenset[str]


class MemberTally:
    def __init__(self, ruleset: AnyRuleset, target_of: Callable[[int], AnyTarget], example: AnyTarget) -> None:
        """`target_of` gives the member at this moment, for the number of a state."""
        assert example.profile is not None
        self._ruleset, self._target_of, self.supplies = ruleset, target_of, Supplies(ruleset, example)
        self._readings: dict[int, _Reading] = {}
        self._means = [RunningMean() for _ in self.supplies.all]
        self._result = MemberResult(example.profile.name, dict(zip(self.supplies.all, self._means, strict=True)))

    def reading(self, state: int) -> _Reading:
        if state not in self._readings:
            ruleset, target = self._ruleset, self._target_of(state)
            is_down = not ruleset.is_standing(target)
            health = 0.0 if is_down else float(ruleset.display.health_fraction(target))
            conditions = frozenset(condition.name for condition in target.conditions)
            supplies = self.supplies.read(target)
            self._readings[state] = _Reading(supplies, health, is_down, ruleset.is_dead(target), conditions)
        return self._readings[state]

    def add(self, states: IntArray) -> Iterator[None]:
        result, (distinct, counts) = self._result, np.unique(states, return_counts=True)
        for number, (state, count) in enumerate(zip(distinct.tolist(), counts.tolist(), strict=True), 1):
            reading = self.reading(state)
            for mean, value in zip((result.health, *self._means), (reading.health, *reading.supplies), strict=True):
                mean.add(count, count * value, count * value**2)
            result.times_down += count * reading.is_down
            result.times_dead += count * reading.is_dead
            for name in sorted(reading.conditions):
                result.conditions[name] = result.conditions.get(name, 0) + count
            if number % STATES_BETWEEN_PAUSES == 0:
                yield None

    def result(self) -> MemberResult:
        return deepcopy(self._result)
