"""Grit's stats, pools, house rules and action inputs."""

from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Literal

from pydantic import Field, ValidationInfo, field_validator

from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.damage.hit import DamageType
from gritkeeper.domain.profile import ATTACKS_CONSTRAINT, ATTACKS_FORM_FIELD, STATS_FORM_FIELD, Profile
from gritkeeper.domain.ruleset.actions import DamageAction, Target
from gritkeeper.domain.ruleset.stats import PHASES_CONSTRAINT, BasePools, BaseStats, Phase
from gritkeeper.domain.values import (
    FormField,
    NonNegative,
    Percent,
    Positive,
    Signed,
    Value,
    copy_with,
    is_none,
    omitted_while,
)

GRIT, DR, HITS = "Grit", "DR", "HITS"  # the ids of the gauges, which are stored
AUTO_GRIT_CAP = 8  # the most Grit that a creature gets from its HITS

Defence = Literal["AF", "DF", "EF"]  # the three rolls that a player can defend with
BandName = Literal["deflect", "solid", "clean", "punishing"]  # the results of that roll, the best first

_CREATURE, _PLAYER = ("stats.kind", "creature"), ("stats.kind", "player")  # for `only_if`


class DrPool(Value):
    value: Annotated[NonNegative, FormField("Value")] = 0
    type: Annotated[DamageType | None, FormField("Against", placeholder="any damage", suggest="damage types")] = None


class GritPhase(Phase):
    grit: Annotated[NonNegative | None, FormField("Grit becomes", "From the next reset", "the same", width=1)] = None


@lru_cache(256)
def _dr_ids(*types: str | None) -> tuple[str, ...]:
    ids = [f"{type_} {DR}" if type_ else DR for type_ in types]
    return tuple(f"{id_} ({index + 1})" if id_ in ids[:index] else id_ for index, id_ in enumerate(ids))


