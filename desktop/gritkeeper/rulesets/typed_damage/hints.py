"""Typed Damage's advice for the statblock's form, and its hints for forecasts."""

from collections.abc import Hashable

from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.ruleset.parts.forecast_hints import ForecastHints
from gritkeeper.domain.ruleset.parts.form_hints import FormHints
from gritkeeper.rulesets.typed_damage.interactions import interactions_by_type
from gritkeeper.rulesets.typed_damage.models import House, Pools, Stats, TypedTarget


class TypedFormHints(FormHints[House, Stats, Pools]):
    def stat_advice(self, stats: Stats) -> tuple[str, ...]:
        notes = [f"CON {stats.con} suggests {5 * stats.con} HP."] if stats.con and 5 * stats.con != stats.hp else []
        if stats.total_deflection > self.house.cap:
            notes.append(f"Deflection is capped at {self.house.cap}%.")
        for type_, interaction in interactions_by_type(self.house, stats.abilities).items():
            # At full HP the healing is lost, so only the harming share counts.
            if interaction.absorbs is not None and not interaction.immune and interaction.absorbs < -interaction.net:
                notes.append(
                    f"Absorption overrides resistance: {100 - interaction.absorbs}% of {type_} will harm, "
                    f"where {100 + interaction.net}% would without it."
                )
        notes += [
            f"{ability.name} has no percent, so it does nothing."
            for ability in stats.abilities
            if ability.effect in ("resist", "vulnerable") and not ability.percent
        ]
        return tuple(notes)


class TypedForecastHints(ForecastHints[Stats, Pools]):
    conditions_read = ()

    def roll_stats_key(self, target: TypedTarget, attack: Attack) -> Hashable:
        return target.effective("defence")
