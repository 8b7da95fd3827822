"""An effect: all that a condition does besides what its name means in the game."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import AfterValidator

from gritkeeper.domain.damage.notation import FormulaText, parse_formula
from gritkeeper.domain.effects.modifiers import Modifiers, describe_modifiers
from gritkeeper.domain.values import Label, Value, copy_with, omitted_while

Sustained = Literal["standing", "concentrating"]
SUSTAINED_TEXTS: Mapping[Sustained, str] = {"standing": "until its source falls", "concentrating": "concentration"}


def _one_part(text: str) -> str:
    if len(parse_formula(text)) > 1:
        raise ValueError("takes one type of damage")
    return text


_TickFormula = Annotated[FormulaText, AfterValidator(_one_part)]


class Effect(Value):
    modifiers: Modifiers = omitted_while(())
    damage: _TickFormula | None = omitted_while(None)  # each tick deals this
    healing: _TickFormula | None = omitted_while(None)  # each tick heals this
    save: Label | None = omitted_while(None)  # if it is set, a save ends the condition; it may name the roll
    sustained: Sustained | None = omitted_while(None)  # the condition lasts only while its source is this

    @property
    def has_own_ending(self) -> bool:
        """Whether it says how it ends, so that the catalogue's number of turns does not apply."""
        return self.save is not None or self.sustained is not None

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
