"""How a combatant's resistances, vulnerabilities, immunities and absorptions add up for each damage type."""

from collections.abc import Sequence
from typing import NamedTuple

from gritkeeper.domain.effects.modifiers import Resistance
from gritkeeper.domain.ruleset.granted_ability import DamageModifier
from gritkeeper.rulesets.typed_damage.equipment import is_set_aside
from gritkeeper.rulesets.typed_damage.models import House, TypedTarget

DEFAULT_PERCENT = {"resist": 50, "vulnerable": 100}  # where a source says only that it halves or doubles


class Interaction(NamedTuple):
    """The combined effect of the abilities that apply to one damage type. Every number is a percentage."""

    abilities: tuple[DamageModifier, ...]
    immune: bool
    absorbs: int | None  # the share of the damage that heals instead
    resists: int  # after the cap
    vulnerable: int
    is_capped: bool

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
            rest = "does nothing" if self.immune else "harms"
            return "100% heals" if self.absorbs == 100 else f"{self.absorbs}% heals, the rest {rest}"
        if self.immune:
            return "immune"
        net = f"{abs(self.net)}% {'more' if self.net > 0 else 'less'}" if self.net else "no change"
        notes = [f"vulnerable {self.vulnerable} − resist {self.resists}"] if self.resists and self.vulnerable else []
        if self.is_capped:
            notes.append("resistance is at the cap")
        return f"{net} ({', '.join(notes)})" if notes else net


_NO_INTERACTION = Interaction((), immune=False, absorbs=None, resists=0, vulnerable=0, is_capped=False)


def active_abilities(target: TypedTarget) -> list[DamageModifier]:
    """Return the statblock's abilities that are not set aside, and those from its conditions and modifiers."""
    if not (target.stats.abilities or target.conditions or target.modifiers):  # the common case, kept quick
        return []
    own = (ability for ability in target.stats.abilities if not is_set_aside(target, ability.name))
    granted = (ability for condition in target.conditions if (ability := condition.granted))
    resistances = (_as_ability(source, each) for source, each in target.modifiers if isinstance(each, Resistance))
    return [*own, *granted, *resistances]


def _as_ability(name: str, resistance: Resistance) -> DamageModifier:
    percent = DEFAULT_PERCENT.get(resistance.kind) if resistance.percent is None else resistance.percent
    return DamageModifier.model_construct(name=name, effect=resistance.kind, type=resistance.type, percent=percent)


def interaction_with(house: House, abilities: Sequence[DamageModifier], type_: str | None) -> Interaction:
    matching = tuple(ability for ability in abilities if ability.type == type_) if abilities else ()
    if not matching:
        return _NO_INTERACTION

    def strengths(effect: str) -> list[int]:
        return [ability.strength for ability in matching if ability.effect == effect]

    resists = sum(strengths("resist"))
    return Interaction(
        matching,
        immune=bool(strengths("immune")),
        absorbs=max(strengths("absorb"), default=None),
        resists=min(house.cap, resists),
        vulnerable=sum(strengths("vulnerable")),
        is_capped=resists > house.cap,
    )


def interactions_by_type(house: House, abilities: Sequence[DamageModifier]) -> dict[str, Interaction]:
    types = dict.fromkeys(ability.type for ability in abilities)
    return {type_: interaction_with(house, abilities, type_) for type_ in types}
