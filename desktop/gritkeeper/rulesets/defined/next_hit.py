"""Finds how large a plain hit must be to cost a combatant health, and to drop it, by trying hits on it."""

from collections.abc import Callable
from functools import cache

from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.damage.receipt import Phrase, Span
from gritkeeper.domain.values import MAX_NUMBER, Refusal
from gritkeeper.rulesets.defined.damage import deal
from gritkeeper.rulesets.defined.state import State

_MAX_WORK = 4000  # past this, some forty trial hits would hold up the window


def _smallest(is_enough: Callable[[int], bool], guess: int) -> int | None:
    """Return an amount that is enough while one less is not. The search starts at the guess, which is often right."""
    low, high, step = 0, max(1, guess), 2
    while not is_enough(high):
        if high >= MAX_NUMBER:
            return None
        low, high, step = high, min(MAX_NUMBER, high + step), step * 4
    if low == 0 and high > 1 and not is_enough(high - 1):
        return high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if is_enough(middle) else (middle, high)
    return high


def next_hit_hint(state: State) -> Phrase:
    """Return nothing where the gauges already say it all, or where the result rests on what a prompt asks."""
    program, health = state.program, state.program.health
    if program.work_of_hit > _MAX_WORK or state.is_down or any(each.is_asked for each in program.game.inputs.values()):
        return ()

    @cache
    def after(amount: int) -> State:
        tried = State(program, state.target, is_strict=True)
        deal(tried, (DamagePart(amount=amount),))
        return tried

    def costs_health(amount: int) -> bool:
        tried = after(amount)
        harm = (step.layer == "health" and step.before != step.after for step in tried.steps)
        return tried.is_down or any(harm)

    in_view = state.values[health.id] + state.temp
    try:
        stopped = sum(step.points or 0 for step in after(MAX_NUMBER).steps if step.layer in ("guard", "armor"))
        to_hurt = _smallest(costs_health, stopped + 1 if stopped < MAX_NUMBER // 2 else 1)
        to_drop = _smallest(lambda amount: after(amount).is_down, min(MAX_NUMBER, in_view + (to_hurt or 1) - 1))
    except Refusal:
        return ()
    untyped = " untyped" if any(state.sheet.types.values()) or any(state.sheet.tables.values()) else ""
    spans: list[Span] = []
    if to_hurt and to_hurt > 1 and to_hurt != to_drop:
        spans += [Span("It takes "), Span(f"{to_hurt}{untyped}", "guard"), Span(" to hurt them. ")]
    if to_drop and (to_drop != in_view or (to_hurt or 0) > 1):
        spans += [Span(f"{to_drop}{untyped}", "strong"), Span(" in one hit drops them.")]
    return tuple(spans)
