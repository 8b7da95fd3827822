"""What the GM is asked before an attack lands: the approach, the skill, the successes, the tag and the conditions."""

from collections.abc import Iterable
from functools import lru_cache

from gritkeeper.domain.damage.hit import Hit
from gritkeeper.domain.damage.notation import parse_formula
from gritkeeper.domain.ruleset.prompts import Answer, IncomingHit, Plan, PromptField
from gritkeeper.domain.values import Inputs
from gritkeeper.rulesets.stress_wounds import dice_pool, models
from gritkeeper.rulesets.stress_wounds.condition_ids import WEAKENED
from gritkeeper.rulesets.stress_wounds.contests import ENEMY_TIER, conditions_due, leading_tag, tags_of
from gritkeeper.rulesets.stress_wounds.dice_pool import DicePool, Term
from gritkeeper.rulesets.stress_wounds.models import Approach, House, Rider, Stats, StressAttack, StressTarget, Tier

_EFFECTS = {
    "No effect": None,
    "Knock back": "knock back",
    "Disarm": "disarm",
    "An advantage": "advantage",
    "A condition": "condition",
}
_LIMIT = models.MAX_STAT_DICE
_EXTRA_DICE = PromptField(("extra_dice",), "Dice + or −", if_empty="0", minimum=-_LIMIT, maximum=_LIMIT)


def plan(house: House, target: StressTarget, incoming: IncomingHit) -> Plan:
    if target.side.is_enemy:
        if incoming.is_attack:
            return _attack_plan(house, target, incoming)
        return Plan(skipped_defence="no roll against its Defense TN" if incoming.from_combatant else "")
    if target.pools.down or not (incoming.is_attack or incoming.from_enemy):
        return Plan(skipped_defence="no defence is rolled")
    for approach in models.APPROACHES:
        if approach == incoming.inputs.get("approach"):
            return _defence_plan(house, target, incoming, approach)
    return _choice_of_approach(house, target, incoming)


def _attack_plan(house: House, target: StressTarget, incoming: IncomingHit) -> Plan:
    attacker, tn = incoming.attacker, house.defense_tn(target)
    pool = None
    if attacker and isinstance(attacker.stats, Stats):
        stat, skill = _stat_and_skill(incoming)
        pool = _with_extra_dice(dice_pool.attack_pool(house, attacker, stat, skill, target.who), incoming)
    successes = incoming.inputs.get("successes")
    tier = house.tier(successes, tn) if isinstance(successes, int) else "failure"
    needs_condition = tier == "critical" and incoming.inputs.get("effect") == "condition"
    fields = (
        PromptField(("successes",), "Successes", minimum=0, roll=pool.roll_spec if pool else None),
        *([_EXTRA_DICE] if pool else []),
        *_rider_fields(house, target, incoming, tier),
        PromptField(
            ("effect",), "Critical", "choice", choices=_EFFECTS, if_empty="none", is_inactive=tier != "critical"
        ),
        PromptField(("effect_condition",), "Which", "condition", is_inactive=not needs_condition),
    )
    note = str(pool) if pool else ""
    question = f"roll against TN {tn}"
    return Plan("attack", _rider_inputs(incoming), question, fields=fields, note=note, applies_condition=False)


def _choice_of_approach(house: House, target: StressTarget, incoming: IncomingHit) -> Plan:
    pools = _defence_pools(house, target, incoming, target.stats.approaches)
    best = max(pools, key=lambda approach: pools[approach].expected_successes)
    answers = {approach.capitalize(): Answer({}, "needs a shield", allowed=False) for approach in models.APPROACHES}
    for approach, pool in pools.items():
        answers[approach.capitalize()] = Answer({"approach": approach}, str(pool), is_default=approach == best)
    tn = _known_tn(incoming)
    return Plan("defend", question=f"defend against TN {tn}" if tn else "defend", answers=answers)


def _defence_plan(house: House, target: StressTarget, incoming: IncomingHit, approach: Approach) -> Plan:
    pool, known_tn = _defence_pools(house, target, incoming, [approach])[approach], _known_tn(incoming)
    # An amount with no attack takes the TN of the attacker's weapon, which is only likely, so the GM can type over it.
    fixed_tn = known_tn if incoming.attack else None
    successes, tn = incoming.inputs.get("successes"), fixed_tn or incoming.inputs.get("tn", known_tn)
    tier = ENEMY_TIER[house.tier(successes, tn)] if isinstance(successes, int) and isinstance(tn, int) else "failure"
    fields = [] if fixed_tn else [PromptField(("tn",), "TN", initial=known_tn, minimum=1, shared=True)]
    fields.append(PromptField(("successes",), "Successes", minimum=0, roll=pool.roll_spec, rolled_by="target"))
    fields += [_skill_field(target, approach), _EXTRA_DICE, *_rider_fields(house, target, incoming, tier)]
    inputs = _rider_inputs(incoming) | ({"tn": fixed_tn} if fixed_tn else {})
    question = f"{approach.capitalize()} against TN {fixed_tn}" if fixed_tn else approach.capitalize()
    return Plan("defend", inputs, question, fields=tuple(fields), note=str(pool), applies_condition=False)


