"""Attack and defence rolls: the tier, what it does to the damage, and what comes with it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from gritkeeper.domain.actions import Effect, Inflict, Outcome, Target
from gritkeeper.domain.hit import Hit, Part, lessened, total
from gritkeeper.domain.receipt import Offer, Receipt, Step
from gritkeeper.domain.reckoning import remark
from gritkeeper.domain.values import Refusal, but
from gritkeeper.rulesets.stress_wounds import harm
from gritkeeper.rulesets.stress_wounds.models import (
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


def riders(house: House, target: StressTarget, tags: Sequence[str | None], own: Sequence[Rider]) -> dict[str, int]:
    """Each condition that may come with the hit, and the place in TIERS from which it does."""
    weakened = target.bears("Weakened")
    sooner = bool(weakened and weakened.tag and weakened.tag in tags)
    found: dict[str, int] = {}
    for rider in (*own, *(each for each in house.tags if each.tag in tags)):
        place = max(1, TIERS.index(rider.tier) - sooner)
        found[rider.condition] = min(place, found.get(rider.condition, place))
    return found


def _riding(house: House, target: StressTarget, roll: Contest, tier: Tier) -> tuple[Effect, ...]:
    due = riders(house, target, [word for part in roll.hit for word in part.words], roll.riders)
    return tuple(
        Inflict(name) for name, place in due.items() if place <= TIERS.index(tier) and roll.apply.get(name, True)
    )


def _tier_step(rule: str, roll: Contest, tn: int, tier: Tier, left: Hit, does: str) -> Step:
    text = f"{roll.successes} against TN {tn} is a {tier.capitalize()}: {does}"
    brief = f"{rule + ' ' if isinstance(roll, Defend) else ''}{tier.capitalize()}, {does}"
    return Step(rule=rule, layer="guard", points=total(roll.hit) - total(left), text=text, brief=brief)


def attack(house: House, target: StressTarget, roll: AttackRoll) -> Outcome[Pools]:
    tn = house.defense_tn(target.stats)
    tier = house.tier(roll.successes, tn)
    if tier == "failure":
        return Outcome(target.pools, (_tier_step("Attack", roll, tn, tier, (), "a miss"),), landed=False)
    margin = max(0, roll.successes - tn)
    first, *others = roll.hit or (Part(amount=0),)
    parts = (but(first, amount=first.amount + margin), *others)
    step = _tier_step("Attack", roll, tn, tier, parts, f"margin +{margin}" if margin else "base damage")
    harmed, effects = harm.hit(house, target, parts), _riding(house, target, roll, tier)
    picked: Receipt = ()
    if tier == "critical" and roll.effect == "condition" and roll.effect_condition:
        effects = (*(e for e in effects if e != Inflict(roll.effect_condition)), Inflict(roll.effect_condition))
    elif tier == "critical":
        picked = (
            remark("Critical", roll.effect) if roll.effect else Step(rule="Critical", text="the GM picks an effect"),
        )
    return Outcome(harmed.pools, (step, *harmed.receipt, *picked), effects=effects)


def defend(house: House, target: StressTarget, roll: Defend, attacker: Target[Any, Any] | None) -> Outcome[Pools]:
    if roll.approach == "block" and not target.stats.shield:
        raise Refusal("Blocking needs a shield.")
    tier, rule = house.tier(roll.successes, roll.tn), roll.approach.capitalize()
    if tier in ("success", "critical"):
        step = _tier_step(rule, roll, roll.tn, tier, (), "negated")
        gained = _advantage(target, roll, attacker) if tier == "critical" else Outcome(target.pools)
        return replace(gained, receipt=(step, *gained.receipt), landed=False)
    left = lessened(roll.hit, roll.successes) if tier == "partial" else roll.hit
    step = _tier_step(rule, roll, roll.tn, tier, left, f"leaves {total(left)}" if tier == "partial" else "full damage")
    harmed, effects = harm.hit(house, target, left), _riding(house, target, roll, AS_ATTACK[tier])
    receipt = (step, *harmed.receipt)
    if tier == "failure" and roll.approach in _CONSEQUENCES:
        effects = tuple(dict.fromkeys((*effects, Inflict(_CONSEQUENCES[roll.approach]))))
    elif tier == "failure":
        receipt += (remark("Consequence", "badly placed"),)
    return Outcome(harmed.pools, receipt, effects=effects)


def _advantage(target: StressTarget, roll: Defend, attacker: Target[Any, Any] | None) -> Outcome[Pools]:
    def gained(text: str) -> Outcome[Pools]:
        return Outcome(target.pools, (remark("Advantage", text),))

    if roll.approach == "dodge":
        return replace(gained("+1 die on their next attack"), pools=but(target.pools, edge=True))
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
