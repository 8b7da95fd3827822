"""Suggests pairs of dials for a sweep: each defence, and each number of the rules, against the damage that meets it."""

from collections.abc import Iterator
from typing import NamedTuple

from gritkeeper.forecast.dials.dial import Dial
from gritkeeper.forecast.dials.groups import DialGroup, dials_of
from gritkeeper.forecast.request import ForecastRequest

GroupAndDial = tuple[DialGroup, Dial]


class SuggestedSweep(NamedTuple):
    question: str
    varied: GroupAndDial
    damage: GroupAndDial


def suggested_sweeps(request: ForecastRequest, groups: list[DialGroup]) -> Iterator[SuggestedSweep]:
    dials = {group: dials_of(request, group) for group in groups if group.kind != "statblock"}
    damage = {
        group.kind: (group, dial)
        for group in dials
        for dial in dials[group]
        if dial.shifts and dial.shifts[0].is_added_damage
    }
    for group in sorted(dials, key=lambda group: group.kind != "rules"):
        if opposing := damage.get("party" if group.kind == "enemies" else "enemies"):
            owner = {"party": "the party's ", "enemies": "the enemies' "}.get(group.kind, "")
            for dial in _worth_asking_about(dials[group]):
                question = f"How do damage and {owner}{dial.plain_label} depend on each other?"
                yield SuggestedSweep(question, (group, dial), opposing)


def _worth_asking_about(dials: list[Dial]) -> list[Dial]:
    """Return the main numbers of the rules, or a side's first defence of each layer."""
    firsts = {dial.shifts[0].layer: dial for dial in reversed(dials) if dial.shifts and dial.shifts[0].layer}
    return [dial for dial in dials if dial in firsts.values() or (dial.is_main and not (dial.members or dial.choices))]
