"""Which attacks a combatant can make, and which of them an amount typed with no damage type may have come from."""

from gritkeeper.domain.abilities import Ability, Attack
from gritkeeper.domain.damage.notation import parse_formula
from gritkeeper.domain.fight import status
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.ruleset import uses
from gritkeeper.domain.ruleset.registry import RulesetRegistry


def damage_type_of(attack: Attack) -> str | None:
    """Return the type of the attack's first part, followed by its tags: `fire magical`."""
    return " ".join(parse_formula(attack.damage)[0].type_and_tags) or None


def can_attack(rulesets: RulesetRegistry, fight: Fight, who: int) -> bool:
    if who not in fight.profiles:
        return False
    ruleset, target = rulesets[fight.profiles[who].ruleset], fight.target(who)
    return status.is_standing(rulesets, fight, who) and ruleset.can_attack(target)


def attack_named(fight: Fight, who: int | None, name: str) -> Attack | None:
    if who is None or who not in fight.profiles:
        return None
    return next((attack for attack in fight.profiles[who].attacks if attack.name == name), None)


def ability_named(fight: Fight, who: int, name: str) -> Ability | None:
    return next((ability for ability in fight.profiles[who].abilities if ability.name == name), None)


def usable_attacks(rulesets: RulesetRegistry, fight: Fight, who: int) -> tuple[Attack, ...]:
    profile, target = fight.profiles[who], fight.target(who)
    return tuple(attack for attack in profile.attacks if rulesets[profile.ruleset].can_use(target, attack))


def _is_ordinary(fight: Fight, who: int, attack: Attack) -> bool:
    """Return whether the attack is aimed at opponents, needs no trigger, and can be paid for."""
    is_short = attack.is_limited and uses.shortage(fight.target(who), attack)
    return attack.is_offensive and not (attack.trigger or is_short)


def default_attack(rulesets: RulesetRegistry, fight: Fight, who: int) -> Attack | None:
    """Return the usable attack that the combatant used last, or else its first. It is one for an ordinary turn."""
    attacks = [attack for attack in usable_attacks(rulesets, fight, who) if _is_ordinary(fight, who, attack)]
    last_used = (attack for attack in attacks if attack.name == fight.participants[who].last_weapon)
    return next(last_used, attacks[0] if attacks else None)


def damaging_attacks(rulesets: RulesetRegistry, fight: Fight, who: int) -> tuple[Attack, ...]:
    usable = usable_attacks(rulesets, fight, who)
    return tuple(attack for attack in usable if _is_ordinary(fight, who, attack) and not attack.is_harmless)


def likely_weapons(
    rulesets: RulesetRegistry, fight: Fight, who: int | None, type_: str | None = None
) -> tuple[Attack, ...]:
    """Return the weapon that was used last, or else all. If some deal the given type, only those are considered."""
    if who is None:
        return ()
    weapons = damaging_attacks(rulesets, fight, who)
    if type_:
        weapons = tuple(weapon for weapon in weapons if damage_type_of(weapon) == type_) or weapons
    last_used = tuple(weapon for weapon in weapons if weapon.name == fight.participants[who].last_weapon)
    return last_used[:1] or weapons
