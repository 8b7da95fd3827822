"""The text of a statblock, ready to lay out on paper, on screen or in an exported note."""

from dataclasses import replace
from typing import NamedTuple

from gritkeeper.domain.character_level import player_and_level
from gritkeeper.domain.effects.modifiers import signed
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.gauges import BandsGauge, BoxesGauge, Gauge, NumberGauge, PipsGauge
from gritkeeper.domain.ruleset.parts.display import Fact, Section
from gritkeeper.domain.statblock import Statblock, gauges_now_and_unhurt
from gritkeeper.domain.values import Layer, copy_with
from gritkeeper.domain.views import ability_facts
from gritkeeper.domain.views.ability_facts import AttackRow, TraitRow

ATTACKS, TRAITS, INITIATIVE = "Attacks", "Traits", "Initiative"


class SheetGauge(NamedTuple):
    label: str
    full: str  # the stat as the statblock has it
    now: str  # its present value, such as "now 3"; empty if that is the same
    layer: Layer
    meets_hits: bool  # it is part of the damage stack

    @property
    def is_limit(self) -> bool:
        """Whether the stat is the most harm that can be taken, as with Wounds."""
        return self.number != self.full

    @property
    def number(self) -> str:
        return self.full.removeprefix("up to ")

    @property
    def width(self) -> int:
        """About how many characters of small print it needs. The number is printed nearly twice as large."""
        return 2 + min(20, max(4, len(self.label), len(self.full) + len(self.number) * 3 // 4))


class SheetTrack(NamedTuple):
    """A pool as boxes to tick."""

    label: str
    layer: Layer
    ticked: int
    total: int
    resets: bool  # it is a meter, which has pips


class StatblockSheet(NamedTuple):
    profile: Profile
    ruleset_name: str
    gauges: list[SheetGauge]  # in the order that a hit meets them, and then those that it does not meet
    sections: list[Section]  # all of the text, with the attacks and the traits as plain lines
    attacks: list[AttackRow]
    traits: list[TraitRow]
    tracks: list[SheetTrack]
    subtitles: list[str]  # what follows the side, under the name


def _track(gauge: Gauge) -> SheetTrack:
    counts_up = isinstance(gauge, PipsGauge) or (isinstance(gauge, BoxesGauge) and gauge.counts_harm)
    ticked = max(0, min(gauge.full, gauge.value if counts_up else gauge.full - gauge.value))
    return SheetTrack(gauge.label, gauge.layer, ticked, gauge.full, isinstance(gauge, PipsGauge))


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
    beside = ruleset.display.gauges_beside_stack
    pairs = sorted(gauges_now_and_unhurt(ruleset, target), key=lambda pair: pair[0].id in beside)
    gauges = [
        SheetGauge(
            gauge.label, unhurt.statblock_text, _present_value(gauge, unhurt), gauge.layer, gauge.id not in beside
        )
        for gauge, unhurt in pairs
    ]
    tracks = [_track(gauge) for gauge, _ in pairs if gauge.full > 0 and not isinstance(gauge, NumberGauge | BandsGauge)]
    attacks = ability_facts.attack_rows(ruleset, profile, target)
    traits = ability_facts.trait_rows(ruleset, profile, target)
    own = own_sections(ruleset, target)
    down = [ruleset.display.down_state(target)] if ruleset.is_down(target) else []
    state = " · ".join(dict.fromkeys((*down, *status_notes(ruleset, target))))
    conditions = ", ".join(condition_text(condition, profile, round_) for condition in target.conditions)
    sections = [
        *(section for section in own if section.title != ability_facts.PHASES),
        Section(INITIATIVE, [Fact("", f"{profile.initiative_bonus:+}")] if profile.initiative_bonus else []),
        Section("Turns", [Fact("", turns)] if (turns := _turns_text(profile)) else []),
        Section("Counters", ability_facts.counter_facts(ruleset, target)),
        Section(ATTACKS, [row.fact for row in attacks]),
        Section(TRAITS, [row.fact for row in traits]),
        *(section for section in own if section.title == ability_facts.PHASES),
        Section("Items", ability_facts.item_facts(profile, target)),
        Section("State", [Fact("", state)] if state else []),
        Section("Conditions", [Fact("", conditions)] if conditions else []),
        Section("Notes", [Fact("", profile.notes)] if profile.notes else []),
        Section("Tags", [Fact("", ", ".join(profile.tags))] if profile.tags else []),
    ]
    sections = [section for section in sections if section.facts]
    subtitles = [text for text in (profile.role, ruleset.name) if text and text.lower() != profile.side]
    return StatblockSheet(profile, ruleset.name, gauges, sections, attacks, traits, tracks, subtitles)


def with_details(sheet: StatblockSheet, statblock: Statblock | None) -> StatblockSheet:
    """Return the sheet with the level, the player and the balances of this statblock, if it is a character's."""
    if not (statblock and statblock.in_party):
        return sheet
    subtitles = [*player_and_level(replace(statblock, profile=sheet.profile)), *sheet.subtitles]
    balances = " · ".join(map(str, statblock.details.balances))
    sections = [*sheet.sections, Section("Balances", [Fact("", balances)])] if balances else sheet.sections
    return sheet._replace(subtitles=subtitles, sections=sections)
