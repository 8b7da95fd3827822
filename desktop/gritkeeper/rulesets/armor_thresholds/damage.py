"""How a hit goes through Evasion, resistance and the bands, to the HP that it costs."""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from gritkeeper.domain.damage.arithmetic import ZERO_HIT_STEP, gauge_step, halve_with_receipt, lose_health
from gritkeeper.domain.damage.hit import DamagePart, Hit, hit_total, subtract_points
from gritkeeper.domain.damage.receipt import Offer, Receipt, ReceiptStep
from gritkeeper.domain.effects.modifiers import ResistanceKind
from gritkeeper.domain.ruleset.actions import InflictCondition, Outcome
from gritkeeper.domain.ruleset.defences import spend_temp
from gritkeeper.domain.values import copy_with
from gritkeeper.rulesets.armor_thresholds import models
from gritkeeper.rulesets.armor_thresholds.models import House, Pools, Stats, ThresholdsDamage, ThresholdsTarget

_BAND_NAMES = ("under Light", "Light", "Heavy", "over twice Heavy")  # by the HP that the band costs
_CHECK = Offer(text="is downed. A Fortitude or Resolve check, if you wish.", label="Record a check", action="check")
_NO_CONDITION = ReceiptStep(rule="Condition", text="none, since the hit costs no HP", brief="no condition", ruling=True)


def attack(house: House, target: ThresholdsTarget, roll: models.AttackRoll) -> Outcome[Pools]:
    evasion = target.effective("evasion")
    left = subtract_points(roll.hit, evasion)
    dealt, halving = halve_with_receipt(left) if left and roll.half else (left, ())
    outcome = _apply_damage(house, target, dealt, roll) if left else Outcome(target.pools, landed=False)
    if not target.needs_receipt:
        return outcome
    return replace(outcome, receipt=(_evasion_step(evasion, roll.hit, left), *halving, *outcome.receipt))


def _evasion_step(evasion: int, rolled: Hit, left: Hit) -> ReceiptStep:
    if not left:
        text, brief = f"{hit_total(rolled)} does not beat {evasion}: evaded", f"evaded (Evasion {evasion})"
        return ReceiptStep(rule=models.EVASION, layer="guard", points=hit_total(rolled), text=text, brief=brief)
    text = f"leaves {hit_total(left)} damage"
    return ReceiptStep(rule=models.EVASION, layer="guard", points=evasion, text=text, brief=f"Evasion {evasion} {text}")


def hit(house: House, target: ThresholdsTarget, action: ThresholdsDamage) -> Outcome[Pools]:
    outcome = _apply_damage(house, target, action.hit, action)
    if not (target.needs_receipt and target.effective("evasion") and hit_total(action.hit)):
        return outcome
    # The receipt names Evasion, in case the GM has typed an attack's total as plain damage.
    skipped = ReceiptStep(rule=models.EVASION, layer="guard", points=0, text="skipped, since this is no attack roll")
    return replace(outcome, receipt=(skipped, *outcome.receipt))


def _apply_damage(house: House, target: ThresholdsTarget, parts: Hit, action: ThresholdsDamage) -> Outcome[Pools]:
    cost, outcome = _apply_bands(house, target, parts, action.lower_by, action.pierce)
    if not action.condition:
        return outcome
    if cost:
        return replace(outcome, consequences=(InflictCondition(action.condition),))
    return replace(outcome, receipt=(*outcome.receipt, _NO_CONDITION))


def _apply_bands(
    house: House, target: ThresholdsTarget, parts: Hit, lower_by: int, pierce: int
) -> tuple[int, Outcome[Pools]]:
    """Return the HP that the damage costs, and the outcome of losing them."""
    stats, before = _with_resistances(target), target.pools.hp
    if not hit_total(parts):
        return 0, Outcome(target.pools, (ZERO_HIT_STEP,))
    parts, immunities = _without_immune(stats, parts)
    if not parts:
        return 0, Outcome(target.pools, immunities)
    steps, damage = list(immunities), hit_total(parts)
    if house.resistance == "damage":
        scalings = [step for part in parts if (step := _scaling_step(stats, part))]
        steps += scalings
        damage -= sum(step.points or 0 for step in scalings)
    starts = models.band_starts(target, lower_by + pierce)
    band = sum(damage >= start for start in starts)
    extra_hp = stats.vulnerability(parts[0].type) if house.resistance == "hp" and band else 0
    cost = min(3, band + extra_hp)
    # These steps have no points, because the bands' step has already accounted for the damage.
    pools, lost, temp_steps = spend_temp(target.pools, cost, counts_points=False)
    after = max(0, before - lost)
    if target.needs_receipt:
        steps += _band_steps(damage, starts, band, lower_by)
        steps += _cost_steps(cost, extra_hp, parts[0].type)
        steps += temp_steps
        steps.append(gauge_step(models.HP, "health", before, after, None, "downed" if before and not after else ""))
    return cost, _outcome_at_hp(pools, after, tuple(steps))


