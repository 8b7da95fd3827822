"""Armor Points' defaults and advice for forms, and its hints for forecasts."""

from collections.abc import Hashable

from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.actions import Outcome
from gritkeeper.domain.ruleset.parts.forecast_hints import ForecastHints
from gritkeeper.domain.ruleset.parts.form_hints import FormHints
from gritkeeper.domain.values import Inputs, Value
from gritkeeper.rulesets.armor_points.models import PointsAttack, PointsTarget, Pools, Stats


class PointsFormHints(FormHints[Value, Stats, Pools]):
    def default_stats(self, side: Side) -> Inputs:
        return {"ac": 10}

    def default_inputs(self, target: PointsTarget, action: str) -> Inputs:
        defaults: dict[str, Inputs] = {
            "equip": {"size": target.stats.size},
            "death_save": {"fate": target.pools.fate},
            "rest": {"hours": 1},
            "repair": {"hours": 1},
        }
        return defaults.get(action, {})


class PointsForecastHints(ForecastHints[Stats, Pools]):
    conditions_read = conditions_reacted_to = ()
    assumptions = "Armor is spent first, but ticks go to HP."

    def roll_stats_key(self, target: PointsTarget, attack: Attack) -> Hashable:
        if isinstance(attack, PointsAttack) and attack.save:
            return target.effective(f"{attack.save.lower()}_save"), target.effective("dr")
        return target.effective("ac")

    def hit_effects(self, outcome: Outcome[Pools]) -> list[str]:
        return [f"{step.rule} runs out" for step in outcome.receipt if step.layer == "armor" and step.call_out]
