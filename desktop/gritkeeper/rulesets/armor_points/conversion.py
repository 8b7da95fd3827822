"""Converts HP, AC, size, saves, resistances and attacks to and from `Creature`. It has no place for AP or DR."""

from gritkeeper.domain.ruleset.creature import ABILITIES, Creature, Draft, NeutralAttack
from gritkeeper.domain.ruleset.parts.conversion import Conversion
from gritkeeper.rulesets.armor_points.models import SIZES, PointsAttack, Stats


class PointsConversion(Conversion[Stats]):
    supported_fields = ("armor_class", "size", "resist")
    armor_class_stats = ("ac",)

    def from_creature(self, creature: Creature, stats: Draft) -> None:
        stats.set_default("hp", creature.health)
        stats.set_default("ac", creature.armor_class)
        stats.set_guess("ac", 10, f"AC 10, {creature.why_no_armor_class}")
        stats.set_default("resist", creature.damage_traits.get("resist"))
        stats.set_default("con", creature.ability_modifier("CON"))
        for ability in ABILITIES:
            bonus = creature.saves.get(ability, creature.ability_modifier(ability))
            stats.set_default(f"{ability.lower()}_save", bonus)
        if creature.size.lower() in SIZES:
            stats.set_default("size", creature.size.lower())
        elif creature.size:
            stats.set_guess("size", "medium", f"size Medium, for “{creature.size}”")

    def from_neutral_attack(self, creature: Creature, source: NeutralAttack, attack: Draft) -> None:
        attack.set_default("to_hit", source.to_hit)
        if source.save:
            attack.set_default("save", source.save)
            attack.set_default("dc", source.dc)
            attack.set_default("success", "half" if source.half_on_save else "none")

    def to_creature(self, stats: Stats) -> Creature:
        saves = {ability: stats.save_bonus(ability) for ability in ABILITIES if stats.save_bonus(ability)}
        traits = {"resist": list(stats.resist)}
        return Creature("", stats.hp, stats.ac or None, stats.size, saves=saves, damage_traits=traits)

    def to_neutral_attack(self, attack: PointsAttack) -> NeutralAttack:
        to_hit = None if attack.save else attack.to_hit
        return NeutralAttack(attack.name, attack.damage, to_hit, attack.save, attack.dc, attack.success == "half")
