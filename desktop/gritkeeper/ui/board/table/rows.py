"""Works out everything that one row of the combatant table shows. The model caches it between changes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from gritkeeper.campaign.log.erosion import ErosionStep
from gritkeeper.domain.damage.receipt import Receipt
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.names import name_of_group
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.gauges import BandsGauge, Gauge, PipsGauge
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import Layer
from gritkeeper.ui.widgets.condition_chip import ChipStyle


@dataclass(frozen=True)
class Row:
    who: int
    name: str
    subtitle: str
    short_subtitle: str  # the subtitle without the role, for a narrow cell
    initiative: str
    gauges: tuple[Gauge, ...]
    erosion: tuple[ErosionStep, ...]
    chips: tuple[tuple[str, ChipStyle], ...]  # warnings, then conditions
    active: bool  # it is acting now
    acted: bool  # it has had its turn this round
    down: bool
    hidden: bool = False
    absent: bool = False  # it is marked absent, or has not arrived yet

    def of_layer(self, layer: Layer) -> list[Gauge]:
        return [gauge for gauge in self.gauges if gauge.layer == layer]

    def gauge_history(self, gauge: Gauge) -> list[int]:
        steps = [step for step in self.erosion if step.gauge == gauge.id]
        return [steps[0].before, *(step.after for step in steps)] if steps else [gauge.value]


def chip_style(condition: Condition) -> ChipStyle:
    if not condition.is_ordinary:
        return "boon"
    return "tick" if condition.tick else "reminder"


def _with_previewed_hit(gauge: Gauge, receipt: Receipt) -> Gauge:
    for step in receipt:
        if step.band_starts and step.rule == gauge.id and isinstance(gauge, BandsGauge):
            return replace(gauge, starts=step.band_starts, previewed_hit=step.points)
    return gauge


def _subtitle_parts(fight: Fight, who: int, status: str) -> list[str]:
    """Return the parts of a subtitle. What the GM must not forget comes first, since a narrow cell cuts the rest."""
    participant, turn = fight.participants[who], fight.turn
    alias, number = participant.alias, participant.alias_number
    candidates = (
        ("Absent", participant.absent),
        (f"Arrives in round {participant.arrives}", not fight.has_arrived(who)),
        ("Hidden", participant.hidden),
        (f"“{alias} {number}”" if number > 1 else f"“{alias}”", bool(alias)),
        (status, True),
        ("acting now", fight.is_acting(who)),
        ("goes next", who in turn.goes_next),
        ("delaying", who in turn.delayed and who not in turn.goes_next),
    )
    return [text for text, applies in candidates if applies]


def row_of(
    fight: Fight, rulesets: RulesetRegistry, who: int, erosion: tuple[ErosionStep, ...] = (), receipt: Receipt = ()
) -> Row:
    """Return a combatant's row. For a preview, `fight` is the state after the hit, and `receipt` is its receipt."""
    profile, participant, target, turn = fight.profiles[who], fight.participants[who], fight.target(who), fight.turn
    ruleset = rulesets[profile.ruleset]
    gauges, down, active = ruleset.display.gauges(target), ruleset.is_down(target), fight.is_acting(who)
    shows_side_too = profile.role and profile.side.is_friendly
    role = f"{profile.side.capitalize()} · {profile.role}" if shows_side_too else profile.role_or_side
    parts = _subtitle_parts(fight, who, ruleset.display.down_state(target) if down else role)
    for gauge in gauges:
        if isinstance(gauge, PipsGauge) and gauge.erosion_text and not down:
            parts.append(f"{gauge.label} {gauge.erosion_text}")
    chips: list[tuple[str, ChipStyle]] = [(warning, "warning") for warning in ruleset.display.warnings(target)]
    for condition in target.conditions:
        note = ruleset.display.condition_note(target, condition) if condition.tick else ""
        chips.append((" · ".join(filter(None, (condition.chip_text(turn.round), note))), chip_style(condition)))
    return Row(
        who=who,
        name=profile.name,
        subtitle=" · ".join(parts),
        short_subtitle=" · ".join(part for part in parts if part != role) or role,
        initiative="–" if participant.initiative is None else str(participant.initiative),
        gauges=tuple(_with_previewed_hit(gauge, receipt) for gauge in gauges),
        erosion=erosion,
        chips=tuple(chips),
        active=active,
        acted=not active and not turn.ended and fight.has_acted(who),
        down=down,
        hidden=participant.hidden,
        absent=participant.absent or not fight.has_arrived(who),
    )


def group_row(fight: Fight, members: Sequence[int], standing: int, member_row: Row) -> Row:
    """Return a group's row, given how many are standing. It shows the gauges of the member that a hit would reach."""
    subtitle = " · ".join(_subtitle_parts(fight, member_row.who, f"{standing} standing" if standing else "All down"))
    name = group_name(fight, members)
    return replace(member_row, name=name, subtitle=subtitle, short_subtitle=subtitle, down=not standing)


def group_name(fight: Fight, members: Sequence[int]) -> str:
    return name_of_group([fight.profiles[who].name for who in members])
