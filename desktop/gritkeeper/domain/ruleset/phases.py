"""Which of its phases a combatant has reached. Falling health reaches them in order, and healing undoes none."""

from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.domain.ruleset.stats import BaseStats, Phase


def thresholds(stats: BaseStats) -> list[int]:
    return [phase.below_percent for phase in stats.ordered_phases]


def count_reached(stats: BaseStats, left: int, full: int) -> int:
    """Return how many phases a combatant is in with this much of its full health left."""
    count = 0
    for phase in stats.ordered_phases:
        count += left * 100 < phase.below_percent * full
    return count


def reached_phases(target: AnyTarget) -> list[Phase]:
    return list(target.stats.ordered_phases[: target.pools.phase])


def has_reached(target: AnyTarget, name: str) -> bool:
    """Return whether it has reached the phase of this name. The empty name is the start, which all have reached."""
    return not name or any(phase.name.lower() == name.lower() for phase in reached_phases(target))
