"""Works out everything that one row of the combatant table shows. The model caches it between changes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from gritkeeper.campaign.log.erosion import ErosionStep
from gritkeeper.domain.damage.receipt import Receipt
from gritkeeper.domain.effects.modifiers import is_helpful
from gritkeeper.domain.fight import status
from gritkeeper.domain.fight.state import Fight, combatant_of
from gritkeeper.domain.names import join_nonempty, name_of_group
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.gauges import BandsGauge, Gauge, NumberGauge, PipsGauge
from gritkeeper.domain.ruleset.phases import reached_phases
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import Layer
from gritkeeper.domain.views.emphasis import without_marks
from gritkeeper.ui.board.avatar import Avatar
from gritkeeper.ui.widgets.condition_chip import ChipStyle

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_MAX_HAZARD_TEXT_LENGTH = 300


class Chip(NamedTuple):
    text: str
    look: ChipStyle
    is_secret: bool = False
    short_text: str = ""  # without the time that is left, for a crowded cell

    @property
    def caption(self) -> str:
        return f"{self.text} · secret" if self.is_secret else self.text

    def shortened(self) -> "Chip":
        return self._replace(text=self.short_text or self.text)


class MemberHealth(NamedTuple):
    """What a collapsed group's row shows of one member."""

    who: int
    gauge: Gauge | None  # a hazard has none
    is_standing: bool
    withdrawn: str


@dataclass(frozen=True)
class Row:
    who: int
    name: str
    avatar: Avatar
    subtitle: str
    short_subtitle: str  # the subtitle without the role, for a narrow cell
    initiative: str
    gauges: tuple[Gauge, ...]
    erosion: tuple[ErosionStep, ...]
    chips: tuple[Chip, ...]  # warnings, a readied action, then conditions
    active: bool  # this row's turn is being played now
    acted: bool  # it has had its turn this round
    down: bool
    hidden: bool = False
    absent: bool = False  # it is marked absent, has not arrived yet, or has withdrawn
    members: tuple[MemberHealth, ...] = ()  # only a collapsed group has these

    def of_layer(self, layer: Layer) -> list[Gauge]:
        return [gauge for gauge in self.gauges if gauge.layer == layer]

    def gauge_history(self, gauge: Gauge) -> list[int]:
        steps = [step for step in self.erosion if step.gauge == gauge.id]
        return [steps[0].before, *(step.after for step in steps)] if steps else [gauge.value]


def is_worth_showing(gauge: Gauge) -> bool:
    if isinstance(gauge, PipsGauge):
        return bool(gauge.full or gauge.next_full or gauge.uneroded)
    is_guard_number = isinstance(gauge, NumberGauge) and gauge.layer == "guard"
    return bool(gauge.full or gauge.value < 0 or gauge.modifier) or is_guard_number or isinstance(gauge, BandsGauge)


def main_health(gauges: Sequence[Gauge]) -> Gauge | None:
    return next((gauge for gauge in gauges if gauge.layer == "health"), None)


def chip_style(condition: Condition) -> ChipStyle:
    if not condition.is_ordinary:
        return "boon"
    if condition.tick:
        return "tick"
    helps = is_helpful(condition.effect.modifiers)
    if helps is None:
        return "boon" if condition.effect.healing else "reminder"
    return "boon" if helps else "curse"


def _status_chips(fight: Fight, ruleset: AnyRuleset, target: AnyTarget) -> list[Chip]:
    chips = [] if target.side.is_hazard else [Chip(text, "warning") for text in ruleset.display.warnings(target)]
    if (trigger := fight.participants[target.who].readied) is not None:
        chips.append(Chip(join_nonempty(": ", "Readied", trigger), "reminder"))
    return chips


def _condition_chip(fight: Fight, ruleset: AnyRuleset, target: AnyTarget, condition: Condition) -> Chip:
    note = ruleset.display.condition_note(target, condition) if condition.tick else ""
    text = join_nonempty(" · ", condition.chip_text(fight.turn.round), note)
    return Chip(text, chip_style(condition), not ruleset.catalogue.is_shown(condition), condition.caption)


