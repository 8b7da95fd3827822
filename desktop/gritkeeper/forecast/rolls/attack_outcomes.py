"""The outcomes of one attack on one target, and the words for an attack whose outcomes cannot be known."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from pydantic import JsonValue

from gritkeeper.dice.odds import Amounts, hit_from_amounts
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.parts.forecast_hints import SimplestHit
from gritkeeper.domain.values import Refusal, Value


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


class JudgedRolls(NamedTuple):
    """What a plan's rolls decide, whatever the damage."""

    landed: bool
    is_critical: bool
    hit: SimplestHit


def describe_missing_input(attack_name: str, label: str) -> str:
    return f"{attack_name} is taken always to hit, since nothing gives its {label}."


def refusal_with_cause(statement: str, cause: Refusal) -> Refusal:
    """Return a refusal that makes the statement and gives the cause, which may be a sentence or only a clause."""
    return Refusal(f"{statement}. {cause}" if str(cause).endswith(".") else f"{statement}: {cause}.")
