"""Armor Points' checks: a d20 and a bonus, against a DC."""

from gritkeeper.domain.damage.roll_spec import RollSpec
from gritkeeper.domain.ruleset.creature import ABILITIES
from gritkeeper.domain.ruleset.parts.checks import Check, Checks
from gritkeeper.domain.values import Value
from gritkeeper.rulesets.armor_points.models import PointsTarget, Pools, Stats


class PointsChecks(Checks[Value, Stats, Pools]):
    difficulty_label = "DC"

    def options(self, target: PointsTarget, skill: str = "") -> list[Check]:
        stats = target.effective_stats
        bonuses = {f"{ability} save": stats.save_bonus(ability) for ability in ABILITIES}
        bonuses |= {"CON check": stats.con, "Fine Motor check": stats.fine_motor, "Other check": 0}
        return [Check(name, RollSpec(1, 20, bonus)) for name, bonus in bonuses.items()]
