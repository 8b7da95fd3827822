"""Sums that every game does, each with its lines of the receipt."""

from dataclasses import replace

from gritkeeper.domain.damage.hit import Hit, halved, in_words, total
from gritkeeper.domain.damage.receipt import Receipt, ReceiptStep
from gritkeeper.domain.values import Layer

FOR_NOTHING = ReceiptStep(rule="Hit", points=0, text="deals nothing", brief="a hit for 0")


def moved(label: str, layer: Layer, before: int, after: int, points: int | None, call_out: str = "") -> ReceiptStep:
    text = f"{before} → {after}" if after != before else f"stays at {before}"
    brief = f"{label} {text}" * (after != before)
    return ReceiptStep(
        rule=label, layer=layer, points=points, before=before, after=after, text=text, brief=brief, call_out=call_out
    )


def halve(hit: Hit) -> tuple[Hit, Receipt]:
    left = halved(hit)
    words = in_words(left)
    return left, (
        ReceiptStep(rule="Half", points=total(hit) - total(left), text=f"leaves {words}", brief=f"halved to {words}"),
    )


def lose(label: str, before: int, arriving: int, at_zero: str = "down") -> tuple[int, Receipt]:
    """Takes points from a health pool, and gives what is left of it."""
    after = max(0, before - arriving)
    step = moved(label, "health", before, after, before - after, at_zero if before and not after else "")
    if (spare := arriving - before) > 0:
        return after, (
            step,
            ReceiptStep(
                rule="Overkill",
                points=spare,
                text=f"past 0 {label}",
                brief=f"overkill {spare}" if before else f"already at 0 {label}",
            ),
        )
    return after, (step,)


def restore(label: str, before: int, amount: int, most: int, layer: Layer = "health") -> tuple[int, Receipt]:
    after = min(most, before + amount)
    step = moved(label, layer, before, after, after - before)
    step = replace(step, brief=f"{label} {step.text}")
    if spare := before + amount - after:
        return after, (step, ReceiptStep(rule="Spare", points=spare, text=f"past the maximum of {most}"))
    return after, (step,)


def refitted(value: int, old_full: int, new_full: int) -> int:
    """A pool whose maximum is edited: what was lost stays lost."""
    return max(0, new_full - (old_full - value))


def refitted_health(value: int, old_full: int, new_full: int) -> int:
    """An edit neither drops a combatant nor brings one back."""
    return max(1, refitted(value, old_full, new_full)) if value else 0


def remark(rule: str, text: str, ruling: bool = False, call_out: str = "") -> ReceiptStep:
    """A step that moves no points, and reads the same in the log."""
    return ReceiptStep(rule=rule, text=text, brief=text, ruling=ruling, call_out=call_out)
