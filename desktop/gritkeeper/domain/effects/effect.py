"""An effect: all that a condition does besides what its name means in the game."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Annotated, Literal

from pydantic import AfterValidator

from gritkeeper.domain.damage.formula import format_terms
from gritkeeper.domain.damage.notation import Formula, FormulaText, HealingText, parse_formula, parse_healing
from gritkeeper.domain.effects.modifiers import Modifiers, describe_modifiers
from gritkeeper.domain.values import Label, Value, copy_with, omitted_while

Sustained = Literal["standing", "concentrating"]
SUSTAINED_TEXTS: Mapping[Sustained, str] = {"standing": "until its source falls", "concentrating": "concentration"}


def _one_part(parse: Callable[[str], Formula], text: str) -> str:
    if len(parse(text)) > 1:
        raise ValueError("takes one type of damage")
    return text


class Effect(Value):
    modifiers: Modifiers = omitted_while(())
    # Each tick deals the first of these, and heals the second.
    damage: Annotated[FormulaText, AfterValidator(partial(_one_part, parse_formula))] | None = omitted_while(None)
    healing: Annotated[HealingText, AfterValidator(partial(_one_part, parse_healing))] | None = omitted_while(None)
    save: Label | None = omitted_while(None)  # if it is set, a save ends the condition; it may name the roll
    sustained: Sustained | None = omitted_while(None)  # the condition lasts only while its source is this

    @property
    def has_own_ending(self) -> bool:
        """Whether it says how it ends, so that the catalogue's number of turns does not apply."""
        return self.save is not None or self.sustained is not None

    @property
    def healing_dice(self) -> str | None:
        """What a tick rolls to heal, if it rolls. That leaves out a percentage."""
        if not (self.healing and (part := parse_healing(self.healing)[0]).has_dice):
            return None
        return format_terms(part.terms) if part.percent else self.healing

    def with_defaults(self, defaults: "Effect") -> "Effect":
        """Return the effect with the other one's value for each field that it leaves empty."""
        return copy_with(defaults, **{name: value for name, value in self if value not in (None, ())})

    def describe(self, labels: Mapping[str, str] = {}) -> str:
        """Return the effect as `parse_details` reads it. `labels` has the names of the stats, by id."""
        texts = [
            describe_modifiers(self.modifiers, labels),
            f"{self.damage} each turn" if self.damage else "",
            f"heals {self.healing} each turn" if self.healing else "",
            "" if self.save is None else f"{self.save} save ends".strip(),
            SUSTAINED_TEXTS[self.sustained] if self.sustained else "",
        ]
        return ", ".join(filter(None, texts))


NO_EFFECT = Effect.model_construct()
