"""Tells a forecast which conditions and pools a defined game's formulas read."""

from collections.abc import Hashable

from gritkeeper.definitions.names import ATTACKER_PREFIX, IS_DOWN, condition_names, names_used_in
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.parts.forecast_hints import ForecastHints
from gritkeeper.domain.ruleset.shared_actions import CONCENTRATING
from gritkeeper.domain.values import copy_with
from gritkeeper.rulesets.defined.models import DefinedStats, DefinedTarget, Pools
from gritkeeper.rulesets.defined.program import Program
from gritkeeper.rulesets.defined.state import State


class DefinedForecastHints(ForecastHints[DefinedStats, Pools]):
    def __init__(self, program: Program) -> None:
        self._program = program
        game = program.game
        conditions = condition_names(game)
        named = {name.removeprefix(ATTACKER_PREFIX) for name in program.used_names}
        self._read_conditions = [conditions[key] for key in conditions if key in named]
        self._read_conditions += [CONCENTRATING] if any(check.concentration for check in game.checks.values()) else []
        in_rolls = names_used_in((game.attack, game.saves, game.inputs)) | set(game.saves.stats if game.saves else ())
        roll_conditions = {name.removeprefix(ATTACKER_PREFIX) for name in in_rolls}
        self._roll_conditions = [conditions[key] for key in conditions if key in roll_conditions]
        pool_keys = (key for pool in program.pools.values() for key in (pool.id, pool.max, pool.before))
        self._roll_pool_keys = [key for key in pool_keys if key in in_rolls]
        self._rolls_read_state = bool(game.attack or game.saves or any(each.is_asked for each in game.inputs.values()))
        self._rolls_read_down = IS_DOWN in in_rolls

    def condition_key(self, condition: Condition) -> Condition | None:
        if any(map(condition.counts_as, self._read_conditions)):
            return copy_with(condition, source="", by=None)
        return super().condition_key(condition)

    def roll_state_key(self, target: DefinedTarget) -> Hashable:
        """A combatant that attacks another game's has its conditions read too, which the base key leaves out."""
        key = super().roll_state_key(target)
        held = tuple(name for name in self._roll_conditions if target.conditions and target.find_condition(name))
        if not (self._roll_pool_keys or self._rolls_read_down or (self._rolls_read_state and self._program.game.dead)):
            return (key, held) if held else key
        state = State(self._program, target)
        levels = tuple(state.values[name] for name in self._roll_pool_keys)
        is_out = state.is_dead or (self._rolls_read_down and state.is_down)
        return (key, held, levels, state.is_dead, is_out) if held or levels or is_out else key
