"""Stress & Wounds in gauges and words."""

from dataclasses import replace
from typing import get_args

from gritkeeper.domain.damage.receipt import Phrase, Span
from gritkeeper.domain.names import counted
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.base import Fact, QuickAction, Section
from gritkeeper.domain.ruleset.gauges import Bar, Boxes, Figure, Gauge
from gritkeeper.rulesets.stress_wounds import harm
from gritkeeper.rulesets.stress_wounds.dice_pool import defence_pool
from gritkeeper.rulesets.stress_wounds.models import (
    GUESSED_TAGS,
    GUESSED_THREATS,
    STATS,
    Approach,
    House,
    Stats,
    StressAttack,
    StressTarget,
    most_stress,
)
from gritkeeper.rulesets.stress_wounds.turn import STRAIN_COST, reaction


def gauges(house: House, target: StressTarget) -> tuple[Gauge, ...]:
    stats, pools = target.stats, target.pools
    return (
        *([Figure.of("guard", "TN", house.defense_tn(stats))] if target.side == "enemy" else []),
        *([Boxes("guard", "Strain", pools.strain, stats.strain)] if stats.strain else []),
        Figure.of("armor", "DR", stats.dr),
        Bar("health", "Stress", pools.stress, most_stress(target), stats.wound_threshold, "Wound Threshold"),
        Boxes("health", "Wounds", pools.wounds, stats.capacity, harm=True),
    )


def health_left(target: StressTarget) -> float:
    """Stress counts for a third, since only Wounds take anyone down."""
    stats, pools = target.stats, target.pools
    return (pools.stress / max(1, most_stress(target)) + 2 * (1 - pools.wounds / stats.capacity)) / 3


def particulars(stats: Stats) -> tuple[str, ...]:
    words = (
        f"Tier {stats.tier}" if stats.tier.isdecimal() else stats.tier,
        "" if stats.threat is None else f"Threat {stats.threat}",
        f"d{stats.die}" if stats.die else "",
        "shield" if stats.shield else "",
    )
    return tuple(filter(None, words))


def _ticks_will_wound(house: House, target: StressTarget) -> str:
    pools = target.pools
    for condition in target.conditions:
        if condition.tick and not pools.down:
            pools = harm.tick(house, replace(target, pools=pools), (condition.tick,)).pools
    if pools.down != target.pools.down:
        return "Tick will drop them"
    return "Tick will Wound" if pools.wounds > target.pools.wounds else ""


def states(target: StressTarget) -> tuple[str, ...]:
    return ("Critical",) if target.pools.wounds == target.stats.capacity and not target.pools.down else ()


def warnings(house: House, target: StressTarget) -> tuple[str, ...]:
    return tuple(filter(None, (_ticks_will_wound(house, target), *states(target))))


def outlook(target: StressTarget) -> Phrase:
    stats, pools = target.stats, target.pools
    if pools.down:
        return (Span("Down.", "strong"), Span(" Treating a Wound brings them back up."))
    least = stats.dr + min(stats.wound_threshold, pools.stress) + 1
    room = stats.capacity - pools.wounds
    rest = (
        Span(f"{counted(room, 'more Wound')} and they are critical.") if room else Span("It takes them down.", "alert")
    )
    return (Span(str(least), "strong"), Span(" in one hit is a Wound. "), rest)


def tables_in_words(house: House) -> dict[str, str]:
    tiers = {"partial": "a Partial or better", "success": "a Success or better", "critical": "a Critical"}
    threats = sorted(house.threats, key=lambda row: row.threat)
    tags = (f"{row.tag.capitalize()} inflicts {row.condition} on {tiers[row.tier]}." for row in house.tags)
    return {"threats": " ".join(f"Threat {row.threat} is TN {row.tn}." for row in threats), "tags": " ".join(tags)}


def guesses_note(house: House) -> str:
    levels = [str(row.threat) for row in house.threats if row in GUESSED_THREATS]
    tags = [row.tag for row in house.tags if row in GUESSED_TAGS]
    rows = [f"the TN of Threat {', '.join(levels)}"] if levels else []
    if tags:
        rows.append(f"the condition for {', '.join(tags)}")
    return f"The game publishes no tables, so these are our guesses: {'; '.join(rows)}." if rows else ""


def advice(house: House, stats: Stats) -> tuple[str, ...]:
    notes = [f"Stress {stats.stress}, Wound Threshold {stats.wound_threshold}, {counted(stats.capacity, 'Wound')}."]
    if stats.threat is not None and stats.defense_tn is None:
        if (row := house.threat_row(stats.threat)) is None:
            notes.append(
                f"Threat {stats.threat} is below every level in the Rules screen's table, so the Defense TN is 1."
            )
        elif row in GUESSED_THREATS:
            notes.append(
                f"Threat {stats.threat} gives Defense TN {row.tn}. That is our guess: the Rules screen can change it."
            )
        else:
            notes.append(f"Threat {stats.threat} gives Defense TN {row.tn}.")
    return tuple(notes)


def attack_note(profile: Profile, attack: StressAttack) -> str:
    pool = " + ".join(filter(None, (attack.stat.capitalize(), attack.skill)))
    roll = pool if profile.side != "enemy" else f"TN {attack.tn}" if attack.tn else ""
    riders = (
        f"{name} on {tier}" for name, tier in ((attack.on_success, "Success"), (attack.on_critical, "Critical")) if name
    )
    return " · ".join(filter(None, (roll, *riders)))


def sections(stats: Stats) -> tuple[Section, ...]:
    facts = [
        Fact("", " · ".join(f"{stat.capitalize()}\u00a0{getattr(stats, stat)}" for stat in STATS)),
        Fact("Skills", ", ".join(f"{skill.name} {skill.dice}" for skill in stats.skills)),
        Fact("Wound Threshold", str(stats.wound_threshold)),
        Fact("Armor dice", "" if stats.armor is None else str(stats.armor)),
    ]
    return (Section(" · ".join(("Stats", *particulars(stats))), [fact for fact in facts if fact.text]),)


def details(house: House, target: StressTarget) -> tuple[Section, ...]:
    stats, pools = target.stats, target.pools
    approaches = [each for each in get_args(Approach) if target.side != "enemy" and (each != "block" or stats.shield)]
    facts = [Fact(approach.capitalize(), str(defence_pool(house, target, approach))) for approach in approaches]
    if pools.edge:
        facts.append(Fact("Next attack", "+1 die, from a critical Dodge"))
    if not pools.down:
        facts.append(reaction(target))
    if stats.strain:
        seize = QuickAction("Seize", "strain", {"use": "seize"}, pools.strain >= STRAIN_COST and not pools.seized)
        facts.append(
            Fact("Initiative", "already seized" if pools.seized else f"{STRAIN_COST} Strain to act next", seize, True)
        )
    return (Section("Rolls", facts), Section("Stats", sections(stats)[0].facts))
