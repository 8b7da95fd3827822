"""Reads and writes the Stress that a combatant has left.

The pools store it as if the campaign used the published multiplier, so the stored number may be negative. A change of
that house rule then rewrites no fight, log or statblock: the unhurt stay unhurt, and what was lost stays lost.
"""

from gritkeeper.domain.values import copy_with
from gritkeeper.rulesets.stress_wounds.condition_ids import WITHERED
from gritkeeper.rulesets.stress_wounds.models import PUBLISHED_STRESS_MULTIPLIER, House, Pools, Stats, StressTarget


def stored_when_unhurt(stats: Stats) -> int:
    return PUBLISHED_STRESS_MULTIPLIER * stats.equipped.vitality


def max_stress(house: House, target: StressTarget) -> int:
    withered = target.find_condition(WITHERED)
    reduction = withered.amount if withered else 0
    return max(0, house.full_stress(target.effective_stats) - (reduction or 0))


def stress_left(house: House, target: StressTarget) -> int:
    """Return the Stress that remains, from 0 to its maximum."""
    stress = max(0, target.pools.stress + _added_by_house_rule(house, target.stats))
    may_have_lower_maximum = target.conditions or target.stats.items or target.pools.phase
    return min(stress, max_stress(house, target)) if may_have_lower_maximum else stress


def with_stress(house: House, stats: Stats, pools: Pools, left: int) -> Pools:
    """Return the pools with this much Stress remaining. `stats` are the combatant's own, without modifiers."""
    added = _added_by_house_rule(house, stats)
    return pools if left == max(0, pools.stress + added) else copy_with(pools, stress=left - added)


def _added_by_house_rule(house: House, stats: Stats) -> int:
    per_vitality = house.stress_multiplier - PUBLISHED_STRESS_MULTIPLIER
    return per_vitality * stats.equipped.vitality if per_vitality else 0
