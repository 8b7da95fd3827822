"""A defined game's hints for the forms, and the checks that its combatants can roll."""

from collections.abc import Sequence

from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.damage.receipt import CHECK_PREFIX
from gritkeeper.domain.ruleset.actions import Target
from gritkeeper.domain.ruleset.parts.checks import Check, Checks
from gritkeeper.domain.ruleset.parts.form_hints import FormHints
from gritkeeper.domain.values import Inputs, Refusal, Value
from gritkeeper.rulesets.defined.damage import fails_save
from gritkeeper.rulesets.defined.dice import dice_of_check, roll_of_save
from gritkeeper.rulesets.defined.models import (
    DefinedStats,
    DefinedTarget,
    Pools,
    check_model,
    health_stat_of,
    input_field_name,
)
from gritkeeper.rulesets.defined.program import Program
from gritkeeper.rulesets.defined.state import State


class DefinedFormHints(FormHints[Value, DefinedStats, Pools]):
    def __init__(self, house: Value, program: Program) -> None:
        super().__init__(house)
        self._program = program

    def default_inputs(self, target: DefinedTarget, action: str) -> Inputs:
        game = self._program.game
        inputs = (item for rest in game.rests.values() for item in rest.inputs.items()) if action == "rest" else ()
        return {
            input_field_name(game, id_): bool(each.default) if each.kind == "switch" else each.default_number
            for id_, each in inputs
            if each.default is not None
        }

    def form_model(self, targets: Sequence[DefinedTarget], action: str) -> type[Value] | None:
        """One roll is entered for all the targets, so the form offers to make it only if their dice are the same."""
        id_ = action.removeprefix(CHECK_PREFIX)
        if id_ == action or not (check := self._program.game.checks.get(id_)):
            return None
        dice = {dice_of_check(State(self._program, target), check).notation for target in targets}
        return check_model(id_, dice.pop() if len(dice) == 1 else "")

    def inputs_from_statblocks(self, attack: Attack | None) -> tuple[str, ...]:
        game = self._program.game
        own = [input_field_name(game, id_) for id_ in game.inputs if hasattr(attack, f"input_{id_}")]
        return ("edge", *own, "saving") if getattr(attack, "save", None) else ("edge", *own)

    def stat_advice(self, stats: DefinedStats) -> tuple[str, ...]:
        try:
            state = State(self._program, Target(stats, Pools()), is_strict=True)
            starts_down = state.is_down
        except Refusal as refusal:
            return (f"With these stats, nothing can happen to it. {refusal}",)
        own_stats = {name + suffix for name in self._program.game.stats for suffix in ("", "_max")}
        pools = self._program.pools.values()
        worked_out = (pool for pool in pools if pool.stat.max and not own_stats.isdisjoint(pool.stat.max.names))
        maxima = ", ".join(f"{pool.label} {state.values[pool.max]}" for pool in worked_out)
        advice = [f"These give {maxima}."] if maxima else []
        health_stat = health_stat_of(self._program.game)
        if starts_down and (not health_stat or health_stat in stats.model_fields_set):  # not while the form is empty
            advice.append("With these stats, it is down from the start.")
        return tuple(advice)


class DefinedChecks(Checks[Value, DefinedStats, Pools]):
    def __init__(self, house: Value, program: Program) -> None:
        super().__init__(house)
        self._program = program
        if program.game.saves:
            self.difficulty_label = "DC"

    def options(self, target: DefinedTarget, skill: str = "") -> list[Check]:
        game, state = self._program.game, State(self._program, target)
        if game.saves is None:
            return super().options(target, skill)
        saves = []
        for id_ in game.saves.stats:
            note = "As things stand, this save fails whatever the roll." if fails_save(state, id_) else ""
            saves.append(Check(game.stat_label(id_), roll_of_save(state, id_), note))
        return [*saves, Check("Check", roll_of_save(state, None), "Add their bonus to the result, as in 12+3")]
