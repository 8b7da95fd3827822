"""Converts Typed Damage stats to and from `Creature`."""

from gritkeeper.domain.ruleset.creature import DAMAGE_TRAITS, Creature, Draft, NeutralAttack
from gritkeeper.domain.ruleset.parts.conversion import Conversion
from gritkeeper.rulesets.typed_damage.interactions import DEFAULT_PERCENT
from gritkeeper.rulesets.typed_damage.models import Stats, TypedAttack

_TRAIT_NAMES = {"resist": "resistance", "vulnerable": "vulnerability", "immune": "immunity"}
_AC_OVER_DEFENCE = 11  # an attack needs 11, so the same d20 hits


class TypedConversion(Conversion[Stats]):
    supported_fields = ("armor_class", "resist", "vulnerable", "immune")
    armor_class_stats = ("defence",)

    def from_creature(self, creature: Creature, stats: Draft) -> None:
        stats.set_default("hp", creature.health)
        stats.set_default("con", creature.scores.get("CON"))
        if (ac := creature.armor_class) is not None:
            defence = ac - _AC_OVER_DEFENCE
            stats.set_guess("defence", defence, f"Defence stat {defence}: AC {ac} less {_AC_OVER_DEFENCE}")
        abilities = []
        for trait, types in creature.damage_traits.items():
            for type_ in types:
                name, percent = f"{type_.capitalize()} {_TRAIT_NAMES[trait]}", DEFAULT_PERCENT.get(trait)
                given = creature.damage_percents.get((trait, type_)) if percent else None
                abilities.append(
                    {"name": name, "source": "race", "effect": trait, "type": type_, "percent": given or percent}
                )
                if percent and not given:
                    stats.note_guess(f"“{DAMAGE_TRAITS[trait].lower()}” is {percent}%")
        if isinstance(existing := stats.fields.setdefault("abilities", []), list):
            existing += abilities

    def from_neutral_attack(self, creature: Creature, source: NeutralAttack, attack: Draft) -> None:
        attack.set_default("stat", source.to_hit)

    def to_creature(self, stats: Stats) -> Creature:
        traits: dict[str, list[str]] = {}
        for ability in stats.abilities:
            types = traits.setdefault("immune" if ability.effect == "absorb" else ability.effect, [])
            if ability.type not in types:
                types.append(ability.type)
        guesses = [f"AC: Defence stat {stats.defence} and {_AC_OVER_DEFENCE}"]
        if traits:
            guesses.append("abilities lose their percents, and absorption is immunity")
        return Creature("", stats.hp, max(0, stats.defence + _AC_OVER_DEFENCE), damage_traits=traits, guesses=guesses)

    def to_neutral_attack(self, attack: TypedAttack) -> NeutralAttack:
        return NeutralAttack(attack.name, attack.damage, attack.stat)
