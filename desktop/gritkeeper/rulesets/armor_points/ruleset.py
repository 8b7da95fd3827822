"""Armor Points, as the domain sees it."""

from typing import Any

from gritkeeper.domain.profile import Profile, Side
from gritkeeper.domain.ruleset.actions import ActionKind, Heal, Outcome, SetByHand, Target, Tick, TurnStart
from gritkeeper.domain.ruleset.base import Ruleset
from gritkeeper.domain.values import Inputs, Value
from gritkeeper.rulesets.armor_points import conversion, damage, display, prompts, upkeep
from gritkeeper.rulesets.armor_points.models import (
    AttackRoll,
    DeathSave,
    PointsAttack,
    PointsDamage,
    PointsProfile,
    PointsTarget,
    Pools,
    Repair,
    Rest,
    Sizing,
    Smith,
    Stats,
    TickToAp,
    Wound,
)


class ArmorPoints(Ruleset[Value, Stats, Pools]):
    id = "armor-points"
    name = "Armor Points"
    columns = {"guard": "AC", "armor": "AP", "health": "HP"}
    column_shares = (2, 5, 5)
    down_word = "Incapacitated"
    takes = ("armor_class", "size", "resist")
    unseen = ("AC",)
    forecast_assumes = "Armor is spent first, but ticks go to HP."
    profile_model = PointsProfile
    pools_model = Pools
    actions = {
        "damage": ActionKind(PointsDamage, "Damage"),
        "attack": ActionKind(AttackRoll, "Attack"),
        "heal": ActionKind(Heal, "Heal"),
        "tick_to_ap": ActionKind(TickToAp, "Tick moved to AP"),
        "wound": ActionKind(Wound, "Wounds", in_menu=True),
        "death_save": ActionKind(DeathSave, "Death save", in_menu=True),
        "rest": ActionKind(Rest, "Rest", in_menu=True, is_upkeep=True),
        "repair": ActionKind(Repair, "Repair", in_menu=True, is_upkeep=True),
        "smith": ActionKind(Smith, "Pay a smith", in_menu=True, is_upkeep=True),
        "equip": ActionKind(Sizing, "New armor", in_menu=True),
    }

    refit = staticmethod(upkeep.refit)
    dials = staticmethod(upkeep.dials)
    plan = staticmethod(prompts.plan)
    gauges = staticmethod(display.gauges)
    outlook = staticmethod(display.outlook)
    states = staticmethod(display.states)
    details = staticmethod(display.details)
    sections = staticmethod(display.sections)
    adopt = staticmethod(conversion.adopt)
    adopt_attack = staticmethod(conversion.adopt_attack)
    neutral = staticmethod(conversion.neutral)
    neutral_attack = staticmethod(conversion.neutral_attack)

    def whole(self, stats: Stats) -> Pools:
        return Pools(hp=stats.hp, ap=stats.all_ap)

    def resolve(self, target: PointsTarget, action: Value, other: Target[Any, Any] | None = None) -> Outcome[Pools]:
        match action:
            case AttackRoll():
                return damage.attack(target, action)
            case PointsDamage():
                return damage.hit(target, action)
            case Tick():
                return damage.tick(target, action.hit)
            case TickToAp():
                return damage.tick_to_ap(target, action)
            case TurnStart():
                return Outcome(target.pools, offer=upkeep.death_save_offer(target.pools))
            case Heal():
                return upkeep.heal(target, action.amount)
            case Wound():
                return upkeep.wound(target, action.amount)
            case DeathSave():
                return upkeep.death_save(target, action)
            case Repair():
                return upkeep.repair(target, action)
            case Rest():
                return upkeep.rest(target, action.hours)
            case Smith():
                return upkeep.smith(target)
            case Sizing():
                return upkeep.equip(target, action)
            case SetByHand():
                return upkeep.set_by_hand(target, action.dials)
        return super().resolve(target, action, other)

    def is_down(self, target: PointsTarget) -> bool:
        return target.pools.hp == 0

    def report(self, target: PointsTarget) -> Inputs:
        pools = target.pools
        return {"hp": pools.hp, "ap": pools.ap, "wounds": pools.wounds, "death_saves": pools.death_saves_due}

    def is_dead(self, target: PointsTarget) -> bool:
        return target.pools.fate == "dead"

    def down_as(self, target: PointsTarget) -> str:
        return "Dead" if self.is_dead(target) else self.down_word

    def usual_stats(self, side: Side) -> Inputs:
        return {"ac": 10}

    def usual_inputs(self, target: PointsTarget, action: str) -> Inputs:
        usual: dict[str, Inputs] = {
            "equip": {"size": target.stats.size},
            "death_save": {"fate": target.pools.fate},
            "rest": {"hours": 1},
            "repair": {"hours": 1},
        }
        return usual.get(action, {})

    def attack_note(self, profile: Profile, attack: PointsAttack) -> str:
        return display.attack_note(attack)
