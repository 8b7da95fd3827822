"""Abilities, counters, items and phases in words, for the inspector and for paper."""

from collections.abc import Mapping

from gritkeeper.domain.abilities import TRIGGER_TEXTS, Ability, AbilityCounter, Aim, Attack
from gritkeeper.domain.names import join_names, join_nonempty
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.stats import BaseStats, Phase
from gritkeeper.domain.ruleset.uses import recharge_range

_PERIODS = {
    "turn": "a turn",
    "round": "a round",
    "fight": "a fight",
    "rest": "between rests",
    "long_rest": "between long rests",
}
_RESETS = {
    "turn": "each turn",
    "round": "each round",
    "fight": "each fight",
    "rest": "on a rest",
    "long_rest": "on a long rest",
}
_AIMS: Mapping[Aim, str] = {"target": "", "area": "area", "friend": "on a friend", "self": "on itself"}


def describe_uses(ability: Ability) -> str:
    """Return text such as "twice a fight" or "recharge 5–6", or "" if the uses have no limit."""
    recharge = f"recharge {recharge_range(ability)}" if ability.recharge else ""
    if not ability.uses or (recharge and ability.uses == 1 and ability.per == "fight"):
        return recharge
    times = {1: "once", 2: "twice"}.get(ability.uses, f"{ability.uses} times")
    return join_nonempty(", ", f"{times} {_PERIODS[ability.per]}", recharge)


def describe_cost(ability: Ability) -> str:
    """Return text such as "costs 2 Heat" or "adds 1 Heat", or "" if it costs nothing."""
    if not (ability.counter and ability.cost):
        return ""
    return f"{'costs' if ability.cost > 0 else 'adds'} {abs(ability.cost)} {ability.counter}"


def describe_limits(ability: Ability) -> str:
    """Return the uses and the cost: "twice a fight · costs 2 Heat"."""
    return join_nonempty(" · ", describe_uses(ability), describe_cost(ability))


def describe_trigger(ability: Ability) -> str:
    return TRIGGER_TEXTS[ability.trigger] if ability.trigger else ""


def attack_title(attack: Attack) -> str:
    """Return the name, with how many attacks one action makes: "Flail × 2"."""
    return f"{attack.name} × {attack.times}" if attack.times > 1 else attack.name


def describe_result(attack: Attack) -> str:
    """Return what the attack deals and inflicts: "2d8 fire, Slowed". A ward does not repeat its own name."""
    if attack.is_harmless:
        return attack.condition.removeprefix(f"{attack.name}:").strip()
    return join_nonempty(", ", attack.formula, attack.condition)


def describe_aim(attack: Attack) -> str:
    """Return text such as "area", or "" for an attack on one target."""
    return _AIMS[attack.aim]


def describe_follow_ups(attack: Attack) -> str:
    """Return the other attacks of the same action: "then Bite and Tail"."""
    return f"then {join_names(list(attack.then))}" if attack.then else ""


def describe_counter(counter: AbilityCounter) -> str:
    """Return text such as "up to 6, starts empty, resets each fight"."""
    resets = f"resets {_RESETS[counter.resets]}" if counter.resets in _RESETS else "never resets"
    return f"up to {counter.maximum}, starts {counter.starts}, {resets}"


def phase_name(stats: BaseStats, phase: Phase) -> str:
    """Return the phase's name, or else one such as "Phase 2". A combatant starts in phase 1."""
    return phase.name or f"Phase {stats.ordered_phases.index(phase) + 2}"


def describe_phase(profile: Profile, phase: Phase) -> str:
    """Return what a phase brings: "DR +1, Slag Wave"."""
    gained = (each.name for each in profile.abilities if each.phase and each.phase.lower() == phase.name.lower())
    return join_nonempty(", ", profile.stats.describe_modifiers(phase.modifiers), *gained)


def describe_progress(stats: BaseStats, phases_reached: int) -> str:
    """Return text such as "Meltdown, phase 2 of 3 · next below 25%", or "" if there are no phases."""
    phases = stats.ordered_phases
    if not phases:
        return ""
    reached, coming = phases[:phases_reached], phases[phases_reached:]
    place = f"{len(reached) + 1} of {len(phases) + 1}"
    now = f"{reached[-1].name}, phase {place}" if reached and reached[-1].name else f"Phase {place}"
    return f"{now} · next below {coming[0].below_percent}%" if coming else now


def describe_item(profile: Profile, name: str) -> str:
    """Return what an item brings: "DR +1, Shield bash"."""
    stats, key = profile.stats, name.lower()
    modifiers = (stats.describe_modifiers(item.modifiers) for item in stats.items if item.name.lower() == key)
    return join_nonempty(", ", *modifiers, *(each.name for each in profile.abilities if each.item.lower() == key))