def _band_steps(damage: int, starts: tuple[int, ...], band: int, lower_by: int) -> Iterator[ReceiptStep]:
    if lower_by:
        light, heavy, _ = starts
        text = f"lowers them to Light {light}, Heavy {heavy}"
        yield ReceiptStep(rule="Called shot", text=text, brief=f"thresholds −{lower_by}", ruling=True)
    text = f"{_BAND_NAMES[band]}: costs {band} HP"
    brief = f"{damage} is {_BAND_NAMES[band]}" + ("" if band else ": no HP lost")
    yield ReceiptStep(models.THRESHOLDS, text, brief, points=damage, layer="armor", band_starts=starts)


def _cost_steps(cost: int, extra_hp: int, type_: str | None) -> Iterator[ReceiptStep]:
    if extra_hp:
        rule, text = "Vulnerable" if extra_hp > 0 else "Resistant", f"to {type_}: costs {cost} HP"
        yield ReceiptStep(rule=rule, text=text, brief=f"{rule.lower()} {text}", ruling=True)
    if cost == 3:
        yield ReceiptStep(rule="3 HP", text="the most that a hit costs", call_out="crushing blow", ruling=True)


def tick(target: ThresholdsTarget, parts: Hit) -> Outcome[Pools]:
    parts, immunities = _without_immune(_with_resistances(target), parts)
    pools, damage, temp_steps = spend_temp(target.pools, hit_total(parts))
    after, lost = lose_health(models.HP, pools.hp, damage, "downed", target.needs_receipt)
    outright = ReceiptStep(rule="Tick", text="its amount is HP, lost outright", ruling=True)
    return _outcome_at_hp(pools, after, (outright, *immunities, *temp_steps, *lost))


def _outcome_at_hp(pools: Pools, hp: int, receipt: Receipt) -> Outcome[Pools]:
    return Outcome(copy_with(pools, hp=hp), receipt, offer=_CHECK if pools.hp and not hp else None)


def _with_resistances(target: ThresholdsTarget) -> Stats:
    """Return the stats with the damage types that modifiers add to its three lists."""
    if not target.modifiers:
        return target.stats
    lists = {kind: (*getattr(target.stats, kind), *target.damage_types_with(kind)) for kind in get_args(ResistanceKind)}
    return copy_with(target.stats, **lists)


def _without_immune(stats: Stats, parts: Hit) -> tuple[Hit, Receipt]:
    steps = tuple(
        ReceiptStep("Immune", f"to {part.type}", brief=f"immune to {part.type}", points=part.amount, ruling=True)
        for part in parts
        if part.amount and part.type in stats.immune
    )
    return tuple(part for part in parts if part.amount and part.type not in stats.immune), steps


def _scaling_step(stats: Stats, part: DamagePart) -> ReceiptStep | None:
    """Return the step that halves or doubles this part, or None if its type means nothing to the target."""
    resists, is_vulnerable = part.type in stats.resist, part.type in stats.vulnerable
    if resists and is_vulnerable:
        return ReceiptStep(rule="Resistant", points=0, text=f"and vulnerable to {part.type}: they cancel", ruling=True)
    if resists:
        rule, verb, after = "Resistant", "halved", part.amount // 2
    elif is_vulnerable:
        rule, verb, after = "Vulnerable", "doubled", 2 * part.amount
    else:
        return None
    text = f"{part.type} {verb} to {after}"
    return ReceiptStep(rule=rule, points=part.amount - after, text=text, brief=text, ruling=True)
