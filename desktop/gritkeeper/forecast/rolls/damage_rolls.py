"""Lists the ways in which an attack's damage can fall, once its other rolls have been judged.

A critical hit's second dice are added to the damage, and types that make no difference to the target are dropped.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product

from gritkeeper.dice.odds import TOO_MANY_RESULTS, Amounts, RollResult, formula_odds, hit_from_amounts
from gritkeeper.dice.rolling import dice_only
from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.damage.hit import Hit, halved_hit, merge_parts
from gritkeeper.domain.damage.notation import Formula, parse_formula
from gritkeeper.domain.effects.modifiers import DAMAGE_DEALT
from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.defences import with_damage_modifiers
from gritkeeper.domain.ruleset.prompts import Plan
from gritkeeper.domain.values import MAX_NUMBER, Refusal
from gritkeeper.forecast.rolls.attack_outcomes import JudgedRolls


class DamageRolls:
    def __init__(self, ruleset: AnyRuleset, target: AnyTarget, attack: Attack, attacker: AnyTarget, limit: int) -> None:
        self._hints, self._target, self._attacker, self._limit = ruleset.forecast, target, attacker, limit
        self._formula = parse_formula(attack.formula)
        self._damage_modifiers = [each.amount for each in attacker.stat_modifiers if each.stat == DAMAGE_DEALT]

    def as_written(self) -> Sequence[RollResult]:
        return formula_odds(self._formula)

    def after(self, plan: Plan, judged: JudgedRolls, known: RollResult | None) -> Sequence[RollResult]:
        """Return the ways that the damage can fall, with the attacker's modifiers and a critical hit's dice.

        `known` is the damage, if that has been rolled first.
        """
        damage = judged.hit.damage
        if damage == "none" and self._hints.judges_rolls_before_damage:
            return [RollResult(known.chance if known else 1, (), 0)]
        is_halved = damage != "none" and not judged.landed
        formula = self._formula if known or (is_halved and len(self._parts) > 1) else self._simplest_formula
        rolls = (known,) if known else formula_odds(formula, bool(plan.explosions_input))
        if damage == "none":
            rolls = (rolls[0]._replace(chance=1),)  # any one roll stands for them all
        if not (judged.is_critical and plan.extra_dice_input and (extra := dice_only(formula))):
            return self._with_damage_modifiers(rolls)
        # The modifiers apply to the first roll. Unless they can use it up, they may as well apply to the sum of both.
        penalty = -sum(amount for amount in self._damage_modifiers if amount < 0)
        if not known and (not self._damage_modifiers or all(roll.amounts[0][0] > penalty for roll in rolls)):
            return self._with_damage_modifiers(formula_odds(formula + extra))
        if len(rolls) * len(formula_odds(extra)) > self._limit:
            raise Refusal(TOO_MANY_RESULTS)
        return [_sum_of(*pair) for pair in product(self._with_damage_modifiers(rolls), formula_odds(extra))]

    @cached_property
    def _parts(self) -> Hit:
        return merge_parts(part.as_part(0) for part in self._formula)

    @cached_property
    def _simplest_formula(self) -> Formula:
        if self._hints.reads_only_total(self._target, self._parts):
            return tuple(replace(part, type=None, tags=()) for part in self._formula)
        return self._formula

    def _with_damage_modifiers(self, rolls: Sequence[RollResult]) -> Sequence[RollResult]:
        if not self._damage_modifiers:
            return rolls
        hits = (with_damage_modifiers(self._attacker, hit_from_amounts(roll.amounts))[0] for roll in rolls)
        return [roll._replace(amounts=_amounts_of(hit)) for roll, hit in zip(rolls, hits, strict=True)]


def halved(amounts: Amounts) -> Amounts:
    return _amounts_of(halved_hit(hit_from_amounts(amounts)))


def _amounts_of(hit: Hit) -> Amounts:
    return tuple((min(MAX_NUMBER, part.amount), " ".join(part.type_and_tags) or None) for part in hit)


def _sum_of(first: RollResult, second: RollResult) -> RollResult:
    """Return a roll with a critical hit's dice added. A hit of which a penalty has left no part gets none."""
    hit = merge_parts(hit_from_amounts(first.amounts + second.amounts)) if first.amounts else ()
    return RollResult(first.chance * second.chance, _amounts_of(hit), first.explosions)
