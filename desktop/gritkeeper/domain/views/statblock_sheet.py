"""The text of a statblock, ready to lay out on paper, on screen or in an exported note."""

from typing import NamedTuple

from gritkeeper.domain.effects.modifiers import signed
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.gauges import BandsGauge, Gauge, NumberGauge, PipsGauge
from gritkeeper.domain.ruleset.parts.display import Fact, Section
from gritkeeper.domain.statblock import gauges_now_and_unhurt
from gritkeeper.domain.values import copy_with
from gritkeeper.domain.views import ability_facts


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
    """Return how the gauge differs from the statblock's. An item's modifier counts as a difference."""
    if gauge == unhurt and not gauge.modifier:
        return ""
    if isinstance(gauge, PipsGauge):
        return f"now {' '.join(gauge.value_and_suffix)} filled"
    if isinstance(gauge, NumberGauge | BandsGauge):
        value = gauge.statblock_text
    else:
        value = f"{gauge.value} of {gauge.full}" if gauge.full not in (0, unhurt.full) else str(gauge.value)
    modifier, temp = signed(gauge.modifier) if gauge.modifier else "", f"+{gauge.temp} temp" if gauge.temp else ""
    return join_nonempty(" ", "now", value, modifier, temp)


def condition_text(condition: Condition, profile: Profile, round_: int) -> str:
    """Return the condition with what it does: "Hardlight · 2 rounds (DR +2)"."""
    effect = copy_with(condition.effect, damage=None).describe(profile.stats.modifier_labels())
    return join_nonempty(" ", condition.chip_text(round_), f"({effect})" if effect else "")


def own_sections(ruleset: AnyRuleset, target: AnyTarget) -> list[Section]:
    """Return the ruleset's sections, with the phases unless it words those itself. A hazard has no stats for them."""
    if target.side.is_hazard:
        return []
    sections = list(ruleset.display.statblock_sections(target))
    if target.stats.phases and all(section.title != ability_facts.PHASES for section in sections):
        sections.append(ability_facts.phase_section(target))
    return sections


def status_notes(ruleset: AnyRuleset, target: AnyTarget) -> list[str]:
    """Return what no gauge and no condition says: that the combatant is unconscious, say, or has unequipped an item."""
    return [] if target.side.is_hazard else [*ruleset.display.states(target), *ruleset.display.hidden_losses(target)]


def _turns_text(profile: Profile) -> str:
    place = f"initiative {profile.acts_at}" if isinstance(profile.acts_at, int) else f"the round's {profile.acts_at}"
    return join_nonempty(
        " · ",
        f"{profile.turns} a round" if profile.turns > 1 else "",
        "" if profile.acts_at is None else f"acts at {place}",
        f"acts with {profile.companion_of}" if profile.companion_of else "",
    )


def make_sheet(ruleset: AnyRuleset, profile: Profile, target: AnyTarget, round_: int = 0) -> StatblockSheet:
    gauges = [
        SheetGauge(gauge.label, unhurt.statblock_text, _present_value(gauge, unhurt))
        for gauge, unhurt in gauges_now_and_unhurt(ruleset, target)
    ]
    down = [ruleset.display.down_state(target)] if ruleset.is_down(target) else []
    state = " · ".join(dict.fromkeys((*down, *status_notes(ruleset, target))))
    conditions = ", ".join(condition_text(condition, profile, round_) for condition in target.conditions)
    sections = [
        *own_sections(ruleset, target),
        Section("Turns", [Fact("", turns)] if (turns := _turns_text(profile)) else []),
        Section("Counters", ability_facts.counter_facts(ruleset, target)),
        Section("Attacks", ability_facts.attack_facts(ruleset, profile, target)),
        Section("Traits", ability_facts.trait_facts(ruleset, profile, target)),
        Section("Items", ability_facts.item_facts(profile, target)),
        Section("Initiative", [Fact("", f"{profile.initiative_bonus:+}")] if profile.initiative_bonus else []),
        Section("State", [Fact("", state)] if state else []),
        Section("Conditions", [Fact("", conditions)] if conditions else []),
        Section("Notes", [Fact("", profile.notes)] if profile.notes else []),
        Section("Tags", [Fact("", ", ".join(profile.tags))] if profile.tags else []),
    ]
    return StatblockSheet(profile, ruleset.name, gauges, [section for section in sections if section.facts])
