"""Sorts a fight's dials into the groups that the GM picks from, and suggests values for a chart's axis."""

from typing import Literal, NamedTuple

from gritkeeper.domain.names import name_of_group
from gritkeeper.forecast.dials.combatant_dials import combatant_dials, head_count, side_dials, statblock_groups
from gritkeeper.forecast.dials.dial import HEAD_COUNT, Dial
from gritkeeper.forecast.dials.rule_dials import games_in_play, rule_dials
from gritkeeper.forecast.request import ForecastRequest

AXIS_VALUES = 7


class DialGroup(NamedTuple):
    kind: Literal["statblock", "party", "enemies", "rules"]
    name: str
    members: tuple[int, ...] = ()
    game_id: str = ""

    def is_like(self, other: "DialGroup") -> bool:
        """Return whether it is the same group, though somebody may have joined it or left it."""
        is_same_kind = (self.kind, self.game_id) == (other.kind, other.game_id)
        return is_same_kind and (self.kind != "statblock" or not set(self.members).isdisjoint(other.members))


def dial_groups(request: ForecastRequest) -> list[DialGroup]:
    """Return a group for each statblock, then one for each side, and then one for the rules of each game."""
    fight, rulesets = request.fight, request.rulesets()
    groups = [
        DialGroup("statblock", name_of_group([fight.profiles[who].name for who in members]), members)
        for members in statblock_groups(fight)
    ]
    if party := tuple(filter(fight.is_character, fight.lineup)):
        groups.append(DialGroup("party", "The whole party", party))
    if enemies := tuple(who for who in fight.lineup if fight.profiles[who].side.is_enemy):
        groups.append(DialGroup("enemies", "All the enemies", enemies))
    return groups + [DialGroup("rules", f"Rules: {rulesets[id_].name}", (), id_) for id_ in games_in_play(request)]


def dials_of(request: ForecastRequest, group: DialGroup) -> list[Dial]:
    if group.kind == "rules":
        return rule_dials(request, group.game_id)
    count = head_count(request.fight, group.members)
    if group.kind == "statblock":
        dials = combatant_dials(request, group.members)
        return dials if request.fight.is_character(group.members[0]) else [*dials, count._replace(label="How many")]
    size = count._replace(group_name=group.name, label="Party size", is_main=True)
    return [*([size] if group.kind == "party" else []), *side_dials(request, group.name, group.members)]


def group_of(dial: Dial, groups: list[DialGroup]) -> DialGroup | None:
    """Return the group that lists this dial, which may have been found in an earlier state of the fight."""
    for group in groups:
        if group.kind == "rules":
            is_in_it = not dial.members and dial.path[1] == group.game_id
        elif dial.group_name in ("The whole party", "All the enemies") and (dial.shifts or dial.path == HEAD_COUNT):
            is_in_it = group.kind != "statblock" and group.name == dial.group_name
        else:
            is_in_it = group.kind == "statblock" and not set(dial.members).isdisjoint(group.members)
        if is_in_it:
            return group
    return None


def values_around(dial: Dial) -> range:
    """Return values for a chart's axis, in steps that include the dial's own value. A choice gives all of its own."""
    if dial.choices:
        return range(len(dial.choices))
    size = sum(abs(part.value) for part in dial.shifts) // len(dial.shifts) if dial.shifts else abs(dial.value)
    step, below = max(1, size // (AXIS_VALUES - 1)), AXIS_VALUES // 2
    lowest = max(dial.minimum, 0) if dial.value >= 0 and dial.layer else dial.minimum
    first = dial.value - step * max(0, min(below, (dial.value - lowest) // step))
    return range(first, min(dial.maximum, first + step * (AXIS_VALUES - 1)) + 1, step)


def toughest_group(request: ForecastRequest, groups: list[DialGroup]) -> DialGroup | None:
    """Return the group of the enemy with the most health, or with no enemies, of whoever has the most."""
    rulesets = request.rulesets()

    def rank(group: DialGroup) -> tuple[bool, int]:
        profile = request.fight.profiles[group.members[0]]
        return profile.side.is_enemy, rulesets[profile.ruleset].full_health(profile)

    return max((group for group in groups if group.kind == "statblock"), key=rank, default=None)
