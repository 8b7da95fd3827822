"""Modifiers: the ways in which a condition can change how the rules treat a combatant."""

from functools import cache, lru_cache
from typing import Annotated, Literal

from pydantic import TypeAdapter, ValidationInfo, field_validator
from pydantic.dataclasses import dataclass

from gritkeeper.domain.damage.hit import DamageType
from gritkeeper.domain.values import FormField, Name, NonNegative, Signed, Value

ITEM_NAME_HELP = "Abilities, pools, deflection and attacks of the same name are one item, and are unequipped together"


@dataclass(frozen=True, config={"defer_build": True})
class StatModifier:
    """An amount that is added to one stat. Rules read it with `Target.effective`. No built-in game makes one."""

    stat: str  # the name of a field of the ruleset's stats
    amount: Signed

    def __str__(self) -> str:
        return f"{self.stat} {self.amount:+}"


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


Modifier = StatModifier | DamageModifier


@cache
def _adapter() -> TypeAdapter[Modifier]:
    return TypeAdapter(Modifier)


def modifier_to_json(modifier: Modifier) -> str:
    return _adapter().dump_json(modifier).decode()


@lru_cache(256)
def modifier_from_json(text: str) -> Modifier:
    return _adapter().validate_json(text)


@cache
def lowest_value(stats_model: type[Value], stat: str) -> int:
    """Return the lowest value that the stat's field allows, or 0 for a field that is no number, such as a list."""
    schema = stats_model.model_json_schema()["properties"][stat]
    minimums = (choice["minimum"] for choice in schema.get("anyOf", [schema]) if "minimum" in choice)
    return int(next(minimums, 0))
