"""The rules of Typed Damage: which function answers each action."""

from typing import Any

from gritkeeper.domain.profile import Attack
from gritkeeper.domain.ruleset.actions import ActionKind, ConditionApplied, Damage, Outcome, SetByHand, Target, Tick
from gritkeeper.domain.ruleset.base import Ruleset
from gritkeeper.domain.ruleset.prompts import IncomingHit, Plan, PromptField, RollSpec
from gritkeeper.domain.values import Inputs, Value, copy_with
from gritkeeper.rulesets.typed_damage import damage, equipment, upkeep
from gritkeeper.rulesets.typed_damage.conversion import TypedConversion
from gritkeeper.rulesets.typed_damage.display import TypedDisplay
from gritkeeper.rulesets.typed_damage.hints import TypedFormHints
from gritkeeper.rulesets.typed_damage.models import (
    AttackRoll,
    Equip,
    Grant,
    House,
    Pools,
    Recharge,
    Rest,
    Revoke,
    Stats,
    TypedAttack,
    TypedHeal,
    TypedProfile,
    TypedTarget,
    is_unconscious,
)


class TypedDamage(Ruleset[House, Stats, Pools]):
    id = "typed-damage"
    name = "Typed Damage"
    ticks_at = "round"
    profile_model = TypedProfile
    pools_model = Pools
    house_model = House
    display_class = TypedDisplay
    forms_class = TypedFormHints
    conversion_class = TypedConversion
    actions = {
        "damage": ActionKind(Damage, "Damage"),
        "attack": ActionKind(AttackRoll, "Attack"),
        "grant": ActionKind(Grant, "Grant an ability", in_menu=True),
        "heal": ActionKind(TypedHeal, "Heal", in_menu=True, is_upkeep=True),
        "rest": ActionKind(Rest, "Rest", in_menu=True, is_upkeep=True),
        "recharge": ActionKind(Recharge, "Recharge", in_menu=True, is_upkeep=True),
        "revoke": ActionKind(Revoke, "Ability set aside"),
        "equip": ActionKind(Equip, "Ability regained"),
    }

    editable_values = staticmethod(upkeep.dials)

    def initial_pools(self, stats: Stats) -> Pools:
        return Pools(hp=stats.hp, ablative=tuple(pool.value for pool in stats.ablative))

    def restored_pools(self, target: TypedTarget) -> Pools:
        return copy_with(self.initial_pools(target.stats), set_aside=target.pools.set_aside)

    def pools_after_edit(self, target: TypedTarget, stats: Stats) -> Pools:
        return upkeep.refit(self.house, target, stats)

    def resolve(self, target: TypedTarget, action: Value, attacker: Target[Any, Any] | None = None) -> Outcome[Pools]:
        match action:
            case AttackRoll():
                return damage.attack(self.house, target, action)
            case Damage() | Tick():
                return damage.hit(self.house, target, action.hit, is_tick=isinstance(action, Tick))
            case TypedHeal():
                return upkeep.heal(target, action.amount, action.percent)
            case Rest():
                return upkeep.heal(target, None, upkeep.REST_PERCENT[action.kind])
            case Recharge():
                return upkeep.recharge(target)
            case ConditionApplied(is_new=True):
                return upkeep.admit(self.house, target, action.condition)
            case Grant():
                return upkeep.grant(target, action)
            case Revoke():
                return upkeep.revoke(self.house, target, action.name)
            case Equip():
                return upkeep.equip(target, action.name)
            case SetByHand():
                return upkeep.set_by_hand(target, action.values)
        return super().resolve(target, action, attacker)

    def plan(self, target: TypedTarget, incoming: IncomingHit) -> Plan:
        if not incoming.is_attack:
            return Plan(skipped="no roll to hit" if incoming.from_combatant else "")
        weapon = incoming.attack or incoming.weapon
        own = weapon.stat if isinstance(weapon, TypedAttack) else 0
        blanks = (
            PromptField(("d20",), "d20", minimum=1, maximum=20, roll=RollSpec(1, 20), shared=True, pass_or_fail=True),
            PromptField(("stat",), "Own stat", start=own, empty="0", shared=True),
            PromptField(
                ("defence",),
                "Their stat",
                start=target.effective("defence"),
                empty=str(target.effective("defence")),
                is_implied=True,
            ),
            PromptField(("modifier",), "Modifiers", empty="0"),
        )
        needed = min(20, max(2, damage.TO_HIT - own + target.effective("defence")))
        return Plan("attack", question=f"needs {needed} on the d20, before modifiers", fields=blanks)

    def is_down(self, target: TypedTarget) -> bool:
        return target.pools.hp == 0

    is_dead = is_down

    def is_standing(self, target: TypedTarget) -> bool:
        return not (self.is_down(target) or is_unconscious(target))

    def can_use(self, target: TypedTarget, attack: Attack) -> bool:
        return equipment.is_in_use(self.house, target, equipment.item_of(attack))

    def report(self, target: TypedTarget) -> Inputs:
        return {"hp": target.pools.hp, "ablative": list(target.pools.ablative), "unconscious": is_unconscious(target)}
