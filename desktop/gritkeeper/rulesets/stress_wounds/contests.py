"""Resolves attack and defence rolls: the tier of the roll, the damage that it leaves, and the conditions."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from gritkeeper.domain.damage.arithmetic import note_step
from gritkeeper.domain.damage.hit import MAGICAL, DamagePart, Hit, hit_total, subtract_points
from gritkeeper.domain.damage.receipt import ATTACK_RULE, Offer, Receipt, ReceiptStep
from gritkeeper.domain.effects.text import read_condition_text
from gritkeeper.domain.ruleset.actions import InflictCondition, Outcome, Target
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.rulesets.stress_wounds import harm, models
from gritkeeper.rulesets.stress_wounds.condition_ids import FRIGHTENED, GRAPPLED, PRONE, STAGGERED, WEAKENED
from gritkeeper.rulesets.stress_wounds.dice_pool import default_skill
from gritkeeper.rulesets.stress_wounds.models import TIERS, Contest, Defend, House, Pools, Rider, StressTarget, Tier

_CONDITION_ON_FAILURE = {"parry": GRAPPLED, "block": STAGGERED, "tank": PRONE}
_NO_EFFECT_CHOSEN = ReceiptStep(rule="Critical", text="the GM picks an effect")
# An enemy never rolls, so this gives the tier of its attack from the tier of the player's defence.
ENEMY_TIER: dict[Tier, Tier] = {"failure": "success", "partial": "partial", "success": "failure", "critical": "failure"}


def leading_tag(hit: Hit) -> str | None:
    """Return the hit's first type or tag other than "magical". This game calls both tags, and the GM can change it."""
    return next((word for part in hit for word in part.type_and_tags if word != MAGICAL), None)


def tags_of(hit: Hit, chosen: str | None = None) -> list[str]:
    """Return the hit's types and tags. `chosen` takes the place of the leading tag."""
    words = [word for part in hit for word in part.type_and_tags]
    if chosen is None:
        return words
    replaced = leading_tag(hit)
    return [chosen, *(word for word in words if word != replaced)]


def conditions_due(
    house: House, target: StressTarget, tags: Sequence[str], own_riders: Sequence[Rider], tier: Tier
) -> list[str]:
    """Return the conditions that come with a hit of this tier: the attack's own, and then those of its tags."""
    riders = [*own_riders, *(row for row in house.tags if row.tag in tags)] if tags else own_riders
    if not riders:
        return []
    rank, weakened = TIERS.index(tier), target.find_condition(WEAKENED)
    if tier != "failure" and weakened and weakened.tag in tags:
        rank += 1  # Weakened against one of the tags makes the hit count as one tier better
    due = {rider.condition for rider in riders if TIERS.index(rider.tier) <= rank}
    if len(due) < 2:
        return list(due)
    if house.attack_before_tag:
        own = {rider.condition for rider in own_riders if TIERS.index(rider.tier) <= rank}
        own_names = {_without_amount(name) for name in own}
        due = own | {name for name in due if _without_amount(name) not in own_names}
    return [name for name in dict.fromkeys(rider.condition for rider in riders) if name in due]


@lru_cache(256)
def _without_amount(condition: str) -> str:
    return re.sub(r" \d+$", "", read_condition_text(condition).head).lower()


def _rider_conditions(house: House, target: StressTarget, roll: Contest, tier: Tier) -> tuple[InflictCondition, ...]:
    due = conditions_due(house, target, tags_of(roll.hit, roll.tag), roll.riders, tier)
    return tuple(InflictCondition(name) for name in due if roll.apply.get(name, True)) if due else ()


def _tier_step(rule: str, roll: Contest, tn: int, tier: Tier, left: Hit, result: str) -> ReceiptStep:
    text = f"{roll.successes} against TN {tn} is a {tier.capitalize()}: {result}"
    brief = f"{rule + ' ' if isinstance(roll, Defend) else ''}{tier.capitalize()}, {result}"
    return ReceiptStep(rule=rule, layer="guard", points=hit_total(roll.hit) - hit_total(left), text=text, brief=brief)


def _choice_steps(roll: Contest, skill: str = "") -> Receipt:
    """Return the receipt's steps that record what was chosen in the prompt."""
    steps = [ReceiptStep(rule="Skill", text=skill)] if skill else []
    if roll.extra_dice:
        steps.append(ReceiptStep(rule="Dice", text=f"{roll.extra_dice:+} from the GM".replace("-", "−")))
    if roll.tag:
        steps.append(note_step("Tag", f"as {roll.tag}"))
    return tuple(steps)


def _attack_steps(roll: models.AttackRoll, tn: int, tier: Tier, dealt: Hit) -> Receipt:
    margin = hit_total(dealt) - hit_total(roll.hit)
    result = "a miss" if tier == "failure" else f"margin +{margin}" if margin else "base damage"
    return (_tier_step(ATTACK_RULE, roll, tn, tier, dealt, result), *_choice_steps(roll))


