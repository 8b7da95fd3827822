"""Lists every outcome of one attack on one target, with its chance.

It asks the target's ruleset for its plan, as the window does, and answers in the GM's place. It branches at each
choice, then at each roll that the plan asks for, and last at the damage dice. Each leaf is one `AttackOutcome`.
To keep the leaves few, results that only decide hit or miss are merged, and a miss does not branch on damage.
A critical hit's second dice are added to the damage, and types that make no difference to the target are dropped.
"""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

from pydantic import JsonValue

from gritkeeper.dice.odds import (
    MAX_RESULTS,
    TOO_MANY_RESULTS,
    Amounts,
    RollResult,
    formula_odds,
    hit_from_amounts,
    roll_spec_odds,
)
from gritkeeper.dice.rolling import dice_only
from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.damage.hit import Hit, halved_hit, merge_parts
from gritkeeper.domain.damage.notation import Formula, parse_formula
from gritkeeper.domain.effects.modifiers import DAMAGE_DEALT
from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.defences import with_damage_modifiers
from gritkeeper.domain.ruleset.parts.forecast_hints import SimplestHit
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
    # The same outcomes as two rolls: a group for each result of the first, from the lowest, with each outcome's chance.
    groups: Sequence[Sequence[tuple[AttackOutcome, float]]] = ()
    is_damage_first: bool = False  # the first is the damage, and not the roll to hit or to defend
    shares_roll: bool = False  # all the targets of an area share the roll to hit


class DefenderChoice(NamedTuple):
    """Something that the target chooses in place of the default: an answer to the plan, or the value of a field."""

    answer: str = ""  # its label
    path: tuple[str, ...] = ()
    value: JsonValue = None


class _Branch(NamedTuple):
    """One way to answer a plan, so far."""

    chance: float
    plan: Plan
    inputs: Inputs


class _Verdict(NamedTuple):
    """What a plan's rolls decide, whatever the damage."""

    landed: bool
    is_critical: bool
    hit: SimplestHit


class OutcomeCache:
    """Many states call for the same rolls. One of these must serve only one attacker, attack, target and choice."""

    def __init__(self) -> None:
        self.outcomes: dict[str, AttackOutcomes] = {}
        self.verdicts: dict[str, dict[tuple[str, str], _Verdict]] = {}


class KnownOdds:
    """The outcomes of the attacks of one forecast, or of a series. `ForecastModel.odds` makes the keys."""

    def __init__(self) -> None:
        self.outcomes: dict[Hashable, AttackOutcomes] = {}
        self.caches = defaultdict[Hashable, OutcomeCache](OutcomeCache)
        self.count = 0  # of the single outcomes in them all
        self._numbers: dict[Hashable, int] = {}

    def number_of(self, key: Hashable) -> int:
        """Return a number to stand for a key that is slow to hash."""
        return self._numbers.setdefault(key, len(self._numbers))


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
    enumerator, hints = _Enumerator(ruleset, target, attack, attacker, limit), ruleset.forecast
    enumerator.choice, enumerator.keeps_rolls = choice, keeps_rolls
    roots = enumerator.roots(always_hits)
    rolls = [(inputs, [(field.path, field.roll, field.initial) for field in plan.fields]) for _, plan, inputs in roots]
    state = hints.roll_state_key(target) if hints.judges_rolls_before_damage else [each for _, each in target.modifiers]
    state_text = repr((state, attacker.stat_modifiers))
    if (key := repr(rolls) + state_text) not in cache.outcomes:
        enumerator.verdicts = cache.verdicts.setdefault(state_text, {})
        try:
            chances = enumerator.chances(roots, always_hits)
        except _MissingInputError as missing:
            chances = enumerator.chances(enumerator.roots(always_hits=True), always_hits=True)
            cache.outcomes[key] = enumerator.with_groups(AttackOutcomes(chances, missing_input=str(missing)))
        else:
            notes = enumerator.guess, enumerator.guess_excludes_answer, enumerator.empty_pool
            cache.outcomes[key] = enumerator.with_groups(AttackOutcomes(chances, *notes))
    return cache.outcomes[key]


