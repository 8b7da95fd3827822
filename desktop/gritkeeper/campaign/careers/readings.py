"""Reads how a combatant stands from a fight's stored records, as those are taken back through the log."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.fight.records import FightRecord
from gritkeeper.domain.fight.state import ConditionList, TurnState
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.actions import AnyTarget, Target
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.gauges import BarGauge, BoxesGauge, ErodingGauge, Gauge
from gritkeeper.domain.ruleset.registry import RulesetRegistry

TARGET_KINDS = frozenset(("profiles", "pools", "borne"))  # the kinds of record that make a `Target`
Gauges = dict[str, Gauge]  # by id


def lasting_gauges(ruleset: AnyRuleset, target: AnyTarget) -> Gauges:
    """Return the gauges that hits wear down, and that repairs, healing or rests bring back."""
    gauges = ruleset.display.gauges(target)
    return {gauge.id: gauge for gauge in gauges if isinstance(gauge, ErodingGauge | BarGauge | BoxesGauge)}


class Reading(NamedTuple):
    is_down: bool
    gauges: Gauges

    def before(self, lines: Iterable[LogLine]) -> "Reading":
        """Return the reading as it was before these lines, as far as their receipts tell."""
        steps = [step for line in lines for step in line.receipt if step.before != step.after]
        gauges = dict(self.gauges)
        for step in reversed(steps):
            gauge = gauges.get(step.gauge_id)
            if gauge and step.before is not None and gauge.value == step.after:
                gauges[gauge.id] = replace(gauge, value=step.before)
        return Reading(self.is_down and not any(step.layer == "health" for step in steps), gauges)


class StoredFight:
    """Holds a fight's records as JSON, and validates only those that are asked for, each version once."""

    def __init__(self, records: Iterable[FightRecord], value_of: Callable[[Any], Any], rulesets: RulesetRegistry):
        """`value_of` resolves a reference to a long value."""
        self._records: dict[tuple[str, int], Any] = {(kind, who): data for kind, who, data in records}
        self._value_of, self._rulesets = value_of, rulesets
        self._profiles: dict[int, Profile] = {}
        self._readings: dict[int, Reading] = {}

    def use(self, rulesets: RulesetRegistry) -> None:
        if rulesets is not self._rulesets:
            self._rulesets, self._profiles, self._readings = rulesets, {}, {}

    def revert(self, changes: Iterable[Sequence[Any]]) -> None:
        for kind, who, before, _ in changes:
            self._records[kind, who] = before
            if kind in TARGET_KINDS:
                self._readings.pop(who, None)
            if kind == "profiles":
                self._profiles.pop(who, None)

    def record(self, kind: str, who: int = 0) -> Any:
        return self._value_of(self._records.get((kind, who)))

    @property
    def turn(self) -> TurnState:
        return TurnState.model_validate(self.record("turn"))

    @property
    def combatants(self) -> list[int]:
        return [who for (kind, who), data in self._records.items() if kind == "profiles" and data]

    def has(self, who: int) -> bool:
        return bool(self._records.get(("profiles", who)))

    def takes_part(self, who: int) -> bool:
        turn = self.turn
        return not turn.is_prepared and self.record("seats", who).get("arrives", 0) <= max(1, turn.round)

    def profile(self, who: int) -> Profile:
        if who not in self._profiles:
            data = self.record("profiles", who)
            self._profiles[who] = self._rulesets[data["ruleset"]].load_profile(data)
        return self._profiles[who]

    def reading(self, who: int) -> Reading:
        if who not in self._readings:
            profile = self.profile(who)
            ruleset = self._rulesets[profile.ruleset]
            pools = ruleset.pools_model.model_validate(self.record("pools", who))
            conditions = ConditionList.model_validate(self.record("borne", who)).conditions
            target = Target(profile.stats, pools, conditions, profile.side, who, profile)
            self._readings[who] = Reading(ruleset.is_down(target), lasting_gauges(ruleset, target))
        return self._readings[who]
