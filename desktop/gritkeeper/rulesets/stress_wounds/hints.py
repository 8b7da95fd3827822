"""The game's defaults and advice for forms, and its hints for forecasts."""

from gritkeeper.domain.names import counted
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.forecast_hints import ForecastHints
from gritkeeper.domain.ruleset.form_hints import FormHints
from gritkeeper.domain.values import Inputs, copy_with
from gritkeeper.rulesets.stress_wounds import dice_pool
from gritkeeper.rulesets.stress_wounds.condition_ids import FRIGHTENED
from gritkeeper.rulesets.stress_wounds.models import GUESSED_TAGS, GUESSED_THREATS, House, Pools, Stats, StressTarget


class StressFormHints(FormHints[House, Stats, Pools]):
    example_health = 2

    def house_rules_note(self) -> str:
        levels = [str(row.threat) for row in self.house.threats if row in GUESSED_THREATS]
        tags = [row.tag for row in self.house.tags if row in GUESSED_TAGS]
        rows = [f"the TN of Threat {', '.join(levels)}"] if levels else []
        if tags:
            rows.append(f"the condition for {', '.join(tags)}")
        return f"The game publishes no tables, so these are our guesses: {'; '.join(rows)}." if rows else ""

    def stat_advice(self, stats: Stats) -> tuple[str, ...]:
        notes = [f"Stress {stats.stress}, Wound Threshold {stats.wound_threshold}, {counted(stats.capacity, 'Wound')}."]
        if stats.threat is not None and stats.defense_tn is None:
            if (row := self.house.threat_row(stats.threat)) is None:
                notes.append(
                    f"Threat {stats.threat} is below every level in the Rules screen's table, so the Defense TN is 1."
                )
            elif row in GUESSED_THREATS:
                guess = "That is our guess: the Rules screen can change it."
                notes.append(f"Threat {stats.threat} gives Defense TN {row.tn}. {guess}")
            else:
                notes.append(f"Threat {stats.threat} gives Defense TN {row.tn}.")
        return tuple(notes)

    def default_inputs(self, target: StressTarget, action: str) -> Inputs:
        stats, pools = target.stats, target.pools
        return (
            {"stress": stats.stress - pools.stress, "strain": stats.strain - pools.strain} if action == "rest" else {}
        )


class StressForecastHints(ForecastHints[Stats, Pools]):
    assumptions = (
        "Nobody spends Strain, counter-attacks or acts to end a condition. "
        "Defenders use their best pool, with the skill that they used last."
    )
    roll_state_key = staticmethod(dice_pool.footing)

    def condition_key(self, condition: Condition) -> Condition:
        return copy_with(condition, source="", by=condition.by if condition.counts_as(FRIGHTENED) else None)
