"""Modifiers: amounts that are added to a stat, and resistances to a type of damage."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from gritkeeper.domain.damage.hit import DamageType
from gritkeeper.domain.values import Name, NonNegative, Signed, Value, copy_with, is_none

MAX_MODIFIERS = 20  # of one condition, item or phase
DAMAGE_DEALT, TO_HIT = "damage", "to_hit"  # the ids of two stats that are in no statblock, and only ever modified
ResistanceKind = Literal["resist", "vulnerable", "immune"]


class EffectError(ValueError):
    """A text is no effect, or names a stat that the game lacks. The message is a sentence for the GM."""


class StatModifier(Value):
    stat: Name  # as the GM wrote it, until `with_stat_ids` replaces that with the stat's id
    amount: Signed


class Resistance(Value):
    kind: ResistanceKind
    type: DamageType
    percent: NonNegative | None = Field(None, exclude_if=is_none)  # if None, the damage is halved or doubled


Modifier = StatModifier | Resistance
Modifiers = Annotated[tuple[Modifier, ...], Field(max_length=MAX_MODIFIERS)]


class ActiveModifier(NamedTuple):
    source: str  # the name of the condition, the item or the phase
    modifier: Modifier


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def is_helpful(modifiers: Iterable[Modifier]) -> bool | None:
    """Return True if all the modifiers help, False if any harms, and None if there are none."""
    helps = [each.amount >= 0 if isinstance(each, StatModifier) else each.kind != "vulnerable" for each in modifiers]
    return all(helps) if helps else None


def describe_modifiers(modifiers: Iterable[Modifier], labels: Mapping[str, str] = {}) -> str:
    """Return text such as "DR +2, resist fire". `labels` has the names of the stats, by id."""
    texts = []
    for modifier in modifiers:
        if isinstance(modifier, StatModifier):
            texts.append(f"{labels.get(modifier.stat, modifier.stat)} {signed(modifier.amount)}")
        else:
            percent = "" if modifier.percent is None else f" {modifier.percent}%"
            verb = "resist" if modifier.kind == "resist" else f"{modifier.kind} to"
            texts.append(f"{verb} {modifier.type}{percent}")
    return ", ".join(texts)


def with_stat_id(modifier: StatModifier, labels: Mapping[str, str]) -> StatModifier:
    """Return the modifier with the id of the stat that it names, by its id, its label or one word of only one label."""
    if modifier.stat in labels:  # an id wins over another stat's label
        return modifier
    wanted = _words(modifier.stat)
    exact = [id_ for id_, label in labels.items() if wanted in (_words(id_), _words(label))]
    found = exact[:1] or [id_ for id_, label in labels.items() if len(wanted) == 1 and wanted[0] in _words(label)]
    if len(found) != 1:
        raise EffectError(f"“{modifier.stat}” is not a stat of this game. Its stats are {', '.join(labels.values())}.")
    return copy_with(modifier, stat=found[0])


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())
