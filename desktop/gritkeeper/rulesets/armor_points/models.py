"""Armor Points' stats, pools and action inputs."""

from typing import Annotated, Literal, get_args

from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.damage.hit import DamageTypes
from gritkeeper.domain.effects.modifiers import TO_HIT
from gritkeeper.domain.profile import ATTACKS_CONSTRAINT, ATTACKS_FORM_FIELD, STATS_FORM_FIELD, Profile
from gritkeeper.domain.ruleset.actions import DamageAction, Target
from gritkeeper.domain.ruleset.saves import SUCCESS_FORM_FIELD, Save, Success
from gritkeeper.domain.ruleset.stats import BasePools, BaseStats
from gritkeeper.domain.values import FormField, NonNegative, Positive, Signed, Value

Ability = Literal["STR", "DEX", "CON", "INT", "WIS", "CHA"]
Size = Literal["tiny", "small", "medium", "large", "huge", "massive", "gargantuan"]
Fate = Literal["unsettled", "stable", "dead"]  # the GM's ruling on a combatant at 0 HP

AC, DR, AP, HP, WOUNDS = "AC", "DR", "AP", "HP", "Wounds"  # the ids of gauges and editable values, which are stored
SIZES: tuple[Size, ...] = get_args(Size)
_SIZE_NAMES = tuple(size.capitalize() for size in SIZES)


class Stats(BaseStats):
    other_modifiable = {TO_HIT: "to hit"}

    hp: Annotated[Positive, FormField("HP", layer="health")]
    ac: Annotated[NonNegative, FormField("AC", placeholder="0", layer="guard")] = 0
    ap: Annotated[NonNegative, FormField("Armor AP", placeholder="0", layer="armor")] = 0
    shield_ap: Annotated[NonNegative, FormField("Shield AP", "Joins the armor's in one pool", "0", "armor")] = 0
    dr: Annotated[NonNegative, FormField("DR", "Comes off every hit, and never erodes", "0", "armor")] = 0
    size: Annotated[Size, FormField("Size", choices=_SIZE_NAMES)] = "medium"
    str_save: Annotated[Signed, FormField("STR save", placeholder="0")] = 0
    dex_save: Annotated[Signed, FormField("DEX save", placeholder="0")] = 0
    con_save: Annotated[Signed, FormField("CON save", placeholder="0")] = 0
    int_save: Annotated[Signed, FormField("INT save", placeholder="0")] = 0
    wis_save: Annotated[Signed, FormField("WIS save", placeholder="0")] = 0
    cha_save: Annotated[Signed, FormField("CHA save", placeholder="0")] = 0
    con: Annotated[Signed, FormField("CON mod.", "A rest heals 1 + this, each hour", "0")] = 0
    fine_motor: Annotated[Signed, FormField("Fine Motor", "Repairs mend 1 + this, each hour", "0")] = 0
    resist: Annotated[
        DamageTypes, FormField("Resists", "Types, with commas between", "nothing", suggest="damage types", width=3)
    ] = ()

    @property
    def total_ap(self) -> int:
        return self.ap + self.shield_ap

    def save_bonus(self, ability: str) -> int:
        bonus: int = getattr(self, f"{ability.lower()}_save")
        return bonus


class PointsAttack(Attack):
    to_hit: Annotated[Signed, FormField("To hit", "Added to a d20, against AC", "0")] = 0
    save: Annotated[Ability | None, FormField("Or a save", "For an area effect or a hazard", "none")] = None
    dc: Annotated[NonNegative | None, FormField("DC")] = None
    success: Annotated[Success, SUCCESS_FORM_FIELD] = "half"


class PointsProfile(Profile):
    stats: Annotated[Stats, STATS_FORM_FIELD]
    attacks: Annotated[tuple[PointsAttack, ...], ATTACKS_CONSTRAINT, ATTACKS_FORM_FIELD] = ()


class Pools(BasePools):
    hp: int
    ap: int  # the armor's and the shield's together
    wounds: int = 0
    fate: Fate = "unsettled"
    death_rolls: tuple[int, ...] = ()  # since it fell to 0 HP

    @property
    def death_saves_due(self) -> bool:
        return self.hp == 0 and self.wounds > 0 and self.fate == "unsettled"


PointsTarget = Target[Stats, Pools]


class SplitDamage(DamageAction):
    to_ap: Annotated[NonNegative | None, FormField("To AP", placeholder="all it can", layer="armor", width=2)] = None


class PointsDamage(SplitDamage):
    save: Annotated[Save | None, FormField("Save")] = None  # the target's roll, once it is made
    saving: Annotated[
        Ability | None,
        FormField("Save", "An area effect or a hazard: each target makes this save", "None", in_tray=True),
    ] = None


class AttackRoll(SplitDamage):
    roll: Annotated[Signed, FormField("Attack total", width=2)]


class TickToAp(Value):
    """The combatant's choice to take a tick on its armor, made after the tick has come off HP."""

    damage: Positive  # of the tick, after resistance
    lost: NonNegative | None = None  # the HP that it took, if that was less because they ran out
    to_ap: Annotated[NonNegative | None, FormField("To AP", placeholder="all it can", layer="armor", width=3)] = None


class Wound(Value):
    amount: Annotated[Signed, FormField("Wounds to add: −1 treats one", width=4)] = 1


class DeathSave(Value):
    roll: Annotated[Signed | None, FormField("Roll", placeholder="none", dice="1d20", width=2)] = None
    fate: Annotated[Fate, FormField("They are now", choices=("Still in danger", "Stable", "Dead"), width=4)] = (
        "unsettled"
    )


class Rest(Value):
    hours: Annotated[NonNegative, FormField("Whole hours", width=3)]


class Repair(Value):
    hours: Annotated[NonNegative, FormField("Hours, with materials or a toolkit", width=3)]
    fine_motor: Annotated[Signed | None, FormField("The mender's Fine Motor", placeholder="their own", width=3)] = None


class Smith(Value):
    """A smith is paid to restore all AP."""


class NewArmor(Value):
    piece: Annotated[Literal["armor", "shield"], FormField("Piece", choices=("Armor", "Shield"), width=3)] = "armor"
    size: Annotated[Size, FormField("Made for", choices=_SIZE_NAMES, width=3)] = "medium"
    ap: Annotated[
        NonNegative, FormField("AP, as listed", "Armor and shields are listed at Medium", layer="armor", width=3)
    ]
    cost: Annotated[NonNegative, FormField("Coins, as listed", placeholder="0", width=3)] = 0
