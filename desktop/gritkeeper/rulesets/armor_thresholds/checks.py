"""Armor Thresholds' checks. A statblock has no Aspect Dice of its own, so the GM enters the dice or the result."""

from gritkeeper.domain.ruleset.parts.checks import Check, Checks
from gritkeeper.rulesets.armor_thresholds.models import House, Pools, Stats, ThresholdsAttack, ThresholdsTarget


class ThresholdsChecks(Checks[House, Stats, Pools]):
    def options(self, target: ThresholdsTarget, skill: str = "") -> list[Check]:
        dice = {each.aspect: None for each in target.attacks if isinstance(each, ThresholdsAttack) and each.aspect}
        note = f"Its attacks roll Aspect Dice of {' or '.join(dice)}" if dice else ""
        return [Check(name, note=note) for name in ("Fortitude", "Resolve", "Check")]
