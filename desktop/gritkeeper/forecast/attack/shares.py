"""Reads from a hit's receipt how much of its damage each rule took."""

from typing import Any, NamedTuple

from gritkeeper.domain.damage.receipt import DEAD_RULE, LEFT_OVER_RULE, OVERKILL_RULE, Receipt, ReceiptStep
from gritkeeper.domain.ruleset.actions import Outcome

_PAST_EVERY_LAYER = (OVERKILL_RULE, LEFT_OVER_RULE)  # the rules that account for points which no pool could take


class Shares(NamedTuple):
    roll_step: ReceiptStep | None  # that of the roll to hit, the save or the defence
    layers: list[tuple[str, int]]  # the name of each later rule, and what it stopped
    dealt: int
    through: int


def shares_of(rolled: int, outcome: Outcome[Any]) -> Shares:
    steps = [step for step in outcome.receipt if step.points is not None]
    if not outcome.landed and steps and all(step.layer is None for step in steps):  # negated, whatever came before
        return Shares(ReceiptStep(steps[-1].rule, "", points=rolled), [], 0, 0)
    # A guard that is no pool, and that comes first, is a roll.
    roll_step = steps.pop(0) if steps and steps[0].layer == "guard" and steps[0].before is None else None
    dealt = rolled - (roll_step.points or 0) if roll_step else rolled
    layers = [
        ("Death" if step.rule == DEAD_RULE else step.rule, _points_stopped(step, outcome.receipt))
        for step in steps
        if step.layer != "health" and step.rule not in _PAST_EVERY_LAYER and (step.points or step.layer == "armor")
    ]
    return Shares(roll_step, layers, dealt, dealt - sum(points for _, points in layers))


def _points_stopped(step: ReceiptStep, receipt: Receipt) -> int:
    """A step with bands accounts for all the damage, and then costs some health. That cost has got through."""
    if not step.band_starts:
        return step.points or 0
    lost = sum((each.before or 0) - (each.after or 0) for each in receipt if each.layer == "health")
    return (step.points or 0) - lost
