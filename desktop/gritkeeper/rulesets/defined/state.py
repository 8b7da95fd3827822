"""One combatant's values while an action is worked out, with the receipt so far."""

from collections.abc import Mapping
from dataclasses import replace

from gritkeeper.definitions.expressions import Expression
from gritkeeper.domain.damage.receipt import ReceiptStep
from gritkeeper.domain.ruleset.actions import Consequence
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.rulesets.defined.models import DefinedTarget, Pools
from gritkeeper.rulesets.defined.program import Pool, Program, whole

WEARS = "wears"  # as the cause of a change


class State:
    """`values` has every name that a formula can use. Change a pool only with `set_pool` or `set_pools`."""

    __slots__ = ("_is_strict", "_starts", "consequences", "program", "sheet", "steps", "target", "temp", "values")

    def __init__(self, program: Program, target: DefinedTarget, is_strict: bool = False) -> None:
        """If it is strict, a division by 0 raises Refusal. Otherwise the result is 0."""
        unhurt, sheet = program.sheets(target)
        self.program, self.target, self.sheet, self.temp = program, target, sheet, target.pools.temp
        self.values = values = sheet.values.copy()
        self.steps: list[ReceiptStep] = []
        self.consequences: list[Consequence] = []
        self._starts, self._is_strict = unhurt.values, is_strict
        if target.conditions:
            held = [condition.rule_id for condition in target.conditions]
            for name, condition in program.conditions.items():
                values[name] = 1 if condition.lower() in held else 0
        if program.varying_pools or sheet is not unhurt or sheet.divides_by_zero:
            levels = dict(target.pools.levels)
            for id_, pool in program.pools.items():
                if sheet.divides_by_zero or pool.varies:
                    pool.set_limits(values, is_strict)
                level = levels.get(id_, self._starts[id_])
                values[id_] = values[pool.before] = max(values[pool.floor], min(values[pool.max], level))
        else:  # the common case, kept quick for the forecast
            for id_, level in target.pools.levels:
                if known := program.pools.get(id_):
                    values[id_] = values[known.before] = max(values[known.floor], min(values[known.max], level))

    def holds(self, expression: Expression) -> bool:
        try:
            return bool(expression.exact(self.values))
        except Refusal:
            if self._is_strict:
                raise
            return False

    def whole(self, expression: Expression) -> int:
        return whole(expression, self.values, self._is_strict)

    @property
    def is_dead(self) -> bool:
        dead = self.program.game.dead
        return dead is not None and self.holds(dead)

    @property
    def is_down(self) -> bool:
        down = self.program.down
        return (self.holds(down) if down else self.values[self.program.health.id] <= 0) or self.is_dead

    def is_at_start(self, pool: Pool) -> bool:
        return self.values[pool.id] == self._starts[pool.id]

    def set_pool(self, pool: Pool, value: int, points: int | None = None, cause: str = "") -> None:
        """Set the pool, within its limits, and add a step for that. With no points and no change, there is no step."""
        self._assign(pool, value, points, cause)
        if pool.limits_others:
            self.set_pools({})

    def set_pools(self, levels: Mapping[str, int], cause: str = "") -> None:
        """Set these pools at once, by id. Each pool is kept within the limits that the new values give it."""
        values, pools = self.values, self.program.pools
        for id_, level in levels.items():
            if not pools[id_].varies:
                self._assign(pools[id_], level, None, cause)
        for pool in self.program.varying_pools:
            pool.set_limits(values, self._is_strict)
            why = cause if pool.id in levels else "kept within its limits"
            self._assign(pool, levels.get(pool.id, values[pool.id]), None, why)

    def _assign(self, pool: Pool, value: int, points: int | None, cause: str) -> None:
        values = self.values
        before = values[pool.id]
        values[pool.id] = after = max(values[pool.floor], min(values[pool.max], value))
        if not self.target.needs_receipt:
            return
        if after != before:
            change = f"{pool.shown(before, values)} → {pool.shown(after, values)}"
            text, brief = f"{cause}, {change}" if cause else change, f"{pool.label} {change}"
            if cause == WEARS:
                brief = f"{pool.label} {WEARS} {change}"
        elif points is None:
            return
        else:
            text, brief = f"stays at {pool.shown(before, values)}", ""
        self.steps.append(ReceiptStep(pool.label, text, brief, points, pool.column, before, after, gauge=pool.id))

    def end_hit(self) -> None:
        """Give the names of a hit the values that they have outside one."""
        values, program = self.values, self.program
        values |= {name: 0 for name in program.zeros if name not in program.lasting_names}
        values |= {pool.before: values[pool.id] for pool in program.pools.values()}
        self.set_pools({})

    def call_out(self, word: str, pool: Pool | None = None) -> None:
        """Announce the word with this pool's last step, or else with the last step that changed a health pool."""
        if pool:
            indexes = (i for i, step in enumerate(self.steps) if step.gauge == pool.id)
        else:
            indexes = (i for i, step in enumerate(self.steps) if step.layer == "health" and step.before != step.after)
        index = max(indexes, default=None)
        if index is None:
            self.steps.append(ReceiptStep("State", "now", call_out=word))
        else:
            self.steps[index] = replace(self.steps[index], call_out=word)

    def pools(self) -> Pools:
        old, values, starts, program = self.target.pools, self.values, self._starts, self.program
        levels = [(id_, values[id_]) for id_ in program.sorted_pool_ids if values[id_] != starts[id_]]
        for entry in old.levels:
            if entry[0] not in program.pools:  # a later version of the game may have that pool again
                levels = sorted([*levels, entry])
        is_same = self.temp == old.temp and tuple(levels) == old.levels
        return old if is_same else copy_with(old, levels=tuple(levels), temp=self.temp)
