"""What an ability costs: its uses and its counter, how they are spent, and when they come back."""

from collections.abc import Iterable
from typing import Any, TypeVar

from gritkeeper.domain.abilities import RECHARGE_DIE, Ability, AbilityCounter, Period
from gritkeeper.domain.damage.receipt import ReceiptStep
from gritkeeper.domain.ruleset.actions import AnyTarget, Outcome
from gritkeeper.domain.values import Refusal, copy_with

_Kind = TypeVar("_Kind", bound=Ability)
_Pairs = tuple[tuple[str, int], ...]
# By the period that has just ended, the periods of the uses and the counters that then come back.
_RESETS = {
    "turn": ("turn",),
    "round": ("round",),
    "fight": ("turn", "round", "fight"),
    "rest": ("turn", "round", "fight", "rest"),
    "long_rest": ("turn", "round", "fight", "rest", "long_rest"),
}


def by_uses_name(abilities: Iterable[_Kind]) -> dict[str, _Kind]:
    """Return one ability for each set of uses."""
    return {ability.uses_name.lower(): ability for ability in abilities if ability.max_uses}


def uses_left(target: AnyTarget, ability: Ability) -> int | None:
    """Return how many uses the ability has left, or None if it has no limit."""
    if ability.max_uses is None:
        return None
    return max(0, ability.max_uses - int(dict(target.pools.uses_spent).get(ability.uses_name.lower(), 0)))


def counter_value(target: AnyTarget, counter: AbilityCounter) -> int:
    return min(counter.maximum, int(dict(target.pools.counters).get(counter.name.lower(), counter.initial)))


def counter_named(target: AnyTarget, name: str) -> AbilityCounter | None:
    return next((counter for counter in target.counters if counter.name.lower() == name.lower()), None)


def shortage(target: AnyTarget, ability: Ability) -> str:
    """Return a sentence on why the combatant cannot pay for the ability now, or "" if it can."""
    if uses_left(target, ability) == 0:
        return f"{ability.name} has not recharged." if ability.recharge else f"{ability.name} has no uses left."
    if counter := counter_named(target, ability.counter):
        value = counter_value(target, counter)
        if not 0 <= value - ability.cost <= counter.maximum:
            change = f"costs {ability.cost}" if ability.cost > 0 else f"adds {-ability.cost}"
            return f"{ability.name} {change} {counter.name}, which is at {value} of {counter.maximum}."
    return ""


def with_uses_left(pools: Any, ability: Ability, left: int) -> Any:
    spent = (ability.max_uses or 0) - left
    return copy_with(pools, uses_spent=_with_pair(pools.uses_spent, ability.uses_name, spent, 0))


def with_counter(pools: Any, counter: AbilityCounter, value: int) -> Any:
    value = max(0, min(counter.maximum, value))
    return copy_with(pools, counters=_with_pair(pools.counters, counter.name, value, counter.initial))


def spend(target: AnyTarget, ability: Ability) -> Outcome[Any]:
    """Pay for one use. If the combatant cannot, it pays what it has: the GM has allowed the use."""
    pools, steps = target.pools, []
    if (left := uses_left(target, ability)) is not None:
        pools = with_uses_left(pools, ability, max(0, left - 1))
        text = f"{max(0, left - 1)} of {ability.max_uses} left"
        steps.append(ReceiptStep("Uses", text, text))
    if counter := counter_named(target, ability.counter):
        outcome = change_counter(target, counter.name, -ability.cost)
        pools = copy_with(pools, counters=outcome.pools.counters)
        steps += outcome.receipt
    if reason := shortage(target, ability):
        steps.append(ReceiptStep("Allowed", f"by the GM. {reason}", "allowed by the GM"))
    return Outcome(pools, tuple(steps))


def change_counter(target: AnyTarget, name: str, change: int) -> Outcome[Any]:
    counter = counter_named(target, name)
    if counter is None:
        raise Refusal(f"They have no counter named {name}.", "name")
    before = counter_value(target, counter)
    after = max(0, min(counter.maximum, before + change))
    text = f"{before} → {after} of {counter.maximum}"
    step = ReceiptStep(counter.name, text, f"{counter.name} {text}")
    return Outcome(with_counter(target.pools, counter, after), (step,))


def needs_recharge(target: AnyTarget, ability: Ability) -> bool:
    return bool(ability.recharge) and uses_left(target, ability) != ability.max_uses


def recharge(target: AnyTarget, name: str, roll: int | None) -> Outcome[Any]:
    """Give one use back if the roll is high enough. With no roll, the GM says that it is."""
    named = (
        ability for ability in target.abilities if name.lower() in (ability.name.lower(), ability.uses_name.lower())
    )
    ability = next((ability for ability in named if needs_recharge(target, ability)), None)
    if ability is None:
        raise Refusal(f"They have no {name} that waits to recharge.", "name")
    succeeds = roll is None or roll >= (ability.recharge or 0)
    text = f"{ability.uses_name} {'recharges' if succeeds else 'does not recharge'}"
    text += "" if roll is None else f" on a {roll}"
    pools = with_uses_left(target.pools, ability, (uses_left(target, ability) or 0) + succeeds)
    return Outcome(pools, (ReceiptStep("Recharge", text, text),), ability=ability.name)


def recharge_range(ability: Ability) -> str:
    return str(RECHARGE_DIE) if ability.recharge == RECHARGE_DIE else f"{ability.recharge}–{RECHARGE_DIE}"


def outlasts_fight(period: str) -> bool:
    """Return whether what comes back after this period is still spent once a fight has ended."""
    return period not in _RESETS["fight"]


def reset(target: AnyTarget, period: Period) -> Outcome[Any]:
    """Give back the uses and reset the counters that last for this period. Forget any that no longer exist."""
    pools, periods = target.pools, _RESETS[period]
    if not (pools.uses_spent or pools.counters):
        return Outcome(pools)
    spent, values = dict(pools.uses_spent), dict(pools.counters)
    abilities = {key: each for key, each in by_uses_name(target.abilities).items() if key in spent}
    counters = {each.name.lower(): each for each in target.counters if each.name.lower() in values}
    names = [ability.uses_name for ability in abilities.values() if ability.per in periods]
    names += [counter.name for counter in counters.values() if counter.resets in periods]
    pools = copy_with(
        pools,
        uses_spent=tuple((key, spent[key]) for key in spent if key in abilities and abilities[key].per not in periods),
        counters=tuple((key, values[key]) for key in values if key in counters and counters[key].resets not in periods),
    )
    text = f"{', '.join(names)} reset"
    return Outcome(pools, (ReceiptStep("Uses", text, text),) if names else ())


def _with_pair(pairs: _Pairs, name: str, value: int, default: int) -> _Pairs:
    others = [pair for pair in pairs if pair[0] != name.lower()]
    return tuple(sorted(others if value == default else [*others, (name.lower(), value)]))
