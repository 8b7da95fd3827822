"""To and from the neutral creature, which this game is nearest to."""

from gritkeeper.domain.ruleset.creature import ABILITIES, Creature, Draft, NeutralAttack
from gritkeeper.rulesets.armor_points.models import SIZES, PointsAttack, Stats


def adopt(creature: Creature, stats: Draft) -> None:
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


def adopt_attack(creature: Creature, assault: NeutralAttack, attack: Draft) -> None:
    attack.give("to_hit", assault.to_hit)
    if assault.save:
        attack.give("save", assault.save)
        attack.give("dc", assault.dc)
        attack.give("success", "half" if assault.halves else "none")


def neutral(stats: Stats) -> Creature:
    saves = {ability: stats.save(ability) for ability in ABILITIES if stats.save(ability)}
    return Creature(
        "", stats.hp, stats.ac or None, stats.size, saves=saves, damage_traits={"resist": list(stats.resist)}
    )


def neutral_attack(attack: PointsAttack) -> NeutralAttack:
    to_hit = None if attack.save else attack.to_hit
    return NeutralAttack(attack.name, attack.damage, to_hit, attack.save, attack.dc, attack.success == "half")