def _skill_field(target: StressTarget, approach: Approach) -> PromptField:
    skills = {f"{skill.name} {skill.dice}": skill.name for skill in target.stats.skills}
    choices, idle = {"No skill": models.NO_SKILL} | skills, approach == "tank" or not skills
    default = dice_pool.default_skill(target, approach) or models.NO_SKILL
    return PromptField(("skill",), "Skill", "choice", default, if_empty="default", choices=choices, is_inactive=idle)


def _known_tn(incoming: IncomingHit) -> int | None:
    """Return the attack's TN, or for an amount with no attack the one that all its possible weapons share."""
    attacks = (incoming.attack,) if incoming.attack else incoming.weapons
    tns = {attack.tn if isinstance(attack, StressAttack) else None for attack in attacks}
    return tns.pop() if len(tns) == 1 else None


def _defence_pools(
    house: House, target: StressTarget, incoming: IncomingHit, approaches: Iterable[Approach]
) -> dict[Approach, DicePool]:
    chosen, all_magical = incoming.inputs.get("skill"), _is_all_magical(_hit_parts(incoming))
    skill, gained = chosen if isinstance(chosen, str) else None, attackers_terms(target, incoming)
    own = {approach: dice_pool.defence_pool(house, target, approach, skill, all_magical) for approach in approaches}
    return {approach: _with_extra_dice(pool.plus(*gained), incoming) for approach, pool in own.items()}


def attackers_terms(target: StressTarget, incoming: IncomingHit) -> list[Term]:
    """Return the dice that the state of the attacker adds to any defence."""
    if not ((attacker := incoming.attacker) and isinstance(attacker.stats, Stats)):
        return []
    stat, _ = _stat_and_skill(incoming)
    return dice_pool.dice_from_attacker(attacker, stat, _is_all_magical(_hit_parts(incoming)), target.who)


def _with_extra_dice(pool: DicePool, incoming: IncomingHit) -> DicePool:
    dice = incoming.inputs.get("extra_dice")
    return pool.plus(Term("GM", dice)) if isinstance(dice, int) else pool


def _stat_and_skill(incoming: IncomingHit) -> tuple[models.Stat, str]:
    attack = incoming.attack or incoming.weapon
    return (attack.stat, attack.skill) if isinstance(attack, StressAttack) else ("might", "")


def _hit_parts(incoming: IncomingHit) -> Hit:
    """Return the hit, or while it is not rolled yet, a stand-in that has its types and tags."""
    if incoming.hit is None and incoming.attack:
        return _stand_in_for(incoming.attack.formula)
    return incoming.hit or ()


@lru_cache(256)
def _stand_in_for(formula: str) -> Hit:
    return tuple(part.as_part(1) for part in parse_formula(formula))


def _is_all_magical(hit: Hit) -> bool:
    parts = [part for part in hit if part.amount] or hit
    return bool(parts) and all(part.is_magical for part in parts)


def _own_riders(incoming: IncomingHit) -> list[Rider]:
    attack = incoming.attack
    riders = [("partial", attack.condition)] if attack else []
    if isinstance(attack, StressAttack):
        riders += [("success", attack.on_success), ("critical", attack.on_critical)]
    return [Rider.model_validate({"tier": tier, "condition": name}) for tier, name in riders if name]


def _rider_inputs(incoming: IncomingHit) -> Inputs:
    return {"riders": [rider.model_dump() for rider in _own_riders(incoming)]}


def _rider_fields(house: House, target: StressTarget, incoming: IncomingHit, tier: Tier) -> list[PromptField]:
    """Return the choice of tag, and a box for each condition that any tag could bring. One not due is inactive."""
    parts, own, chosen = _hit_parts(incoming), _own_riders(incoming), incoming.inputs.get("tag")
    written = leading_tag(parts)
    weakened = target.find_condition(WEAKENED)
    others = (*models.GAME_TAGS, *(row.tag for row in house.tags), weakened.tag if weakened else None)
    tags = {written or "No tag": None} | {tag: tag for tag in others if tag and tag != written}
    due = conditions_due(house, target, tags_of(parts, chosen if isinstance(chosen, str) else None), own, tier)
    names = dict.fromkeys(rider.condition for rider in (*own, *house.tags))
    return [
        PromptField(("tag",), "Tag", "choice", if_empty="as written", choices=tags, shared=True),
        *(PromptField(("apply", name), name, "checkbox", True, is_inactive=name not in due) for name in names),
    ]
