"""Attack and defence rolls: the tier, what it does to the damage, and what comes with it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from gritkeeper.domain.damage.arithmetic import remark
from gritkeeper.domain.damage.hit import MAGICAL, Hit, Part, lessened, total
from gritkeeper.domain.damage.receipt import Offer, Receipt, ReceiptStep
from gritkeeper.domain.ruleset.actions import Effect, Inflict, Outcome, Target
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.rulesets.stress_wounds import harm
from gritkeeper.rulesets.stress_wounds.condition_ids import WEAKENED
from gritkeeper.rulesets.stress_wounds.dice_pool import usual_skill
from gritkeeper.rulesets.stress_wounds.models import (
    NO_SKILL,
    TIERS,
    AttackRoll,
    Contest,
    Defend,
    House,
    Pools,
    Rider,
    Stats,
    StressTarget,
    Tier,
)

_CONSEQUENCES = {"parry": "Grappled", "block": "Staggered", "tank": "Prone"}
# An enemy never rolls, so its attack's tier is read from the defence.
AS_ATTACK: dict[Tier, Tier] = {"failure": "success", "partial": "partial", "success": "failure", "critical": "failure"}


def leading_tag(hit: Hit) -> str | None:
    """Return the tag that the GM can change. Whether a hit is magical is not a matter of how it is narrated."""
    return next((word for part in hit for word in part.words if word != MAGICAL), None)


def tags_of(hit: Hit, chosen: str | None = None) -> list[str]:
    """Return the hit's types and tags. `chosen` takes the place of the leading tag."""
    words = [word for part in hit for word in part.words]
    if chosen is None:
        return words
    replaced = leading_tag(hit)
    return [chosen, *(word for word in words if word != replaced)]


def conditions_due(
    house: House, target: StressTarget, tags: Sequence[str], own: Sequence[Rider], tier: Tier
) -> list[str]:
    """Return the conditions that come with a hit of this tier: the attack's own, and then those of its tags."""
    weakened = target.find_condition(WEAKENED)
    sooner = 1 if weakened and weakened.tag in tags else 0
    reach = 0 if tier == "failure" else TIERS.index(tier) + sooner
    from_tags = [row for row in house.tags if row.tag in tags]
    reached = {rider.condition for rider in (*own, *from_tags) if TIERS.index(rider.tier) <= reach}
    if house.attack_before_tag:
        named = {rider.condition for rider in own if TIERS.index(rider.tier) <= reach}
        taken = {_without_amount(name) for name in named}
        reached = named | {name for name in reached if _without_amount(name) not in taken}
    return [name for name in dict.fromkeys(rider.condition for rider in (*own, *from_tags)) if name in reached]


def _without_amount(condition: str) -> str:
    return re.sub(r" \d+$", "", condition).lower()


def _riding(house: House, target: StressTarget, roll: Contest, tier: Tier) -> tuple[Effect, ...]:
    due = conditions_due(house, target, tags_of(roll.hit, roll.tag), roll.riders, tier)
    return tuple(Inflict(name) for name in due if roll.apply.get(name, True))


def _tier_step(rule: str, roll: Contest, tn: int, tier: Tier, left: Hit, does: str) -> ReceiptStep:
    text = f"{roll.successes} against TN {tn} is a {tier.capitalize()}: {does}"
    brief = f"{rule + ' ' if isinstance(roll, Defend) else ''}{tier.capitalize()}, {does}"
    return ReceiptStep(rule=rule, layer="guard", points=total(roll.hit) - total(left), text=text, brief=brief)


def _choices(roll: Contest, skill: str = "") -> Receipt:
    """Return the lines that record what the table chose in the prompt."""
    steps = [ReceiptStep(rule="Skill", text=skill)] if skill else []
    if roll.extra_dice:
        steps.append(ReceiptStep(rule="Dice", text=f"{roll.extra_dice:+} from the GM".replace("-", "−")))
    if roll.tag:
        steps.append(remark("Tag", f"as {roll.tag}"))
    return tuple(steps)