def describe_chips(fight: Fight, rulesets: RulesetRegistry, who: int) -> list[str]:
    """Return a line for each of the combatant's chips, which says what it does."""
    ruleset, target = rulesets[fight.profiles[who].ruleset], fight.target(who)
    lines = [chip.text for chip in _status_chips(fight, ruleset, target)]
    for condition in target.conditions:
        effect = condition.effect
        does = (
            f"{condition.tick} each {ruleset.ticks_at}" if condition.tick and not effect.damage else "",
            effect.describe(target.stats.modifier_labels()),
            "" if condition.tick else ruleset.display.condition_note(target, condition),
            f"from {condition.source}" if condition.source else "",
        )
        reminder = ruleset.catalogue.kind_named(condition.name).effect if condition.is_ordinary else ""
        caption = _condition_chip(fight, ruleset, target, condition).caption
        lines.append(join_nonempty(": ", caption, join_nonempty(". ", join_nonempty(", ", *does), reminder)))
    return lines


def _with_previewed_hit(gauge: Gauge, receipt: Receipt) -> Gauge:
    for step in receipt:
        if step.band_starts and step.gauge_id == gauge.id and isinstance(gauge, BandsGauge):
            return replace(gauge, starts=step.band_starts, previewed_hit=step.points)
    return gauge


def _has_turn(fight: Fight, slot_id: int) -> bool:
    """Return whether the turn under way is this slot's, even if someone has interrupted it."""
    active = fight.turn.active_slot
    if active is None or active not in fight.participants:
        return False
    return slot_id == active or (fight.turn_key(active) == fight.turn_key(slot_id) and fight.has_acted(slot_id))


def _is_active(fight: Fight, slot_id: int) -> bool:
    interrupting = fight.turn.interrupting
    return slot_id == interrupting[-1] if interrupting else _has_turn(fight, slot_id)


def _has_acted(fight: Fight, slot_id: int) -> bool:
    return not fight.turn.ended and fight.has_acted(slot_id) and not _has_turn(fight, slot_id)


def _turn_word(fight: Fight, slot_id: int, is_next: bool) -> str:
    turn = fight.turn
    if _is_active(fight, slot_id):
        return "interrupting" if turn.interrupting else "acting"
    if slot_id in turn.interrupting or _has_turn(fight, slot_id):
        return "interrupted"
    if slot_id in turn.goes_next:
        return "goes next"
    return join_nonempty(" · ", "delaying" if slot_id in turn.delayed else "", "up next" if is_next else "")


def _initiative_text(fight: Fight, slot_id: int) -> str:
    initiative = fight.participants[slot_id].initiative
    return "–" if initiative is None else str(initiative)


def _placement_parts(fight: Fight, who: int) -> list[str]:
    """Return what the GM must not forget. It starts the subtitle, since a narrow cell cuts the rest."""
    participant = fight.participants[who]
    alias, number = participant.alias, participant.alias_number
    candidates = (
        ("Absent", participant.absent),
        (f"Arrives in round {participant.arrives}", not fight.has_arrived(who)),
        ("Hidden", participant.hidden),
        (f"“{alias} {number}”" if number > 1 else f"“{alias}”", bool(alias)),
    )
    return [text for text, applies in candidates if applies]


def _role_text(fight: Fight, who: int) -> str:
    profile, leader = fight.profiles[who], fight.profiles.get(fight.participants[who].leader or 0)
    role = profile.role
    if leader:
        return f"{leader.name}'s {(role.lower() if role == role.capitalize() else role) or 'companion'}"
    if role and not (profile.side.is_party or profile.side.is_enemy):
        return join_nonempty(" · ", *dict.fromkeys((profile.side.capitalize(), role)))
    return role or ("Boss" if profile.is_boss else profile.side.capitalize())


def _phase_text(target: AnyTarget) -> str:
    reached = reached_phases(target) if target.pools.phase else []
    return (reached[-1].name or f"phase {len(reached) + 1}") if reached else ""


def _hazard_text(profile: Profile) -> str:
    """Return a hazard's first attack or, if it has none, its first trait."""
    if profile.attacks:
        attack = profile.attacks[0]
        name, does = attack.name, join_nonempty(", ", "" if attack.is_harmless else attack.formula, attack.condition)
    elif profile.traits:
        name, does = (
            profile.traits[0].name,
            " ".join(without_marks(profile.traits[0].text[:_MAX_HAZARD_TEXT_LENGTH]).split()),
        )
    else:
        return ""
    return join_nonempty(": ", "" if name == profile.name else name, does)


