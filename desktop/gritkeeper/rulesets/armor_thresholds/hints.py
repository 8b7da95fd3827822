"""Armor Thresholds' hints for forms and for forecasts."""

from bisect import bisect
from collections.abc import Hashable

from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.ruleset.actions import Outcome
from gritkeeper.domain.ruleset.parts.forecast_hints import ForecastHints, RollOutcome
from gritkeeper.domain.ruleset.parts.form_hints import FormHints
from gritkeeper.domain.values import Value
from gritkeeper.rulesets.armor_thresholds.models import House, Pools, Stats, ThresholdsTarget


class ThresholdsFormHints(FormHints[House, Stats, Pools]):
    example_health = 3


class ThresholdsForecastHints(ForecastHints[Stats, Pools]):
    conditions_read = conditions_reacted_to = ()

    def roll_stats_key(self, target: ThresholdsTarget, attack: Attack) -> Hashable:
        return target.effective("evasion")

    def roll_outcome(self, target: ThresholdsTarget, action: Value, outcome: Outcome[Pools]) -> RollOutcome:
        """Name a hit by the band that its receipt gives, which is the part of that step's text before the colon."""
        if step := next((step for step in outcome.receipt if step.band_starts), None):
            band, _, _ = step.text.partition(":")
            return RollOutcome(bisect(step.band_starts, step.points or 0), band[0].upper() + band[1:])
        return RollOutcome(-1, "No damage") if outcome.landed else RollOutcome(-2, "Evaded")
