"""Keeps the results that depend on only a part of a state, so that all the states with that part share them.

A combatant's states are its pools times its sets of conditions. But most hits read few of the conditions, and most
changes to the conditions do not read the pools.
"""

from collections import UserDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from gritkeeper.domain.ruleset.actions import (
    AnyTarget,
    Consequence,
    EndConcentration,
    InflictCondition,
    Outcome,
    Remind,
)
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.stats import BasePools
from gritkeeper.domain.values import Value
from gritkeeper.forecast.engine.condition_keys import ConditionKeys
from gritkeeper.forecast.engine.events import State, Transition
from gritkeeper.forecast.engine.table_memory import SHARED_RESULT_BYTES

_MAX_KEPT = 8_192  # results of each kind, for one table

Change = Callable[[], object]


class WatchedPools(UserDict[int, BasePools]):
    """A fight's pools, which note whether anything has read or written them."""

    were_used = False

    def __getitem__(self, who: int) -> BasePools:
        self.were_used = True
        return self.data[who]

    def __setitem__(self, who: int, pools: BasePools) -> None:
        self.were_used, self.data[who] = True, pools


class ChangeResults:
    """Runs a change to the solo fight, unless a state that agrees in all that the change reads has been through it."""

    def __init__(self, run: Callable[[State, Change], Transition], pools: WatchedPools, keys: ConditionKeys) -> None:
        self._run, self._pools, self._condition_keys = run, pools, keys
        self._results: dict[Hashable, Transition] = {}  # it must forget when `keys` does, as it holds their ids

    @property
    def bytes_used(self) -> int:
        return len(self._results) * SHARED_RESULT_BYTES

    def forget(self) -> None:
        self._results.clear()

    def run(self, change: Change, state: State) -> Transition:
        """Keep the result only if the change does not use the pools."""
        return self.run_kept(change, state, change, only_without_pools=True)

    def run_kept(self, change: Change, state: State, name: Hashable, only_without_pools: bool = False) -> Transition:
        """Keep the result under this name: by the conditions, and by the pools too if the change uses them."""
        pools, conditions, checks = state
        if checks:
            return self._run(state, change)
        key: tuple[Hashable, ...] = name, id(self._condition_keys.of(conditions))
        if known := self._results.get(key):
            return (pools, *known[0][1:]), False, ()
        whole_key = *key, *vars(pools).values()
        if known := self._results.get(whole_key):
            return known
        transition = self._run(state, change)
        if len(self._results) < _MAX_KEPT and not (only_without_pools and self._pools.were_used):
            self._results[whole_key if self._pools.were_used else key] = transition
        return transition

    def run_on_part(self, change: Change, state: State) -> Transition:
        """Leave out the conditions that neither tick nor are read, unless the change turns out to alter the others."""
        pools, conditions, checks = state
        part = conditions and self._condition_keys.part_read(conditions, with_ticks=True)
        if len(part) < len(conditions):
            (pools, part_after, checks), is_breakthrough, _ = self.run_kept(change, (pools, part, checks), change)
            if part_after is part:
                return (pools, conditions, checks), is_breakthrough, ()
        return self._run(state, change)


@dataclass(slots=True, eq=False)
class HitAction:
    action: Value
    inflicted: tuple[InflictCondition, ...]  # if it lands
    attacker: AnyTarget | None


# The new pools, whether it is a breakthrough, the consequences for the target, and the conditions for the attacker.
HitResult = tuple[BasePools, bool, tuple[Consequence, ...], tuple[str, ...]]
_Row = tuple[AnyTarget, dict[HitAction, HitResult] | None]  # with no dict if its results are not kept


class HitResults:
    """Resolves a hit only once for all the states that differ only in conditions which no hit reads."""

    def __init__(
        self,
        ruleset: AnyRuleset,
        condition_keys: ConditionKeys,
        as_target: Callable[[State], AnyTarget],
        after_consequences: Callable[[State, tuple[Consequence, ...], int | None], State],
    ) -> None:
        self._ruleset, self._condition_keys, self._as_target = ruleset, condition_keys, as_target
        self._after_consequences, self.taken = after_consequences, 0
        self.forget()

    def forget(self) -> None:
        self._rows: dict[Hashable, _Row] = {}  # by the pools and the conditions that are read
        self._count = 0
        self._some_are_unread = False  # until then, no two states would share a result
        # A table fills a row's cells one after another, so these are about the last state that was hit.
        self._state: State | None = None
        self._row: _Row

    @property
    def bytes_used(self) -> int:
        return (self._count + 2 * len(self._rows)) * SHARED_RESULT_BYTES

    def take(self, hit: HitAction, state: State) -> Transition:
        """Most hits change only the pools, so for speed the fight is used only for a hit that has consequences."""
        self.taken += 1
        if state is not self._state:
            self._state, self._row = state, self._row_of(state)
        target, known = self._row
        if not (known and (result := known.get(hit))):
            outcome = self._ruleset.resolve(target, hit.action, hit.attacker)
            if known is None and not (outcome.consequences or hit.inflicted):
                return (outcome.pools, state[1], ()), bool(outcome.receipt) and has_breakthrough(outcome), ()
            result = _result_of(hit, outcome)
            if known is not None and self._count < _MAX_KEPT:
                known[hit] = result
                self._count += 1
        pools, is_breakthrough, consequences, retaliation = result
        after: State = pools, state[1], ()
        if consequences:
            after = self._after_consequences(after, consequences, hit.attacker.who if hit.attacker else None)
        return after, is_breakthrough, retaliation

    def _row_of(self, state: State) -> _Row:
        pools, conditions, _ = state
        read = conditions and self._condition_keys.part_read(conditions)
        self._some_are_unread |= len(read) < len(conditions)
        key = (id(read), *vars(pools).values()) if self._some_are_unread else None
        if key and key not in self._rows and self._count < _MAX_KEPT:
            self._rows[key] = self._as_target((pools, read, ())), {}
        return self._rows.get(key) or (self._as_target((pools, read, ())), None)


def _result_of(hit: HitAction, outcome: Outcome[Any]) -> HitResult:
    consequences = (*outcome.consequences, *hit.inflicted) if outcome.landed else outcome.consequences
    own, retaliation = _by_receiver(consequences) if consequences and _any_is_played(consequences) else ((), ())
    return outcome.pools, has_breakthrough(outcome), own, retaliation


def _any_is_played(consequences: tuple[Consequence, ...]) -> bool:
    """Return whether any is not about concentration, since nobody sustains an effect in a forecast."""
    return not all(
        isinstance(each, EndConcentration) or (isinstance(each, Remind) and each.needs_concentration)
        for each in consequences
    )


def _by_receiver(consequences: tuple[Consequence, ...]) -> tuple[tuple[Consequence, ...], tuple[str, ...]]:
    """Return the consequences for the target, and the names of the conditions that are inflicted on the attacker."""
    retaliation = tuple(filter(None, map(_retaliation, consequences)))
    return tuple(each for each in consequences if not _retaliation(each)) if retaliation else consequences, retaliation


def has_breakthrough(outcome: Outcome[Any]) -> bool:
    for step in outcome.receipt:  # noqa: SIM110, a loop is much quicker than `any`
        if step.is_breakthrough:
            return True
    return False


def _retaliation(consequence: object) -> str:
    """Return the name of the condition that the consequence inflicts on the attacker, if it does."""
    return consequence.name if isinstance(consequence, InflictCondition) and consequence.on_attacker else ""
