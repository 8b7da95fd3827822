"""Works out the dice of a roll, with each bonus and penalty. `hints.py` must list all the state that this reads."""

from typing import NamedTuple, TypeGuard

from gritkeeper.domain.damage.notation import MAX_DICE
from gritkeeper.domain.damage.roll_spec import RollSpec
from gritkeeper.domain.effects.modifiers import TO_HIT, Modifier, StatModifier
from gritkeeper.rulesets.stress_wounds import condition_ids as ids
from gritkeeper.rulesets.stress_wounds.models import Approach, House, Skill, Stat, StressTarget

_SUCCESS = 5  # a die that shows this or more is a success
_PHYSICAL = ("might", "agility", "vitality")
_DIE_SIZES = (6, 8, 10, 12, 20)  # a d4 cannot show a success


class Term(NamedTuple):
    reason: str
    dice: int  # negative for a penalty


class DicePool(NamedTuple):
    terms: tuple[Term, ...]
    sides: int
    notes: tuple[str, ...] = ()

    @property
    def dice(self) -> int:
        return max(0, sum(dice for _, dice in self.terms))

    @property
    def roll_spec(self) -> RollSpec:
        return RollSpec(min(MAX_DICE, self.dice), self.sides, success_on=_SUCCESS)

    @property
    def expected_successes(self) -> float:
        return self.dice * (self.sides - _SUCCESS + 1) / self.sides

    def plus(self, *terms: Term) -> "DicePool":
        """Return the pool with these terms too. A term joins an earlier one of the same reason and sign."""
        summed = list(self.terms)
        for reason, dice in terms:
            if not dice:
                continue
            earlier = next((term for term in summed if term.reason == reason and term.dice * dice > 0), None)
            if earlier:
                summed[summed.index(earlier)] = Term(reason, earlier.dice + dice)
            else:
                summed.append(Term(reason, dice))
        return DicePool(tuple(summed), self.sides, self.notes)

    def with_note(self, note: str) -> "DicePool":
        return self._replace(notes=(*self.notes, note))

    def __str__(self) -> str:
        count = "1 die" if self.dice == 1 else f"{self.dice} dice"
        if self.sides != _DIE_SIZES[0]:
            count += f" (d{self.sides})"
        terms = " ".join(f"{'−' if dice < 0 else '+'} {reason} {abs(dice)}" for reason, dice in self.terms)
        return "; ".join((f"{count}: {terms.removeprefix('+ ')}", *self.notes))


def attack_pool(house: House, attacker: StressTarget, stat: Stat, skill: str, target_id: int) -> DicePool:
    known_skill = attacker.stats.skill_named(skill)
    edge = Term("critical Dodge", int(attacker.pools.edge))
    pool = roll_pool(house, attacker, stat, known_skill, edge, *_attack_penalties(attacker, target_id))
    return pool.with_note(f"they have no skill named {skill}") if skill and not known_skill else pool


def defence_pool(
    house: House, defender: StressTarget, approach: Approach, skill: str | None = None, all_magical: bool = False
) -> DicePool:
    """Return the defender's own dice. With `skill` None, the skill is the default for this approach."""
    stats = defender.effective_stats
    if approach == "tank":
        armor = defender.effective("armor", stats.dr if stats.armor is None else defender.stats.armor)
        if all_magical and armor:
            return roll_pool(house, defender, "vitality", None).with_note("no Armor dice against magical damage")
        return roll_pool(house, defender, "vitality", None, Term("Armor", armor))
    uses_agility = approach == "dodge" or (approach == "parry" and stats.agility > stats.might)
    known_skill = stats.skill_named(default_skill(defender, approach) if skill is None else skill)
    return roll_pool(house, defender, "agility" if uses_agility else "might", known_skill)


def default_skill(defender: StressTarget, approach: Approach) -> str:
    """Return the skill last used for this approach, or else one that has its name. "" is no skill."""
    last = dict(defender.pools.defence_skills).get(approach)
    if last == "":
        return ""
    skill = defender.stats.skill_named(last or approach) or defender.stats.skill_named(approach)
    return skill.name if skill else ""


def dice_from_attacker(attacker: StressTarget, stat: Stat, all_magical: bool, target_id: int) -> list[Term]:
    """Return the dice that a defender gains. The attacker does not roll, so each die that it would lose is one."""
    physical = stat in _PHYSICAL and not all_magical
    lost = [*_attack_penalties(attacker, target_id), *_general_penalties(attacker, physical)]
    lost += [Term(name, -1) for name in _first_present(attacker, ids.PRONE, ids.RESTRAINED)]
    lost += [Term(name, -1) for name in _step_down_causes(attacker, physical)]
    return [Term(f"attacker's {reason}", -dice) for reason, dice in lost]


def roll_pool(house: House, roller: StressTarget, stat: Stat, skill: Skill | None, *extra_terms: Term) -> DicePool:
    pool = DicePool((Term(stat.capitalize(), roller.effective(stat)),), roller.stats.die or house.die)
    if skill:
        skill_lost = [Term(name, -skill.dice) for name in _first_present(roller, ids.PRONE, ids.RESTRAINED)]
        pool = pool.plus(Term(skill.name, skill.dice), *skill_lost)
    physical = stat in _PHYSICAL
    pool = pool.plus(*extra_terms, *_general_penalties(roller, physical))
    for name in _step_down_causes(roller, physical):
        pool = _stepped_down(pool, name)
    return pool


def _stepped_down(pool: DicePool, cause: str) -> DicePool:
    smaller = max((sides for sides in _DIE_SIZES if sides < pool.sides), default=None)
    if smaller is None:
        return pool.plus(Term(cause, -1))
    return pool._replace(sides=smaller).with_note(f"{cause}: d{pool.sides} → d{smaller}")


def _present(target: StressTarget, *condition_ids: str) -> list[str]:
    """Return the campaign's name for each of these conditions that the combatant has."""
    if not target.conditions:  # the common case, kept quick for the forecast
        return []
    return [condition.name for id_ in condition_ids if (condition := target.find_condition(id_))]


def _first_present(target: StressTarget, *condition_ids: str) -> list[str]:
    """Return at most one name, for conditions whose penalties do not add up."""
    return _present(target, *condition_ids)[:1]


def _general_penalties(roller: StressTarget, physical: bool) -> list[Term]:
    grappled = _present(roller, ids.GRAPPLED) if physical else []
    return [Term("Wounds", -roller.pools.wounds), *(Term(name, -1) for name in grappled)]


def _attack_penalties(attacker: StressTarget, target_id: int) -> list[Term]:
    terms = [Term(name, -2) for name in _present(attacker, ids.BLINDED)]
    terms += [Term(source, each.amount) for source, each in attacker.modifiers if _is_to_hit(each)]
    # Fear with no source counts against every target, or applying it by hand would often do nothing.
    if (fear := attacker.find_condition(ids.FRIGHTENED)) and fear.by in (target_id, None):
        terms.append(Term(fear.name, -1))
    return terms


def _is_to_hit(modifier: Modifier) -> TypeGuard[StatModifier]:
    return isinstance(modifier, StatModifier) and modifier.stat == TO_HIT


def _step_down_causes(roller: StressTarget, physical: bool) -> list[str]:
    """Return the names of the conditions that make the dice one size smaller."""
    others = (ids.RESTRAINED, ids.SLOWED) if physical else (ids.RESTRAINED,)
    return [*_first_present(roller, ids.POISONED, ids.SICKENED), *_present(roller, *others)]
