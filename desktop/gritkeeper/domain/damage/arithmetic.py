"""Arithmetic that every ruleset needs, and the receipt steps that explain it."""

from dataclasses import replace

from gritkeeper.domain.damage.hit import Hit, halved, in_words, total
from gritkeeper.domain.damage.receipt import Receipt, ReceiptStep
from gritkeeper.domain.values import Layer

FOR_NOTHING = ReceiptStep(rule="Hit", points=0, text="deals nothing", brief="a hit for 0")


def moved(gauge: str, layer: Layer, before: int, after: int, points: int | None, call_out: str = "") -> ReceiptStep:
    """Return the step that says how the gauge with this id changed, and how many of the hit's points that took."""
    text = f"{before} → {after}" if after != before else f"stays at {before}"
    brief = f"{gauge} {text}" if after != before else ""
    return ReceiptStep(
        rule=gauge, layer=layer, points=points, before=before, after=after, text=text, brief=brief, call_out=call_out
    )


def remark(rule: str, text: str, ruling: bool = False, call_out: str = "") -> ReceiptStep:
    """Return a step that takes no points, and whose full text is also shown in the one-line log."""
    return ReceiptStep(rule=rule, text=text, brief=text, ruling=ruling, call_out=call_out)


def halve(hit: Hit) -> tuple[Hit, Receipt]:
    half = halved(hit)
    text, removed = in_words(half), total(hit) - total(half)
    return half, (ReceiptStep(rule="Half", points=removed, text=f"leaves {text}", brief=f"halved to {text}"),)


def lose(gauge: str, before: int, damage: int, at_zero: str = "down") -> tuple[int, Receipt]:
    """Return a health pool's value after the damage, with a receipt. `at_zero` is the call-out if it reaches 0."""
    after = max(0, before - damage)
    step = moved(gauge, "health", before, after, before - after, at_zero if before and not after else "")
    if damage <= before:
        return after, (step,)
    overkill = damage - before
    brief = f"overkill {overkill}" if before else f"already at 0 {gauge}"
    return after, (step, ReceiptStep(rule="Overkill", points=overkill, text=f"past 0 {gauge}", brief=brief))


def restore(gauge: str, before: int, amount: int, maximum: int, layer: Layer = "health") -> tuple[int, Receipt]:
    """Return a pool's value after it regains the amount, with a receipt."""
    after = min(maximum, before + amount)
    step = moved(gauge, layer, before, after, after - before)
    step = replace(step, brief=f"{gauge} {step.text}")
    if spare := before + amount - after:
        return after, (step, ReceiptStep(rule="Spare", points=spare, text=f"past the maximum of {maximum}"))
    return after, (step,)


def refitted(value: int, old_maximum: int, new_maximum: int) -> int:
    """Return a pool's value after its maximum is edited. What was lost stays lost: 7 of 10 becomes 17 of 20."""
    return max(0, new_maximum - (old_maximum - value))


def refitted_health(value: int, old_maximum: int, new_maximum: int) -> int:
    """Return a health pool's value after its maximum is edited. An edit never downs a combatant or revives one."""
    return max(1, refitted(value, old_maximum, new_maximum)) if value else 0
