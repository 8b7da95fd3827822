"""Armor Thresholds, as the domain sees it."""

from typing import Any

from gritkeeper.domain.damage.arithmetic import refitted_health
from gritkeeper.domain.damage.receipt import Phrase, Span
from gritkeeper.domain.ruleset.actions import ActionKind, Heal, Outcome, SetByHand, Target, Tick
from gritkeeper.domain.ruleset.base import Fact, Ruleset, Section
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.gauges import Bands, Boxes, EditableValue, Figure, Gauge
from gritkeeper.domain.ruleset.prompts import IncomingHit, Plan
from gritkeeper.domain.values import Inputs, Value
from gritkeeper.rulesets.armor_thresholds import conversion, damage, upkeep
from gritkeeper.rulesets.armor_thresholds.models import (
    AttackRoll,
    Check,
    House,
    Pools,
    Rest,
    Stats,
    ThresholdsAttack,
    ThresholdsDamage,
    ThresholdsProfile,
    ThresholdsTarget,
)


class ArmorThresholds(Ruleset[House, Stats, Pools]):
    id = "armor-thresholds"
    name = "Armor Thresholds"
    columns = {"guard": "Evasion", "armor": damage.BANDS, "health": "HP"}
    column_shares = (2, 5, 4)
    slight_health = 3
    unseen = ("Evasion",)
    down_word = "Downed"
    takes = ("armor_class", "resist", "vulnerable", "immune")
    profile_model = ThresholdsProfile
    pools_model = Pools
    house_model = House
    actions = {
        "damage": ActionKind(ThresholdsDamage, "Damage"),
        "attack": ActionKind(AttackRoll, "Attack", is_total=True),
        "heal": ActionKind(Heal, "Heal"),
        "rest": ActionKind(Rest, "Rest", in_menu=True, is_upkeep=True),
        "check": ActionKind(Check, "Check at 0 HP", in_menu=True, needs_one_of=("passed", "fate")),
    }

    adopt = staticmethod(conversion.adopt)
    adopt_attack = staticmethod(conversion.adopt_attack)
    neutral = staticmethod(conversion.neutral)

    def whole(self, stats: Stats) -> Pools:
        return Pools(hp=stats.hp)

    def refit(self, target: ThresholdsTarget, stats: Stats) -> Pools:
        return upkeep.with_hp(target.pools, refitted_health(target.pools.hp, target.stats.hp, stats.hp))

    def resolve(self, target: ThresholdsTarget, action: Value, other: Target[Any, Any] | None = None) -> Outcome[Pools]:
        match action:
            case AttackRoll():
                return damage.attack(self.house, target, action)
            case ThresholdsDamage():
                return damage.hit(self.house, target, action)
            case Tick():
                return damage.tick(target, action.hit)
            case Heal() | Rest():
                return upkeep.heal(target, action.amount)
            case Check():
                return upkeep.check(target.pools, action)
            case SetByHand():
                return Outcome(upkeep.with_hp(target.pools, action.dials["HP"]))
        return super().resolve(target, action, other)

    def plan(self, target: ThresholdsTarget, incoming: IncomingHit) -> Plan:
        attack = incoming.attack
        if attack is None:
            return Plan("attack" if incoming.is_attack or incoming.from_combatant else "damage")
        if attack.is_harmless:
            return Plan()
        # Another game's attack has damage, and no roll for Evasion to come off.
        is_rolled = isinstance(attack, ThresholdsAttack) and not incoming.direct
        action = "attack" if is_rolled else "damage"
        if attack.damage == "0" or not attack.condition:  # a net's Aspect Dice need only beat Evasion
            return Plan(action)
        return Plan(action, {"condition": attack.condition}, inflicts=False)

    def is_down(self, target: ThresholdsTarget) -> bool:
        return target.pools.hp == 0

    def is_dead(self, target: ThresholdsTarget) -> bool:
        return target.pools.fate == "dead"

    def down_as(self, target: ThresholdsTarget) -> str:
        return "Dead" if self.is_dead(target) else self.down_word

    def states(self, target: ThresholdsTarget) -> tuple[str, ...]:
        return ("Stable",) if target.pools.fate == "stable" else ()

    def report(self, target: ThresholdsTarget) -> Inputs:
        return {"hp": target.pools.hp, "fate": target.pools.fate}

    def gauges(self, target: ThresholdsTarget) -> tuple[Gauge, ...]:
        stats = target.stats
        return (
            Figure.of("guard", "Evasion", stats.evasion),
            Bands("armor", damage.BANDS, 0, 0, stats.band_starts()),
            Boxes("health", "HP", target.pools.hp, stats.hp),
        )

    def dials(self, target: ThresholdsTarget) -> tuple[EditableValue, ...]:
        return (EditableValue("HP", target.pools.hp, target.stats.hp, "health"),)

    def outlook(self, target: ThresholdsTarget) -> Phrase:
        if target.pools.fate == "dead":
            return (Span("Dead.", "strong"), Span(" Healing does nothing."))
        if target.pools.fate == "stable":
            return (Span("Stable.", "strong"), Span(" Any healing brings them back up."))
        if not target.pools.hp:
            return (Span("Downed.", "strong"), Span(" Nothing kills on its own: you may mark them stable or dead."))
        one, two, three = (str(target.stats.evasion + start) for start in target.stats.band_starts())
        light = (Span(one, "armor"), Span(" costs 1 HP, ")) if one != two else ()
        rest = (Span(two, "armor"), Span(" costs 2 HP, and "), Span(three, "armor"), Span(" costs 3."))
        return (Span("An attack roll of "), *light, *rest)

    def condition_note(self, target: ThresholdsTarget, condition: Condition) -> str:
        return "immune" if condition.tick and condition.tick.type in target.stats.immune else ""

    def details(self, target: ThresholdsTarget) -> tuple[Section, ...]:
        return self.sections(target.stats)[1:]

    def sections(self, stats: Stats) -> tuple[Section, ...]:
        light, heavy, crushing = stats.band_starts()
        bands = f"Light {light}: 1 HP · Heavy {heavy}: 2 HP · from {crushing}: 3 HP"
        lists = {"Resists": stats.resist, "Vulnerable to": stats.vulnerable, "Immune to": stats.immune}
        return (
            Section("Damage", [Fact("", bands)]),
            Section(
                "Damage types",
                [Fact(name, ", ".join(types), bears_on_hits=True) for name, types in lists.items() if types],
            ),
        )
