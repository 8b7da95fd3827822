"""Typed Damage's checks: a d20 and the combatant's stat, less the opposing stat, must reach 11."""

from gritkeeper.domain.damage.roll_spec import RollSpec
from gritkeeper.domain.ruleset.parts.checks import Check, Checks
from gritkeeper.rulesets.typed_damage.damage import NEEDED_TO_HIT
from gritkeeper.rulesets.typed_damage.models import House, Pools, Stats, TypedTarget


class TypedChecks(Checks[House, Stats, Pools]):
    difficulty_label = "Opposing stat"

    def options(self, target: TypedTarget, skill: str = "") -> list[Check]:
        defence = Check("Defence stat", RollSpec(1, 20, target.effective("defence")))
        return [Check("Check", RollSpec(1, 20), "Add their stat to the result, as in 12+3"), defence]

    def verdict(self, result: int, difficulty: int) -> str:
        return super().verdict(result - difficulty, NEEDED_TO_HIT)
