"""All that is shown of one combatant, worked out once for each change."""

from dataclasses import dataclass

from gritkeeper.campaign.wear import Wear
from gritkeeper.domain.fight import Fight
from gritkeeper.domain.gauge import Gauge, Pips
from gritkeeper.domain.rules import Games
from gritkeeper.domain.values import Layer


@dataclass(frozen=True)
class Row:
    who: int
    name: str
    subtitle: str
    initiative: str
    gauges: tuple[Gauge, ...]
    wear: tuple[Wear, ...]
    chips: tuple[tuple[str, bool], ...]  # a condition's text, and whether it ticks
    active: bool
    acted: bool
    down: bool

    def of_layer(self, layer: Layer) -> list[Gauge]:
        return [gauge for gauge in self.gauges if gauge.layer == layer]

    def history(self, gauge: Gauge) -> list[int]:
        steps = [wear for wear in self.wear if wear.gauge == gauge.label]
        return [steps[0].before, *(step.after for step in steps)] if steps else [gauge.value]


def row_of(fight: Fight, games: Games, who: int, wear: tuple[Wear, ...] = ()) -> Row:
    profile, target, turn = fight.profiles[who], fight.target(who), fight.turn
    ruleset = games[profile.ruleset].ruleset
    gauges, down = ruleset.gauges(target), ruleset.is_down(target)
    notes = ["Down" if down else profile.standing]
    if who == turn.active:
        notes.append("acting now")
    elif who in turn.cutting_in:
        notes.append("goes next")
    elif who in turn.delayed:
        notes.append("delaying")
    notes += [f"{gauge.label} {gauge.worn}" for gauge in gauges if isinstance(gauge, Pips) and gauge.worn and not down]
    initiative = fight.seats[who].initiative
    return Row(
        who=who,
        name=profile.name,
        subtitle=" · ".join(notes),
        initiative="–" if initiative is None else str(initiative),
        gauges=gauges,
        wear=wear,
        chips=tuple((condition.chip(turn.round), condition.tick is not None) for condition in target.conditions),
        active=who == turn.active,
        acted=who != turn.active and fight.has_acted(who),
        down=down,
    )
