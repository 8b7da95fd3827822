"""What changes the pools between hits: healing, rests and the Withered condition."""

from dataclasses import replace

from gritkeeper.domain.damage.arithmetic import gauge_step, note_step, restore_pool
from gritkeeper.domain.ruleset.actions import ConditionApplied, Outcome, RemoveConditions
from gritkeeper.domain.values import copy_with
from gritkeeper.rulesets.stress_wounds.condition_ids import WITHERED
from gritkeeper.rulesets.stress_wounds.models import STRAIN, STRESS, House, Pools, Rest, StressTarget
from gritkeeper.rulesets.stress_wounds.stress import max_stress, stress_left, with_stress

RESTS_TO_END_WITHERED = 3


def heal(house: House, target: StressTarget, amount: int) -> Outcome[Pools]:
    stress, receipt = restore_pool(STRESS, stress_left(house, target), amount, max_stress(house, target))
    return Outcome(with_stress(house, target.stats, target.pools, stress), receipt)


def rest(house: House, target: StressTarget, action: Rest) -> Outcome[Pools]:
    withered = target.find_condition(WITHERED)
    rests = target.pools.rests + 1 if withered else 0
    ended = (withered,) if withered and (action.long or rests >= RESTS_TO_END_WITHERED) else ()
    rested = replace(target, conditions=tuple(each for each in target.conditions if each not in ended))
    healed = heal(house, rested, action.stress)
    receipt, strain = healed.receipt, target.pools.strain
    if action.strain:
        strain, strain_steps = restore_pool(STRAIN, strain, action.strain, target.effective("strain"), "guard")
        receipt += strain_steps
    if withered and not ended:
        receipt += (note_step("Withered", f"still Withered, after rest {rests} of {RESTS_TO_END_WITHERED}"),)
    pools = copy_with(healed.pools, strain=strain, rests=0 if ended else rests)
    return Outcome(pools, receipt, consequences=(RemoveConditions(ended, "ends"),))


def apply_withered(house: House, target: StressTarget, action: ConditionApplied) -> Outcome[Pools]:
    """Lower Stress to the maximum that Withered leaves."""
    before = stress_left(house, target)
    others = (condition for condition in target.conditions if not condition.counts_as(WITHERED))
    stress = min(before, max_stress(house, replace(target, conditions=(action.condition, *others))))
    step = replace(gauge_step(STRESS, "health", before, stress, None), ruling=True)
    pools = with_stress(house, target.stats, target.pools, stress)
    return Outcome(copy_with(pools, rests=0 if action.is_new else pools.rests), (step,))
