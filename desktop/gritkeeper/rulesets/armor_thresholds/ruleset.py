"""Armor Thresholds, as the domain sees it."""

from typing import Any

from gritkeeper.domain.actions import ActionKind, Heal, Outcome, SetByHand, Target, Tick
from gritkeeper.domain.asking import Incoming, Plan
from gritkeeper.domain.conditions import Condition
from gritkeeper.domain.gauge import Bands, Boxes, Dial, Figure, Gauge
from gritkeeper.domain.receipt import Phrase, Span
from gritkeeper.domain.reckoning import refitted_health, remark, restore
from gritkeeper.domain.ruleset import Fact, Ruleset, Section
from gritkeeper.domain.values import Inputs, Refusal, Value
from gritkeeper.rulesets.armor_thresholds import conversion, damage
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
        "check": ActionKind(Check, "Check at 0 HP", in_menu=True),
    }

    adopt = staticmethod(conversion.adopt)
    adopt_attack = staticmethod(conversion.adopt_attack)
    neutral = staticmethod(conversion.neutral)

    def whole(self, stats: Stats) -> Pools:
        return Pools(hp=stats.hp)

    def refit(self, target: ThresholdsTarget, stats: Stats) -> Pools:
        return Pools(hp=refitted_health(target.pools.hp, target.stats.hp, stats.hp))

    def resolve(self, target: ThresholdsTarget, action: Value, other: Target[Any, Any] | None = None) -> Outcome[Pools]:
        match action:
            case AttackRoll():
                return damage.attack(self.house, target, action)
            case ThresholdsDamage():
                return damage.hit(self.house, target, action.hit, action.lower_by)
            case Tick():
                return damage.tick(target, action.hit)
            case Heal() | Rest():
                hp, receipt = restore("HP", target.pools.hp, action.amount, target.stats.hp)
                return Outcome(Pools(hp=hp), receipt)
            case Check() if target.pools.hp:
                raise Refusal("That check is for one who is at 0 HP.")
            case Check():
                rolled = "" if action.total is None else f" {action.total}"
                text = f"{action.kind.capitalize()}{rolled} {'passed' if action.passed else 'failed'}"
                return Outcome(target.pools, (remark("Check", text),))
            case SetByHand():
                return Outcome(Pools(hp=action.dials["HP"]))
        return super().resolve(target, action, other)

    def plan(self, target: ThresholdsTarget, incoming: Incoming) -> Plan:
        # Another game's attack has damage, and no roll for Evasion to come off.
        is_rolled = isinstance(incoming.attack, ThresholdsAttack) and not incoming.attack.is_harmless
        return Plan("attack" if incoming.as_attack or is_rolled else "damage")

    def is_down(self, target: ThresholdsTarget) -> bool:
        return target.pools.hp == 0

    def report(self, target: ThresholdsTarget) -> Inputs:
        return {"hp": target.pools.hp}

    def gauges(self, target: ThresholdsTarget) -> tuple[Gauge, ...]:
        stats = target.stats
        return (
            Figure.of("guard", "Evasion", stats.evasion),
            Bands("armor", damage.BANDS, 0, 0, stats.band_starts()),
            Boxes("health", "HP", target.pools.hp, stats.hp),
        )

    def dials(self, target: ThresholdsTarget) -> tuple[Dial, ...]:
        return (Dial("HP", target.pools.hp, target.stats.hp, "health"),)

    def outlook(self, target: ThresholdsTarget) -> Phrase:
        if not target.pools.hp:
            return (Span("Downed.", "strong"), Span(" Nothing kills on its own: what comes of it is your call."))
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
