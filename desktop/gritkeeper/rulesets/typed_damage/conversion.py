"""To and from the neutral creature."""

from gritkeeper.domain.ruleset.creature import DAMAGE_TRAITS, Creature, Draft, NeutralAttack
from gritkeeper.rulesets.typed_damage.models import Stats, TypedAttack

_NAMES = {"resist": "resistance", "vulnerable": "vulnerability", "immune": "immunity"}
_PERCENT = {"resist": 50, "vulnerable": 100}
_AC_OVER_DEFENCE = 11  # an attack needs 11, so the same d20 hits


def adopt(creature: Creature, stats: Draft) -> None:
    stats.give("hp", creature.health)
    stats.give("con", creature.scores.get("CON"))
    if (ac := creature.armor_class) is not None:
        defence = ac - _AC_OVER_DEFENCE
        stats.guess("defence", defence, f"Defence stat {defence}: AC {ac} less {_AC_OVER_DEFENCE}")
    abilities = []
    for leaning, types in creature.damage_traits.items():
        for type_ in types:
            name, percent = f"{type_.capitalize()} {_NAMES[leaning]}", _PERCENT.get(leaning)
            abilities.append({"name": name, "source": "race", "effect": leaning, "type": type_, "percent": percent})
            if percent:
                stats.admit(f"“{DAMAGE_TRAITS[leaning].lower()}” is {percent}%")
    if isinstance(own := stats.fields.setdefault("abilities", []), list):
        own += abilities


def adopt_attack(creature: Creature, assault: NeutralAttack, attack: Draft) -> None:
    attack.give("stat", assault.to_hit)


def neutral(stats: Stats) -> Creature:
    leanings: dict[str, list[str]] = {}
    for ability in stats.abilities:
        types = leanings.setdefault("immune" if ability.effect == "absorb" else ability.effect, [])
        types += [ability.type] * (ability.type not in types)
    guesses = [f"AC: Defence stat {stats.defence} and {_AC_OVER_DEFENCE}"]
    guesses += ["abilities lose their percents, and absorption is immunity"] * bool(leanings)
    return Creature("", stats.hp, max(0, stats.defence + _AC_OVER_DEFENCE), damage_traits=leanings, guesses=guesses)


def neutral_attack(attack: TypedAttack) -> NeutralAttack:
    return NeutralAttack(attack.name, attack.damage, attack.stat)
