"""Arithmetic that every ruleset needs, and the receipt steps that explain it."""

from dataclasses import replace

from gritkeeper.domain.damage.hit import Hit, describe_hit, halved_hit, hit_total
from gritkeeper.domain.damage.receipt import OVERKILL_RULE, Receipt, ReceiptStep
from gritkeeper.domain.values import Layer

ZERO_HIT_STEP = ReceiptStep(rule="Hit", points=0, text="deals nothing", brief="a hit for 0")


def gauge_step(
    gauge: str, layer: Layer, before: int, after: int, points: int | None, call_out: str = ""
) -> ReceiptStep:
    """Return the step that says how the gauge with this id changed, and how many of the hit's points that took."""
    text = f"{before} → {after}" if after != before else f"stays at {before}"
    brief = f"{gauge} {text}" if after != before else ""
    return ReceiptStep(gauge, text, brief, points, layer, before, after, call_out=call_out)


def note_step(rule: str, text: str, ruling: bool = False, call_out: str = "") -> ReceiptStep:
    """Return a step that takes no points, and whose full text is also shown in the one-line log."""
    return ReceiptStep(rule=rule, text=text, brief=text, ruling=ruling, call_out=call_out)


def halve_with_receipt(hit: Hit) -> tuple[Hit, Receipt]:
    half = halved_hit(hit)
    text, removed = describe_hit(half), hit_total(hit) - hit_total(half)
    return half, (ReceiptStep(rule="Half", points=removed, text=f"leaves {text}", brief=f"halved to {text}"),)


def lose_health(gauge: str, before: int, damage: int, at_zero: str, needs_receipt: bool) -> tuple[int, Receipt]:
    """Return a health pool's value after the damage, with a receipt. `at_zero` is the call-out if it reaches 0."""
    after = before - damage if damage < before else 0
    if not needs_receipt:
        return after, ()
    step = gauge_step(gauge, "health", before, after, before - after, at_zero if before and not after else "")
    if damage <= before:
        return after, (step,)
    overkill = damage - before
    brief = f"overkill {overkill}" if before else f"already at 0 {gauge}"
    return after, (step, ReceiptStep(rule=OVERKILL_RULE, points=overkill, text=f"past 0 {gauge}", brief=brief))


def restore_pool(gauge: str, before: int, amount: int, maximum: int, layer: Layer = "health") -> tuple[int, Receipt]:
    """Return a pool's value after it regains the amount, with a receipt."""
    after = min(maximum, before + amount)
    step = gauge_step(gauge, layer, before, after, after - before)
    step = replace(step, brief=f"{gauge} {step.text}")
    if spare := before + amount - after:
        return after, (step, ReceiptStep(rule="Spare", points=spare, text=f"past the maximum of {maximum}"))
    return after, (step,)


def resized_pool(value: int, old_maximum: int, new_maximum: int) -> int:
    """Return a pool's value after its maximum is edited. What was lost stays lost: 7 of 10 becomes 17 of 20."""
    return max(0, new_maximum - (old_maximum - value))


def resized_health(value: int, old_maximum: int, new_maximum: int) -> int:
    """Return a health pool's value after its maximum is edited. An edit never downs a combatant or revives one."""
    return max(1, resized_pool(value, old_maximum, new_maximum)) if value else 0
