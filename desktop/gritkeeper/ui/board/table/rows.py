"""All that is shown of one combatant, worked out once for each change."""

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
from gritkeeper.ui.widgets.painting import Look


@dataclass(frozen=True)
class Row:
    who: int
    name: str
    subtitle: str
    terse: str  # for where the subtitle does not fit
    initiative: str
    gauges: tuple[Gauge, ...]
    wear: tuple[ErosionStep, ...]
    chips: tuple[tuple[str, Look], ...]  # warnings, then conditions
    active: bool
    acted: bool
    down: bool
    hidden: bool = False
    away: bool = False  # absent, or still to arrive

    def of_layer(self, layer: Layer) -> list[Gauge]:
        return [gauge for gauge in self.gauges if gauge.layer == layer]

    def history(self, gauge: Gauge) -> list[int]:
        steps = [wear for wear in self.wear if wear.gauge == gauge.id]
        return [steps[0].before, *(step.after for step in steps)] if steps else [gauge.value]


def look_of(condition: Condition) -> Look:
    return "boon" if condition.modifier else "tick" if condition.tick else "reminder"


def _as_struck(gauge: Gauge, receipt: Receipt) -> Gauge:
    step = next((step for step in receipt if step.band_starts and step.rule == gauge.id), None)
    return (
        replace(gauge, starts=step.band_starts, previewed_hit=step.points)
        if step and isinstance(gauge, BandsGauge)
        else gauge
    )


def _notes(fight: Fight, who: int, standing: str) -> list[str]:
    """What the GM must not forget comes first, since a narrow row cuts the rest."""
    seat, turn = fight.participants[who], fight.turn
    said = (
        ("Absent", seat.absent),
        (f"Arrives in round {seat.arrives}", not fight.has_arrived(who)),
        ("Hidden", seat.hidden),
        (f"“{seat.alias} {seat.alias_number}”" if seat.alias_number > 1 else f"“{seat.alias}”", seat.alias),
        (standing, True),
        ("acting now", fight.is_acting(who)),
        ("goes next", who in turn.goes_next),
        ("delaying", who in turn.delayed and who not in turn.goes_next),
    )
    return [words for words, holds in said if holds]


def row_of(
    fight: Fight, rulesets: RulesetRegistry, who: int, wear: tuple[ErosionStep, ...] = (), receipt: Receipt = ()
) -> Row:
    """`receipt` is that of the hit in hand."""
    profile, target, turn = fight.profiles[who], fight.target(who), fight.turn
    ruleset = rulesets[profile.ruleset]
    gauges, down = ruleset.display.gauges(target), ruleset.is_down(target)
    seat = fight.participants[who]
    is_sided = profile.role and profile.side.is_friendly
    standing = f"{profile.side.capitalize()} · {profile.role}" if is_sided else profile.role_or_side
    notes = _notes(fight, who, ruleset.display.down_state(target) if down else standing)
    notes += [
        f"{gauge.label} {gauge.erosion_text}"
        for gauge in gauges
        if isinstance(gauge, PipsGauge) and gauge.erosion_text and not down
    ]
    chips: list[tuple[str, Look]] = [(warning, "warning") for warning in ruleset.display.warnings(target)]
    for condition in target.conditions:
        note = ruleset.display.condition_note(target, condition) if condition.tick else ""
        chips.append((" · ".join(filter(None, (condition.chip_text(turn.round), note))), look_of(condition)))
    initiative, active = seat.initiative, fight.is_acting(who)
    return Row(
        who=who,
        name=profile.name,
        subtitle=" · ".join(notes),
        terse=" · ".join(note for note in notes if note != standing) or standing,
        initiative="–" if initiative is None else str(initiative),
        gauges=tuple(_as_struck(gauge, receipt) for gauge in gauges),
        wear=wear,
        chips=tuple(chips),
        active=active,
        acted=not active and not turn.ended and fight.has_acted(who),
        down=down,
        hidden=seat.hidden,
        away=seat.absent or not fight.has_arrived(who),
    )


def group_row(fight: Fight, members: Sequence[int], standing: int, face: Row) -> Row:
    """It wears the gauges of one of them: the one that a hit would land on."""
    notes = _notes(fight, face.who, f"{standing} standing" if standing else "All down")
    said = " · ".join(notes)
    return replace(face, name=group_name(fight, members), subtitle=said, terse=said, down=not standing)


def group_name(fight: Fight, members: Sequence[int]) -> str:
    return name_of_group([fight.profiles[who].name for who in members])
