"""A defined game's hints for the forms, and the checks that its combatants can roll."""

from gritkeeper.definitions.field_types import roll_spec_of
from gritkeeper.domain.ruleset.actions import Target
from gritkeeper.domain.ruleset.parts.checks import Check, Checks
from gritkeeper.domain.ruleset.parts.form_hints import FormHints
from gritkeeper.domain.values import Refusal, Value
from gritkeeper.rulesets.defined.models import DefinedStats, DefinedTarget, Pools
from gritkeeper.rulesets.defined.program import Program
from gritkeeper.rulesets.defined.state import State


class DefinedFormHints(FormHints[Value, DefinedStats, Pools]):
    def __init__(self, house: Value, program: Program) -> None:
        super().__init__(house)
        self._program = program

    def stat_advice(self, stats: DefinedStats) -> tuple[str, ...]:
        try:
            state = State(self._program, Target(stats, Pools()), is_strict=True)
            starts_down = state.is_down
        except Refusal as refusal:
            return (f"With these stats, nothing can happen to it. {refusal}",)
        worked_out = (pool for pool in self._program.pools.values() if pool.stat.max and pool.stat.max.names)
        maxima = ", ".join(f"{pool.label} {state.values[pool.max]}" for pool in worked_out)
        advice = [f"These give {maxima}."] if maxima else []
        return (*advice, "With these stats, it is down from the start.") if starts_down else tuple(advice)


class DefinedChecks(Checks[Value, DefinedStats, Pools]):
    def __init__(self, house: Value, program: Program) -> None:
        super().__init__(house)
        self._program = program
        if program.game.saves:
            self.difficulty_label = "DC"

    def options(self, target: DefinedTarget, skill: str = "") -> list[Check]:
        game, values = self._program.game, State(self._program, target).values
        if game.saves is None:
            return super().options(target, skill)
        saves = [Check(game.stat_label(id_), roll_spec_of(game.saves.dice, values[id_])) for id_ in game.saves.stats]
        return [*saves, Check("Check", roll_spec_of(game.saves.dice), "Add their bonus to the result, as in 12+3")]
