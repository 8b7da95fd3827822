"""Lists every outcome of one attack on one target, with its chance.

It asks the target's ruleset for its plan, as the window does, and answers in the GM's place. It branches at each
choice, then at each roll that the plan asks for, and last at the damage dice. Each leaf is one `AttackOutcome`.
To keep the leaves few, results that only decide hit or miss are merged, and a miss does not branch on damage.
"""

import json
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from typing import Any, NamedTuple

from pydantic import JsonValue

from gritkeeper.dice.odds import MAX_RESULTS, TOO_MANY_RESULTS, Amounts, formula_odds, hit_from_amounts, roll_spec_odds
from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.damage.notation import parse_formula
from gritkeeper.domain.effects.modifiers import DAMAGE_DEALT
from gritkeeper.domain.ruleset.actions import AnyTarget, Outcome
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.defences import with_damage_modifiers
from gritkeeper.domain.ruleset.prompts import IncomingHit, Plan, PromptField
from gritkeeper.domain.values import MAX_NUMBER, Inputs, Refusal, Value, copy_with

_LARGEST_HIT: Amounts = ((MAX_NUMBER, None),)


class AttackOutcome(NamedTuple):
    """An attack with all its rolls made. It is hashable, so that it can name a column of a transition table."""

    action: str
    inputs_json: str
    amounts: Amounts
    inflicts: str = ""

    def to_action(self, ruleset: AnyRuleset) -> Value:
        inputs = json.loads(self.inputs_json) | {"hit": hit_from_amounts(self.amounts)}
        return ruleset.actions[self.action].model.model_validate(inputs)


class AttackOutcomes(NamedTuple):
    chances: dict[AttackOutcome, float]
    guess: str = ""  # the GM's guess that the chances rest on, in words
    guess_excludes_answer: bool = False  # the guess gives no chance to something that could happen
    empty_pool: str = ""  # the attacker's pool of dice in words, if it has no dice to roll
    missing_input: str = ""  # the label of an input that no statblock gives, so that the attack is taken to hit


class _Branch(NamedTuple):
    """One way to answer a plan, so far."""

    chance: float
    plan: Plan
    inputs: Inputs


class _MissingInputError(Exception):
    """The plan needs an input that has neither a default nor dice. The message is its label."""


def enumerate_outcomes(
    ruleset: AnyRuleset,
    target: AnyTarget,
    attack: Attack,
    attacker: AnyTarget,
    always_hits: bool = False,
    cache: dict[str, AttackOutcomes] | None = None,
    limit: int = 5 * MAX_RESULTS,
) -> AttackOutcomes:
    """Return the attack's outcomes, or raise Refusal if there are more than `limit`.

    Many states call for the same rolls, so pass a `cache`. It must serve only one attacker, attack and target.
    """
    cache = {} if cache is None else cache
    enumerator = _Enumerator(ruleset, target, attack, attacker)
    branches = [enumerator.direct_hit()] if always_hits else list(enumerator.branch_on_choices(1, {}))
    rolls = [
        (inputs, [(field.path, field.roll, field.initial) for field in plan.fields]) for _, plan, inputs in branches
    ]
    key = repr((rolls, target.stat_modifiers, attacker.stat_modifiers))
    if key not in cache:
        try:
            branches = [leaf for branch in branches for leaf in enumerator.branch_on_fields(branch)]
        except _MissingInputError as missing:
            chances = enumerator.branch_on_damage([enumerator.direct_hit()], limit)
            cache[key] = AttackOutcomes(chances, missing_input=str(missing))
        else:
            chances = enumerator.branch_on_damage(branches, limit)
            notes = enumerator.guess, enumerator.guess_excludes_answer, enumerator.empty_pool
            cache[key] = AttackOutcomes(chances, *notes)
    return cache[key]


