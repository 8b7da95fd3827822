"""Grit in gauges and words."""

from dataclasses import replace

from gritkeeper.domain.damage.receipt import Phrase, Span
from gritkeeper.domain.ruleset.base import Fact, Section
from gritkeeper.domain.ruleset.gauges import Bar, Eroding, Gauge, Pips
from gritkeeper.rulesets.grit.models import (
    AUTO_GRIT_CAP,
    GritAttack,
    GritTarget,
    Stats,
    base_in_force,
    base_now,
    next_ceiling,
)


def gauges(target: GritTarget) -> tuple[Gauge, ...]:
    stats, pools = target.stats, target.pools
    found: list[Gauge] = []
    if not stats.is_player:
        found.append(
            Pips("guard", "Grit", pools.filled, pools.ceiling, next_ceiling(stats, pools), base_now(stats, pools))
        )
    found += [
        Eroding("armor", label, value, pool.value, pool.type or "")
        for label, pool, value in zip(stats.dr_labels, stats.dr, pools.dr, strict=True)
    ]
    return (*found, Bar("health", "HITS", pools.hits, stats.hits))


def public_gauges(target: GritTarget) -> tuple[Gauge, ...]:
    """The players see what erosion will do to the meter, but not what a new phase will."""
    base = base_in_force(target.stats, target.pools)
    return tuple(
        replace(gauge, next_full=max(0, base - target.pools.erosion), unworn=base) if isinstance(gauge, Pips) else gauge
        for gauge in gauges(target)
    )


def particulars(stats: Stats) -> tuple[str, ...]:
    if stats.is_player:
        return (f"AF {stats.af}", f"DF {stats.df}", f"EF {stats.ef}")
    return tuple(f"below {phase.below_percent}% HITS: base Grit {phase.grit}" for phase in stats.phases_in_turn)


def outlook(target: GritTarget) -> Phrase:
    stats, pools = target.stats, target.pools
    if not pools.hits:
        return (Span("Down.", "strong"), Span(" Any healing brings them back up."))
    room = pools.ceiling - pools.filled
    plain_dr = max((value for pool, value in zip(stats.dr, pools.dr, strict=True) if not pool.type), default=0)
    untyped = " untyped" * any(pool.type for pool in stats.dr)
    drop = (Span(f"{room + plain_dr + pools.hits}{untyped}", "strong"), Span(" in one hit drops them."))
    if room:
        return (Span(f"{room} more", "guard"), Span(" breaks Grit. "), *drop)
    if stats.is_player:
        return drop
    state = Span("Grit is broken", "alert") if pools.ceiling else Span("No Grit", "strong")
    return (state, Span(": any hit erodes DR. " if any(pools.dr) else ". "), *drop)


def reminder(target: GritTarget) -> str:
    pools = target.pools
    if target.stats.is_player or not pools.ceiling or pools.filled < pools.ceiling:
        return ""
    return "Any hit now erodes DR" if any(pools.dr) else "Every hit now goes to HITS"


def advice(stats: Stats) -> tuple[str, ...]:
    if stats.is_player:
        return ()
    notes = [f"{stats.hits} HITS gives Grit {stats.base_grit}."] if stats.grit is None else []
    if stats.base_grit > AUTO_GRIT_CAP:
        notes.append(
            f"Grit above {AUTO_GRIT_CAP} is allowed, but toughness belongs in DR and HITS. Add no further layers."
        )
    if stats.base_grit <= 1:
        notes.append("Grit 0 or 1 is a mook: crits do not erode it. Add no further layers.")
    return tuple(notes)


def roll_against(attack: GritAttack) -> str:
    return attack.defence if attack.tl is None else f"{attack.defence} against TL {attack.tl}"


def sections(stats: Stats) -> tuple[Section, ...]:
    if stats.is_player:
        return (Section("Defences", [Fact("", " · ".join(particulars(stats)))]),)
    rows = [Fact(f"Below {phase.below_percent}% HITS", f"base Grit {phase.grit}") for phase in stats.phases_in_turn]
    return (Section("Phases", rows),) if rows else ()
