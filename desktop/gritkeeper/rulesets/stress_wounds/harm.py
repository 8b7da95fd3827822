"""Damage that has got through: DR, then Stress or a Wound."""

from dataclasses import replace

from gritkeeper.domain.damage.arithmetic import FOR_NOTHING, moved
from gritkeeper.domain.damage.hit import Hit, total
from gritkeeper.domain.damage.receipt import Receipt, ReceiptStep
from gritkeeper.domain.ruleset.actions import Outcome
from gritkeeper.domain.values import copy_with
from gritkeeper.rulesets.stress_wounds.models import House, Pools, Stats, StressTarget


def hit(house: House, target: StressTarget, parts: Hit) -> Outcome[Pools]:
    if not total(parts):
        return Outcome(target.pools, (FOR_NOTHING,))
    magical = sum(part.amount for part in parts if part.is_magical)
    stopped = min(target.effective("dr"), total(parts) - magical)
    left = total(parts) - stopped
    steps: Receipt = ()
    if target.effective("dr"):
        text = f"leaves {left}" + f", {magical} magical skips it" * bool(magical)
        brief = f"DR stops {stopped if left else 'it all'}" if stopped else "past DR"
        steps = (ReceiptStep(rule="DR", layer="armor", points=stopped, text=text, brief=brief),)
    return _suffer(house, target, left, steps)


def tick(house: House, target: StressTarget, parts: Hit) -> Outcome[Pools]:
    return _suffer(house, target, total(parts), (ReceiptStep(rule="Tick", text="skips DR", ruling=True),))


def _suffer(house: House, target: StressTarget, damage: int, steps: Receipt) -> Outcome[Pools]:
    pools, threshold = target.pools, target.stats.wound_threshold
    if damage > threshold:
        over, why = damage, f"exceeds the Wound Threshold of {threshold}"
    else:
        taken = min(damage, pools.stress)
        over, why = damage - taken, "carries over past 0 Stress"
        steps += (moved("Stress", "health", pools.stress, pools.stress - taken, taken),)
        pools = copy_with(pools, stress=pools.stress - taken)
    if not over:
        return Outcome(pools, steps)
    steps += (ReceiptStep(rule="Wound", layer="health", points=over, text=why, brief=f"{over} {why}"),)
    wounded = wound(target.stats, pools, 1 if house.wounds == "one" else max(1, over // threshold))
    return Outcome(wounded.pools, (*steps, *wounded.receipt))


def wound(stats: Stats, pools: Pools, count: int) -> Outcome[Pools]:
    """A negative count treats them."""
    wounds = max(0, min(stats.capacity, pools.wounds + count))
    down = pools.wounds + count > stats.capacity or (pools.down and count >= 0)
    if down != pools.down:
        call_out = "down" if down else "back up"
    else:
        call_out = "" if wounds <= pools.wounds else "critical" if wounds == stats.capacity else "wounded"
    step = moved("Wounds", "health", pools.wounds, wounds, None, call_out)
    return Outcome(
        copy_with(pools, wounds=wounds, down=down), (replace(step, ruling=stats.capacity in (wounds, pools.wounds)),)
    )
