"""How damage that has landed goes through DR, and comes off Stress or becomes a Wound."""

from dataclasses import replace

from gritkeeper.domain.damage.arithmetic import ZERO_HIT_STEP, gauge_step
from gritkeeper.domain.damage.hit import Hit, hit_total
from gritkeeper.domain.damage.receipt import Receipt, ReceiptStep
from gritkeeper.domain.ruleset.actions import Outcome
from gritkeeper.domain.ruleset.defences import apply_resistances, spend_temp
from gritkeeper.domain.values import copy_with
from gritkeeper.rulesets.stress_wounds.models import DR, STRESS, WOUNDS, House, Pools, Stats, StressTarget
from gritkeeper.rulesets.stress_wounds.stress import stress_left, with_stress

_TICK = ReceiptStep(rule="Tick", text="skips DR", ruling=True)


def hit(house: House, target: StressTarget, parts: Hit, pierce: int) -> Outcome[Pools]:
    if not hit_total(parts):
        return Outcome(target.pools, (ZERO_HIT_STEP,))
    parts, steps = apply_resistances(target, parts)
    magical = sum(part.amount for part in parts if part.is_magical)
    dr = target.effective("dr")
    stopped = min(max(0, dr - pierce), hit_total(parts) - magical)
    left = hit_total(parts) - stopped
    if dr and target.needs_receipt:
        text = f"leaves {left}, {magical} magical skips it" if magical else f"leaves {left}"
        brief = f"DR stops {stopped if left else 'it all'}" if stopped else "past DR"
        steps += (ReceiptStep(rule=DR, layer="armor", points=stopped, text=text, brief=brief),)
    return _apply_damage(house, target, left, steps)


def tick(house: House, target: StressTarget, parts: Hit) -> Outcome[Pools]:
    parts, resisted = apply_resistances(target, parts)
    return _apply_damage(house, target, hit_total(parts), (_TICK, *resisted))


def _apply_damage(house: House, target: StressTarget, damage: int, steps: Receipt) -> Outcome[Pools]:
    pools, damage, temp_steps = spend_temp(target.pools, damage)
    stats, steps = target.effective_stats, steps + temp_steps
    threshold = house.wound_threshold(stats)
    stress, skips_stress = stress_left(house, target), damage > threshold
    taken = 0 if skips_stress else min(damage, stress)
    excess = damage - taken
    if target.needs_receipt:
        steps += () if skips_stress else (gauge_step(STRESS, "health", stress, stress - taken, taken),)
        steps += (_wound_step(excess, threshold, skips_stress),) if excess else ()
    if not skips_stress:
        pools = with_stress(house, target.stats, pools, stress - taken)
    if not excess:
        return Outcome(pools, steps)
    count = 1 if house.wounds == "one" else max(1, excess // threshold)
    wounded = add_wounds(stats, pools, count, target.needs_receipt)
    return Outcome(wounded.pools, (*steps, *wounded.receipt))


def _wound_step(excess: int, threshold: int, skips_stress: bool) -> ReceiptStep:
    reason = f"exceeds the Wound Threshold of {threshold}" if skips_stress else "carries over past 0 Stress"
    return ReceiptStep(rule="Wound", layer="health", points=excess, text=reason, brief=f"{excess} {reason}")


def add_wounds(stats: Stats, pools: Pools, count: int, needs_receipt: bool = True) -> Outcome[Pools]:
    """Add Wounds, or treat them if the count is negative. One Wound past the maximum takes the combatant down."""
    wounds = max(0, min(stats.max_wounds, pools.wounds + count))
    down = pools.wounds + count > stats.max_wounds or (pools.down and count >= 0)
    after = copy_with(pools, wounds=wounds, down=down)
    if not needs_receipt:
        return Outcome(after)
    call_out = ""
    if down != pools.down:
        call_out = "down" if down else "back up"
    elif wounds > pools.wounds:
        call_out = "critical" if wounds == stats.max_wounds else "wounded"
    step = gauge_step(WOUNDS, "health", pools.wounds, wounds, None, call_out)
    step = replace(step, ruling=stats.max_wounds in (wounds, pools.wounds))
    return Outcome(after, (step,))
