"""All that is shown of one combatant, worked out once for each change."""

from dataclasses import dataclass, replace

from gritkeeper.campaign.wear import Wear
from gritkeeper.domain.conditions import Condition
from gritkeeper.domain.fight import Fight
from gritkeeper.domain.gauge import Bands, Gauge, Pips
from gritkeeper.domain.receipt import Receipt
from gritkeeper.domain.rules import Games
from gritkeeper.domain.values import Layer
from gritkeeper.ui.fight.paint import Look


@dataclass(frozen=True)
class Row:
    who: int
    name: str
    subtitle: str
    initiative: str
    gauges: tuple[Gauge, ...]
    wear: tuple[Wear, ...]
    chips: tuple[tuple[str, Look], ...]  # warnings, then conditions
    active: bool
    acted: bool
    down: bool

    def of_layer(self, layer: Layer) -> list[Gauge]:
        return [gauge for gauge in self.gauges if gauge.layer == layer]

    def history(self, gauge: Gauge) -> list[int]:
        steps = [wear for wear in self.wear if wear.gauge == gauge.label]
        return [steps[0].before, *(step.after for step in steps)] if steps else [gauge.value]


def look_of(condition: Condition) -> Look:
    return "boon" if condition.payload else "tick" if condition.tick else "reminder"


def _as_struck(gauge: Gauge, receipt: Receipt) -> Gauge:
    step = next((step for step in receipt if step.among and step.rule == gauge.label), None)
    return replace(gauge, starts=step.among, landed=step.points) if step and isinstance(gauge, Bands) else gauge


def row_of(fight: Fight, games: Games, who: int, wear: tuple[Wear, ...] = (), receipt: Receipt = ()) -> Row:
    """`receipt` is that of the hit in hand."""
    profile, target, turn = fight.profiles[who], fight.target(who), fight.turn
    ruleset = games[profile.ruleset].ruleset
    gauges, down = ruleset.gauges(target), ruleset.is_down(target)
    notes = [ruleset.down_word if down else profile.standing]
    if who == turn.active:
        notes.append("acting now")
    elif who in turn.cutting_in:
        notes.append("goes next")
    elif who in turn.delayed:
        notes.append("delaying")
    notes += [f"{gauge.label} {gauge.worn}" for gauge in gauges if isinstance(gauge, Pips) and gauge.worn and not down]
    chips: list[tuple[str, Look]] = [(warning, "warning") for warning in ruleset.warnings(target)]
    for condition in target.conditions:
        note = ruleset.condition_note(target, condition) if condition.tick else ""
        chips.append((" · ".join(filter(None, (condition.chip(turn.round), note))), look_of(condition)))
    initiative = fight.seats[who].initiative
    return Row(
        who=who,
        name=profile.name,
        subtitle=" · ".join(notes),
        initiative="–" if initiative is None else str(initiative),
        gauges=tuple(_as_struck(gauge, receipt) for gauge in gauges),
        wear=wear,
        chips=tuple(chips),
        active=who == turn.active,
        acted=who != turn.active and fight.has_acted(who),
        down=down,
    )
