"""A named resistance, immunity, vulnerability or absorption, for a game in which they are percentages."""

from functools import lru_cache
from typing import Annotated, Literal

from pydantic import ValidationInfo, field_validator

from gritkeeper.domain.damage.hit import DamageType
from gritkeeper.domain.values import FormField, Name, NonNegative, Value

ITEM_NAME_HELP = "Abilities, pools, deflection and attacks of the same name are one item, and are unequipped together"


class DamageModifier(Value):
    """A change to the damage of one type that a combatant takes."""

    name: Annotated[Name, FormField("Name", ITEM_NAME_HELP, width=3)]
    source: Annotated[
        Literal["effect", "item", "class", "race", "training", "discovery"],
        FormField("Source", choices=("Effect", "Item", "Class", "Race", "Training", "Discovery"), width=2),
    ] = "effect"
    effect: Annotated[
        Literal["resist", "vulnerable", "immune", "absorb"],
        FormField("Effect", choices=("Resist", "Vulnerable", "Immune", "Absorb"), width=2),
    ]
    type: Annotated[DamageType, FormField("Type", suggest="damage types", width=2)]
    percent: Annotated[
        NonNegative | None, FormField("Percent", "Immunity needs none. Absorption is 100 with none.", width=1)
    ] = None

    @field_validator("percent")
    @classmethod
    def _limit_absorption(cls, percent: int | None, info: ValidationInfo) -> int | None:
        if info.data.get("effect") == "absorb" and (percent or 0) > 100:
            raise ValueError("of absorption must be at most 100")
        return percent

    @property
    def strength(self) -> int:
        default = 100 if self.effect == "absorb" else 0
        return default if self.percent is None else self.percent

    def __str__(self) -> str:
        return f"immune to {self.type}" if self.effect == "immune" else f"{self.effect} {self.type} {self.strength}%"


@lru_cache(256)
def modifier_from_json(text: str) -> DamageModifier:
    return DamageModifier.model_validate_json(text)
