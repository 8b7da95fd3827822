"""The part of a ruleset that tells a forecast what matters, and what it may tune."""

from collections.abc import Hashable, Mapping
from typing import Generic

from gritkeeper.domain.effects.effect import NO_EFFECT
from gritkeeper.domain.ruleset.actions import PoolsT, StatsT, Target
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.values import copy_with


class ForecastHints(Generic[StatsT, PoolsT]):
    guessed_odds_field = ""  # the house rule that holds the GM's guesses at odds that the game does not publish
    assumptions = ""  # a sentence on how a forecast makes the choices that the game leaves to the table

    def condition_key(self, condition: Condition) -> Condition | None:
        """Return the part of a condition that affects play, if any. The forecast merges states whose keys are equal.

        The rules are then given only the key. So a game that reads other conditions must override this.
        """
        return (
            copy_with(condition, source="", by=None)
            if condition.tick or condition.effect != NO_EFFECT or not condition.is_ordinary
            else None
        )

    def roll_state_key(self, target: Target[StatsT, PoolsT]) -> Hashable:
        """Return all of the combatant's state that the rolls of a plan depend on, as attacker or as target.

        A forecast works out an attack's odds once for each pair of keys. None stands for the stats as written,
        and `resolve` is given no attacker for a target whose key is None.
        """
        return target.stat_modifiers or None

    def tuning_ranges(self, stats: StatsT) -> Mapping[str, range]:
        """Return the values that tuning may propose, by the name of each stat on which the game gives advice."""
        return {}
