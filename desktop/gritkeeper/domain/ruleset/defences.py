"""The parts of a hit's path that every game shares: modifiers to the damage, resistances and temporary health."""

from collections.abc import Container
from itertools import groupby
from typing import TypeVar, get_args

from gritkeeper.domain.damage.arithmetic import gauge_step
from gritkeeper.domain.damage.hit import Hit, hit_total, subtract_points
from gritkeeper.domain.damage.receipt import Receipt, ReceiptStep
from gritkeeper.domain.effects.modifiers import (
    DAMAGE_DEALT,
    TO_HIT,
    ResistanceKind,
    StatModifier,
    describe_modifiers,
    signed,
)
from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.domain.ruleset.stats import BasePools
from gritkeeper.domain.values import copy_with

TEMP = "Temp"  # the id of temporary health, in receipts and among the editable values
RESISTANCE_KINDS: tuple[ResistanceKind, ...] = get_args(ResistanceKind)
SomePools = TypeVar("SomePools", bound=BasePools)


def with_damage_modifiers(attacker: AnyTarget, hit: Hit) -> tuple[Hit, Receipt]:
    """Return the hit with the attacker's modifiers to damage. They add to its first part. A hit of 0 stays 0."""
    found = [
        (source, modifier.amount)
        for source, modifier in attacker.modifiers
        if isinstance(modifier, StatModifier) and modifier.stat == DAMAGE_DEALT
    ]
    if not (found and hit_total(hit)):
        return hit, ()
    steps = []
    for source, amount in sorted(found, key=lambda pair: pair[1] < 0):  # so that a penalty can cancel a bonus
        before = hit_total(hit)
        if amount < 0:
            hit = subtract_points(hit, -amount)
        else:
            hit = (copy_with(hit[0], amount=hit[0].amount + amount), *hit[1:])
        text = f"damage {signed(amount)}"
        steps.append(ReceiptStep(source, text, f"{source} {signed(amount)}", points=before - hit_total(hit)))
    return hit, tuple(steps)


def apply_resistances(
    target: AnyTarget, hit: Hit, own_resists: Container[str] = (), kinds: Container[str] = RESISTANCE_KINDS
) -> tuple[Hit, Receipt]:
    """Halve, double or drop each part that the target resists, is vulnerable to or is immune to.

    This is for a game with no full rule of its own. `own_resists` has the types that the statblock resists.
    A modifier counts only if it is of one of the `kinds`.
    """
    if not (own_resists or target.modifiers):
        return hit, ()
    resists, vulnerable, immune = (target.damage_types_with(kind) if kind in kinds else [] for kind in RESISTANCE_KINDS)
    parts, steps = [], []
    for part in hit:
        halves, doubles = part.type in resists or part.type in own_resists, part.type in vulnerable
        rule, amount, text = "", part.amount, ""
        if part.type in immune:
            rule, amount, text = "Immune", 0, f"immune to {part.type}"
        elif halves and not doubles:
            rule, amount, text = "Resistant", amount // 2, f"{part.type} halved to {amount // 2}"
        elif doubles and not halves:
            rule, amount, text = "Vulnerable", 2 * amount, f"{part.type} doubled to {2 * amount}"
        if rule and part.amount and target.needs_receipt:
            steps.append(ReceiptStep(rule, text, text, points=part.amount - amount))
        parts.append(copy_with(part, amount=amount) if rule else part)
    return tuple(parts), tuple(steps)


def spend_temp(pools: SomePools, damage: int, counts_points: bool = True) -> tuple[SomePools, int, Receipt]:
    """Take the damage off temporary health. Return the pools, the damage that is left, and a receipt."""
    taken = pools.temp and min(damage, pools.temp)
    if not taken:
        return pools, damage, ()
    step = gauge_step(TEMP, "health", pools.temp, pools.temp - taken, taken if counts_points else None)
    return copy_with(pools, temp=pools.temp - taken), damage - taken, (step,)


def modifier_steps(target: AnyTarget, as_attacker: bool = False) -> Receipt:
    """Return a step for each condition, item and phase that modifies the target's defence, or its roll to hit."""

    def applies(stat: str) -> bool:
        return stat == TO_HIT if as_attacker else stat not in (DAMAGE_DEALT, TO_HIT)

    relevant = [each for each in target.modifiers if applies(getattr(each.modifier, "stat", ""))]
    labels = target.stats.modifier_labels()
    return tuple(
        ReceiptStep(source, describe_modifiers((each.modifier for each in group), labels))
        for source, group in groupby(relevant, lambda each: each.source)
    )