def attack(house: House, target: StressTarget, roll: AttackRoll) -> Outcome[Pools]:
    tn = house.defense_tn(target.stats)
    tier = house.tier(roll.successes, tn)
    if tier == "failure":
        return Outcome(
            target.pools, (_tier_step("Attack", roll, tn, tier, (), "a miss"), *_choices(roll)), landed=False
        )
    margin = max(0, roll.successes - tn)
    first, *others = roll.hit or (Part(amount=0),)
    parts = (copy_with(first, amount=first.amount + margin), *others)
    step = _tier_step("Attack", roll, tn, tier, parts, f"margin +{margin}" if margin else "base damage")
    harmed, effects = harm.hit(house, target, parts), _riding(house, target, roll, tier)
    picked: Receipt = ()
    if tier == "critical" and roll.effect == "condition" and roll.effect_condition:
        effects = (*(e for e in effects if e != Inflict(roll.effect_condition)), Inflict(roll.effect_condition))
    elif tier == "critical":
        picked = (
            remark("Critical", roll.effect)
            if roll.effect
            else ReceiptStep(rule="Critical", text="the GM picks an effect"),
        )
    return Outcome(harmed.pools, (step, *_choices(roll), *harmed.receipt, *picked), effects=effects)


def defend(house: House, target: StressTarget, roll: Defend, attacker: Target[Any, Any] | None) -> Outcome[Pools]:
    if roll.approach == "block" and not target.stats.shield:
        raise Refusal("Blocking needs a shield.")
    tier, rule = house.tier(roll.successes, roll.tn), roll.approach.capitalize()
    target, skill = _with_skill_remembered(target, roll)
    chosen = _choices(roll, skill)
    if tier in ("success", "critical"):
        step = _tier_step(rule, roll, roll.tn, tier, (), "negated")
        gained = _advantage(target, roll, attacker) if tier == "critical" else Outcome(target.pools)
        return replace(gained, receipt=(step, *chosen, *gained.receipt), landed=False)
    left = lessened(roll.hit, roll.successes) if tier == "partial" else roll.hit
    step = _tier_step(rule, roll, roll.tn, tier, left, f"leaves {total(left)}" if tier == "partial" else "full damage")
    harmed, effects = harm.hit(house, target, left), _riding(house, target, roll, AS_ATTACK[tier])
    receipt = (step, *chosen, *harmed.receipt)
    if tier == "failure" and roll.approach in _CONSEQUENCES:
        effects = tuple(dict.fromkeys((*effects, Inflict(_CONSEQUENCES[roll.approach]))))
    elif tier == "failure":
        receipt += (remark("Consequence", "badly placed"),)
    return Outcome(harmed.pools, receipt, effects=effects)


def _with_skill_remembered(target: StressTarget, roll: Defend) -> tuple[StressTarget, str]:
    """Return the defender, who will start with this skill next time, and what the receipt says of the skill."""
    if roll.approach == "tank" or not roll.skill:
        return target, ""
    known = target.stats.skill_named(roll.skill)
    if not known and roll.skill.lower() != NO_SKILL:
        return target, f"they have no skill named {roll.skill}"
    name = known.name if known else ""
    if name != usual_skill(target, roll.approach):
        skills = dict(target.pools.defence_skills) | {roll.approach: name}
        target = replace(target, pools=copy_with(target.pools, defence_skills=tuple(sorted(skills.items()))))
    return target, name


def _advantage(target: StressTarget, roll: Defend, attacker: Target[Any, Any] | None) -> Outcome[Pools]:
    def gained(text: str) -> Outcome[Pools]:
        return Outcome(target.pools, (remark("Advantage", text),))

    if roll.approach == "dodge":
        return replace(gained("+1 die on their next attack"), pools=copy_with(target.pools, edge=True))
    if roll.approach == "parry":
        against = attacker.who if attacker else None
        offer = Offer(text="has a free counter-attack.", label="Counter-attack", against=against)
        return replace(gained("a free counter-attack"), offer=offer)
    if attacker is None:
        return gained("no attacker to turn it on")
    if roll.approach == "block":
        return replace(gained("the attacker is Prone"), effects=(Inflict("Prone", on_attacker=True),))
    presence = target.stats.presence
    willpower = attacker.stats.willpower if isinstance(attacker.stats, Stats) else 0
    if presence <= willpower:
        return gained(f"Presence {presence} does not beat Willpower {willpower}")
    frightened = Inflict("Frightened", on_attacker=True)
    return replace(gained(f"Presence {presence} beats Willpower {willpower}"), effects=(frightened,))