class _Enumerator:
    def __init__(self, ruleset: AnyRuleset, target: AnyTarget, attack: Attack, attacker: AnyTarget) -> None:
        self._ruleset, self._target, self._attack, self._attacker = ruleset, target, attack, attacker
        modifying = tuple(condition for condition in target.conditions if condition.effect.modifiers)
        unhurt = copy_with(
            ruleset.initial_pools(target.stats), phase=target.pools.phase, set_aside=target.pools.set_aside
        )
        self._unhurt_target = replace(target, pools=unhurt, conditions=modifying)
        self._modifies_damage = any(modifier.stat == DAMAGE_DEALT for modifier in attacker.stat_modifiers)
        self.guess = self.empty_pool = ""  # these three are noted on the way, for `AttackOutcomes`
        self.guess_excludes_answer = False

    def direct_hit(self) -> _Branch:
        """Return the branch of a hit with no roll to hit or to defend. The ruleset still rules on its condition."""
        plan = self._ruleset.plan(self._target, IncomingHit(None, {}, self._attack, self._attacker, direct=True))
        return _Branch(1, plan._replace(fields=()), plan.inputs)

    def branch_on_choices(self, chance: float, inputs: Inputs) -> Iterator[_Branch]:
        """Take the default answer to each choice, or where there is none, every answer that has a chance."""
        plan = self._ruleset.plan(self._target, IncomingHit(None, inputs, self._attack, self._attacker))
        self.guess = plan.guessed_rule or self.guess
        if not plan.answers:
            yield _Branch(chance, plan, plan.inputs | inputs)
        defaults = [answer._replace(weight=1) for answer in plan.answers.values() if answer.is_default]
        answers = defaults or [answer for answer in plan.answers.values() if answer.weight]
        if plan.guessed_rule and not defaults and len(answers) < len(plan.answers):
            self.guess_excludes_answer = True
        total_weight = sum(answer.weight for answer in answers)
        for answer in answers:
            yield from self.branch_on_choices(chance * answer.weight / total_weight, inputs | answer.inputs)

    def branch_on_fields(self, root: _Branch) -> list[_Branch]:
        """Give each field that has no dice its default, and then branch on every result of each one that has."""
        branches, plan = [root], root.plan
        for field in sorted(plan.fields, key=lambda field: field.roll is not None):
            branches = [
                _Branch(branch.chance * chance, plan, inputs)
                for branch in branches
                for chance, inputs in self._ways_to_fill(plan, field, branch.inputs)
            ]
        return branches

    def branch_on_damage(self, branches: list[_Branch], limit: int) -> dict[AttackOutcome, float]:
        chances: dict[AttackOutcome, float] = {}
        for chance, plan, inputs in branches:
            rolls = formula_odds(parse_formula(self._attack.formula), bool(plan.explosions_input))
            if inputs and self._misses_whatever_the_damage(plan, inputs):
                rolls = (rolls[0]._replace(chance=1),)  # any one roll stands for them all
            if len(chances) + len(rolls) > limit:
                raise Refusal(TOO_MANY_RESULTS)
            inflicts = self._attack.condition if plan.applies_condition else ""
            for roll in rolls:
                all_inputs = inputs | {plan.explosions_input: roll.explosions} if roll.explosions else inputs
                amounts = self._with_damage_modifiers(roll.amounts) if self._modifies_damage else roll.amounts
                outcome = AttackOutcome(plan.action, json.dumps(all_inputs, sort_keys=True), amounts, inflicts)
                chances[outcome] = chances.get(outcome, 0) + chance * roll.chance
        return chances

    def _with_damage_modifiers(self, amounts: Amounts) -> Amounts:
        hit, _ = with_damage_modifiers(self._attacker, hit_from_amounts(amounts))
        return tuple((min(MAX_NUMBER, part.amount), " ".join(part.type_and_tags) or None) for part in hit)

    def _ways_to_fill(self, plan: Plan, field: PromptField, inputs: Inputs) -> list[tuple[float, Inputs]]:
        """Return the inputs with each value that the field can take, after the chance of that value."""
        if field.roll is None:
            if field.initial is None and not (field.if_empty or field.is_inactive):
                raise _MissingInputError(field.label)
            return [(1, inputs if field.initial is None else _with_value(inputs, field, field.initial))]
        if field.rolled_by == "attacker" and not field.roll.dice:
            self.empty_pool = plan.note or "0 dice"
        merged: dict[object, tuple[float, Inputs]] = {}
        for chance, result in roll_spec_odds(field.roll):
            filled = _with_value(inputs, field, min(field.maximum, max(field.minimum, result)))
            key = self._try_largest_hit(plan, filled).landed if field.pass_or_fail else result
            chance_so_far, _ = merged.get(key, (0, filled))
            merged[key] = chance_so_far + chance, filled
        return list(merged.values())

    def _misses_whatever_the_damage(self, plan: Plan, inputs: Inputs) -> bool:
        outcome = self._try_largest_hit(plan, inputs)
        return not outcome.landed and outcome.pools == self._unhurt_target.pools

    def _try_largest_hit(self, plan: Plan, inputs: Inputs) -> Outcome[Any]:
        action = AttackOutcome(plan.action, json.dumps(inputs), _LARGEST_HIT).to_action(self._ruleset)
        return self._ruleset.resolve(self._unhurt_target, action, self._attacker)


def _with_value(inputs: Inputs, field: PromptField, value: JsonValue) -> Inputs:
    copy: dict[str, Any] = deepcopy(inputs)
    *outer_keys, key = field.path
    innermost = copy
    for outer_key in outer_keys:
        innermost = innermost.setdefault(outer_key, {})
    innermost[key] = value
    return copy
