"""The dice that a roll has, with each bonus and penalty."""

from collections.abc import Hashable
from typing import NamedTuple

from gritkeeper.domain.damage.notation import MAX_DICE
from gritkeeper.domain.ruleset.prompts import RollSpec
from gritkeeper.rulesets.stress_wounds.condition_ids import (
    BLINDED,
    FRIGHTENED,
    GRAPPLED,
    POISONED,
    PRONE,
    RESTRAINED,
    SICKENED,
    SLOWED,
)
from gritkeeper.rulesets.stress_wounds.models import Approach, House, Skill, Stat, StressTarget

_SUCCESS = 5
_PHYSICAL = ("might", "agility", "vitality")
_DIE_SIZES = (6, 8, 10, 12, 20)  # a d4 cannot show a success
_CONDITIONS = (BLINDED, FRIGHTENED, GRAPPLED, POISONED, SICKENED, PRONE, RESTRAINED, SLOWED)

Term = tuple[str, int]  # a reason, and the dice that it adds or takes


class DicePool(NamedTuple):
    terms: tuple[Term, ...]
    sides: int
    notes: tuple[str, ...] = ()

    @property
    def dice(self) -> int:
        return max(0, sum(dice for _, dice in self.terms))

    @property
    def throw(self) -> RollSpec:
        return RollSpec(min(MAX_DICE, self.dice), self.sides, success=_SUCCESS)

    @property
    def expected_successes(self) -> float:
        return self.dice * (self.sides - _SUCCESS + 1) / self.sides

    def plus(self, *terms: Term) -> "DicePool":
        """Return the pool with these terms too. A term joins an earlier one of the same reason and sign."""
        summed = list(self.terms)
        for why, dice in terms:
            same = next((at for at, (had, count) in enumerate(summed) if had == why and count * dice > 0), None)
            if same is not None:
                summed[same] = why, summed[same][1] + dice
            elif dice:
                summed.append((why, dice))
        return self._replace(terms=tuple(summed))

    def with_note(self, note: str) -> "DicePool":
        return self._replace(notes=(*self.notes, note))

    def __str__(self) -> str:
        count = "1 die" if self.dice == 1 else f"{self.dice} dice"
        if self.sides != _DIE_SIZES[0]:
            count += f" (d{self.sides})"
        terms = " ".join(f"{'−' if dice < 0 else '+'} {why} {abs(dice)}" for why, dice in self.terms)
        return "; ".join((f"{count}: {terms[2:]}", *self.notes))


def attack_pool(house: House, attacker: StressTarget, stat: Stat, skill: str, against: int) -> DicePool:
    trained = attacker.stats.skill_named(skill)
    edge = ("critical Dodge", int(attacker.pools.edge))
    pool = _pool(house, attacker, stat, trained, edge, *_attack_penalties(attacker, against))
    return pool.with_note(f"they have no skill named {skill}") if skill and not trained else pool


def defence_pool(
    house: House, defender: StressTarget, approach: Approach, skill: str | None = None, all_magical: bool = False
) -> DicePool:
    """Return the defender's own dice. With `skill` None, the skill is the usual one for this approach."""
    stats = defender.stats
    if approach == "tank":
        armor = stats.dr if stats.armor is None else stats.armor
        if all_magical and armor:
            return _pool(house, defender, "vitality", None).with_note("no Armor dice against magical damage")
        return _pool(house, defender, "vitality", None, ("Armor", armor))
    nimble = approach == "dodge" or (approach == "parry" and stats.agility > stats.might)
    trained = stats.skill_named(usual_skill(defender, approach) if skill is None else skill)
    return _pool(house, defender, "agility" if nimble else "might", trained)


def usual_skill(defender: StressTarget, approach: Approach) -> str:
    """Return the skill last used for this approach, or else one that has its name. "" is no skill."""
    last = dict(defender.pools.defence_skills).get(approach)
    if last == "":
        return ""
    skill = defender.stats.skill_named(last or approach) or defender.stats.skill_named(approach)
    return skill.name if skill else ""


def dice_from_attacker(attacker: StressTarget, stat: Stat, all_magical: bool, against: int) -> list[Term]:
    """Return the dice that a defender gains. The attacker does not roll, so each die that it would lose is one."""
    physical = stat in _PHYSICAL and not all_magical
    lost = [*_attack_penalties(attacker, against), *_general_penalties(attacker, physical)]
    lost += [(name, -1) for name in _borne(attacker, PRONE, RESTRAINED)[:1]]
    lost += [(name, -1) for name in _step_downs(attacker, physical)]
    return [(f"attacker's {why}", -dice) for why, dice in lost]


def footing(target: StressTarget) -> Hashable:
    """Return all of a combatant's state that the functions above read."""
    borne = tuple(name for name in _CONDITIONS if target.find_condition(name))
    fear = target.find_condition(FRIGHTENED)
    pools = target.pools
    return pools.wounds, pools.edge, pools.defence_skills, borne, fear.by if fear else None, target.stat_modifiers


def _pool(house: House, roller: StressTarget, stat: Stat, skill: Skill | None, *more: Term) -> DicePool:
    pool = DicePool(((stat.capitalize(), getattr(roller.stats, stat)),), roller.stats.die or house.die)
    if skill:
        without = [(name, -skill.dice) for name in _borne(roller, PRONE, RESTRAINED)[:1]]
        pool = pool.plus((skill.name, skill.dice), *without)
    physical = stat in _PHYSICAL
    pool = pool.plus(*more, *_general_penalties(roller, physical))
    for name in _step_downs(roller, physical):
        pool = _stepped_down(pool, name)
    return pool


def _stepped_down(pool: DicePool, cause: str) -> DicePool:
    smaller = max((sides for sides in _DIE_SIZES if sides < pool.sides), default=None)
    if smaller is None:
        return pool.plus((cause, -1))
    return pool._replace(sides=smaller).with_note(f"{cause}: d{pool.sides} → d{smaller}")


def _borne(target: StressTarget, *rules: str) -> list[str]:
    """Return the campaign's names for those of these conditions that the combatant has."""
    return [condition.name for rule in rules if (condition := target.find_condition(rule))]


def _general_penalties(roller: StressTarget, physical: bool) -> list[Term]:
    grappled = _borne(roller, GRAPPLED) if physical else []
    return [("Wounds", -roller.pools.wounds), *((name, -1) for name in grappled)]


def _attack_penalties(attacker: StressTarget, against: int) -> list[Term]:
    terms = [(name, -2) for name in _borne(attacker, BLINDED)]
    # Fear with no source counts against every target, or applying it by hand would often do nothing.
    if (fear := attacker.find_condition(FRIGHTENED)) and fear.by in (against, None):
        terms.append((fear.name, -1))
    return terms


def _step_downs(roller: StressTarget, physical: bool) -> list[str]:
    """Return the conditions that step the die down. Poisoned and Sickened are tiers of one, and count once."""
    others = (RESTRAINED, SLOWED) if physical else (RESTRAINED,)
    return [*_borne(roller, POISONED, SICKENED)[:1], *_borne(roller, *others)]
