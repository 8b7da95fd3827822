"""Typed Damage's stats, pools, house rules and action inputs."""

from operator import not_
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationInfo, field_validator, model_validator

from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.effects.modifiers import TO_HIT
from gritkeeper.domain.profile import ATTACKS_CONSTRAINT, ATTACKS_FORM_FIELD, STATS_FORM_FIELD, Profile
from gritkeeper.domain.ruleset.actions import DamageAction, Target
from gritkeeper.domain.ruleset.granted_ability import ITEM_NAME_HELP, DamageModifier
from gritkeeper.domain.ruleset.stats import BasePools, BaseStats
from gritkeeper.domain.values import Flag, FormField, Label, Name, NonNegative, Percent, Positive, Signed, Value

DEFLECTION, HP = "Deflection", "HP"  # the ids of the gauges, which are stored


class Ablative(Value):
    """A pool of armor that soaks damage point for point, until it is spent."""

    value: Annotated[NonNegative, FormField("Points", width=1)] = 0
    name: Annotated[Label, FormField("Name", ITEM_NAME_HELP, width=2)] = ""
    recharges: Annotated[Literal[True, False], FormField("When spent", choices=("Recharges", "Used up"), width=2)] = (
        True
    )
    shown: Annotated[
        Literal[False, True],
        Field(exclude_if=not_),
        FormField("Its name", choices=("Secret", "Players see it"), width=2),
    ] = False


class Deflector(Value):
    """A source of deflection that can be unequipped. Deflection takes a percentage off each hit."""

    percent: Annotated[NonNegative, FormField("Percent", width=1)]
    name: Annotated[Label, FormField("Name", ITEM_NAME_HELP, width=2)] = ""


class Stats(BaseStats):
    other_modifiable = {TO_HIT: "to hit"}
    resists_by_percent = True

    hp: Annotated[Positive, FormField("HP", "The game suggests CON × 5", "CON × 5", "health")]
    con: Annotated[NonNegative | None, FormField("CON", "Only to give HP that are left empty")] = None
    defence: Annotated[Signed, FormField("Defence stat", "Comes off attack rolls against them", "0", "guard")] = 0
    deflection: Annotated[
        NonNegative, FormField("Deflection %", "To unequip an item's, name it under More deflection", "0", "armor")
    ] = 0
    ablative: Annotated[
        tuple[Ablative, ...],
        Field(max_length=20),
        FormField("Ablative armor", layer="guard", row_name="pool", width=4, is_gear=True),
    ] = ()
    deflectors: Annotated[
        tuple[Deflector, ...],
        Field(max_length=20),
        FormField("More deflection", layer="armor", row_name="source", width=2, is_gear=True),
    ] = ()
    abilities: Annotated[
        tuple[DamageModifier, ...], Field(max_length=100), FormField("Abilities", row_name="ability", is_gear=True)
    ] = ()

    @model_validator(mode="before")
    @classmethod
    def _default_hp_from_con(cls, given: Any) -> Any:
        has_con = isinstance(given, dict) and type(given.get("con")) is int and given["con"] > 0
        return {"hp": 5 * given["con"]} | given if has_con else given

    @property
    def total_deflection(self) -> int:
        return self.deflection + sum(source.percent for source in self.deflectors)

    @property
    def ablative_ids(self) -> list[str]:
        """The gauge id of each ablative pool. A name that is taken gets the pool's number, as in "Ward #2"."""
        names = [pool.name or "Ablative" for pool in self.ablative]
        return [f"{name} #{i + 1}" if name in (HP, DEFLECTION, *names[:i]) else name for i, name in enumerate(names)]

    @property
    def unconscious_at(self) -> int:
        return self.hp * 5 // 100


class TypedAttack(Attack):
    stat: Annotated[Signed, FormField("Own stat", "Added to the d20", "0")] = 0


class TypedProfile(Profile):
    stats: Annotated[Stats, STATS_FORM_FIELD]
    attacks: Annotated[tuple[TypedAttack, ...], ATTACKS_CONSTRAINT, ATTACKS_FORM_FIELD] = ()


class Pools(BasePools):
    hp: int
    ablative: tuple[int, ...]  # what is left of each pool of `Stats.ablative`
    set_aside: tuple[str, ...] = ()  # stored pools are compared as JSON, and this game's have always had this key


TypedTarget = Target[Stats, Pools]


def is_unconscious(target: TypedTarget) -> bool:
    return 0 < target.pools.hp <= target.effective_stats.unconscious_at


class House(Value):
    cap: Annotated[Percent, FormField("Cap on resistance and deflection, %", width=3)] = 75
    ablative_stops_all: Annotated[Flag, FormField("A hit that ablative armor soaks entirely deals 0, and not 1")] = (
        False
    )
    ticks_meet_armor: Annotated[Flag, FormField("Ticks meet ablative armor and deflection, as other hits do")] = False
    # An item's attacks and armor are unequipped with its abilities. This is false only for replaying format 1 logs.
    whole_items: Flag = True


class AttackRoll(DamageAction):
    d20: Annotated[int, Field(strict=True, ge=1, le=20), FormField("d20")]
    stat: Annotated[Signed, FormField("Own stat", placeholder="0")] = 0
    defence: Annotated[Signed | None, FormField("Their stat", placeholder="default")] = None
    modifier: Annotated[Signed, FormField("Modifiers", placeholder="0")] = 0


class TypedHeal(Value):
    amount: Annotated[NonNegative | None, FormField("HP", layer="health", width=3)] = None
    percent: Annotated[
        NonNegative | None, Field(validate_default=True), FormField("Percent of the maximum", layer="health", width=3)
    ] = None

    @field_validator("percent")
    @classmethod
    def _percent_or_amount(cls, percent: int | None, info: ValidationInfo) -> int | None:
        if "amount" in info.data and (percent is None) == (info.data["amount"] is None):
            raise ValueError("is needed, or else an amount, but not both")
        return percent


class Rest(Value):
    kind: Annotated[
        Literal["short", "long"], FormField("Rest", choices=("Short: 25% of the maximum", "Long: all"), width=6)
    ]


class Recharge(Value):
    """Every ablative pool that recharges is filled."""


class Grant(Value):
    ability: Annotated[DamageModifier, FormField("Ability")]
    rounds: Annotated[NonNegative | None, FormField("Rounds", "After this one", "until removed", width=2)] = None
    cleanse: Annotated[Flag, FormField("Cleanse: remove the conditions that tick its type")] = False


class Revoke(Value):
    name: Name  # of the item to unequip, or the ability to take away


class Equip(Value):
    name: Name
