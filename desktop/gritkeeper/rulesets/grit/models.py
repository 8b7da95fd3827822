"""Grit's stats, pools, house rules and action inputs."""

from functools import lru_cache
from typing import Annotated, Literal

from pydantic import Field, ValidationInfo, field_validator

from gritkeeper.domain.damage.hit import DamageType
from gritkeeper.domain.profile import ATTACKS_CONSTRAINT, ATTACKS_FORM_FIELD, Attack, Profile
from gritkeeper.domain.ruleset.actions import DamageAction, Target
from gritkeeper.domain.values import FormField, NonNegative, Percent, Positive, Signed, Value, is_none

GRIT, DR, HITS = "Grit", "DR", "HITS"  # the ids of the gauges, which are stored
AUTO_GRIT_CAP = 8  # the most Grit that a creature gets from its HITS

Defence = Literal["AF", "DF", "EF"]  # the three rolls that a player can defend with
BandName = Literal["deflect", "solid", "clean", "punishing"]  # the results of that roll, the best first

_CREATURE, _PLAYER = ("stats.kind", "creature"), ("stats.kind", "player")  # for `only_if`


class DrPool(Value):
    value: Annotated[NonNegative, FormField("Value")] = 0
    type: Annotated[DamageType | None, FormField("Against", placeholder="any damage", suggest="damage types")] = None


class Phase(Value):
    """A boss's base Grit changes once its HITS fall below a percentage."""

    below_percent: Annotated[Percent, FormField("Below % of HITS")]
    grit: Annotated[NonNegative, FormField("Grit becomes")]


@lru_cache(256)
def _dr_ids(*types: str | None) -> tuple[str, ...]:
    ids = [f"{type_} {DR}" if type_ else DR for type_ in types]
    return tuple(f"{id_} ({index + 1})" if id_ in ids[:index] else id_ for index, id_ in enumerate(ids))


class Stats(Value):
    """A statblock's numbers, which no hit changes. Forms ask for the fields in this order, with the lists last."""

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
        tuple[Phase, ...],
        Field(max_length=20),
        FormField("Phases", layer="guard", row_name="phase", only_if=_CREATURE, width=3),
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
    def ordered_phases(self) -> list[Phase]:
        """The phases in the order that falling HITS reach them. Of two at one percentage, the first listed wins."""
        return [] if self.is_player else sorted(self.phases, key=lambda phase: phase.below_percent)[::-1]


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
    stats: Annotated[Stats, FormField("Stats")]
    attacks: Annotated[tuple[GritAttack, ...], ATTACKS_CONSTRAINT, ATTACKS_FORM_FIELD] = ()


class Pools(Value):
    """All that a hit can change. The Grit meter resets as the creature's turn starts."""

    hits: int
    dr: tuple[int, ...]  # what is left of each pool of `Stats.dr`
    filled: int = 0  # the damage in the Grit meter
    ceiling: int = 0  # the damage that breaks the meter, until the next reset
    erosion: int = 0  # what crits take off the ceiling at every reset
    phase: int = 0  # how many of its phases it has reached
    base_until_reset: int | None = Field(None, exclude_if=is_none)  # the old base Grit, while a new phase waits


GritTarget = Target[Stats, Pools]


def next_base_grit(stats: Stats, pools: Pools) -> int:
    """Return the base Grit from the next reset on: that of the last phase reached, or else the statblock's."""
    return stats.ordered_phases[pools.phase - 1].grit if pools.phase else stats.base_grit


def present_base_grit(stats: Stats, pools: Pools) -> int:
    """Return the base Grit of the present meter. A phase that has just been reached changes only the next one."""
    return next_base_grit(stats, pools) if pools.base_until_reset is None else pools.base_until_reset


def next_ceiling(stats: Stats, pools: Pools) -> int:
    return max(0, next_base_grit(stats, pools) - pools.erosion)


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


class Repair(Value):
    amount: Annotated[NonNegative | None, FormField("DR, each pool", placeholder="all", layer="armor", width=3)] = None
    hits: Annotated[NonNegative, FormField("HITS", placeholder="none", layer="health", width=3)] = 0
