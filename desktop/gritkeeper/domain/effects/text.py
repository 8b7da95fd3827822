"""Parses a condition as a GM writes it, such as `Hardlight: DR +2, 2 rounds`.

After the name comes a colon or a comma, and then the details: clauses, in any order, with commas between them.
"""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from pydantic import ValidationError

from gritkeeper.domain.damage.hit import TYPE_WORD_PATTERN
from gritkeeper.domain.damage.notation import NotationError, parse_points
from gritkeeper.domain.effects.effect import NO_EFFECT, Effect
from gritkeeper.domain.effects.modifiers import EffectError, Modifiers
from gritkeeper.domain.names import join_nonempty, pluralize
from gritkeeper.domain.validation_messages import validation_messages
from gritkeeper.domain.values import NonNegative, Positive, Value

MAX_TEXT_LENGTH = 300
MODIFIERS_EXAMPLE = "DR +2, damage +1, resist fire"
DETAILS_EXAMPLE = f"{MODIFIERS_EXAMPLE}, 1d6 fire each turn, heals 2 each turn, 2 rounds, save ends, concentration"
_AMOUNT, _EACH_TURN = r"(?P<amount>[-+−–] ?\d+)%?", r" (?:each|every|a|per) (?:turn|round)"
_DICE_AFTER_NAME = re.compile(r"^([^:,]+?) (\(?(?:\d*[dw]|\d+[kt])\d[^:,]*)(?=,|$)", re.IGNORECASE)
_DURATION_AFTER_NAME = re.compile(r"^([^:,]+?) ((?:for )?[1-9]\d{0,3} (?:turn|round)s?)(?=,|$)")  # "Slowed 1 turn"
_RESISTANCE = r"(?P<kind>resist|vulnerable|immune)(?:s|ant|ance)?(?: to)?"


def _stat_modifier(match: re.Match[str]) -> dict[str, Any]:
    sign, digits = match["amount"][0], match["amount"][1:]
    return {"modifier": {"stat": match["stat"], "amount": int(digits) if sign == "+" else -int(digits)}}


def _healing(match: re.Match[str]) -> dict[str, Any]:
    if re.search(r"\btemp(?:orary)?\b", match[1], re.IGNORECASE):
        raise EffectError("An effect cannot give temporary health. Give that as damage of its own, such as +5 temp.")
    return {"healing": match[1]}


def _resistance(match: re.Match[str]) -> dict[str, Any]:
    percent = match["percent"] and int(match["percent"])
    return {"modifier": {"kind": match["kind"].lower(), "type": match["type"], "percent": percent}}


# Each pattern has a function that returns the fields that it sets. The first pattern that fits the clause is used.
_CLAUSES: Mapping[str, Callable[[re.Match[str]], dict[str, Any]]] = {
    r"(?:for )?(\d+) turns?": lambda match: {"turns": int(match[1])},
    r"(?:for )?(\d+) rounds?": lambda match: {"rounds": int(match[1])},
    r"this round": lambda match: {"rounds": 0},
    r"(.*?) ?save ends": lambda match: {"save": match[1]},
    r"concentrat(?:ion|ing)": lambda match: {"sustained": "concentrating"},
    r"until (?:its |the )?source falls": lambda match: {"sustained": "standing"},
    r"secret|shown": lambda match: {"shown": match[0].lower() == "shown"},
    rf"{_RESISTANCE} (?P<type>{TYPE_WORD_PATTERN})(?: damage)?(?: (?P<percent>\d+) ?%)?": _resistance,
    rf"(?:heals? |\+)(.+){_EACH_TURN}": _healing,
    r"heals? (.+)": _healing,
    rf"(.+){_EACH_TURN}": lambda match: {"damage": match[1]},
    rf"(?P<stat>[^\W\d]\D*?) ?{_AMOUNT}": _stat_modifier,
    rf"{_AMOUNT} (?:to (?!hit$))?(?P<stat>\D+)": _stat_modifier,
    rf"(?!.*\b\d*[dw]\d+\b)(?P<stat>[^\W\d].*) {_AMOUNT}": _stat_modifier,  # a stat may have digits, but no dice
}


