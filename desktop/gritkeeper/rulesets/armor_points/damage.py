"""How a hit gets past AC or a save, resistance and DR, and comes off AP and HP."""

from dataclasses import replace

from gritkeeper.domain.damage.arithmetic import ZERO_HIT_STEP, gauge_step, lose_health
from gritkeeper.domain.damage.hit import Hit, hit_total
from gritkeeper.domain.damage.receipt import ATTACK_RULE, Offer, Receipt, ReceiptStep
from gritkeeper.domain.ruleset.actions import Outcome
from gritkeeper.domain.ruleset.defences import apply_resistances, spend_temp
from gritkeeper.domain.ruleset.saves import apply_save
from gritkeeper.domain.values import Inputs, Refusal, copy_with
from gritkeeper.rulesets.armor_points import models
from gritkeeper.rulesets.armor_points.models import AP, DR, HP, PointsTarget, Pools
from gritkeeper.rulesets.armor_points.upkeep import death_save_offer, with_hp

_TICK = ReceiptStep(rule="Tick", text="meets resistance only, and goes to HP", ruling=True)


def attack(target: PointsTarget, action: models.AttackRoll) -> Outcome[Pools]:
    ac = target.effective("ac")
    hits = action.roll >= ac
    outcome = _apply_damage(target, action.hit, action) if hits else Outcome(target.pools, landed=False)
    if not target.needs_receipt:
        return outcome
    text = f"{action.roll} {'hits' if hits else 'misses'} AC {ac}"
    step = ReceiptStep(
        rule=ATTACK_RULE, layer="guard", points=0 if hits else hit_total(action.hit), text=text, brief=text
    )
    return _with_first_step(step, outcome)


def hit(target: PointsTarget, action: models.PointsDamage) -> Outcome[Pools]:
    save = action.save
    if save is None:
        return _apply_damage(target, action.hit, action)
    left, step = apply_save(action.hit, save, f"{action.saving} save" if action.saving else "Save")
    saved = save.succeeds
    outcome = Outcome(target.pools) if saved and save.success == "none" else _apply_damage(target, left, action)
    outcome.landed = not saved
    return _with_first_step(replace(step, ruling=save.total == save.dc), outcome) if target.needs_receipt else outcome


def tick(target: PointsTarget, parts: Hit) -> Outcome[Pools]:
    damage, resisted = _apply_resistance(target, parts)
    outcome = _reduce_hp(target, target.pools, damage, (_TICK, *resisted))
    damage -= target.pools.temp - outcome.pools.temp  # what temporary health took stays there
    if not (damage and target.pools.ap):
        return outcome
    inputs: Inputs = {"damage": damage}
    if target.pools.hp < damage:
        inputs["lost"] = target.pools.hp
    text = f"may take the tick of {damage} on AP instead of HP."
    return replace(outcome, offer=Offer(text=text, label="Move to AP", action="tick_to_ap", inputs=inputs))


def tick_to_ap(target: PointsTarget, action: models.TickToAp) -> Outcome[Pools]:
    """Leave the pools as they would be if the tick had been split between AP and HP when it landed."""
    pools = target.pools
    if pools.fate == "dead":
        raise Refusal("The dead make no choices.")
    if not pools.ap:
        raise Refusal("There is no AP left to take it.")
    if pools.hp == target.effective("hp"):
        raise Refusal("No HP are missing, so there is no tick to move.")
    taken = min(action.damage, pools.ap, action.damage if action.to_ap is None else action.to_ap)
    overkill = 0 if action.lost is None else max(0, action.damage - action.lost)
    hp = min(target.effective("hp"), pools.hp + max(0, taken - overkill))
    after = copy_with(with_hp(pools, hp), ap=pools.ap - taken)
    steps = (
        gauge_step(AP, "armor", pools.ap, after.ap, None, "" if after.ap else "armor spent"),
        gauge_step(HP, "health", pools.hp, hp, None),
    )
    return Outcome(after, steps, offer=death_save_offer(after))


def damage_to_split(target: PointsTarget, parts: Hit, pierce: int) -> int:
    """Return the damage that gets past resistance and DR, which the defender splits between AP and HP."""
    damage, _ = _apply_resistance(target, parts)
    return max(0, damage - max(0, target.effective("dr") - pierce))


def _with_first_step(step: ReceiptStep, outcome: Outcome[Pools]) -> Outcome[Pools]:
    return replace(outcome, receipt=(step, *outcome.receipt))


def _apply_resistance(target: PointsTarget, parts: Hit) -> tuple[int, Receipt]:
    left, steps = apply_resistances(target, parts, target.stats.resist)
    return hit_total(left), steps


def _apply_damage(target: PointsTarget, parts: Hit, action: models.SplitDamage) -> Outcome[Pools]:
    stats, pools, to_ap = target.effective_stats, target.pools, action.to_ap
    if not hit_total(parts):
        return Outcome(pools, (ZERO_HIT_STEP,))
    damage, steps = _apply_resistance(target, parts)
    stopped = min(damage, max(0, stats.dr - action.pierce)) if stats.dr else 0
    damage -= stopped
    if stats.dr and target.needs_receipt:
        brief = f"DR stops {stopped if damage else 'it all'}" if stopped else ""
        steps += (ReceiptStep(rule=DR, layer="armor", points=stopped, text=f"leaves {damage}", brief=brief),)
    taken = min(damage, pools.ap, damage if to_ap is None else to_ap)
    if target.needs_receipt and stats.total_ap:
        call_out = "armor spent" if taken and taken == pools.ap else ""
        step = gauge_step(AP, "armor", pools.ap, pools.ap - taken, taken, call_out)
        how = "armor first" if to_ap is None else "as they chose"
        steps += (replace(step, text=f"{step.text}, {how}") if damage and pools.ap else step,)
    return _reduce_hp(target, copy_with(pools, ap=pools.ap - taken) if taken else pools, damage - taken, steps)


def _reduce_hp(target: PointsTarget, pools: Pools, damage: int, steps: Receipt) -> Outcome[Pools]:
    pools, damage, temp_steps = spend_temp(pools, damage)
    hp, lost = lose_health(HP, pools.hp, damage, "incapacitated", target.needs_receipt)
    after = copy_with(pools, hp=hp)
    return Outcome(after, (*steps, *temp_steps, *lost), offer=death_save_offer(after) if pools.hp else None)
