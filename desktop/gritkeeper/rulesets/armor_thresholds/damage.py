"""From the roll to the HP lost: Evasion, resistance, then the bands."""

from dataclasses import replace

from gritkeeper.domain.damage.arithmetic import FOR_NOTHING, halve, lose, moved
from gritkeeper.domain.damage.hit import Hit, Part, lessened, total
from gritkeeper.domain.damage.receipt import Offer, Receipt, ReceiptStep
from gritkeeper.domain.ruleset.actions import Inflict, Outcome
from gritkeeper.domain.values import copy_with
from gritkeeper.rulesets.armor_thresholds.models import (
    AttackRoll,
    House,
    Pools,
    Stats,
    ThresholdsDamage,
    ThresholdsTarget,
)

BANDS = "Thresholds"
_NAMES = ("under Light", "Light", "Heavy", "over twice Heavy")
_CHECK = Offer(text="is downed. A Fortitude or Resolve check, if you wish.", label="Record a check", action="check")
_NO_CONDITION = ReceiptStep(rule="Condition", text="none, since the hit costs no HP", brief="no condition", ruling=True)


def attack(house: House, target: ThresholdsTarget, roll: AttackRoll) -> Outcome[Pools]:
    evasion, rolled = target.effective("evasion"), total(roll.hit)
    left = lessened(roll.hit, evasion)
    if not left:
        text = f"{rolled} does not beat {evasion}: evaded"
        step = ReceiptStep(rule="Evasion", layer="guard", points=rolled, text=text, brief=f"evaded (Evasion {evasion})")
        return Outcome(target.pools, (step,), landed=False)
    text = f"leaves {total(left)} damage"
    step = ReceiptStep(rule="Evasion", layer="guard", points=evasion, text=text, brief=f"Evasion {evasion} {text}")
    left, halving = halve(left) if roll.half else (left, ())
    outcome = _banded(house, target, left, roll)
    return replace(outcome, receipt=(step, *halving, *outcome.receipt))


def hit(house: House, target: ThresholdsTarget, action: ThresholdsDamage) -> Outcome[Pools]:
    """Says that Evasion was passed by, since a total that is typed as damage would be wrong by that much."""
    parts = action.hit
    outcome = _banded(house, target, parts, action)
    passed = ReceiptStep(rule="Evasion", layer="guard", points=0, text="skipped, since this is no attack roll")
    return (
        replace(outcome, receipt=(passed, *outcome.receipt))
        if target.effective("evasion") and total(parts)
        else outcome
    )


def _banded(house: House, target: ThresholdsTarget, parts: Hit, action: ThresholdsDamage) -> Outcome[Pools]:
    cost, outcome = _costed(house, target, parts, action.lower_by)
    if not action.condition:
        return outcome
    if cost:
        return replace(outcome, effects=(Inflict(action.condition),))
    return replace(outcome, receipt=(*outcome.receipt, _NO_CONDITION))


def _costed(house: House, target: ThresholdsTarget, parts: Hit, lower_by: int) -> tuple[int, Outcome[Pools]]:
    """Return the HP that the damage costs, and the outcome of losing them."""
    stats, before = target.stats, target.pools.hp
    if not total(parts):
        return 0, Outcome(target.pools, (FOR_NOTHING,))
    parts, immunities = _without_immune(stats, parts)
    if not parts:
        return 0, Outcome(target.pools, immunities)
    steps, damage = list(immunities), total(parts)
    if house.resistance == "damage":
        scalings = [step for part in parts if (step := _scaling(stats, part))]
        steps += scalings
        damage -= sum(step.points or 0 for step in scalings)
    starts = stats.band_starts(lower_by)
    if lower_by:
        text = f"lowers them to Light {starts[0]}, Heavy {starts[1]}"
        steps.append(ReceiptStep(rule="Called shot", text=text, brief=f"thresholds −{lower_by}", ruling=True))
    cost = sum(damage >= start for start in starts)
    text = f"{_NAMES[cost]}: costs {cost} HP"
    brief = f"{damage} is {_NAMES[cost]}" + ": no HP lost" * (not cost)
    steps.append(ReceiptStep(rule=BANDS, layer="armor", points=damage, band_starts=starts, text=text, brief=brief))
    if house.resistance == "hp" and cost and (leaning := stats.leaning(parts[0].type)):
        cost = min(3, cost + leaning)
        rule = "Vulnerable" if leaning > 0 else "Resistant"
        text = f"to {parts[0].type}: costs {cost} HP"
        steps.append(ReceiptStep(rule=rule, text=text, brief=f"{rule.lower()} {text}", ruling=True))
    if cost == 3:
        steps.append(ReceiptStep(rule="3 HP", text="the most that a hit costs", call_out="crushing blow", ruling=True))
    after = max(0, before - cost)
    # The bands have taken the points: HP are another unit.
    steps.append(moved("HP", "health", before, after, None, "downed" if before and not after else ""))
    return cost, _leaving(target, after, tuple(steps))


def tick(target: ThresholdsTarget, parts: Hit) -> Outcome[Pools]:
    parts, immunities = _without_immune(target.stats, parts)
    after, lost = lose("HP", target.pools.hp, total(parts), "downed")
    outright = ReceiptStep(rule="Tick", text="its amount is HP, lost outright", ruling=True)
    return _leaving(target, after, (outright, *immunities, *lost))


def _leaving(target: ThresholdsTarget, hp: int, receipt: Receipt) -> Outcome[Pools]:
    return Outcome(copy_with(target.pools, hp=hp), receipt, offer=_CHECK if target.pools.hp and not hp else None)


def _without_immune(stats: Stats, parts: Hit) -> tuple[Hit, Receipt]:
    steps = (
        ReceiptStep(
            rule="Immune", points=part.amount, text=f"to {part.type}", brief=f"immune to {part.type}", ruling=True
        )
        for part in parts
        if part.amount and part.type in stats.immune
    )
    return tuple(part for part in parts if part.amount and part.type not in stats.immune), tuple(steps)


def _scaling(stats: Stats, part: Part) -> ReceiptStep | None:
    if part.type in stats.resist and part.type in stats.vulnerable:
        return ReceiptStep(rule="Resistant", points=0, text=f"and vulnerable to {part.type}: they cancel", ruling=True)
    if not (leaning := stats.leaning(part.type)):
        return None
    rule, word, after = (
        ("Resistant", "halved", part.amount // 2) if leaning < 0 else ("Vulnerable", "doubled", 2 * part.amount)
    )
    text = f"{part.type} {word} to {after}"
    return ReceiptStep(rule=rule, points=part.amount - after, text=text, brief=text, ruling=True)