def _defence_steps(roll: Defend, tier: Tier, left: Hit, skill: str) -> Receipt:
    result = {"failure": "full damage", "partial": f"leaves {hit_total(left)}"}.get(tier, "negated")
    return (_tier_step(roll.approach.capitalize(), roll, roll.tn, tier, left, result), *_choice_steps(roll, skill))


def attack(house: House, target: StressTarget, roll: models.AttackRoll) -> Outcome[Pools]:
    tn = house.defense_tn(target)
    tier = house.tier(roll.successes, tn)
    if tier == "failure":
        return Outcome(target.pools, _attack_steps(roll, tn, tier, ()) if target.needs_receipt else (), landed=False)
    margin = max(0, roll.successes - tn)
    first, *others = roll.hit or (DamagePart(amount=0),)
    parts = (copy_with(first, amount=first.amount + margin), *others)
    damaged, inflicted = harm.hit(house, target, parts, roll.pierce), _rider_conditions(house, target, roll, tier)
    receipt = (*_attack_steps(roll, tn, tier, parts), *damaged.receipt) if target.needs_receipt else ()
    if tier == "critical":
        if roll.effect == "condition" and roll.effect_condition:
            chosen = InflictCondition(roll.effect_condition)
            inflicted = (*(other for other in inflicted if other != chosen), chosen)
        elif target.needs_receipt:
            receipt += (note_step("Critical", roll.effect) if roll.effect else _NO_EFFECT_CHOSEN,)
    return Outcome(damaged.pools, receipt, consequences=inflicted)


def defend(house: House, target: StressTarget, roll: Defend, attacker: Target[Any, Any] | None) -> Outcome[Pools]:
    if roll.approach == "block" and not target.stats.shield:
        raise Refusal("Blocking needs a shield.")
    tier = house.tier(roll.successes, roll.tn)
    target, skill = _with_skill_remembered(target, roll)
    if tier in ("success", "critical"):
        gained = _advantage(target, roll, attacker) if tier == "critical" else Outcome(target.pools)
        receipt = (*_defence_steps(roll, tier, (), skill), *gained.receipt) if target.needs_receipt else ()
        return Outcome(gained.pools, receipt, landed=False, consequences=gained.consequences, offer=gained.offer)
    left = subtract_points(roll.hit, roll.successes) if tier == "partial" else roll.hit
    damaged, inflicted = (
        harm.hit(house, target, left, roll.pierce),
        _rider_conditions(house, target, roll, ENEMY_TIER[tier]),
    )
    receipt = (*_defence_steps(roll, tier, left, skill), *damaged.receipt) if target.needs_receipt else ()
    if tier == "failure" and roll.approach in _CONDITION_ON_FAILURE:
        inflicted = tuple(dict.fromkeys((*inflicted, InflictCondition(_CONDITION_ON_FAILURE[roll.approach]))))
    elif tier == "failure" and target.needs_receipt:
        receipt += (note_step("Consequence", "badly placed"),)
    return Outcome(damaged.pools, receipt, consequences=inflicted)


def _with_skill_remembered(target: StressTarget, roll: Defend) -> tuple[StressTarget, str]:
    """Return the defender, who will start with this skill next time, and what the receipt says of the skill."""
    if roll.approach == "tank" or not roll.skill:
        return target, ""
    skill = target.stats.skill_named(roll.skill)
    if not skill and roll.skill.lower() != models.NO_SKILL:
        return target, f"they have no skill named {roll.skill}"
    name = skill.name if skill else ""
    if name != default_skill(target, roll.approach):
        skills = dict(target.pools.defence_skills) | {roll.approach: name}
        target = target.with_pools(copy_with(target.pools, defence_skills=tuple(sorted(skills.items()))))
    return target, name


def _advantage(target: StressTarget, roll: Defend, attacker: Target[Any, Any] | None) -> Outcome[Pools]:
    """Return what a critical defence earns, which depends on the approach."""

    def gained(text: str) -> Outcome[Pools]:
        return Outcome(target.pools, (note_step("Advantage", text),))

    if roll.approach == "dodge":
        return replace(gained("+1 die on their next attack"), pools=copy_with(target.pools, edge=True))
    if roll.approach == "parry":
        against = attacker.who if attacker else None
        offer = Offer(text="has a free counter-attack.", label="Counter-attack", against=against)
        return replace(gained("a free counter-attack"), offer=offer)
    if attacker is None:
        return gained("no attacker to turn it on")
    if roll.approach == "block":
        return replace(gained("the attacker is Prone"), consequences=(InflictCondition(PRONE, on_attacker=True),))
    presence = target.effective("presence")
    willpower = attacker.effective("willpower") if isinstance(attacker.stats, models.Stats) else 0
    if presence <= willpower:
        return gained(f"Presence {presence} does not beat Willpower {willpower}")
    frightened = InflictCondition(FRIGHTENED, on_attacker=True)
    return replace(gained(f"Presence {presence} beats Willpower {willpower}"), consequences=(frightened,))
