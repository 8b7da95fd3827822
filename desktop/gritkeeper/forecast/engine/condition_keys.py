"""Reduces a combatant's conditions to what affects play, so that states which play alike are equal."""

from typing import Any

from gritkeeper.domain.effects.effect import Effect
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.parts.forecast_hints import ForecastHints
from gritkeeper.domain.values import copy_with
from gritkeeper.forecast.engine.table_memory import CONDITION_BYTES, CONDITION_TUPLE_BYTES

Conditions = tuple[Condition, ...]


class ConditionKeys:
    """Equal results are one object. To hash a condition costs as much as a hit, so a state's key holds only an `id`."""

    def __init__(self, hints: ForecastHints[Any, Any], watched: tuple[str, ...]) -> None:
        self._hints, self._watched = hints, watched
        self.own_endings: dict[tuple[str, Effect], None] = {}  # the conditions met that a save or their source ends
        self.forget()

    def forget(self) -> None:
        self._keys: dict[Condition, Condition] = {}
        self._tuples: dict[tuple[int, ...], Conditions] = {}  # by the ids of their keys
        self._ids: set[int] = set()  # of all that those two hold
        self._parts_read: dict[tuple[int, bool], Conditions] = {}

    @property
    def bytes_used(self) -> int:
        return len(self._keys) * CONDITION_BYTES + len(self._tuples) * CONDITION_TUPLE_BYTES

    def of(self, conditions: Conditions) -> Conditions:
        if id(conditions) in self._ids:
            return conditions
        keys = tuple(sorted(filter(None, map(self._key_of, conditions)), key=_place_of))
        keys = self._tuples.setdefault(tuple(map(id, keys)), keys)
        self._ids.add(id(keys))
        return keys

    def part_read(self, conditions: Conditions, with_ticks: bool = False) -> Conditions:
        """Return those of the conditions that the game's rules read as they change the pools."""
        conditions = self.of(conditions)
        if (key := (id(conditions), with_ticks)) not in self._parts_read:
            part = (each for each in conditions if self._hints.is_read(each) or (with_ticks and _ticks(each)))
            self._parts_read[key] = self.of(tuple(part))
        return self._parts_read[key]

    def _key_of(self, condition: Condition) -> Condition | None:
        if id(condition) in self._ids:
            return condition
        condition = self._without_ending(condition)
        key = self._hints.condition_key(condition)
        if key is None and any(map(condition.counts_as, self._watched)):
            key = copy_with(condition, source="", by=None)
        if key is not None:
            key = self._keys.setdefault(key, key)
            self._ids.add(id(key))
        return key

    def with_ending(self, key: Condition) -> Condition:
        """Return the key with the ending that it was met with, which decides whether it outlasts the fight."""
        for name, effect in self.own_endings:
            if name == key.name and copy_with(effect, save=None, sustained=None) == key.effect:
                return copy_with(key, effect=effect)
        return key

    def _without_ending(self, condition: Condition) -> Condition:
        """Return the condition as one that neither a save nor its source ends, since a forecast plays neither."""
        if not condition.effect.has_own_ending:
            return condition
        self.own_endings[condition.name, condition.effect] = None
        return copy_with(condition, effect=copy_with(condition.effect, save=None, sustained=None), sustainer=None)


def _ticks(condition: Condition) -> bool:
    return bool(condition.tick or condition.effect.healing)


def _place_of(condition: Condition) -> str:
    """Ticks are dealt in the order in which they came. Of the others, only those of one kind have an order."""
    return "" if _ticks(condition) else condition.rule_id or ""
