"""The numbers that an attack can be charted against: the target's, the attack's, the attacker's and the rules'."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from math import ceil
from typing import NamedTuple

from gritkeeper.domain.commands.damage import SetValues
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.ruleset.gauges import BarGauge
from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.attack.matchup import Matchup
from gritkeeper.forecast.attack.report import AxisChoice, Breakdown, highest_likely
from gritkeeper.forecast.dials.applying import tuned_request
from gritkeeper.forecast.dials.combatant_dials import combatant_dials
from gritkeeper.forecast.dials.dial import Dial
from gritkeeper.forecast.dials.groups import values_around
from gritkeeper.forecast.dials.rule_dials import rule_dials

_NOT_OF_ONE_HIT = ("uses", "recharge", "cost", "times")  # fields of an attack
_SMALL_VALUE = 12  # an axis for a number up to this starts at 0


class Axis(NamedTuple):
    choice: AxisChoice
    dial: Dial
    pool_id: str = ""  # if this is set, the axis is what the target has left of that pool, and the dial has its limits

    def applied_to(self, matchup: Matchup, value: int) -> Matchup | None:
        """Return the matchup with this value set, or None if the game does not allow it."""
        request = matchup.request
        if not self.pool_id:
            tuned = tuned_request(request, {self.dial: value})
            return None if tuned is None else replace(matchup, request=tuned)
        tx = FightTransaction(request.fight, request.rulesets())
        editables = tx.ruleset_of(matchup.target).editable_values(tx.fight.target(matchup.target))
        editable = next(each for each in editables if each.id == self.pool_id)
        with suppress(Refusal):
            SetValues(who=matchup.target, values={self.pool_id: editable.shown(value)}).apply(tx)
            return replace(matchup, request=replace(request, fight=tx.fight))
        return None

    def usual_span(self, matchup: Matchup, present: Breakdown) -> tuple[int, int]:
        """Return the first and the last value to chart.

        Armor goes far enough to stop nearly any hit, and damage far enough to pass a threshold on the target's bar.
        """
        dial, around, pierce = self.dial, values_around(self.dial), matchup.attack.pierce
        if self.pool_id:
            return dial.minimum, dial.maximum
        first, last = around[0], around[-1]
        if dial.label.endswith("%"):
            first, last = 0, 100
        elif dial.layer == "armor":
            enough = max(highest_likely(present.dealt), dial.value + highest_likely(present.through)) + pierce
            first, last = 0, max(last, enough + 1)
        elif 0 <= dial.value <= _SMALL_VALUE:
            first, last = 0, max(last, 2 * dial.value, 8)
        if dial.is_added_damage and (threshold := _threshold_of(matchup)):
            last = max(last, threshold + 3 + ceil(present.stopped_by_layers / (present.chance_through or 1)))
        return dial.within_limits(first), dial.within_limits(last)


def _threshold_of(matchup: Matchup) -> int:
    fight = matchup.request.fight
    gauges = matchup.request.rulesets()[fight.profiles[matchup.target].ruleset].display.gauges(
        fight.target(matchup.target)
    )
    return max((gauge.notch or 0 for gauge in gauges if isinstance(gauge, BarGauge)), default=0)


def values_in(span: tuple[int, int], max_count: int) -> range:
    """Return at most this many values, in round steps. The last may be a little past the span's end."""
    first, last = sorted(span)
    steps = (unit * 10**power for power in range(8) for unit in (1, 2, 5))
    step = next(step for step in steps if last - first <= step * (max_count - 1))
    return range(first, last + step, step)


def axes_of(matchup: Matchup) -> dict[str, Axis]:
    """Return the axes by key, the most telling first: the target's armor, the attack's damage, and then its dice."""
    axes: dict[str, Axis] = {}
    for _, axis in sorted(_ranked_axes(matchup), key=lambda pair: pair[0]):
        axes.setdefault(axis.choice.key, axis)
    return axes


def _ranked_axes(matchup: Matchup) -> Iterator[tuple[int, Axis]]:
    request, attack = matchup.request, matchup.attack
    fight, rulesets = request.fight, request.rulesets()
    attacker, target = fight.profiles[matchup.attacker], fight.profiles[matchup.target]
    for dial in combatant_dials(request, (matchup.target,)):
        if dial.path[0] == "stats" and not dial.choices:
            choice = AxisChoice(f"target {dial.label}".lower(), "target", target.name, dial.label, dial.value)
            yield {"armor": 0, "guard": 3, "health": 4, None: 6}[dial.layer], Axis(choice, dial)
    pool_stat = rulesets[attacker.ruleset].forecast.pool_stat(fight.target(matchup.attacker), attack)
    for dial in (dial for dial in combatant_dials(request, (matchup.attacker,)) if not dial.choices):
        if dial.path[:2] == ("attacks", matchup.attack_index) and dial.path[2] not in _NOT_OF_ONE_HIT:
            label = dial.label.removeprefix(f"{attack.name}, ")
            label = "base damage" if label == "damage" else label
            yield 1, Axis(AxisChoice(f"attack {label}".lower(), "attack", attack.name, label, dial.value), dial)
        elif dial.path == ("stats", pool_stat) or (dial.path[0] == "stats" and not dial.layer):
            gives_dice = dial.path == ("stats", pool_stat)
            label = f"{dial.label} dice" if gives_dice else dial.label
            key = "attacker dice" if gives_dice else f"attacker {label}".lower()
            yield 2 if gives_dice else 8, Axis(AxisChoice(key, "attacker", attacker.name, label, dial.value), dial)
    for editable in rulesets[target.ruleset].own_editable_values(fight.target(matchup.target)):
        if not editable.is_checkbox and editable.minimum < editable.maximum:
            label, value = f"{editable.label} now", editable.shown(editable.value)
            lowest, highest = sorted(map(editable.shown, (editable.minimum, editable.maximum)))
            choice = AxisChoice(f"target {label}".lower(), "target", target.name, label, value)
            yield 5, Axis(choice, Dial((), "", label, (), value, None, lowest, highest), editable.id)
    for dial in rule_dials(request, target.ruleset):
        if not dial.choices and dial.path[0] != "conditions":
            choice = AxisChoice(f"rules {dial.label}".lower(), "rules", "Rules", dial.label, dial.value)
            yield 7 if dial.is_main else 9, Axis(choice, dial)