class _Enumerator:
    def __init__(self, ruleset: AnyRuleset, target: AnyTarget, attack: Attack, attacker: AnyTarget, limit: int) -> None:
        self._ruleset, self._attack, self._attacker = ruleset, attack, attacker
        self._target = replace(target, needs_receipt=False)
        self._hints, self._formula, self._limit = ruleset.forecast, parse_formula(attack.formula), limit
        self._damage_modifiers = [each.amount for each in attacker.stat_modifiers if each.stat == DAMAGE_DEALT]
        self.guess = self.empty_pool = ""  # these three are noted on the way, for `AttackOutcomes`
        self.guess_excludes_answer = self.keeps_rolls = False
        self.choice: DefenderChoice | None = None
        self.verdicts: dict[tuple[str, str], _Verdict] = {}  # by the action and its inputs
        self._groups: list[list[tuple[AttackOutcome, float]]] = []
        self._shares_roll = False

    def with_groups(self, outcomes: AttackOutcomes) -> AttackOutcomes:
        """Return the outcomes with the groups that the last call of `chances` found."""
        is_damage_first = self._hints.plan_reads_damage
        return outcomes._replace(groups=self._groups, is_damage_first=is_damage_first, shares_roll=self._shares_roll)

    def roots(self, always_hits: bool, hit: Hit | None = None) -> list[_Branch]:
        """Return a branch for each plan. One that always hits has no roll to hit, and keeps only what has an answer."""
        if not always_hits:
            return list(self._branch_on_choices(1, {}, hit))
        plan = self._ruleset.plan(self._target, IncomingHit(hit, {}, self._attack, self._attacker, direct=True))
        fields = tuple(field for field in plan.fields if field.roll or field.initial is not None)
        return [_Branch(1, plan._replace(fields=fields), plan.inputs)]

    def chances(self, roots: list[_Branch], always_hits: bool) -> dict[AttackOutcome, float]:
        chances: dict[AttackOutcome, float] = {}
        rolled = [field for root in roots for field in root.plan.fields if field.roll]
        self._groups, self._shares_roll = [], bool(rolled) and all(field.shared for field in rolled)
        if not self._hints.plan_reads_damage:
            self._branch_on_damage(chances, roots, None)
            return chances
        for roll in formula_odds(self._formula):
            self._groups.append([])
            self._branch_on_damage(chances, self.roots(always_hits, hit_from_amounts(roll.amounts)), roll)
        return chances

    def _branch_on_choices(self, chance: float, inputs: Inputs, hit: Hit | None) -> Iterator[_Branch]:
        """Take the default answer to each choice, or where there is none, every answer that has a chance."""
        plan = self._ruleset.plan(self._target, IncomingHit(hit, inputs, self._attack, self._attacker))
        self.guess = plan.guessed_rule or self.guess
        if not plan.answers:
            yield _Branch(chance, plan, plan.inputs | inputs)
        defaults = [answer._replace(weight=1) for answer in plan.answers.values() if answer.is_default]
        if self.choice and self.choice.answer in plan.answers:
            defaults = [plan.answers[self.choice.answer]._replace(weight=1)]
        answers = defaults or [answer for answer in plan.answers.values() if answer.weight]
        if plan.guessed_rule and not defaults and len(answers) < len(plan.answers):
            self.guess_excludes_answer = True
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
        if self.choice and self.choice.path == field.path:
            return [(1, _with_value(inputs, field, self.choice.value))]
        if field.roll is None:
            if field.initial is None and not (field.if_empty or field.is_inactive):
                raise _MissingInputError(field.label)
            return [(1, inputs if field.initial is None else _with_value(inputs, field, field.initial))]
        if field.rolled_by == "attacker" and not field.roll.dice:
            self.empty_pool = plan.note or "0 dice"
        merged: dict[object, tuple[float, Inputs]] = {}
        for chance, result in roll_spec_odds(field.roll):
            filled = _with_value(inputs, field, min(field.maximum, max(field.minimum, result)))
            verdict = self._judge(plan, filled) if field.pass_or_fail else None
            key = (verdict.landed, verdict.is_critical) if verdict else result
            chance_so_far, _ = merged.get(key, (0, filled))
            merged[key] = chance_so_far + chance, filled
        return list(merged.values())

    def _judge(self, plan: Plan, inputs: Inputs) -> _Verdict:
        if (key := (plan.action, json.dumps(inputs))) not in self.verdicts:
            self.verdicts[key] = self._try_rolls(plan, inputs, key[1])
        return self.verdicts[key]

    def _try_rolls(self, plan: Plan, inputs: Inputs, inputs_json: str) -> _Verdict:
        hints, is_before_damage = self._hints, self._hints.judges_rolls_before_damage
        target, amounts = (self._target, ()) if is_before_damage else (self._unhurt_target, _LARGEST_HIT)
        action = AttackOutcome(plan.action, inputs_json, amounts).to_action(self._ruleset)
        outcome = self._ruleset.resolve(target, action, self._attacker)
        if self.keeps_rolls:
            return _Verdict(outcome.landed, outcome.is_critical, SimplestHit(plan.action, inputs))
        if is_before_damage:
            return _Verdict(outcome.landed, outcome.is_critical, hints.simplest_hit(plan.action, inputs, outcome))
        is_stopped = not outcome.landed and outcome.pools == target.pools
        simplest = SimplestHit(plan.action, hints.simplest_inputs(inputs), "none" if is_stopped else "all")
        return _Verdict(outcome.landed, False, simplest)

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
            verdict = self._judge(plan, inputs) if inputs else _Verdict(True, False, SimplestHit(plan.action, {}))
            (action, simplest, damage), rolls = verdict.hit, self._damage_rolls(plan, verdict, known)
            if len(chances) + len(rolls) > self._limit:
                raise Refusal(TOO_MANY_RESULTS)
            inflicts = self._attack.condition if plan.applies_condition and damage != "half" else ""
            inputs_json = json.dumps(simplest, sort_keys=True)
            if not known:
                self._groups.append([])
            for roll in rolls:
                explosions = {plan.explosions_input: roll.explosions}
                text = json.dumps(simplest | explosions, sort_keys=True) if roll.explosions else inputs_json
                amounts = _amounts_of(halved_hit(hit_from_amounts(roll.amounts))) if damage == "half" else roll.amounts
                outcome = AttackOutcome(action, text, amounts, inflicts)
                chances[outcome] = chances.get(outcome, 0) + chance * roll.chance
                self._groups[-1].append((outcome, chance * roll.chance))

    def _damage_rolls(self, plan: Plan, verdict: _Verdict, known: RollResult | None) -> Sequence[RollResult]:
        """Return the ways that the damage can fall, with the attacker's modifiers and a critical hit's dice."""
        damage = verdict.hit.damage
        if damage == "none" and self._hints.judges_rolls_before_damage:
            return [RollResult(known.chance if known else 1, (), 0)]
        is_halved = damage != "none" and not verdict.landed
        formula = self._formula if known or (is_halved and len(self._parts) > 1) else self._simplest_formula
        rolls = (known,) if known else formula_odds(formula, bool(plan.explosions_input))
        if damage == "none":
            rolls = (rolls[0]._replace(chance=1),)  # any one roll stands for them all
        if not (verdict.is_critical and plan.extra_dice_input and (extra := dice_only(formula))):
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


def _amounts_of(hit: Hit) -> Amounts:
    return tuple((min(MAX_NUMBER, part.amount), " ".join(part.type_and_tags) or None) for part in hit)


def _sum_of(first: RollResult, second: RollResult) -> RollResult:
    """Return a roll with a critical hit's dice added. A hit of which a penalty has left no part gets none."""
    hit = merge_parts(hit_from_amounts(first.amounts + second.amounts)) if first.amounts else ()
    return RollResult(first.chance * second.chance, _amounts_of(hit), first.explosions)


def _with_value(inputs: Inputs, field: PromptField, value: JsonValue) -> Inputs:
    copy: dict[str, Any] = dict(inputs)
    *outer_keys, key = field.path
    innermost = copy
    for outer_key in outer_keys:
        inner = innermost[outer_key] = dict(innermost.get(outer_key, {}))
        innermost = inner
    innermost[key] = value
    return copy
