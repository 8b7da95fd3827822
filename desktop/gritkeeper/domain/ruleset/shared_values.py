"""The pools that all games share: how the GM sets them by hand, and how they reset as turns and fights end."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from gritkeeper.domain.abilities import Ability, AbilityCounter, Period
from gritkeeper.domain.ruleset import uses
from gritkeeper.domain.ruleset.actions import AnyTarget, EncounterEnd, Outcome, RoundStart, TurnStart
from gritkeeper.domain.ruleset.defences import TEMP
from gritkeeper.domain.ruleset.gauges import EditableValue
from gritkeeper.domain.values import MAX_NUMBER, Value, copy_with

_PERIODS: Mapping[type[Value], Period] = {TurnStart: "turn", RoundStart: "round", EncounterEnd: "fight"}
PHASES_REACHED = "Phases reached"  # an id, which stored commands hold


def uses_id(ability: Ability) -> str:
    return f"{ability.uses_name} uses"


def counter_id(counter: AbilityCounter) -> str:
    return f"{counter.name} counter"


def editable_values(target: AnyTarget) -> list[EditableValue]:
    """Return those that the combatant has. Most have none."""
    values = [EditableValue(TEMP, target.pools.temp, MAX_NUMBER, "health")] if target.pools.temp else []
    if target.stats.phases and (phases := target.stats.ordered_phases):
        values.append(EditableValue(PHASES_REACHED, target.pools.phase, len(phases), "guard"))
    for ability in uses.by_uses_name(target.abilities).values():
        left = uses.uses_left(target, ability) or 0
        values.append(EditableValue(uses_id(ability), left, ability.max_uses or 0, "guard", "What is left"))
    for counter in target.counters:
        value = uses.counter_value(target, counter)
        values.append(EditableValue(counter_id(counter), value, counter.maximum, "guard", display_name=counter.name))
    return values


def with_values(target: AnyTarget, pools: Any, values: Mapping[str, int]) -> Any:
    """Return the pools with the shared values that the GM has set. A game that set the phase itself keeps its own."""
    phase = values.get(PHASES_REACHED, 0) if pools.phase == target.pools.phase else pools.phase
    pools = copy_with(pools, temp=values.get(TEMP, 0) if target.pools.temp else 0, phase=phase)
    for ability in uses.by_uses_name(target.abilities).values():
        pools = uses.with_uses_left(pools, ability, values[uses_id(ability)])
    for counter in target.counters:
        pools = uses.with_counter(pools, counter, values[counter_id(counter)])
    return pools


def after_notification(target: AnyTarget, notification: Value, outcome: Outcome[Any]) -> Outcome[Any]:
    """Return the ruleset's outcome, with whatever the start of a turn or a round, or the end of the fight, resets."""
    period = _PERIODS.get(type(notification))
    if period and (outcome.pools.uses_spent or outcome.pools.counters):
        reset = uses.reset(replace(target, pools=outcome.pools), period)
        outcome = replace(outcome, pools=reset.pools, receipt=(*outcome.receipt, *reset.receipt))
    return replace(outcome, pools=copy_with(outcome.pools, temp=0, phase=0)) if period == "fight" else outcome
