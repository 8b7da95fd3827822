"""Converts Armor Points stats to and from `Creature`, which has nearly the same fields."""

from gritkeeper.domain.ruleset.conversion import Conversion
from gritkeeper.domain.ruleset.creature import ABILITIES, Creature, Draft, NeutralAttack
from gritkeeper.rulesets.armor_points.models import SIZES, PointsAttack, Stats


class PointsConversion(Conversion[Stats]):
    supported_fields = ("armor_class", "size", "resist")

    def from_creature(self, creature: Creature, stats: Draft) -> None:
        stats.give("hp", creature.health)
        stats.give("ac", creature.armor_class)
        stats.guess("ac", 10, "AC 10, with none given")
        stats.give("resist", creature.damage_traits.get("resist"))
        stats.give("con", creature.modifier("CON"))
        for ability in ABILITIES:
            stats.give(f"{ability.lower()}_save", creature.saves.get(ability, creature.modifier(ability)))
        if creature.size.lower() in SIZES:
            stats.give("size", creature.size.lower())
        elif creature.size:
            stats.guess("size", "medium", f"size Medium, for “{creature.size}”")

    def from_neutral_attack(self, creature: Creature, source: NeutralAttack, attack: Draft) -> None:
        attack.give("to_hit", source.to_hit)
        if source.save:
            attack.give("save", source.save)
            attack.give("dc", source.dc)
            attack.give("success", "half" if source.halves else "none")

    def to_creature(self, stats: Stats) -> Creature:
        saves = {ability: stats.save_bonus(ability) for ability in ABILITIES if stats.save_bonus(ability)}
        traits = {"resist": list(stats.resist)}
        return Creature("", stats.hp, stats.ac or None, stats.size, saves=saves, damage_traits=traits)

    def to_neutral_attack(self, attack: PointsAttack) -> NeutralAttack:
        to_hit = None if attack.save else attack.to_hit
        return NeutralAttack(attack.name, attack.damage, to_hit, attack.save, attack.dc, attack.success == "half")
