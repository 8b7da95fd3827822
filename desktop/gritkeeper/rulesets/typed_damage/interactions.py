"""The abilities in force, and what they come to for each damage type."""

from collections.abc import Sequence
from typing import NamedTuple

from gritkeeper.domain.ruleset.modifiers import DamageModifier
from gritkeeper.rulesets.typed_damage.equipment import is_aside
from gritkeeper.rulesets.typed_damage.models import House, TypedTarget


class Interaction(NamedTuple):
    abilities: tuple[DamageModifier, ...]
    immune: bool
    absorbs: int | None  # percent
    resists: int  # capped
    vulnerable: int
    capped: bool

    @property
    def net(self) -> int:
        return self.vulnerable - self.resists

    @property
    def harmless(self) -> bool:
        return self.immune or self.absorbs == 100

    def names(self, *effects: str) -> str:
        return ", ".join(ability.name for ability in self.abilities if ability.effect in effects)

    def __str__(self) -> str:
        if self.absorbs is not None:
            rest = "" if self.absorbs == 100 else ", the rest does nothing" if self.immune else ", the rest harms"
            return f"{self.absorbs}% heals{rest}"
        if self.immune:
            return "immune"
        net = f"{abs(self.net)}% {'more' if self.net > 0 else 'less'}" if self.net else "no change"
        offset = [f"vulnerable {self.vulnerable} − resist {self.resists}"] * bool(self.resists and self.vulnerable)
        why = ", ".join([*offset, *["resistance is at the cap"] * self.capped])
        return f"{net} ({why})" if why else net


def in_force(target: TypedTarget) -> list[DamageModifier]:
    own = (ability for ability in target.stats.abilities if not is_aside(target, ability.name))
    return [*own, *(each for each in target.modifiers if isinstance(each, DamageModifier))]


def interaction(house: House, abilities: Sequence[DamageModifier], type_: str | None) -> Interaction:
    mine = tuple(ability for ability in abilities if ability.type == type_)

    def strengths(effect: str) -> list[int]:
        return [ability.strength for ability in mine if ability.effect == effect]

    resists = sum(strengths("resist"))
    return Interaction(
        mine,
        immune=bool(strengths("immune")),
        absorbs=max(strengths("absorb"), default=None),
        resists=min(house.cap, resists),
        vulnerable=sum(strengths("vulnerable")),
        capped=resists > house.cap,
    )


def interactions(house: House, abilities: Sequence[DamageModifier]) -> dict[str, Interaction]:
    return {type_: interaction(house, abilities, type_) for type_ in dict.fromkeys(each.type for each in abilities)}
