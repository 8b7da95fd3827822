"""The damage of pf2e, in which a part may be persistent, or splash on to those nearby."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gritkeeper.domain.damage.hit import MAGICAL
from gritkeeper.domain.damage.notation import NotationError, parse_formula
from gritkeeper.domain.ruleset.creature import NeutralAttack
from gritkeeper.exchange.parsing.imported_creature import ImportedCreature
from gritkeeper.exchange.readers.foundry.formulas import FormulaError, Lookup, Roll, evaluate, split_outside_brackets
from gritkeeper.exchange.readers.foundry.notes import add_guess, report

PHYSICAL_TYPES = ("bludgeoning", "piercing", "slashing")
DAMAGE_TYPES = {*PHYSICAL_TYPES, "acid", "cold", "electricity", "fire", "sonic", "force", "vitality", "void", "bleed"}
DAMAGE_TYPES |= {"mental", "poison", "spirit", "precision", "positive", "negative", "chaotic", "evil", "good", "lawful"}
_CATEGORIES = ("persistent", "splash", "precision", "healing")


class DamagePart(NamedTuple):
    roll: Roll
    type: str
    category: str = ""  # one of _CATEGORIES

    @classmethod
    def of(cls, roll: Roll, labels: Sequence[str]) -> "DamagePart":
        """The labels are its type and its category, in any order. Bleeding is always persistent."""
        type_ = next((each for each in labels if each.isalpha() and each not in (*_CATEGORIES, "untyped")), "")
        category = next((each for each in _CATEGORIES if each in labels), "persistent" if type_ == "bleed" else "")
        return cls(roll, type_[:40], category)

    def __str__(self) -> str:
        words = (self.category, self.type) if self.category == "persistent" else (self.type, self.category)
        return " ".join(filter(None, (str(self.roll), *words)))


def inline_parts(formula: str, look_up: Lookup) -> list[DamagePart]:
    """Return the parts of `(2d6+4)[fire],1d6[persistent,acid]`. Raise FormulaError if one cannot be worked out."""
    parts = []
    for piece in split_outside_brackets(formula.strip("{}"), ","):
        piece = piece.removeprefix(",").strip()
        outer = re.fullmatch(r"\((.*)\)(\[[^\[\]]*\])", piece)
        terms = [piece]
        if outer and "[" in outer[1]:  # `(2d6 + 2[splash])[acid]` has terms of two categories
            terms = [term + outer[2] for term in split_outside_brackets(outer[1], "+")]
        for term in terms:
            labels = re.findall(r"[a-z]+", " ".join(re.findall(r"\[([^\[\]]*)\]", term.lower())))
            parts.append(DamagePart.of(evaluate(term, look_up), labels))
    return parts


def adjusted(parts: list[DamagePart], amount: int) -> list[DamagePart]:
    """Return the parts with an elite or weak creature's change to the first that is dealt at once."""
    index = next((index for index, part in enumerate(parts) if not part.category), None)
    if index is None or not amount:
        return parts
    roll = parts[index].roll + amount
    roll = roll if roll.dice or roll.bonus > 0 else Roll((), 1)
    return [*parts[:index], parts[index]._replace(roll=roll), *parts[index + 1 :]]


def as_attack(
    creature: ImportedCreature, name: str, parts: Sequence[DamagePart], is_magical: bool = False
) -> NeutralAttack | None:
    """Return an attack with this damage, and no roll yet. Persistent damage becomes a condition that ticks."""
    at_once = [part for part in parts if part.category != "persistent"]
    written = []
    for roll, type_, category in at_once:
        type_ = type_ or (at_once[0].type if category == "precision" else "")
        written.append(f"{roll} {type_} {MAGICAL}" if is_magical and type_ in PHYSICAL_TYPES else f"{roll} {type_}")
    attack = NeutralAttack(name, " + ".join(each.strip() for each in written) or "0")
    persistent = [part for part in parts if part.category == "persistent"]
    try:
        parse_formula(attack.damage)
        for roll, type_, _ in persistent[:1]:
            parse_formula(tick := f"{roll} {type_}".strip())
            if len(tick) > 100 or tick.startswith(("0", "-")):
                raise FormulaError
            attack.ruleset_fields["condition"] = f"Persistent {type_ or 'damage'}: {tick} each turn"
    except (NotationError, FormulaError):
        report(creature, f"The damage of {name}", " plus ".join(map(str, parts)))
        return None
    for part in persistent[1:]:  # an attack gives one condition
        report(creature, f"More persistent damage of {name}", str(part))
    if any(part.category == "splash" for part in at_once):
        add_guess(creature, f"the splash of {name} is dealt to its target, and you deal it to those beside")
    return attack
