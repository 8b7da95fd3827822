"""Armor Thresholds' stats, pools, house rule and action inputs."""

from typing import Annotated, Literal

from pydantic import Field, ValidationInfo, field_validator

from gritkeeper.domain.abilities import Attack, InflictedText
from gritkeeper.domain.damage.hit import DamageTypes
from gritkeeper.domain.damage.notation import FormulaText, as_addend, parse_formula
from gritkeeper.domain.profile import ATTACKS_CONSTRAINT, ATTACKS_FORM_FIELD, STATS_FORM_FIELD, Profile
from gritkeeper.domain.ruleset.actions import DamageAction, Target
from gritkeeper.domain.ruleset.stats import BasePools, BaseStats
from gritkeeper.domain.values import Flag, FormField, NonNegative, Positive, Signed, Value

Fate = Literal["unsettled", "stable", "dead"]  # the GM's ruling on a combatant at 0 HP

EVASION, THRESHOLDS, HP = "Evasion", "Thresholds", "HP"  # the ids of the gauges, which are stored
DEFAULT_HP = 5


class Stats(BaseStats):
    hp: Annotated[Positive, FormField("HP", placeholder=str(DEFAULT_HP), layer="health")] = DEFAULT_HP
    evasion: Annotated[NonNegative, FormField("Evasion", "Comes off every attack roll", "0", "guard")] = 0
    light: Annotated[Positive, FormField("Light", "Damage from here costs 1 HP", layer="armor")]
    heavy: Annotated[Positive, FormField("Heavy", "Damage from here costs 2 HP; more than twice it, 3", layer="armor")]
    resist: Annotated[
        DamageTypes, FormField("Resists", "Types, with commas between", "nothing", suggest="damage types")
    ] = ()
    vulnerable: Annotated[DamageTypes, FormField("Vulnerable to", placeholder="nothing", suggest="damage types")] = ()
    immune: Annotated[DamageTypes, FormField("Immune to", placeholder="nothing", suggest="damage types")] = ()

    @field_validator("heavy")
    @classmethod
    def _not_below_light(cls, heavy: int, info: ValidationInfo) -> int:
        if heavy < info.data.get("light", 0):
            raise ValueError(f"cannot be below Light ({info.data['light']})")
        return heavy

    def vulnerability(self, type_: str | None) -> int:
        """Return 1 if the combatant is vulnerable to the type, −1 if it resists it, and 0 for both or neither."""
        return (type_ in self.vulnerable) - (type_ in self.resist)


def _with_aspect_dice(aspect: str, damage: str) -> str:
    """Return the Aspect Dice and the damage as one formula. Healing has no Evasion to beat, so it rolls none."""
    return damage if damage.startswith("+") else f"{as_addend(aspect).removeprefix('+')}+{as_addend(damage)}"


class ThresholdsAttack(Attack):
    aspect: Annotated[
        FormulaText | None,
        FormField("Aspect Dice", "Rolled with the damage die, as one total. Healing does not roll them", "such as 2d6"),
    ] = None

    @field_validator("aspect")
    @classmethod
    def _joins_the_damage(cls, aspect: str | None, info: ValidationInfo) -> str | None:
        if aspect and any(part.type for part in parse_formula(aspect)):
            raise ValueError("take no type: it goes with the damage")
        if aspect and "damage" in info.data:
            parse_formula(_with_aspect_dice(aspect, info.data["damage"]))
        return aspect

    @property
    def formula(self) -> str:
        return _with_aspect_dice(self.aspect, self.damage) if self.aspect else self.damage


class ThresholdsProfile(Profile):
    stats: Annotated[Stats, STATS_FORM_FIELD]
    attacks: Annotated[tuple[ThresholdsAttack, ...], ATTACKS_CONSTRAINT, ATTACKS_FORM_FIELD] = ()


class Pools(BasePools):
    hp: int
    # The default is left out of the JSON, because stored pools are compared as JSON and older ones lack the key.
    fate: Fate = Field("unsettled", exclude_if=lambda fate: fate == "unsettled")


ThresholdsTarget = Target[Stats, Pools]


def band_starts(target: ThresholdsTarget, lower_by: int = 0) -> tuple[int, int, int]:
    """Return the lowest damage that costs 1, 2 and 3 HP. No modifier puts Heavy below Light."""
    light = max(1, target.effective("light") - lower_by)
    heavy = max(light, target.effective("heavy") - lower_by)
    return light, heavy, 2 * heavy + 1


class House(Value):
    resistance: Annotated[
        Literal["damage", "hp"],
        FormField(
            "Resistance and vulnerability", choices=("Halve or double the damage", "Move the HP lost by 1"), width=3
        ),
    ] = "damage"


class ThresholdsDamage(DamageAction):
    lower_by: Annotated[
        NonNegative,
        FormField("Called shot", "Lower both thresholds by this: a called shot, a hazard or a weak spot", in_tray=True),
    ] = 0
    condition: Annotated[
        InflictedText,
        FormField("Inflicts", "A condition that comes with the hit, if it costs HP", "nothing", suggest="conditions"),
    ] = ""


class AttackRoll(ThresholdsDamage):
    """An attack whose `hit` is the total rolled, before Evasion comes off."""

    half: Flag = False  # halve what is left after Evasion


class Rest(Value):
    amount: Annotated[NonNegative, FormField("HP regained", layer="health", width=3)]


class Check(Value):
    """A check at 0 HP, the GM's ruling of stable or dead, or both. Neither follows from the other."""

    total: Annotated[Signed | None, FormField("Total", placeholder="not noted", width=2)] = None
    kind: Annotated[Literal["fortitude", "resolve"], FormField("Check", choices=("Fortitude", "Resolve"), width=2)] = (
        "fortitude"
    )
    passed: Annotated[
        Literal[True, False] | None, FormField("Result", placeholder="Not given", choices=("Passed", "Failed"), width=2)
    ] = None
    fate: Annotated[
        Fate | None,
        FormField("They are now", placeholder="As they were", choices=("Still in danger", "Stable", "Dead"), width=3),
    ] = None
