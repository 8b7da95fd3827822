"""What changes the pools between hits: healing, and the check at 0 HP."""

from gritkeeper.domain.damage.arithmetic import note_step, restore_pool
from gritkeeper.domain.damage.receipt import DEAD_RULE, ReceiptStep
from gritkeeper.domain.ruleset.actions import Outcome
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.rulesets.armor_thresholds.models import HP, Check, Pools, ThresholdsTarget


def with_hp(pools: Pools, hp: int) -> Pools:
    """Return the pools at this HP. Above 0, nobody is stable or dead."""
    return copy_with(pools, hp=hp, fate="unsettled") if hp else copy_with(pools, hp=0)


def heal(target: ThresholdsTarget, amount: int) -> Outcome[Pools]:
    if target.pools.fate == "dead":
        step = ReceiptStep(DEAD_RULE, "healing does nothing", brief="dead: no effect", points=amount, ruling=True)
        return Outcome(target.pools, (step,))
    hp, receipt = restore_pool(HP, target.pools.hp, amount, target.effective("hp"))
    return Outcome(with_hp(target.pools, hp), receipt)


def check(pools: Pools, action: Check) -> Outcome[Pools]:
    if pools.hp:
        raise Refusal("That check is for one who is at 0 HP.")
    steps = []
    if action.passed is not None or action.total is not None or action.fate is None:
        rolled = "" if action.total is None else f" {action.total}"
        result = {True: " passed", False: " failed", None: ", no result given"}[action.passed]
        steps.append(note_step("Check", f"{action.kind.capitalize()}{rolled}{result}"))
    if action.fate == "unsettled":
        steps.append(note_step("Fate", "still in danger"))
    elif action.fate:
        steps.append(ReceiptStep(rule="Fate", text="the GM's call", call_out=action.fate))
    return Outcome(copy_with(pools, fate=action.fate or pools.fate), tuple(steps))
