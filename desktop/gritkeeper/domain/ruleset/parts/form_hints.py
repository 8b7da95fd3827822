"""The part of a ruleset that fills in its forms and comments on them."""

from collections.abc import Sequence
from typing import Generic

from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.actions import HouseT, PoolsT, StatsT, Target
from gritkeeper.domain.values import Inputs, Value


class FormHints(Generic[HouseT, StatsT, PoolsT]):
    example_health = 9  # of a minor enemy, for placeholder text

    def __init__(self, house: HouseT) -> None:
        self.house = house

    def default_stats(self, side: Side) -> Inputs:
        """Return the stats that the form for a new combatant on this side starts with."""
        return {}

    def form_model(self, targets: Sequence[Target[StatsT, PoolsT]], action: str) -> type[Value] | None:
        """Return the action's model as its form shows it for these targets, if that depends on them."""
        return None

    def default_inputs(self, target: Target[StatsT, PoolsT], action: str) -> Inputs:
        """Return the inputs that an action's form starts with."""
        return {}

    def unused_hit_inputs(self, target: Target[StatsT, PoolsT]) -> tuple[str, ...]:
        """Return the inputs of a hit that mean nothing on this target. A correction does not ask for them."""
        return ()

    def inputs_from_statblocks(self, attack: Attack | None) -> tuple[str, ...]:
        """Return the inputs of a hit that a plan works out only if they are not given. A correction has it do so."""
        return ()

    def stat_advice(self, stats: StatsT) -> tuple[str, ...]:
        """Return sentences to show under a statblock's form, such as a warning that a stat is past its cap."""
        return ()

    def house_rules_note(self) -> str:
        """Return a sentence to show beside the house rules, such as which of them are our guesses."""
        return ""
