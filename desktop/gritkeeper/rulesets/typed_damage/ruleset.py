"""Typed Damage, as the domain sees it."""

from typing import Any

from gritkeeper.domain.profile import Attack, Profile
from gritkeeper.domain.ruleset.actions import ActionKind, ConditionApplied, Damage, Outcome, SetByHand, Target, Tick
from gritkeeper.domain.ruleset.base import Ruleset, Section
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.gauges import Gauge
from gritkeeper.domain.ruleset.prompts import IncomingHit, Plan, PromptField, RollSpec
from gritkeeper.domain.values import Inputs, Value, copy_with
from gritkeeper.rulesets.typed_damage import conversion, damage, display, equipment, upkeep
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
    columns = {"guard": "Ablative", "armor": "Deflection", "health": "HP"}
    column_shares = (4, 3, 4)
    ticks_at = "round"
    down_word = "Dead"
    takes = ("armor_class", "resist", "vulnerable", "immune")
    unseen = ("Deflection",)
    profile_model = TypedProfile
    pools_model = Pools
    house_model = House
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

    dials = staticmethod(upkeep.dials)
    outlook = staticmethod(display.outlook)
    adopt = staticmethod(conversion.adopt)
    adopt_attack = staticmethod(conversion.adopt_attack)
    neutral = staticmethod(conversion.neutral)
    neutral_attack = staticmethod(conversion.neutral_attack)

    def whole(self, stats: Stats) -> Pools:
        return Pools(hp=stats.hp, ablative=tuple(pool.value for pool in stats.ablative))

    def unhurt(self, target: TypedTarget) -> Pools:
        return copy_with(self.whole(target.stats), set_aside=target.pools.set_aside)

    def refit(self, target: TypedTarget, stats: Stats) -> Pools:
        return upkeep.refit(self.house, target, stats)

    def resolve(self, target: TypedTarget, action: Value, other: Target[Any, Any] | None = None) -> Outcome[Pools]:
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
                return upkeep.set_by_hand(target, action.dials)
        return super().resolve(target, action, other)

    def plan(self, target: TypedTarget, incoming: IncomingHit) -> Plan:
        if not incoming.is_attack:
            return Plan(skipped="no roll to hit" if incoming.from_combatant else "")
        weapon = incoming.attack or incoming.weapon
        own = weapon.stat if isinstance(weapon, TypedAttack) else 0
        blanks = (
            PromptField(("d20",), "d20", least=1, most=20, throw=RollSpec(1, 20), shared=True, pass_or_fail=True),
            PromptField(("stat",), "Own stat", start=own, empty="0", shared=True),
            PromptField(
                ("defence",), "Their stat", start=target.stats.defence, empty=str(target.stats.defence), is_implied=True
            ),
            PromptField(("modifier",), "Modifiers", empty="0"),
        )
        needed = min(20, max(2, damage.TO_HIT - own + target.stats.defence))
        return Plan("attack", question=f"needs {needed} on the d20, before modifiers", blanks=blanks)

    def is_down(self, target: TypedTarget) -> bool:
        return target.pools.hp == 0

    is_dead = is_down

    def is_standing(self, target: TypedTarget) -> bool:
        return not (self.is_down(target) or is_unconscious(target))

    def can_use(self, target: TypedTarget, attack: Attack) -> bool:
        return equipment.is_in_use(self.house, target, equipment.item_of(attack))

    def report(self, target: TypedTarget) -> Inputs:
        return {"hp": target.pools.hp, "ablative": list(target.pools.ablative), "unconscious": is_unconscious(target)}

    def gauges(self, target: TypedTarget) -> tuple[Gauge, ...]:
        return display.gauges(self.house, target)

    def public_gauges(self, target: TypedTarget) -> tuple[Gauge, ...]:
        return display.public_gauges(self.house, target)

    def particulars(self, stats: Stats) -> tuple[str, ...]:
        return (f"defence stat {stats.defence}",)

    def states(self, target: TypedTarget) -> tuple[str, ...]:
        return ("Unconscious",) if is_unconscious(target) else ()

    def goes_without(self, target: TypedTarget) -> tuple[str, ...]:
        names = equipment.part_names(self.house, target.stats, target.attacks).values()
        return tuple(f"without {name}" for name in names if equipment.is_aside(target, name))

    def details(self, target: TypedTarget) -> tuple[Section, ...]:
        return display.details(self.house, target)

    def condition_note(self, target: TypedTarget, condition: Condition) -> str:
        return display.condition_note(self.house, target, condition)

    def advice(self, stats: Stats) -> tuple[str, ...]:
        return display.advice(self.house, stats)

    def attack_note(self, profile: Profile, attack: TypedAttack) -> str:
        return f"d20{attack.stat:+} · {attack.item}" if attack.item else f"d20{attack.stat:+}"

    def sections(self, stats: Stats) -> tuple[Section, ...]:
        return display.sections(self.house, Target(stats, self.whole(stats)))

    def present_sections(self, target: TypedTarget) -> tuple[Section, ...]:
        return display.sections(self.house, target)
