"""The Armor Thresholds ruleset: its actions, and how its pools are made, edited and reported."""

from typing import Any

from gritkeeper.domain.damage.arithmetic import resized_health
from gritkeeper.domain.ruleset.actions import ActionKind, HealAction, Outcome, SetByHand, Target, Tick
from gritkeeper.domain.ruleset.base import Ruleset
from gritkeeper.domain.ruleset.gauges import EditableValue
from gritkeeper.domain.ruleset.prompts import IncomingHit, Plan
from gritkeeper.domain.values import Inputs, Value
from gritkeeper.rulesets.armor_thresholds import damage, models, upkeep
from gritkeeper.rulesets.armor_thresholds.checks import ThresholdsChecks
from gritkeeper.rulesets.armor_thresholds.conversion import ThresholdsConversion
from gritkeeper.rulesets.armor_thresholds.display import ThresholdsDisplay
from gritkeeper.rulesets.armor_thresholds.hints import ThresholdsForecastHints, ThresholdsFormHints
from gritkeeper.rulesets.armor_thresholds.models import HP, House, Pools, Stats, ThresholdsAttack, ThresholdsTarget


class ArmorThresholds(Ruleset[House, Stats, Pools]):
    id = "armor-thresholds"
    name = "Armor Thresholds"
    known_as = "Ron Helwig's RPG"
    profile_model = models.ThresholdsProfile
    pools_model = Pools
    house_model = House
    display_class = ThresholdsDisplay
    forms_class = ThresholdsFormHints
    forecast_class = ThresholdsForecastHints
    checks_class = ThresholdsChecks
    conversion_class = ThresholdsConversion
    own_actions = {
        "damage": ActionKind(models.ThresholdsDamage, "Damage"),
        "attack": ActionKind(models.AttackRoll, "Attack", hit_is_roll_total=True),
        "heal": ActionKind(HealAction, "Heal"),
        "rest": ActionKind(models.Rest, "Rest", in_menu=True, is_party_action=True),
        "check": ActionKind(models.Check, "Check at 0 HP", in_menu=True, needs_one_of=("passed", "fate")),
    }

    def initial_pools(self, stats: Stats) -> Pools:
        return Pools(hp=stats.equipped.hp)

    def own_pools_after_edit(self, target: ThresholdsTarget, stats: Stats) -> Pools:
        hp = resized_health(target.pools.hp, target.effective("hp"), target.with_stats(stats).effective("hp"))
        return upkeep.with_hp(target.pools, hp)

    def own_resolve(
        self, target: ThresholdsTarget, action: Value, attacker: Target[Any, Any] | None = None
    ) -> Outcome[Pools]:
        match action:
            case models.AttackRoll():
                return damage.attack(self.house, target, action)
            case models.ThresholdsDamage():
                return damage.hit(self.house, target, action)
            case Tick():
                return damage.tick(target, action.hit)
            case HealAction() | models.Rest():
                return upkeep.heal(target, action.amount)
            case models.Check():
                return upkeep.check(target.pools, action)
            case SetByHand():
                return Outcome(upkeep.with_hp(target.pools, action.values[HP]))
        return super().own_resolve(target, action, attacker)

    def own_plan(self, target: ThresholdsTarget, incoming: IncomingHit) -> Plan:
        attack = incoming.attack
        if attack is None:
            return Plan("attack" if incoming.is_attack or incoming.from_combatant else "damage")
        if attack.is_harmless:
            return Plan()
        # Another game's attack has damage, and no roll for Evasion to come off.
        is_rolled = isinstance(attack, ThresholdsAttack) and not incoming.direct
        action = "attack" if is_rolled else "damage"
        if attack.damage == "0" or not attack.condition:  # with no damage, such as a net, it need only beat Evasion
            return Plan(action)
        return Plan(action, {"condition": attack.condition}, applies_condition=False)

    def is_down(self, target: ThresholdsTarget) -> bool:
        return target.pools.hp == 0

    def is_dead(self, target: ThresholdsTarget) -> bool:
        return target.pools.fate == "dead"

    def report(self, target: ThresholdsTarget) -> Inputs:
        return {"hp": target.pools.hp, "fate": target.pools.fate}

    def own_editable_values(self, target: ThresholdsTarget) -> tuple[EditableValue, ...]:
        return (EditableValue(HP, target.pools.hp, target.effective("hp"), "health"),)
