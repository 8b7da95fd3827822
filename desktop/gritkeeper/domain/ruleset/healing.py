"""Healing by a percentage of the maximum health, which every game has."""

from gritkeeper.domain.damage.arithmetic import note_step
from gritkeeper.domain.damage.receipt import Receipt
from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.values import MAX_NUMBER


def with_percent(ruleset: AnyRuleset, target: AnyTarget, amount: int, percent: int) -> tuple[int, Receipt]:
    """Return the amount plus that percentage of the target's maximum health, rounded down, and a step that says so."""
    if not percent:
        return amount, ()
    maximum = ruleset.max_health(target)
    share = maximum * percent // 100
    text = f"{percent}% of {maximum} is {share}" + (f", plus {amount}" if amount else "")
    return min(MAX_NUMBER, amount + share), (note_step("Healing", text),)