def row_of(
    fight: Fight,
    rulesets: RulesetRegistry,
    who: int,
    erosion: tuple[ErosionStep, ...] = (),
    receipt: Receipt = (),
    is_next: bool = False,
) -> Row:
    """Return a combatant's row. For a preview, `fight` is the state after the hit, and `receipt` is its receipt."""
    profile, participant, target = fight.profiles[who], fight.participants[who], fight.target(who)
    ruleset, role = rulesets[profile.ruleset], _role_text(fight, who)
    gauges, down = ruleset.display.gauges(target), ruleset.is_down(target)
    parts = _placement_parts(fight, who)
    if down or participant.withdrawn:
        parts.append(ruleset.display.down_state(target) if down else str(participant.withdrawn).capitalize())
    else:
        parts += [role, "changed sides" if participant.first_side else "", _phase_text(target)]
    parts += [_turn_word(fight, who, is_next), _hazard_text(profile) if profile.side.is_hazard else ""]
    for gauge in gauges:
        if isinstance(gauge, PipsGauge) and gauge.erosion_text and not down:
            parts.append(f"{gauge.label} {gauge.erosion_text}")
    conditions = (_condition_chip(fight, ruleset, target, condition) for condition in target.conditions)
    return Row(
        who=who,
        name=profile.name,
        avatar=Avatar.of(profile),
        subtitle=join_nonempty(" · ", *parts),
        short_subtitle=join_nonempty(" · ", *(part for part in parts if part != role)) or role,
        initiative=_initiative_text(fight, who),
        gauges=tuple(_with_previewed_hit(gauge, receipt) for gauge in gauges),
        erosion=erosion,
        chips=(*_status_chips(fight, ruleset, target), *conditions),
        active=_is_active(fight, who),
        acted=_has_acted(fight, who),
        down=down,
        hidden=participant.hidden,
        absent=participant.absent or bool(participant.withdrawn) or not fight.has_arrived(who),
    )


def extra_turn_row(fight: Fight, slot_id: int, main_row: Row, is_next: bool) -> Row:
    """Return the short row of a combatant's second or later turn."""
    ordinal = _ORDINALS[fight.slots_of(combatant_of(slot_id)).index(slot_id)]
    subtitle = join_nonempty(" · ", f"{ordinal} turn", _turn_word(fight, slot_id, is_next))
    return replace(
        main_row,
        subtitle=subtitle,
        short_subtitle=subtitle,
        initiative=_initiative_text(fight, slot_id),
        gauges=(),
        erosion=(),
        chips=(),
        active=_is_active(fight, slot_id),
        acted=_has_acted(fight, slot_id),
    )


def member_health(fight: Fight, rulesets: RulesetRegistry, who: int) -> MemberHealth:
    gauge = main_health(rulesets[fight.profiles[who].ruleset].display.gauges(fight.target(who)))
    return MemberHealth(who, gauge, status.is_standing(rulesets, fight, who), fight.participants[who].withdrawn or "")


def group_row(fight: Fight, members: Sequence[MemberHealth], member_row: Row, is_next: bool) -> Row:
    """Return a collapsed group's row. Besides each member's health, it shows the member that a hit would reach."""
    ids, standing = [member.who for member in members], sum(member.is_standing for member in members)
    withdrawn = Counter(member.withdrawn for member in members if member.withdrawn)
    counts = [f"{standing} standing"] if standing else []
    counts += [f"{count} {how}" for how, count in withdrawn.items()]
    actor = next((who for who in fight.turn.interrupting[-1:] if who in ids), member_row.who)
    parts = (*_placement_parts(fight, member_row.who), *(counts or ["All down"]), _turn_word(fight, actor, is_next))
    subtitle = join_nonempty(" · ", *parts)
    return replace(
        member_row,
        name=group_name(fight, ids),
        avatar=Avatar(f"×{len(ids)}", member_row.avatar.side),
        subtitle=subtitle,
        short_subtitle=subtitle,
        active=_is_active(fight, actor),
        down=not (standing or withdrawn),
        absent=member_row.absent or (bool(withdrawn) and not standing),
        members=tuple(members),
    )


def group_name(fight: Fight, members: Sequence[int]) -> str:
    return name_of_group([fight.profiles[who].name for who in members])
