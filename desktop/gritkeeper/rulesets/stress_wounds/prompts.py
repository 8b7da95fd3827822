"""What an attack asks of the table: the approach, the skill, the successes, the tag, and which conditions come."""

from typing import get_args

from gritkeeper.domain.damage.hit import Hit
from gritkeeper.domain.damage.notation import parse
from gritkeeper.domain.ruleset.prompts import Answer, IncomingHit, Plan, PromptField
from gritkeeper.domain.values import Inputs
from gritkeeper.rulesets.stress_wounds.condition_ids import WEAKENED
from gritkeeper.rulesets.stress_wounds.contests import AS_ATTACK, conditions_due, leading_tag, tags_of
from gritkeeper.rulesets.stress_wounds.dice_pool import (
    DicePool,
    attack_pool,
    defence_pool,
    dice_from_attacker,
    usual_skill,
)
from gritkeeper.rulesets.stress_wounds.models import (
    MAX_DICE_IN_A_STAT,
    NO_SKILL,
    OWN_TAGS,
    STATS,
    Approach,
    House,
    Rider,
    Stat,
    Stats,
    StressAttack,
    StressTarget,
    Tier,
)

_APPROACHES: tuple[Approach, ...] = get_args(Approach)
_EFFECTS = {
    "No effect": None,
    "Knock back": "knock back",
    "Disarm": "disarm",
    "An advantage": "advantage",
    "A condition": "condition",
}
_EXTRA_DICE = PromptField(
    ("extra_dice",), "Dice + or −", empty="0", minimum=-MAX_DICE_IN_A_STAT, maximum=MAX_DICE_IN_A_STAT
)


def plan(house: House, target: StressTarget, incoming: IncomingHit) -> Plan:
    if target.side.is_enemy:
        if incoming.is_attack:
            return _attack(house, target, incoming)
        return Plan(skipped="no roll against its Defense TN" if incoming.from_combatant else "")
    if target.pools.down or not (incoming.is_attack or incoming.from_enemy):
        return Plan(skipped="no defence is rolled")
    approach = next((each for each in _APPROACHES if each == incoming.inputs.get("approach")), None)
    return _defence(house, target, incoming, approach) if approach else _approaches(house, target, incoming)


def _attack(house: House, target: StressTarget, incoming: IncomingHit) -> Plan:
    attacker, tn = incoming.attacker, house.defense_tn(target.stats)
    pool = None
    if attacker and isinstance(attacker.stats, Stats):
        pool = _with_extra_dice(attack_pool(house, attacker, *_stat_and_skill(incoming), target.who), incoming)
    successes = incoming.inputs.get("successes")
    tier = house.tier(successes, tn) if isinstance(successes, int) else "failure"
    names_one = tier == "critical" and incoming.inputs.get("effect") == "condition"
    blanks = (
        PromptField(("successes",), "Successes", minimum=0, roll=pool.throw if pool else None),
        *([_EXTRA_DICE] if pool else []),
        *_tag_and_conditions(house, target, incoming, tier),
        PromptField(("effect",), "Critical", "choice", choices=_EFFECTS, empty="none", idle=tier != "critical"),
        PromptField(("effect_condition",), "Which", "condition", idle=not names_one),
    )
    note = str(pool) if pool else ""
    return Plan("attack", _presets(incoming), f"roll against TN {tn}", fields=blanks, note=note, inflicts=False)


def _approaches(house: House, target: StressTarget, incoming: IncomingHit) -> Plan:
    possible = [each for each in _APPROACHES if each != "block" or target.stats.shield]
    pools = {each: _defence_pool(house, target, incoming, each) for each in possible}
    best = max(pools, key=lambda each: pools[each].expected_successes)
    answers = {
        each.capitalize(): Answer({"approach": each}, str(pools[each]), is_default=each == best)
        if each in pools
        else Answer({}, "needs a shield", allowed=False)
        for each in _APPROACHES
    }
    tn = _known_tn(incoming)
    return Plan("defend", question=f"defend against TN {tn}" if tn else "defend", answers=answers)


