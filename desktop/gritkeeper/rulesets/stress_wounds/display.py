"""Stress & Wounds in gauges and words."""

from dataclasses import replace
from typing import get_args

from gritkeeper.domain.damage.receipt import Phrase, Span
from gritkeeper.domain.names import counted
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.display import Display, Fact, QuickAction, Section
from gritkeeper.domain.ruleset.gauges import Bar, Boxes, Figure, Gauge
from gritkeeper.rulesets.stress_wounds import harm, turn, upkeep
from gritkeeper.rulesets.stress_wounds.dice_pool import defence_pool
from gritkeeper.rulesets.stress_wounds.models import (
    STATS,
    Approach,
    House,
    Pools,
    Stats,
    StressAttack,
    StressTarget,
    most_stress,
)
from gritkeeper.rulesets.stress_wounds.turn import STRAIN_COST, reaction


class StressDisplay(Display[House, Stats, Pools]):
    columns = {"guard": "TN · Strain", "armor": "DR", "health": "Stress · Wounds"}
    column_shares = (4, 2, 5)
    secret_gauges = ("Strain",)
    condition_note = staticmethod(upkeep.rests_had)
    turn_actions = staticmethod(turn.deeds)

    def extra_stats(self, stats: Stats) -> tuple[str, ...]:
        words = (
            f"Tier {stats.tier}" if stats.tier.isdecimal() else stats.tier,
            "" if stats.threat is None else f"Threat {stats.threat}",
            f"d{stats.die}" if stats.die else "",
            "shield" if stats.shield else "",
        )
        return tuple(filter(None, words))

    def health_fraction(self, target: StressTarget) -> float:
        """Stress counts for a third, since only Wounds take anyone down."""
        stats, pools = target.stats, target.pools
        return (pools.stress / max(1, most_stress(target)) + 2 * (1 - pools.wounds / stats.capacity)) / 3

    def states(self, target: StressTarget) -> tuple[str, ...]:
        return ("Critical",) if target.pools.wounds == target.stats.capacity and not target.pools.down else ()

    def next_hit_hint(self, target: StressTarget) -> Phrase:
        stats, pools = target.stats, target.pools
        if pools.down:
            return (Span("Down.", "strong"), Span(" Treating a Wound brings them back up."))
        least = stats.dr + min(stats.wound_threshold, pools.stress) + 1
        room = stats.capacity - pools.wounds
        rest = (
            Span(f"{counted(room, 'more Wound')} and they are critical.")
            if room
            else Span("It takes them down.", "alert")
        )
        return (Span(str(least), "strong"), Span(" in one hit is a Wound. "), rest)

    def statblock_sections(self, target: StressTarget) -> tuple[Section, ...]:
        stats = target.stats
        facts = [
            Fact("", " · ".join(f"{stat.capitalize()}\u00a0{getattr(stats, stat)}" for stat in STATS)),
            Fact("Skills", ", ".join(f"{skill.name} {skill.dice}" for skill in stats.skills)),
            Fact("Wound Threshold", str(stats.wound_threshold)),
            Fact("Armor dice", "" if stats.armor is None else str(stats.armor)),
        ]
        return (Section(" · ".join(("Stats", *self.extra_stats(stats))), [fact for fact in facts if fact.text]),)

    def attack_note(self, profile: Profile, attack: StressAttack) -> str:
        pool = " + ".join(filter(None, (attack.stat.capitalize(), attack.skill)))
        roll = pool if profile.side.is_friendly else f"TN {attack.tn}" if attack.tn else ""
        riders = (
            f"{name} on {tier}"
            for name, tier in ((attack.on_success, "Success"), (attack.on_critical, "Critical"))
            if name
        )
        return " · ".join(filter(None, (roll, *riders)))

    def details(self, target: StressTarget) -> tuple[Section, ...]:
        stats, pools = target.stats, target.pools
        approaches = [
            each for each in get_args(Approach) if target.side.is_friendly and (each != "block" or stats.shield)
        ]
        facts = [
            Fact(approach.capitalize(), str(defence_pool(self.house, target, approach))) for approach in approaches
        ]
        if pools.edge:
            facts.append(Fact("Next attack", "+1 die, from a critical Dodge"))
        if not pools.down:
            facts.append(reaction(target))
        if stats.strain:
            seize = QuickAction("Seize", "strain", {"use": "seize"}, pools.strain >= STRAIN_COST and not pools.seized)
            facts.append(
                Fact(
                    "Initiative", "already seized" if pools.seized else f"{STRAIN_COST} Strain to act next", seize, True
                )
            )
        return (Section("Rolls", facts), Section("Stats", self.statblock_sections(target)[0].facts))

    def gauges(self, target: StressTarget) -> tuple[Gauge, ...]:
        stats, pools = target.stats, target.pools
        return (
            *([Figure.of("guard", "TN", self.house.defense_tn(stats))] if target.side.is_enemy else []),
            *([Boxes("guard", "Strain", pools.strain, stats.strain)] if stats.strain else []),
            Figure.of("armor", "DR", stats.dr),
            Bar("health", "Stress", pools.stress, most_stress(target), stats.wound_threshold, "Wound Threshold"),
            Boxes("health", "Wounds", pools.wounds, stats.capacity, harm=True),
        )

    def warnings(self, target: StressTarget) -> tuple[str, ...]:
        return tuple(filter(None, (_ticks_will_wound(self.house, target), *self.states(target))))

    def house_rule_texts(self) -> dict[str, str]:
        tiers = {"partial": "a Partial or better", "success": "a Success or better", "critical": "a Critical"}
        threats = sorted(self.house.threats, key=lambda row: row.threat)
        tags = (f"{row.tag.capitalize()} inflicts {row.condition} on {tiers[row.tier]}." for row in self.house.tags)
        return {"threats": " ".join(f"Threat {row.threat} is TN {row.tn}." for row in threats), "tags": " ".join(tags)}


def _ticks_will_wound(house: House, target: StressTarget) -> str:
    pools = target.pools
    for condition in target.conditions:
        if condition.tick and not pools.down:
            pools = harm.tick(house, replace(target, pools=pools), (condition.tick,)).pools
    if pools.down != target.pools.down:
        return "Tick will drop them"
    return "Tick will Wound" if pools.wounds > target.pools.wounds else ""