class Details(Value):
    """What the clauses after a condition's name say."""

    effect: Effect = NO_EFFECT
    turns: Positive | None = None
    rounds: NonNegative | None = None
    shown: bool | None = None  # whether the players see it

    def describe(self, labels: Mapping[str, str] = {}) -> str:
        """Return the details as `parse_details` reads them. `labels` has the names of the stats, by id."""
        turns = pluralize(self.turns, "turn") if self.turns else ""
        rounds = {None: "", 0: "this round"}.get(self.rounds, pluralize(self.rounds or 0, "round"))
        shown = {None: "", True: "shown", False: "secret"}[self.shown]
        return join_nonempty(", ", self.effect.describe(labels), turns, rounds, shown)


NO_DETAILS = Details.model_construct()


class ConditionText(NamedTuple):
    head: str  # the name, perhaps with an amount or a tag: "Bleeding 3"
    details: Details = NO_DETAILS


@lru_cache(256)
def parse_details(text: str) -> Details:
    """Parse clauses such as `DR +2, 2 rounds`, or raise EffectError. The stats keep the names that they were given."""
    if len(text) > MAX_TEXT_LENGTH:
        raise EffectError(f"That is too long: {MAX_TEXT_LENGTH} characters at most.")
    fields: dict[str, Any] = {}
    modifiers = []
    for clause in filter(None, (" ".join(clause.split()) for clause in re.split("[,;]", text))):
        found = _parse_clause(clause)
        if "modifier" in found:
            modifiers.append(found["modifier"])
        elif found.keys() & fields.keys() or {"turns", "rounds"} <= {*found, *fields}:
            raise EffectError(f"“{clause}” does not go with an earlier part of the effect.")
        else:
            fields |= found
    effect = {name: fields.pop(name) for name in Effect.model_fields if name in fields}
    try:
        return Details.model_validate({"effect": {"modifiers": modifiers, **effect}, **fields})
    except ValidationError as error:
        message = max(validation_messages(error), key=lambda message: "must be at" in message.text)
        raise EffectError(f"The effect's {message.path[-1]} {message.text.rstrip('.')}.") from None


def _parse_clause(clause: str) -> dict[str, Any]:
    for pattern, read in _CLAUSES.items():
        if match := re.fullmatch(pattern, clause, re.IGNORECASE):
            return read(match)
    raise EffectError(f"“{clause}” is not an effect. Some are: {DETAILS_EXAMPLE}.")


def parse_modifiers(text: str) -> Modifiers:
    """Parse clauses that may only be modifiers, as an item's or a phase's are, or raise EffectError."""
    details = parse_details(text)
    if details != Details(effect=Effect(modifiers=details.effect.modifiers)):
        raise EffectError(f"Only modifiers belong here, such as {MODIFIERS_EXAMPLE}.")
    return details.effect.modifiers


def _dice_as_tick(match: re.Match[str]) -> str:
    """Spell out "Burning 1d6", which ticks those dice. "Stunned 1d4 rounds" stays as it is."""
    try:
        is_tick = parse_points(match[2])[0].type is None
    except NotationError:
        is_tick = False
    return f"{match[1]}: {match[2]} each turn" if is_tick else match[0]


def parse_condition_text(text: str) -> ConditionText:
    """Split the text into a name and details. Raise EffectError if what follows a colon cannot be read."""
    text = _DICE_AFTER_NAME.sub(_dice_as_tick, text)
    text = _DURATION_AFTER_NAME.sub(r"\1: \2", text)
    head, colon, details = text.partition(":")
    if colon and head.strip():
        return ConditionText(head.strip(), parse_details(details))
    head, comma, details = text.partition(",")
    try:
        return ConditionText(head.strip(), parse_details(details)) if comma and head.strip() else ConditionText(text)
    except EffectError:
        return ConditionText(text)  # the comma is a part of the name


@lru_cache(256)
def read_condition_text(text: str) -> ConditionText:
    """Split a statblock's text into a name and details. If it cannot be read, all of it is the name of a reminder."""
    try:
        return parse_condition_text(text)
    except EffectError:
        return ConditionText(text)