def _defence(house: House, target: StressTarget, incoming: IncomingHit, approach: Approach) -> Plan:
    pool, known_tn = _defence_pool(house, target, incoming, approach), _known_tn(incoming)
    # A bare amount takes the TN of the attacker's weapon, which is only likely, so the GM can type over it.
    fixed_tn = known_tn if incoming.attack else None
    successes, tn = incoming.inputs.get("successes"), fixed_tn or incoming.inputs.get("tn", known_tn)
    tier = AS_ATTACK[house.tier(successes, tn)] if isinstance(successes, int) and isinstance(tn, int) else "failure"
    blanks = [] if fixed_tn else [PromptField(("tn",), "TN", start=known_tn, minimum=1, shared=True)]
    blanks.append(PromptField(("successes",), "Successes", minimum=0, roll=pool.throw, rolled_by="target"))
    blanks += [_skill(target, approach), _EXTRA_DICE, *_tag_and_conditions(house, target, incoming, tier)]
    presets = _presets(incoming) | ({"tn": fixed_tn} if fixed_tn else {})
    question = f"{approach.capitalize()} against TN {fixed_tn}" if fixed_tn else approach.capitalize()
    return Plan("defend", presets, question, fields=tuple(blanks), note=str(pool), inflicts=False)


def _skill(target: StressTarget, approach: Approach) -> PromptField:
    skills = {"No skill": NO_SKILL} | {f"{skill.name} {skill.dice}": skill.name for skill in target.stats.skills}
    idle = approach == "tank" or not target.stats.skills
    start = usual_skill(target, approach) or NO_SKILL
    return PromptField(("skill",), "Skill", "choice", start, "usual", choices=skills, idle=idle)


def _known_tn(incoming: IncomingHit) -> int | None:
    """Return the attack's TN, or for a bare amount the one that all its possible weapons share."""
    attacks = (incoming.attack,) if incoming.attack else incoming.weapons
    tns = {attack.tn if isinstance(attack, StressAttack) else None for attack in attacks}
    return tns.pop() if len(tns) == 1 else None


def _defence_pool(house: House, target: StressTarget, incoming: IncomingHit, approach: Approach) -> DicePool:
    skill, all_magical = incoming.inputs.get("skill"), _is_all_magical(_parts(incoming))
    pool = defence_pool(house, target, approach, skill if isinstance(skill, str) else None, all_magical)
    if (attacker := incoming.attacker) and isinstance(attacker.stats, Stats):
        pool = pool.plus(*dice_from_attacker(attacker, _stat_and_skill(incoming)[0], all_magical, target.who))
    return _with_extra_dice(pool, incoming)


def _with_extra_dice(pool: DicePool, incoming: IncomingHit) -> DicePool:
    dice = incoming.inputs.get("extra_dice")
    return pool.plus(("GM", dice)) if isinstance(dice, int) else pool


def _stat_and_skill(incoming: IncomingHit) -> tuple[Stat, str]:
    attack = incoming.attack or incoming.weapon
    return (attack.stat, attack.skill) if isinstance(attack, StressAttack) else (STATS[0], "")


def _parts(incoming: IncomingHit) -> Hit:
    """Return the hit, or while it is not rolled yet, a stand-in that has its types and tags."""
    if incoming.hit is None and incoming.attack:
        return tuple(part.as_part(1) for part in parse(incoming.attack.formula))
    return incoming.hit or ()


def _is_all_magical(hit: Hit) -> bool:
    counted = [part for part in hit if part.amount] or hit
    return bool(counted) and all(part.is_magical for part in counted)


def _own_riders(incoming: IncomingHit) -> list[Rider]:
    attack = incoming.attack
    named = [("partial", attack.condition)] if attack else []
    if isinstance(attack, StressAttack):
        named += [("success", attack.on_success), ("critical", attack.on_critical)]
    return [Rider.model_validate({"tier": tier, "condition": name}) for tier, name in named if name]


def _presets(incoming: IncomingHit) -> Inputs:
    return {"riders": [rider.model_dump() for rider in _own_riders(incoming)]}


def _tag_and_conditions(house: House, target: StressTarget, incoming: IncomingHit, tier: Tier) -> list[PromptField]:
    """Return the choice of tag, and a box for each condition that any tag could bring. Those not due are idle."""
    parts, own, chosen = _parts(incoming), _own_riders(incoming), incoming.inputs.get("tag")
    written = leading_tag(parts)
    weakened = target.find_condition(WEAKENED)
    others = (*OWN_TAGS, *(row.tag for row in house.tags), weakened.tag if weakened else None)
    tags = {written or "No tag": None} | {tag: tag for tag in others if tag and tag != written}
    due = conditions_due(house, target, tags_of(parts, chosen if isinstance(chosen, str) else None), own, tier)
    names = dict.fromkeys(rider.condition for rider in (*own, *house.tags))
    return [
        PromptField(("tag",), "Tag", "choice", empty="as written", choices=tags, shared=True),
        *(PromptField(("apply", name), name, "tick", True, idle=name not in due) for name in names),
    ]
