"""Which of an attacker's weapons a bare number may have come from, and so which damage type it has."""

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.notation import parse
from gritkeeper.domain.profile import Attack


def type_of(attack: Attack) -> str | None:
    """Return the type of the attack's first part, followed by its tags: `fire magical`."""
    return " ".join(parse(attack.damage)[0].words) or None


def can_attack(scene: Scene, who: int) -> bool:
    """Return whether the combatant is in the fight, standing, and free to attack."""
    if who not in scene.fight.profiles:
        return False
    return scene.is_standing(who) and scene.game(who).ruleset.can_attack(scene.fight.target(who))


def weapons_of(scene: Scene, who: int) -> tuple[Attack, ...]:
    """Return the attacks that the combatant can use now and that deal damage."""
    usable = scene.games.usable_attacks(scene.fight, who)
    return tuple(attack for attack in usable if not (attack.heals or attack.is_harmless))


def likely_weapons(scene: Scene, who: int | None, type_: str | None = None) -> tuple[Attack, ...]:
    """Return the weapon that was used last, or else all of them. Those of the given type come before that rule."""
    if who is None:
        return ()
    weapons = weapons_of(scene, who)
    if type_:
        weapons = tuple(weapon for weapon in weapons if type_of(weapon) == type_) or weapons
    last = scene.fight.seats[who].weapon
    return next(((weapon,) for weapon in weapons if weapon.name == last), weapons)
