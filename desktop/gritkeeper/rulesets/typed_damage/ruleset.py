"""The Typed Damage ruleset: its actions, and how its pools are made, edited and reported."""

from typing import Any

from gritkeeper.domain.damage.arithmetic import resized_health
from gritkeeper.domain.profile import Attack
from gritkeeper.domain.ruleset.actions import ConditionApplied, DamageAction, Outcome, SetByHand, Target, Tick
from gritkeeper.domain.ruleset.base import ActionKind, Ruleset
from gritkeeper.domain.ruleset.gauges import EditableValue
from gritkeeper.domain.ruleset.prompts import IncomingHit, Plan, PromptField, RollSpec
from gritkeeper.domain.values import Inputs, Value, copy_with
from gritkeeper.rulesets.typed_damage import damage, equipment, models, upkeep
from gritkeeper.rulesets.typed_damage.conversion import TypedConversion
from gritkeeper.rulesets.typed_damage.display import TypedDisplay
from gritkeeper.rulesets.typed_damage.hints import TypedFormHints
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
    conversion_class = TypedConversion
    actions = {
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
        return Pools(hp=stats.hp, ablative=tuple(pool.value for pool in stats.ablative))

    def restored_pools(self, target: TypedTarget) -> Pools:
        return copy_with(self.initial_pools(target.stats), set_aside=target.pools.set_aside)

    def pools_after_edit(self, target: TypedTarget, stats: Stats) -> Pools:
        old, pools = target.stats, target.pools
        lost = {id_: old.ablative[index].value - pools.ablative[index] for index, id_ in enumerate(old.ablative_ids)}
        new_pools = zip(stats.ablative_ids, stats.ablative, strict=True)
        names = equipment.removable_names(self.house, stats, target.attacks)
        return Pools(
            hp=resized_health(pools.hp, old.hp, stats.hp),
            ablative=tuple(max(0, pool.value - lost.get(id_, 0)) for id_, pool in new_pools),
            set_aside=tuple(key for key in pools.set_aside if key in names),
        )

    def pools_without_deleted_items(self, target: TypedTarget) -> Pools:
        if not self.house.whole_items:  # attacks are then no items, and logs of format 1 replay as they were played
            return target.pools
        names = equipment.removable_names(self.house, target.stats, target.attacks)
        return copy_with(target.pools, set_aside=tuple(key for key in target.pools.set_aside if key in names))

    def editable_values(self, target: TypedTarget) -> tuple[EditableValue, ...]:
        stats, pools = target.stats, target.pools
        values = [EditableValue(HP, pools.hp, stats.hp, "health")]
        for id_, pool, value in zip(stats.ablative_ids, stats.ablative, pools.ablative, strict=True):
            values.append(EditableValue(id_, value, pool.value, "guard"))
        return tuple(values)

    def resolve(self, target: TypedTarget, action: Value, attacker: Target[Any, Any] | None = None) -> Outcome[Pools]:
        match action:
            case models.AttackRoll():
                return damage.attack(self.house, target, action)
            case DamageAction() | Tick():
                return damage.hit(self.house, target, action.hit, is_tick=isinstance(action, Tick))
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
        return super().resolve(target, action, attacker)

    def plan(self, target: TypedTarget, incoming: IncomingHit) -> Plan:
        if not incoming.is_attack:
            return Plan(skipped_defence="no roll to hit" if incoming.from_combatant else "")
        weapon = incoming.attack or incoming.weapon
        own_stat, defence = weapon.stat if isinstance(weapon, TypedAttack) else 0, target.effective("defence")
        fields = (
            PromptField(("d20",), "d20", minimum=1, maximum=20, roll=RollSpec(1, 20), shared=True, pass_or_fail=True),
            PromptField(("stat",), "Own stat", initial=own_stat, if_empty="0", shared=True),
            PromptField(("defence",), "Their stat", initial=defence, if_empty=str(defence), omit_if_unchanged=True),
            PromptField(("modifier",), "Modifiers", if_empty="0"),
        )
        needed = min(20, max(2, damage.TO_HIT - own_stat + defence))  # a 20 always hits, and a 1 always misses
        return Plan("attack", question=f"needs {needed} on the d20, before modifiers", fields=fields)

    def is_down(self, target: TypedTarget) -> bool:
        return target.pools.hp == 0

    def is_dead(self, target: TypedTarget) -> bool:
        return self.is_down(target)

    def is_standing(self, target: TypedTarget) -> bool:
        return not (self.is_down(target) or is_unconscious(target))

    def can_use(self, target: TypedTarget, attack: Attack) -> bool:
        return equipment.is_in_use(self.house, target, equipment.item_name(attack))

    def report(self, target: TypedTarget) -> Inputs:
        return {"hp": target.pools.hp, "ablative": list(target.pools.ablative), "unconscious": is_unconscious(target)}
