"""The Armor Points ruleset: its actions, and how its pools are made, edited and reported."""

from typing import Any

from gritkeeper.domain.damage.arithmetic import resized_health, resized_pool
from gritkeeper.domain.ruleset.actions import ActionKind, HealAction, Outcome, SetByHand, Target, Tick, TurnStart
from gritkeeper.domain.ruleset.base import Ruleset
from gritkeeper.domain.ruleset.gauges import EditableValue
from gritkeeper.domain.ruleset.prompts import IncomingHit, Plan
from gritkeeper.domain.values import MAX_NUMBER, Inputs, Value, copy_with
from gritkeeper.rulesets.armor_points import damage, models, prompts, upkeep
from gritkeeper.rulesets.armor_points.checks import PointsChecks
from gritkeeper.rulesets.armor_points.conversion import PointsConversion
from gritkeeper.rulesets.armor_points.display import PointsDisplay
from gritkeeper.rulesets.armor_points.hints import PointsForecastHints, PointsFormHints
from gritkeeper.rulesets.armor_points.models import AP, HP, WOUNDS, PointsTarget, Pools, Stats


class ArmorPoints(Ruleset[Value, Stats, Pools]):
    id = "armor-points"
    name = "Armor Points"
    known_as = "Altered Realms"
    profile_model = models.PointsProfile
    pools_model = Pools
    display_class = PointsDisplay
    forms_class = PointsFormHints
    forecast_class = PointsForecastHints
    checks_class = PointsChecks
    conversion_class = PointsConversion
    own_actions = {
        "damage": ActionKind(models.PointsDamage, "Damage"),
        "attack": ActionKind(models.AttackRoll, "Attack"),
        "heal": ActionKind(HealAction, "Heal"),
        "tick_to_ap": ActionKind(models.TickToAp, "Tick moved to AP"),
        "wound": ActionKind(models.Wound, "Wounds", in_menu=True),
        "death_save": ActionKind(models.DeathSave, "Death save", in_menu=True),
        "rest": ActionKind(models.Rest, "Rest", in_menu=True, is_party_action=True),
        "repair": ActionKind(models.Repair, "Repair", in_menu=True, is_party_action=True),
        "smith": ActionKind(models.Smith, "Pay a smith", in_menu=True, is_party_action=True),
        "equip": ActionKind(models.NewArmor, "New armor", in_menu=True),
    }

    def initial_pools(self, stats: Stats) -> Pools:
        return Pools(hp=stats.equipped.hp, ap=stats.equipped.total_ap)

    def own_pools_after_edit(self, target: PointsTarget, stats: Stats) -> Pools:
        old, stats, pools = target.effective_stats, target.with_stats(stats).effective_stats, target.pools
        hp, ap = resized_health(pools.hp, old.hp, stats.hp), resized_pool(pools.ap, old.total_ap, stats.total_ap)
        return copy_with(pools, hp=hp, ap=ap)

    def own_editable_values(self, target: PointsTarget) -> tuple[EditableValue, ...]:
        stats, pools = target.effective_stats, target.pools
        return (
            EditableValue(HP, pools.hp, stats.hp, "health"),
            EditableValue(AP, pools.ap, stats.total_ap, "armor"),
            EditableValue(WOUNDS, pools.wounds, max(MAX_NUMBER, pools.wounds), "health"),
        )

    def own_resolve(
        self, target: PointsTarget, action: Value, attacker: Target[Any, Any] | None = None
    ) -> Outcome[Pools]:
        match action:
            case models.AttackRoll():
                return damage.attack(target, action)
            case models.PointsDamage():
                return damage.hit(target, action)
            case Tick():
                return damage.tick(target, action.hit)
            case models.TickToAp():
                return damage.tick_to_ap(target, action)
            case TurnStart():
                return Outcome(target.pools, offer=upkeep.death_save_offer(target.pools))
            case HealAction():
                return upkeep.heal(target, action.amount)
            case models.Wound():
                return upkeep.add_wounds(target, action.amount)
            case models.DeathSave():
                return upkeep.death_save(target, action)
            case models.Repair():
                return upkeep.repair(target, action)
            case models.Rest():
                return upkeep.rest(target, action.hours)
            case models.Smith():
                return upkeep.pay_smith(target)
            case models.NewArmor():
                return upkeep.equip(target, action)
            case SetByHand(values=values):
                pools = upkeep.with_hp(target.pools, values[HP])
                return Outcome(copy_with(pools, ap=values[AP], wounds=values[WOUNDS]))
        return super().own_resolve(target, action, attacker)

    def own_plan(self, target: PointsTarget, incoming: IncomingHit) -> Plan:
        return prompts.plan(target, incoming)

    def is_down(self, target: PointsTarget) -> bool:
        return target.pools.hp == 0

    def report(self, target: PointsTarget) -> Inputs:
        pools = target.pools
        return {"hp": pools.hp, "ap": pools.ap, "wounds": pools.wounds, "death_saves": pools.death_saves_due}

    def is_dead(self, target: PointsTarget) -> bool:
        return target.pools.fate == "dead"
