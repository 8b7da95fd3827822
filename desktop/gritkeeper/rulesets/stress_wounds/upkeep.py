"""Between hits: healing, rests, Withered, edits and the GM's hand."""

from dataclasses import replace

from gritkeeper.domain.damage.arithmetic import moved, refitted, remark, restore
from gritkeeper.domain.ruleset.actions import ConditionApplied, Outcome, RemoveConditions
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.gauges import EditableValue
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.rulesets.stress_wounds.condition_ids import WITHERED
from gritkeeper.rulesets.stress_wounds.models import Pools, Rest, Stats, StressTarget, most_stress

_RESTS_TO_RECOVER = 3
_SEIZED = "Has Seized Initiative"


def heal(target: StressTarget, amount: int) -> Outcome[Pools]:
    stress, receipt = restore("Stress", target.pools.stress, amount, most_stress(target))
    return Outcome(copy_with(target.pools, stress=stress), receipt)


def rest(target: StressTarget, action: Rest) -> Outcome[Pools]:
    withered = target.find_condition(WITHERED)
    rests = target.pools.rests + 1 if withered else 0
    ended = (withered,) if withered and (action.long or rests >= _RESTS_TO_RECOVER) else ()
    healed = heal(replace(target, conditions=()) if ended else target, action.stress)
    receipt, strain = healed.receipt, target.pools.strain
    if action.strain:
        strain, regained = restore("Strain", strain, action.strain, target.stats.strain, "guard")
        receipt += regained
    if withered and not ended:
        receipt += (remark("Withered", f"still Withered, after rest {rests} of {_RESTS_TO_RECOVER}"),)
    pools = copy_with(healed.pools, strain=strain, rests=0 if ended else rests)
    return Outcome(pools, receipt, effects=(RemoveConditions(ended, "ends"),))


def rests_had(target: StressTarget, condition: Condition) -> str:
    return f"{target.pools.rests} of {_RESTS_TO_RECOVER} rests had" * condition.counts_as(WITHERED)


def afflicted(target: StressTarget, action: ConditionApplied) -> Outcome[Pools]:
    pools = target.pools
    if not action.condition.counts_as(WITHERED):
        return Outcome(pools)
    stress = min(pools.stress, most_stress(replace(target, conditions=(action.condition,))))
    step = replace(moved("Stress", "health", pools.stress, stress, None), ruling=True)
    return Outcome(copy_with(pools, stress=stress, rests=0 if action.is_new else pools.rests), (step,))


def refit(target: StressTarget, stats: Stats) -> Pools:
    old, pools = target.stats, target.pools
    return copy_with(
        pools,
        stress=refitted(pools.stress, most_stress(target), most_stress(replace(target, stats=stats))),
        strain=refitted(pools.strain, old.strain, stats.strain),
        wounds=stats.capacity if pools.down else min(pools.wounds, stats.capacity),
    )


def dials(target: StressTarget) -> tuple[EditableValue, ...]:
    stats, pools = target.stats, target.pools
    return (
        EditableValue("Stress", pools.stress, most_stress(target), "health", "What remains"),
        EditableValue("Wounds", pools.wounds, stats.capacity, "health"),
        EditableValue("Strain", pools.strain, stats.strain, "guard", "What remains"),
        EditableValue.checkbox("Down", pools.down),
        EditableValue.checkbox(_SEIZED, pools.seized),
    )


def set_by_hand(target: StressTarget, values: dict[str, int]) -> Outcome[Pools]:
    wounds, at_capacity = values["Wounds"], values["Wounds"] == target.stats.capacity
    if values["Down"] and not (at_capacity or target.pools.down):
        raise Refusal(f"Only one with all {target.stats.capacity} Wounds can be down.", "Wounds")
    down, seized = bool(values["Down"]) and at_capacity, bool(values[_SEIZED])
    return Outcome(
        copy_with(
            target.pools, stress=values["Stress"], strain=values["Strain"], wounds=wounds, down=down, seized=seized
        )
    )
