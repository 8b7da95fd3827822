"""The Typed Damage ruleset: its actions, and how its pools are made, edited and reported."""

from typing import Any

from gritkeeper.domain.abilities import Ability, Attack
from gritkeeper.domain.damage.arithmetic import resized_health
from gritkeeper.domain.damage.roll_spec import RollSpec
from gritkeeper.domain.ruleset.actions import (
    ActionKind,
    ConditionApplied,
    DamageAction,
    Outcome,
    SetByHand,
    Target,
    Tick,
)
from gritkeeper.domain.ruleset.base import Ruleset
from gritkeeper.domain.ruleset.gauges import EditableValue
from gritkeeper.domain.ruleset.prompts import IncomingHit, Plan, PromptField
from gritkeeper.domain.values import Inputs, Value, copy_with
from gritkeeper.rulesets.typed_damage import damage, equipment, models, upkeep
from gritkeeper.rulesets.typed_damage.checks import TypedChecks
from gritkeeper.rulesets.typed_damage.conversion import TypedConversion
from gritkeeper.rulesets.typed_damage.display import TypedDisplay
from gritkeeper.rulesets.typed_damage.hints import TypedForecastHints, TypedFormHints
from gritkeeper.rulesets.typed_damage.models import HP, House, Pools, Stats, TypedAttack, TypedTarget, is_unconscious


class TypedDamage(Ruleset[House, Stats, Pools]):
    id = "typed-damage"
    name = "Typed Damage"
    known_as = "TDGS"
    ticks_at = "round"
    profile_model = models.TypedProfile
    pools_model = Pools
    house_model = House
    display_class = TypedDisplay
    forms_class = TypedFormHints
    forecast_class = TypedForecastHints
    checks_class = TypedChecks
    conversion_class = TypedConversion
    own_actions = {
        "damage": ActionKind(DamageAction, "Damage"),
        "attack": ActionKind(models.AttackRoll, "Attack"),
        "grant": ActionKind(models.Grant, "Grant an ability", in_menu=True),
        "heal": ActionKind(models.TypedHeal, "Heal", in_menu=True, is_party_action=True),
        "rest": ActionKind(models.Rest, "Rest", in_menu=True, is_party_action=True),
        "recharge": ActionKind(models.Recharge, "Recharge", in_menu=True, is_party_action=True),
        "revoke": ActionKind(models.Revoke, "Ability set aside"),
        "equip": ActionKind(models.Equip, "Ability regained"),
    }

    def initial_pools(self, stats: Stats) -> Pools:
        return Pools(hp=stats.equipped.hp, ablative=tuple(pool.value for pool in stats.ablative))

    def own_pools_after_edit(self, target: TypedTarget, stats: Stats) -> Pools:
        old, pools = target.stats, target.pools
        lost = {id_: old.ablative[index].value - pools.ablative[index] for index, id_ in enumerate(old.ablative_ids)}
        new_pools = zip(stats.ablative_ids, stats.ablative, strict=True)
        return copy_with(
            pools,
            hp=resized_health(pools.hp, target.effective("hp"), target.with_stats(stats).effective("hp")),
            ablative=tuple(max(0, pool.value - lost.get(id_, 0)) for id_, pool in new_pools),
        )

    def own_editable_values(self, target: TypedTarget) -> tuple[EditableValue, ...]:
        stats, pools = target.stats, target.pools
        values = [EditableValue(HP, pools.hp, target.effective("hp"), "health")]
        for id_, pool, value in zip(stats.ablative_ids, stats.ablative, pools.ablative, strict=True):
            values.append(EditableValue(id_, value, pool.value, "guard"))
        return tuple(values)

    def own_resolve(
        self, target: TypedTarget, action: Value, attacker: Target[Any, Any] | None = None
    ) -> Outcome[Pools]:
        match action:
            case models.AttackRoll():
                return damage.attack(self.house, target, action)
            case DamageAction():
                return damage.hit(self.house, target, action.hit, action.pierce)
            case Tick():
                return damage.hit(self.house, target, action.hit, is_tick=True)
            case models.TypedHeal():
                return upkeep.heal(target, action.amount, action.percent)
            case models.Rest():
                return upkeep.heal(target, None, upkeep.REST_PERCENT[action.kind])
            case models.Recharge():
                return upkeep.recharge(target)
            case ConditionApplied(is_new=True):
                return upkeep.block_if_harmless(self.house, target, action.condition)
            case models.Grant():
                return upkeep.grant(target, action)
            case models.Revoke():
                return upkeep.revoke(self.house, target, action.name)
            case models.Equip():
                return upkeep.equip(target, action.name)
            case SetByHand(values=values):
                ablative = tuple(values[id_] for id_ in target.stats.ablative_ids)
                return Outcome(copy_with(target.pools, hp=values[HP], ablative=ablative))
        return super().own_resolve(target, action, attacker)

    def own_plan(self, target: TypedTarget, incoming: IncomingHit) -> Plan:
        if not incoming.is_attack:
            return Plan(skipped_defence="no roll to hit" if incoming.from_combatant else "")
        weapon = incoming.attack or incoming.weapon
        own_stat = (weapon.stat if isinstance(weapon, TypedAttack) else 0) + incoming.to_hit_modifier
        defence = target.effective("defence")
        fields = (
            PromptField(("d20",), "d20", minimum=1, maximum=20, roll=RollSpec(1, 20), shared=True, pass_or_fail=True),
            PromptField(("stat",), "Own stat", initial=own_stat, if_empty="0", shared=True),
            PromptField(("defence",), "Their stat", initial=defence, if_empty=str(defence), omit_if_unchanged=True),
            PromptField(("modifier",), "Modifiers", if_empty="0"),
        )
        needed = min(20, max(2, damage.NEEDED_TO_HIT - own_stat + defence))  # a 20 always hits, and a 1 always misses
        return Plan("attack", question=f"needs {needed} on the d20, before modifiers", fields=fields)

    def is_down(self, target: TypedTarget) -> bool:
        return target.pools.hp == 0

    def is_dead(self, target: TypedTarget) -> bool:
        return self.is_down(target)

    def is_standing(self, target: TypedTarget) -> bool:
        return not (self.is_down(target) or is_unconscious(target))

    def can_use(self, target: TypedTarget, ability: Ability) -> bool:
        """An attack that names no item is an item of its own name."""
        is_set_aside = isinstance(ability, Attack) and not equipment.is_in_use(self.house, target, ability.name)
        return super().can_use(target, ability) and (bool(ability.item) or not is_set_aside)

    def item_names(self, target: TypedTarget) -> dict[str, str]:
        return super().item_names(target) | equipment.removable_names(self.house, target.stats, target.attacks)

    def report(self, target: TypedTarget) -> Inputs:
        return {"hp": target.pools.hp, "ablative": list(target.pools.ablative), "unconscious": is_unconscious(target)}
