"""The rules of Armor Points: which function answers each action."""

from typing import Any

from gritkeeper.domain.ruleset.actions import ActionKind, Heal, Outcome, SetByHand, Target, Tick, TurnStart
from gritkeeper.domain.ruleset.base import Ruleset
from gritkeeper.domain.values import Inputs, Value
from gritkeeper.rulesets.armor_points import damage, prompts, upkeep
from gritkeeper.rulesets.armor_points.conversion import PointsConversion
from gritkeeper.rulesets.armor_points.display import PointsDisplay
from gritkeeper.rulesets.armor_points.hints import PointsForecastHints, PointsFormHints
from gritkeeper.rulesets.armor_points.models import (
    AttackRoll,
    DeathSave,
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
    profile_model = PointsProfile
    pools_model = Pools
    display_class = PointsDisplay
    forms_class = PointsFormHints
    forecast_class = PointsForecastHints
    conversion_class = PointsConversion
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

    pools_after_edit = staticmethod(upkeep.refit)
    editable_values = staticmethod(upkeep.dials)
    plan = staticmethod(prompts.plan)

    def initial_pools(self, stats: Stats) -> Pools:
        return Pools(hp=stats.hp, ap=stats.all_ap)

    def resolve(self, target: PointsTarget, action: Value, attacker: Target[Any, Any] | None = None) -> Outcome[Pools]:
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
                return upkeep.set_by_hand(target, action.values)
        return super().resolve(target, action, attacker)

    def is_down(self, target: PointsTarget) -> bool:
        return target.pools.hp == 0

    def report(self, target: PointsTarget) -> Inputs:
        pools = target.pools
        return {"hp": pools.hp, "ap": pools.ap, "wounds": pools.wounds, "death_saves": pools.death_saves_due}

    def is_dead(self, target: PointsTarget) -> bool:
        return target.pools.fate == "dead"
