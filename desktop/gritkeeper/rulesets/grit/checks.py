"""Grit's checks. The game publishes neither its dice nor its bands' numbers, so the GM enters both."""

from gritkeeper.domain.ruleset.parts.checks import Check, Checks
from gritkeeper.rulesets.grit.models import GritTarget, House, Pools, Stats


class GritChecks(Checks[House, Stats, Pools]):
    difficulty_label = "TL"
    verdicts = ("Deflect", "Solid", "Clean", "Punishing", "success", "failure")

    def options(self, target: GritTarget, skill: str = "") -> list[Check]:
        defences = ("AF", "DF", "EF") if target.stats.is_player else ()
        checks = [Check(name, note=f"{name} {target.effective(name.lower())}") for name in defences]
        return [*checks, *super().options(target)]
