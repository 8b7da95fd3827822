"""Stress & Wounds' checks: a pool of a stat and a skill, less the penalties, with the same tiers as an attack."""

from gritkeeper.domain.ruleset.parts.checks import Check, Checks
from gritkeeper.rulesets.stress_wounds.dice_pool import roll_pool
from gritkeeper.rulesets.stress_wounds.models import STATS, House, Pools, Stats, StressTarget


class StressChecks(Checks[House, Stats, Pools]):
    difficulty_label = "TN"

    def skills(self, target: StressTarget) -> list[str]:
        return [skill.name for skill in target.stats.skills]

    def options(self, target: StressTarget, skill: str = "") -> list[Check]:
        pools = {stat: roll_pool(self.house, target, stat, target.stats.skill_named(skill)) for stat in STATS}
        return [Check(stat.capitalize(), pool.roll_spec, str(pool)) for stat, pool in pools.items()]

    def verdict(self, result: int, difficulty: int) -> str:
        return self.house.tier(result, max(1, difficulty)).capitalize()
