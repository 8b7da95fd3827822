"""The text of a statblock, ready to lay out on paper, on screen or in an exported note."""

from typing import Any, NamedTuple

from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.display import Fact, Section
from gritkeeper.domain.ruleset.gauges import Gauge, NumberGauge, PipsGauge
from gritkeeper.domain.statblock import gauges_now_and_unhurt


class SheetGauge(NamedTuple):
    label: str
    full: str  # the stat as the statblock has it
    now: str  # its present value, such as "now 3"; empty if that is the same

    @property
    def width(self) -> int:
        """About how many characters of small print it needs. The stat itself is printed half as large again."""
        return 3 + min(16, max(5, len(self.label), len(self.full) * 3 // 2))


class StatblockSheet(NamedTuple):
    profile: Profile
    ruleset_name: str
    gauges: list[SheetGauge]
    sections: list[Section]


def _present_value(gauge: Gauge, unhurt: Gauge) -> str:
    if gauge == unhurt:
        return ""
    if isinstance(gauge, PipsGauge):
        return f"now {' '.join(gauge.value_and_suffix)} filled"
    if isinstance(gauge, NumberGauge):
        return f"now {gauge.statblock_text}"
    return f"now {gauge.value} of {gauge.full}" if gauge.full not in (0, unhurt.full) else f"now {gauge.value}"


def _attack_fact(ruleset: AnyRuleset, profile: Profile, attack: Any) -> Fact:
    if attack.heals:
        texts = [f"heals {attack.formula.removeprefix('+').strip()}"]
    else:
        texts = [attack.formula, ruleset.display.attack_note(profile, attack)]
    if attack.condition:
        texts.append(f"inflicts {attack.condition}")
    return Fact(attack.name, join_nonempty(" · ", *texts))


def attack_facts(ruleset: AnyRuleset, profile: Profile, target: AnyTarget) -> list[Fact]:
    """Return the attacks that the combatant can make now."""
    return [_attack_fact(ruleset, profile, attack) for attack in profile.attacks if ruleset.can_use(target, attack)]


def status_notes(ruleset: AnyRuleset, target: AnyTarget) -> list[str]:
    """Return what no gauge and no condition says: that the combatant is unconscious, say, or has unequipped an item."""
    return [*ruleset.display.states(target), *ruleset.display.hidden_losses(target)]


def make_sheet(ruleset: AnyRuleset, profile: Profile, target: AnyTarget, round_: int = 0) -> StatblockSheet:
    gauges = [
        SheetGauge(gauge.label, unhurt.statblock_text, _present_value(gauge, unhurt))
        for gauge, unhurt in gauges_now_and_unhurt(ruleset, target)
    ]
    down = [ruleset.display.down_state(target)] if ruleset.is_down(target) else []
    state = " · ".join(dict.fromkeys((*down, *status_notes(ruleset, target))))
    conditions = ", ".join(condition.chip_text(round_) for condition in target.conditions)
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
    return StatblockSheet(profile, ruleset.name, gauges, [section for section in sections if section.facts])