class Stats(BaseStats):
    """A statblock's numbers, which no hit changes. Forms ask for the fields in this order, with the lists last."""

    other_modifiable = {"dr": DR}

    hits: Annotated[Positive, FormField("HITS", layer="health")]
    grit: Annotated[
        NonNegative | None,
        FormField("Grit", "Left empty: a quarter of HITS, 8 at most", "auto", "guard", only_if=_CREATURE),
    ] = None
    af: Annotated[Signed, FormField("AF", placeholder="0", only_if=_PLAYER)] = 0  # one score for each Defence
    df: Annotated[Signed, FormField("DF", placeholder="0", only_if=_PLAYER)] = 0
    ef: Annotated[Signed, FormField("EF", placeholder="0", only_if=_PLAYER)] = 0
    kind: Annotated[
        Literal["creature", "player"],
        FormField(
            "Kind",
            "Player characters roll to defend, and have no Grit",
            choices=("Creature", "Player"),
            width=1,
            other_headings=("Plays as",),
        ),
    ] = "creature"
    dr: Annotated[
        tuple[DrPool, ...], Field(max_length=20), FormField("DR", layer="armor", row_name="DR pool", width=3)
    ] = ()
    phases: Annotated[
        tuple[GritPhase, ...],
        PHASES_CONSTRAINT,
        FormField("Phases", layer="guard", row_name="phase", only_if=_CREATURE, advanced=True),
    ] = ()

    @property
    def is_player(self) -> bool:
        return self.kind == "player"

    @property
    def base_grit(self) -> int:
        if self.is_player:
            return 0
        return min(AUTO_GRIT_CAP, self.hits // 4) if self.grit is None else self.grit

    @property
    def is_mook(self) -> bool:
        return self.base_grit <= 1

    @property
    def dr_ids(self) -> tuple[str, ...]:
        """The gauge id of each DR pool, such as "DR", "fire DR" or, for a repeat in third place, "DR (3)"."""
        return _dr_ids(*[pool.type for pool in self.dr])

    @property
    def ordered_phases(self) -> list[GritPhase]:
        return [] if self.is_player else super().ordered_phases


class GritAttack(Attack):
    defence: Annotated[Defence, FormField("Defence", "What a player rolls against it", only_if=_CREATURE)] = "AF"
    tl: Annotated[NonNegative | None, FormField("TL", "What that roll is made against", only_if=_CREATURE)] = None
    erodes: Annotated[
        Literal[False, True],
        FormField(
            "On a crit",
            "Each explosion of its dice (1d6!) erodes Grit",
            choices=("Nothing", "Erodes Grit"),
            only_if=_PLAYER,
        ),
    ] = False


class GritProfile(Profile):
    stats: Annotated[Stats, STATS_FORM_FIELD]
    attacks: Annotated[tuple[GritAttack, ...], ATTACKS_CONSTRAINT, ATTACKS_FORM_FIELD] = ()


class Pools(BasePools):
    """All that a hit can change. The Grit meter resets as the creature's turn starts."""

    hits: int
    dr: tuple[int, ...]  # what is left of each pool of `Stats.dr`
    filled: int = 0  # the damage in the Grit meter
    ceiling: int = 0  # the damage that breaks the meter, until the next reset
    erosion: int = 0  # what crits take off the ceiling at every reset
    phase: int = 0  # stored pools are compared as JSON, and this game's have always had this key
    base_until_reset: int | None = Field(None, exclude_if=is_none)  # the meter's base, if a phase or a modifier differs
    secret_bonus: int = omitted_while(0)  # how much of the meter's base came from conditions that players do not see


GritTarget = Target[Stats, Pools]


def _phase_grit(target: GritTarget) -> int:
    """Return the base Grit of the last phase reached that has one, or else the statblock's."""
    stats, reached = target.stats, target.pools.phase
    given = [phase.grit for phase in stats.ordered_phases[:reached] if phase.grit is not None] if reached else ()
    return given[-1] if given else stats.base_grit


def next_base_grit(target: GritTarget) -> int:
    """Return the base Grit from the next reset on, with its phase and its modifiers."""
    return 0 if target.stats.is_player else target.effective("grit", _phase_grit(target))


def present_base_grit(target: GritTarget) -> int:
    """Return the base Grit of the present meter. A new phase or modifier changes only the next one."""
    return _phase_grit(target) if target.pools.base_until_reset is None else target.pools.base_until_reset


def next_ceiling(target: GritTarget) -> int:
    return max(0, next_base_grit(target) - target.pools.erosion)


def with_next_ceiling(target: GritTarget, filled: int | None = None) -> Pools:
    """Return the pools with the meter's ceiling as a reset sets it. Unless `filled` is given, the meter keeps that."""
    pools, base, ceiling = target.pools, next_base_grit(target), next_ceiling(target)
    modified_base, bonus = None, 0
    if target.modifiers:
        modified_base = None if base == _phase_grit(target) else base
        shown = tuple(condition for condition in target.conditions if condition.shown is not False)
        bonus = 0 if shown == target.conditions else base - next_base_grit(replace(target, conditions=shown))
    filled = min(pools.filled if filled is None else filled, ceiling)
    return copy_with(pools, filled=filled, ceiling=ceiling, base_until_reset=modified_base, secret_bonus=bonus)


class Band(Value):
    """What a hit does to a player whose defence roll lands in this band."""

    damage: Annotated[
        Literal["none", "meets_dr", "past_dr"],
        FormField("damage", choices=("Takes nothing", "Meets DR", "Goes past DR"), width=3),
    ]
    erodes_after: Annotated[tuple[Defence, ...], FormField("DR erodes after", width=3)] = ()


class BandOdds(Value):
    """How often a defence roll lands in each band. The game does not publish this, so it is the GM's guess."""

    deflect: Annotated[Percent, FormField("Deflect", width=3)] = 25
    solid: Annotated[Percent, FormField("Solid", width=3)] = 40
    clean: Annotated[Percent, FormField("Clean", width=3)] = 25
    punishing: Annotated[Percent, FormField("Punishing", width=3)] = 10

    @field_validator("punishing")
    @classmethod
    def _not_all_zero(cls, punishing: int, info: ValidationInfo) -> int:
        if not punishing and not any(info.data.values()):
            raise ValueError("cannot be 0 when the others are")
        return punishing


_MEETS_DR = Band.model_construct(damage="meets_dr", erodes_after=("AF",))


class House(Value):
    deflect: Annotated[Band, FormField("Deflect", prefixes_labels=True)] = Band.model_construct(damage="none")
    solid: Annotated[Band, FormField("Solid", prefixes_labels=True)] = _MEETS_DR
    clean: Annotated[Band, FormField("Clean", prefixes_labels=True)] = _MEETS_DR
    punishing: Annotated[Band, FormField("Punishing", prefixes_labels=True)] = Band.model_construct(damage="past_dr")
    odds: Annotated[
        BandOdds, FormField("Forecast %", "How often a player's defence lands in each band", prefixes_labels=True)
    ] = BandOdds.model_construct()


class GritDamage(DamageAction):
    explosions: Annotated[
        NonNegative,
        FormField(
            "Crit: erode",
            "On a critical hit with an erosion ability: how often the Wild Dice exploded",
            in_tray=True,
            counts_explosions=True,
        ),
    ] = 0
    defence: Annotated[
        Defence | None, FormField("Defence", "Have a player roll this defence against the hit", "None", in_tray=True)
    ] = None
    outcome: Annotated[
        BandName | None,
        FormField("Band", placeholder="No roll", choices=("Deflect", "Solid", "Clean", "Punishing"), width=2),
    ] = None


class Rest(Value):
    """The game has no rest, so this one only gives back the uses of abilities."""


class Repair(Value):
    amount: Annotated[NonNegative | None, FormField("DR, each pool", placeholder="all", layer="armor", width=3)] = None
    hits: Annotated[NonNegative, FormField("HITS", placeholder="none", layer="health", width=3)] = 0
