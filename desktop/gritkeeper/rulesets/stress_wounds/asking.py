"""What an attack asks of the table: the approach, the successes, and which conditions come with it."""

from typing import get_args

from gritkeeper.domain.asking import Answer, Blank, Incoming, Plan
from gritkeeper.domain.notation import parse
from gritkeeper.domain.values import Inputs
from gritkeeper.rulesets.stress_wounds.contests import AS_ATTACK, riders
from gritkeeper.rulesets.stress_wounds.dice_pool import attack_pool, defence_pool
from gritkeeper.rulesets.stress_wounds.models import (
    STATS,
    TIERS,
    Approach,
    House,
    Rider,
    Stats,
    StressAttack,
    StressTarget,
    Tier,
)

_EFFECTS = {
    "No effect": None,
    "Knock back": "knock back",
    "Disarm": "disarm",
    "An advantage": "advantage",
    "A condition": "condition",
}


def plan(house: House, target: StressTarget, incoming: Incoming) -> Plan:
    if not incoming.is_attack:
        return Plan()
    return _attack(house, target, incoming) if target.side == "enemy" else _defence(house, target, incoming)


def _attack(house: House, target: StressTarget, incoming: Incoming) -> Plan:
    attack, attacker, tn = incoming.attack or incoming.weapon, incoming.other, house.defense_tn(target.stats)
    pool = None
    if attacker and isinstance(attacker.stats, Stats):
        stat, skill = (attack.stat, attack.skill) if isinstance(attack, StressAttack) else (STATS[0], "")
        pool = attack_pool(attacker, stat, skill, target.who)
    successes = incoming.inputs.get("successes")
    tier = house.tier(successes, tn) if isinstance(successes, int) else "failure"
    names_one = tier == "critical" and incoming.inputs.get("effect") == "condition"
    blanks = (
        Blank(("successes",), "Successes", least=0, throw=pool.throw(house) if pool else None),
        *_ticks(house, target, incoming, tier),
        Blank(("effect",), "Critical", "choice", choices=_EFFECTS, empty="none", idle=tier != "critical"),
        Blank(("effect_condition",), "Which", "condition", idle=not names_one),
    )
    note = str(pool) if pool else ""
    return Plan("attack", _presets(incoming), f"roll against TN {tn}", blanks=blanks, note=note, inflicts=False)


def _defence(house: House, target: StressTarget, incoming: Incoming) -> Plan:
    known_tn = incoming.attack.tn if isinstance(incoming.attack, StressAttack) else None
    against = f" against TN {known_tn}" if known_tn else ""
    approaches: tuple[Approach, ...] = get_args(Approach)
    approach = next((each for each in approaches if each == incoming.inputs.get("approach")), None)
    if approach is None:
        open_ = [each for each in approaches if each != "block" or target.stats.shield]
        pools = {each: defence_pool(target, each) for each in open_}
        best = max(pools, key=lambda each: pools[each].dice)
        answers = {
            each.capitalize(): Answer({"approach": each}, str(pools[each]), usual=each == best)
            if each in pools
            else Answer({}, "needs a shield", allowed=False)
            for each in approaches
        }
        return Plan("defend", question=f"defend{against}", answers=answers)
    pool = defence_pool(target, approach)
    successes, tn = incoming.inputs.get("successes"), known_tn or incoming.inputs.get("tn")
    tier = AS_ATTACK[house.tier(successes, tn)] if isinstance(successes, int) and isinstance(tn, int) else "failure"
    blanks = (
        *([] if known_tn else [Blank(("tn",), "TN", least=1, shared=True)]),
        Blank(("successes",), "Successes", least=0, throw=pool.throw(house), thrown_by="target"),
        *_ticks(house, target, incoming, tier),
    )
    presets = _presets(incoming) | ({"tn": known_tn} if known_tn else {})
    return Plan("defend", presets, f"{approach.capitalize()}{against}", blanks=blanks, note=str(pool), inflicts=False)


def _own_riders(incoming: Incoming) -> list[Rider]:
    attack = incoming.attack
    named = [("partial", attack.condition)] if attack else []
    if isinstance(attack, StressAttack):
        named += [("success", attack.on_success), ("critical", attack.on_critical)]
    return [Rider.model_validate({"tier": tier, "condition": name}) for tier, name in named if name]


def _presets(incoming: Incoming) -> Inputs:
    return {"riders": [rider.model_dump() for rider in _own_riders(incoming)]}


def _ticks(house: House, target: StressTarget, incoming: Incoming, tier: Tier) -> list[Blank]:
    parts = parse(incoming.attack.formula) if incoming.attack else incoming.hit or ()
    due = riders(house, target, [word for part in parts for word in part.words], _own_riders(incoming))
    return [Blank(("apply", name), name, "tick", True, idle=place > TIERS.index(tier)) for name, place in due.items()]
