"""A statblock as it is read, on paper, on screen or in a note."""

from dataclasses import replace
from typing import Any, NamedTuple

from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.actions import Target
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.display import Fact, Section
from gritkeeper.domain.ruleset.gauges import Figure, Gauge, Pips


class Reading(NamedTuple):
    label: str
    full: str
    now: str  # empty while it is whole

    @property
    def breadth(self) -> int:
        """Its share of a line, in small letters."""
        return 3 + min(16, max(5, len(self.label), len(self.full) * 3 // 2))


class Sheet(NamedTuple):
    profile: Profile
    game: str
    readings: list[Reading]
    sections: list[Section]


def _now(gauge: Gauge, whole: Gauge) -> str:
    if gauge == whole:
        return ""
    if isinstance(gauge, Pips):
        return f"now {' '.join(gauge.reading)} filled"
    if isinstance(gauge, Figure):
        return f"now {gauge.written}"
    return f"now {gauge.value} of {gauge.full}" if gauge.full not in (0, whole.full) else f"now {gauge.value}"


def attack_fact(ruleset: AnyRuleset, profile: Profile, attack: Any) -> Fact:
    if attack.heals:
        words = [f"heals {attack.formula.removeprefix('+').strip()}"]
    else:
        words = [attack.formula, ruleset.display.attack_note(profile, attack)]
    if attack.condition:
        words.append(f"inflicts {attack.condition}")
    return Fact(attack.name, " · ".join(filter(None, words)))


def attack_facts(ruleset: AnyRuleset, profile: Profile, target: Target[Any, Any]) -> list[Fact]:
    """Return the attacks that the combatant can make now."""
    return [attack_fact(ruleset, profile, attack) for attack in profile.attacks if ruleset.can_use(target, attack)]


def state_words(ruleset: AnyRuleset, target: Target[Any, Any]) -> list[str]:
    """Return what no gauge and no condition says: that the combatant is unconscious, say, or has unequipped an item."""
    return [*ruleset.display.states(target), *ruleset.display.hidden_losses(target)]


def sheet(ruleset: AnyRuleset, profile: Profile, target: Target[Any, Any], round_: int = 0) -> Sheet:
    """The stats as written, and beside them how it has been left."""
    unhurt = ruleset.display.gauges(replace(target, pools=ruleset.initial_pools(profile.stats), conditions=()))
    readings = [
        Reading(gauge.label, whole.written, _now(gauge, whole))
        for gauge, whole in zip(ruleset.display.gauges(target), unhurt, strict=True)
    ]
    down = [ruleset.display.down_state(target)] if ruleset.is_down(target) else []
    state = " · ".join(dict.fromkeys((*down, *state_words(ruleset, target))))
    conditions = ", ".join(each.chip(round_) for each in target.conditions)
    sections = [
        *ruleset.display.statblock_sections(target),
        Section("Attacks", attack_facts(ruleset, profile, target)),
        Section("Traits", [Fact(trait.name, trait.text) for trait in profile.traits]),
        Section("Initiative", [Fact("", f"{profile.initiative_bonus:+}")] if profile.initiative_bonus else []),
        Section("State", [Fact("", state)] if state else []),
        Section("Conditions", [Fact("", conditions)] if conditions else []),
        Section("Notes", [Fact("", profile.notes)] if profile.notes else []),
        Section("Tags", [Fact("", ", ".join(profile.tags))] if profile.tags else []),
    ]
    return Sheet(profile, ruleset.name, readings, [section for section in sections if section.facts])
