"""Lists every outcome of one attack on one target, with its chance.

It asks the target's ruleset for its plan, as the window does, and answers in the GM's place. It branches at each
choice, then at each roll that the plan asks for, and last at the damage dice. Each leaf is one `AttackOutcome`.
To keep the leaves few, results that only decide hit or miss are merged, and a miss does not branch on damage.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from pydantic import JsonValue

from gritkeeper.dice.odds import (
    MAX_RESULTS,
    TOO_MANY_RESULTS,
    Amounts,
    RollResult,
    hit_from_amounts,
    roll_spec_odds,
)
from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.damage.hit import Hit
from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.parts.forecast_hints import SimplestHit
from gritkeeper.domain.ruleset.prompts import IncomingHit, Plan, PromptField
from gritkeeper.domain.values import MAX_NUMBER, Inputs, Refusal, copy_with
from gritkeeper.forecast.rolls.attack_outcomes import AttackOutcome, AttackOutcomes, DefenderChoice, JudgedRolls
from gritkeeper.forecast.rolls.damage_rolls import DamageRolls, halved
from gritkeeper.forecast.rolls.known_odds import OutcomeCache

_LARGEST_HIT: Amounts = ((MAX_NUMBER, None),)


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
    cache: OutcomeCache | None = None,
    limit: int = 5 * MAX_RESULTS,
    choice: DefenderChoice | None = None,
    keeps_rolls: bool = False,
) -> AttackOutcomes:
    """Return the attack's outcomes, or raise Refusal if there are more than `limit`.

    With `keeps_rolls`, each outcome keeps its rolls and its whole damage, so that its receipt is the one at the table.
    """
    cache = cache or OutcomeCache()
    if attacker.profile and attacker.profile.player_rolls_dice:  # a forecast rolls them, and so sees what they show
        attacker = replace(attacker, profile=copy_with(attacker.profile, rolls_own=False))
    enumerator, hints = _Enumerator(ruleset, target, attack, attacker, limit, choice, keeps_rolls), ruleset.forecast
    roots = enumerator.roots(always_hits)
    rolls = [(inputs, [(field.path, field.roll, field.initial) for field in plan.fields]) for _, plan, inputs in roots]
    state = hints.roll_state_key(target) if hints.judges_rolls_before_damage else [each for _, each in target.modifiers]
    state_text = repr((state, attacker.stat_modifiers))
    if (key := repr(rolls) + state_text) not in cache.outcomes:
        cache.outcomes[key] = enumerator.outcomes(roots, always_hits, cache.judged.setdefault(state_text, {}))
    return cache.outcomes[key]


class _Enumerator:
    def __init__(
        self,
        ruleset: AnyRuleset,
        target: AnyTarget,
        attack: Attack,
        attacker: AnyTarget,
        limit: int,
        choice: DefenderChoice | None,
        keeps_rolls: bool,
    ) -> None:
        self._ruleset, self._hints, self._attack, self._attacker = ruleset, ruleset.forecast, attack, attacker
        self._target = replace(target, needs_receipt=False)
        self._limit, self._choice, self._keeps_rolls = limit, choice, keeps_rolls
        self._damage = DamageRolls(ruleset, self._target, attack, attacker, limit)
        self._judged: dict[tuple[str, str], JudgedRolls] = {}  # by the action and its inputs
        # The rest are noted on the way, for `AttackOutcomes`.
        self._guess = self._empty_pool = ""
        self._guess_excludes_answer = self._shares_roll = False
        self._groups: list[list[tuple[AttackOutcome, float]]] = []

    def outcomes(
        self, roots: list[_Branch], always_hits: bool, judged: dict[tuple[str, str], JudgedRolls]
    ) -> AttackOutcomes:
        """Return the outcomes under these roots. `judged` has the rolls that have been tried, and gains the others."""
        self._judged = judged
        try:
            chances = self._chances(roots, always_hits)
            outcomes = AttackOutcomes(chances, self._guess, self._guess_excludes_answer, self._empty_pool)
        except _MissingInputError as missing:
            chances = self._chances(self.roots(always_hits=True), always_hits=True)
            outcomes = AttackOutcomes(chances, missing_input=str(missing))
        is_damage_first = self._hints.plan_reads_damage
        return outcomes._replace(groups=self._groups, is_damage_first=is_damage_first, shares_roll=self._shares_roll)

    def roots(self, always_hits: bool, hit: Hit | None = None) -> list[_Branch]:
        """Return a branch for each plan. One that always hits has no roll to hit, and keeps only what has an answer."""
        if not always_hits:
            return list(self._branch_on_choices(1, {}, hit))
        plan = self._ruleset.plan(self._target, IncomingHit(hit, {}, self._attack, self._attacker, direct=True))
        fields = tuple(field for field in plan.fields if field.roll or field.initial is not None)
        return [_Branch(1, plan._replace(fields=fields), plan.inputs)]

    def _chances(self, roots: list[_Branch], always_hits: bool) -> dict[AttackOutcome, float]:
        chances: dict[AttackOutcome, float] = {}
        rolled = [field for root in roots for field in root.plan.fields if field.roll]
        self._groups, self._shares_roll = [], bool(rolled) and all(field.shared for field in rolled)
        if not self._hints.plan_reads_damage:
            self._branch_on_damage(chances, roots, None)
            return chances
        for roll in self._damage.as_written():
            self._groups.append([])
            self._branch_on_damage(chances, self.roots(always_hits, hit_from_amounts(roll.amounts)), roll)
        return chances

    def _branch_on_choices(self, chance: float, inputs: Inputs, hit: Hit | None) -> Iterator[_Branch]:
        """Take the default answer to each choice, or where there is none, every answer that has a chance."""
        plan = self._ruleset.plan(self._target, IncomingHit(hit, inputs, self._attack, self._attacker))
        self._guess = plan.guessed_rule or self._guess
        if not plan.answers:
            yield _Branch(chance, plan, plan.inputs | inputs)
        defaults = [answer._replace(weight=1) for answer in plan.answers.values() if answer.is_default]
        if self._choice and self._choice.answer in plan.answers:
            defaults = [plan.answers[self._choice.answer]._replace(weight=1)]
        answers = defaults or [answer for answer in plan.answers.values() if answer.weight]
        if plan.guessed_rule and not defaults and len(answers) < len(plan.answers):
            self._guess_excludes_answer = True
        total_weight = sum(answer.weight for answer in answers)
        for answer in answers:
            yield from self._branch_on_choices(chance * answer.weight / total_weight, inputs | answer.inputs, hit)

    def _branch_on_fields(self, root: _Branch) -> list[_Branch]:
        """Give each field that has no dice its default, and then branch on every result of each one that has.

        A roll that only passes or fails comes last, since what it needs may depend on another.
        """
        branches, plan = [root], root.plan
        for field in sorted(plan.fields, key=lambda field: (field.roll is not None, field.pass_or_fail)):
            if field.roll and len(branches) * len(roll_spec_odds(field.roll)) > self._limit:
                raise Refusal(TOO_MANY_RESULTS)
            branches = [
                _Branch(branch.chance * chance, plan, inputs)
                for branch in branches
                for chance, inputs in self._ways_to_fill(plan, field, branch.inputs)
            ]
        return branches

    def _ways_to_fill(self, plan: Plan, field: PromptField, inputs: Inputs) -> list[tuple[float, Inputs]]:
        """Return the inputs with each value that the field can take, after the chance of that value."""
        if self._choice and self._choice.path == field.path:
            return [(1, _with_value(inputs, field, self._choice.value))]
        if field.roll is None:
            if field.initial is None and not (field.if_empty or field.is_inactive):
                raise _MissingInputError(field.label)
            return [(1, inputs if field.initial is None else _with_value(inputs, field, field.initial))]
        if field.rolled_by == "attacker" and not field.roll.dice:
            self._empty_pool = plan.note or "0 dice"
        merged: dict[object, tuple[float, Inputs]] = {}
        for chance, result in roll_spec_odds(field.roll):
            filled = _with_value(inputs, field, min(field.maximum, max(field.minimum, result)))
            judged = self._judge(plan, filled) if field.pass_or_fail else None
            key = (judged.landed, judged.is_critical) if judged else result
            chance_so_far, _ = merged.get(key, (0, filled))
            merged[key] = chance_so_far + chance, filled
        return list(merged.values())

    def _judge(self, plan: Plan, inputs: Inputs) -> JudgedRolls:
        if (key := (plan.action, json.dumps(inputs))) not in self._judged:
            self._judged[key] = self._try_rolls(plan, inputs, key[1])
        return self._judged[key]

    def _try_rolls(self, plan: Plan, inputs: Inputs, inputs_json: str) -> JudgedRolls:
        hints, is_before_damage = self._hints, self._hints.judges_rolls_before_damage
        target, amounts = (self._target, ()) if is_before_damage else (self._unhurt_target, _LARGEST_HIT)
        action = AttackOutcome(plan.action, inputs_json, amounts).to_action(self._ruleset)
        outcome = self._ruleset.resolve(target, action, self._attacker)
        if self._keeps_rolls:
            return JudgedRolls(outcome.landed, outcome.is_critical, SimplestHit(plan.action, inputs))
        if is_before_damage:
            return JudgedRolls(outcome.landed, outcome.is_critical, hints.simplest_hit(plan.action, inputs, outcome))
        is_stopped = not outcome.landed and outcome.pools == target.pools
        simplest = SimplestHit(plan.action, hints.simplest_inputs(inputs), "none" if is_stopped else "all")
        return JudgedRolls(outcome.landed, False, simplest)

    @cached_property
    def _unhurt_target(self) -> AnyTarget:
        target = self._target
        modifying = tuple(condition for condition in target.conditions if condition.effect.modifiers)
        unhurt = self._ruleset.initial_pools(target.stats)
        pools = copy_with(unhurt, phase=target.pools.phase, set_aside=target.pools.set_aside)
        return replace(target, pools=pools, conditions=modifying)

    def _branch_on_damage(
        self, chances: dict[AttackOutcome, float], roots: list[_Branch], known: RollResult | None
    ) -> None:
        """Add the leaves under these roots to `chances`. `known` is the damage, if that has been rolled first."""
        for chance, plan, inputs in (branch for root in roots for branch in self._branch_on_fields(root)):
            judged = self._judge(plan, inputs) if inputs else JudgedRolls(True, False, SimplestHit(plan.action, {}))
            (action, simplest, damage), rolls = judged.hit, self._damage.after(plan, judged, known)
            if len(chances) + len(rolls) > self._limit:
                raise Refusal(TOO_MANY_RESULTS)
            inflicts = self._attack.condition if plan.applies_condition and damage != "half" else ""
            inputs_json = json.dumps(simplest, sort_keys=True)
            if not known:
                self._groups.append([])
            for roll in rolls:
                explosions = {plan.explosions_input: roll.explosions}
                text = json.dumps(simplest | explosions, sort_keys=True) if roll.explosions else inputs_json
                amounts = halved(roll.amounts) if damage == "half" else roll.amounts
                outcome = AttackOutcome(action, text, amounts, inflicts)
                chances[outcome] = chances.get(outcome, 0) + chance * roll.chance
                self._groups[-1].append((outcome, chance * roll.chance))


def _with_value(inputs: Inputs, field: PromptField, value: JsonValue) -> Inputs:
    copy: dict[str, Any] = dict(inputs)
    *outer_keys, key = field.path
    innermost = copy
    for outer_key in outer_keys:
        inner = innermost[outer_key] = dict(innermost.get(outer_key, {}))
        innermost = inner
    innermost[key] = value
    return copy
