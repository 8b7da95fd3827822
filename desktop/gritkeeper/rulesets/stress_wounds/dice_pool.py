"""The dice that a roll has, with each bonus and penalty."""

from typing import NamedTuple

from gritkeeper.domain.asking import Throw
from gritkeeper.domain.notation import MOST_DICE
from gritkeeper.rulesets.stress_wounds.models import Approach, House, Stat, StressTarget

_SUCCESS = 5
_PHYSICAL = ("might", "agility", "vitality")


class DicePool(NamedTuple):
    items: tuple[tuple[str, int], ...]
    reminders: tuple[str, ...]

    @property
    def dice(self) -> int:
        return max(0, sum(dice for _, dice in self.items))

    def throw(self, house: House) -> Throw:
        return Throw(min(MOST_DICE, self.dice), house.die, success=_SUCCESS)

    def __str__(self) -> str:
        terms = " ".join(f"{'−' if dice < 0 else '+'} {why} {abs(dice)}" for why, dice in self.items)
        return "; ".join((f"{self.dice} {'die' if self.dice == 1 else 'dice'}: {terms[2:]}", *self.reminders))


def _pool(roller: StressTarget, stat: Stat, skill: str, *more: tuple[str, int]) -> DicePool:
    items = [(stat.capitalize(), getattr(roller.stats, stat))]
    if trained := next((each for each in roller.stats.skills if each.name.lower() == skill.lower()), None):
        items.append((trained.name, trained.dice))
        if hindrance := roller.bears("Prone") or roller.bears("Restrained"):
            items.append((hindrance.name, -trained.dice))
    physical = stat in _PHYSICAL
    items += [*more, ("Wounds", -roller.pools.wounds), ("Grappled", -bool(physical and roller.bears("Grappled")))]
    stepping = ("Poisoned", "Sickened", "Restrained", *["Slowed"] * physical)
    causes = [name for name in stepping if roller.bears(name)]
    reminders = [f"the domain die steps down ({', '.join(causes)})"] if causes else []
    return DicePool((items[0], *(item for item in items[1:] if item[1])), tuple(reminders))


def attack_pool(attacker: StressTarget, stat: Stat, skill: str, against: int) -> DicePool:
    fear = attacker.bears("Frightened")
    pool = _pool(
        attacker,
        stat,
        skill,
        ("critical Dodge", int(attacker.pools.edge)),
        ("Blinded", -2 * bool(attacker.bears("Blinded"))),
        ("Frightened", -bool(fear and fear.by == against)),
    )
    is_unknown = skill and not any(each.name.lower() == skill.lower() for each in attacker.stats.skills)
    return pool._replace(reminders=(*pool.reminders, f"they have no skill named {skill}")) if is_unknown else pool


def defence_pool(defender: StressTarget, approach: Approach) -> DicePool:
    stats = defender.stats
    if approach == "tank":
        return _pool(defender, "vitality", "", ("Armor", stats.dr if stats.armor is None else stats.armor))
    nimble = approach == "dodge" or (approach == "parry" and stats.agility > stats.might)
    return _pool(defender, "agility" if nimble else "might", approach)
