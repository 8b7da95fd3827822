"""Every way that one attack can fall on one target, with its chance. It asks the ruleset's plan, as the window does."""

import json
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from functools import reduce
from typing import Any, NamedTuple

from pydantic import JsonValue

from gritkeeper.dice.odds import MAX_RESULTS, TOO_MANY, Amounts, as_hit, odds, throw_odds
from gritkeeper.domain.damage.notation import parse
from gritkeeper.domain.profile import Attack
from gritkeeper.domain.ruleset.actions import Outcome, Target
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.modifiers import StatModifier
from gritkeeper.domain.ruleset.prompts import IncomingHit, Plan, PromptField
from gritkeeper.domain.values import MAX_NUMBER, Inputs, Refusal, Value

AnyTarget = Target[Any, Any]
_HUGE: Amounts = ((MAX_NUMBER, None),)


class AttackOutcome(NamedTuple):
    """An action with all its rolls made. It is hashable, so that it can name a column of a table."""

    action: str
    inputs: str  # as JSON
    amounts: Amounts
    inflicts: str = ""

    def value(self, ruleset: AnyRuleset) -> Value:
        inputs = json.loads(self.inputs) | {"hit": as_hit(self.amounts)}
        return ruleset.actions[self.action].model.model_validate(inputs)


class AttackOutcomes(NamedTuple):
    chances: dict[AttackOutcome, float]
    guess: str = ""  # that the chances rest on
    lacks: str = ""  # what the statblocks do not say, so that it is taken to hit
    empty_pool: str = ""  # the attacker's pool of dice in words, if it has none to roll
    is_narrowed: bool = False  # the guess gives no chance to something that could happen


class _Way(NamedTuple):
    chance: float
    plan: Plan
    inputs: Inputs


class _Unknown(Exception):
    pass


def blows(
    ruleset: AnyRuleset,
    target: AnyTarget,
    attack: Attack,
    attacker: AnyTarget,
    is_sure: bool = False,
    known: dict[str, AttackOutcomes] | None = None,
    most: int = 5 * MAX_RESULTS,
) -> AttackOutcomes:
    """One that `is_sure` is plain damage, with no roll to hit or defend. Raises Refusal past `most` ways to fall.

    `known` keeps those of this attack on this target: many of their states ask for the same rolls.
    """
    asker, known = _Asker(ruleset, target, attack, attacker), {} if known is None else known
    chosen = [asker.direct()] if is_sure else list(asker.chosen(1, {}))
    rolls = [(inputs, [(each.path, each.roll, each.start) for each in plan.fields]) for _, plan, inputs in chosen]
    key = repr((rolls, target.stat_modifiers))
    if key not in known:
        try:
            chances = asker.chances([way for each in chosen for way in asker.filled(each)], most)
            known[key] = AttackOutcomes(
                chances, asker.guess, empty_pool=asker.empty_pool, is_narrowed=asker.is_narrowed
            )
        except _Unknown as unknown:
            known[key] = AttackOutcomes(asker.chances([asker.direct()], most), lacks=str(unknown))
    return known[key]


class _Asker:
    def __init__(self, ruleset: AnyRuleset, target: AnyTarget, attack: Attack, attacker: AnyTarget) -> None:
        self._ruleset, self._target, self._attack, self._attacker = ruleset, target, attack, attacker
        modifying = tuple(each for each in target.conditions if isinstance(each.modifier, StatModifier))
        self._unhurt = replace(target, pools=ruleset.initial_pools(target.stats), conditions=modifying)
        self.guess = self.empty_pool = ""
        self.is_narrowed = False

    def direct(self) -> _Way:
        """Return the way of a hit with no roll to hit or to defend. The target's game still rules on its condition."""
        plan = self._ruleset.plan(self._target, IncomingHit(None, {}, self._attack, self._attacker, direct=True))
        return _Way(1, plan._replace(fields=()), plan.inputs)

    def chosen(self, chance: float, inputs: Inputs) -> Iterator[_Way]:
        """A choice is the usual one, or else each by its chance."""
        plan = self._ruleset.plan(self._target, IncomingHit(None, inputs, self._attack, self._attacker))
        self.guess = plan.guess or self.guess
        if not plan.answers:
            yield _Way(chance, plan, plan.inputs | inputs)
        usual = [each._replace(chance=1) for each in plan.answers.values() if each.is_default]
        answers = usual or [each for each in plan.answers.values() if each.chance]
        self.is_narrowed |= bool(plan.guess) and not usual and len(answers) < len(plan.answers)
        for answer in answers:
            yield from self.chosen(
                chance * answer.chance / sum(each.chance for each in answers), inputs | answer.inputs
            )

    def filled(self, way: _Way) -> list[_Way]:
        """A roll is every result, and any other blank is what the prompt starts with."""
        ways, plan = [way], way.plan
        for blank in sorted(plan.fields, key=lambda blank: blank.roll is not None):
            ways = [
                _Way(each.chance * share, plan, given)
                for each in ways
                for share, given in self._fill(plan, blank, each.inputs)
            ]
        return ways

    def chances(self, ways: list[_Way], most: int) -> dict[AttackOutcome, float]:
        found: dict[AttackOutcome, float] = {}
        for chance, plan, inputs in ways:
            rolls = odds(parse(self._attack.formula), bool(plan.explosions))
            if inputs and self._misses(plan, inputs):
                rolls = (rolls[0]._replace(chance=1),)
            if len(found) + len(rolls) > most:
                raise Refusal(TOO_MANY)
            for roll in rolls:
                given = json.dumps(
                    inputs | ({plan.explosions: roll.explosions} if roll.explosions else {}), sort_keys=True
                )
                blow = AttackOutcome(plan.action, given, roll.amounts, self._attack.condition * plan.inflicts)
                found[blow] = found.get(blow, 0) + chance * roll.chance
        return found

    def _fill(self, plan: Plan, blank: PromptField, inputs: Inputs) -> list[tuple[float, Inputs]]:
        if blank.roll is None:
            if blank.start is None and not (blank.empty or blank.idle):
                raise _Unknown(blank.label)
            return [(1, inputs if blank.start is None else _with(inputs, blank, blank.start))]
        if blank.rolled_by == "attacker" and not blank.roll.dice:
            self.empty_pool = plan.note or "0 dice"
        alike: dict[object, tuple[float, Inputs]] = {}
        for chance, result in throw_odds(blank.roll):
            given = _with(inputs, blank, min(blank.maximum, max(blank.minimum, result)))
            kind = self._probe(plan, given).landed if blank.pass_or_fail else result
            alike[kind] = alike.get(kind, (0, given))[0] + chance, given
        return list(alike.values())

    def _misses(self, plan: Plan, inputs: Inputs) -> bool:
        """Whatever the damage."""
        outcome = self._probe(plan, inputs)
        return not outcome.landed and outcome.pools == self._unhurt.pools

    def _probe(self, plan: Plan, inputs: Inputs) -> Outcome[Any]:
        action = AttackOutcome(plan.action, json.dumps(inputs), _HUGE).value(self._ruleset)
        return self._ruleset.resolve(self._unhurt, action, self._attacker)


def _with(inputs: Inputs, blank: PromptField, value: JsonValue) -> Inputs:
    given: dict[str, Any] = deepcopy(inputs)
    *outer, key = blank.path
    reduce(lambda inner, step: inner.setdefault(step, {}), outer, given)[key] = value
    return given
