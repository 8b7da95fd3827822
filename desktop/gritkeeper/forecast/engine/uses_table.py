"""What one combatant has spent of its uses and counters, and which action that leaves it.

No hit depends on what its target has spent, so this is kept out of the transition tables, whose states it would
multiply. As there, a state is only its number outside this module, and each change is worked out once.
"""

from collections.abc import Callable, Hashable
from dataclasses import replace
from math import ceil
from typing import Any

import numpy as np

from gritkeeper.domain.abilities import RECHARGE_DIE, Attack, Period
from gritkeeper.domain.ruleset import uses
from gritkeeper.domain.ruleset.actions import AnyTarget, Outcome
from gritkeeper.domain.ruleset.stats import MAX_PHASES, BasePools
from gritkeeper.domain.values import copy_with
from gritkeeper.forecast.attack_choice import AttackChoice, Ranking
from gritkeeper.forecast.engine.distribution import IntArray
from gritkeeper.forecast.engine.events import TurnEvent

_PERIODS: dict[TurnEvent, Period] = {TurnEvent("turn starts"): "turn", TurnEvent("round starts"): "round"}
NO_ACTION = -1


class UsesTable:
    """State 0 is what the combatant has spent as the forecast starts."""

    def __init__(self, attacker: AnyTarget, choice: AttackChoice) -> None:
        self._choice = choice
        self._states = [attacker]
        self._numbers = {attacker.pools: 0}
        self._known: dict[Hashable, dict[int, int]] = {}
        self._rankings: list[Ranking] = [()]
        recharging = (attack for attack in uses.by_uses_name(choice.limited).values() if attack.recharge)
        self._recharges = [(attack, _chance_to_recharge(attacker, attack)) for attack in recharging]

    @property
    def rounds_to_spend(self) -> int:
        """The most rounds that it can take to come to another attack, by spending or building up."""
        total = 0
        for attack in self._choice.limited:
            counter = uses.counter_named(self._states[0], attack.counter)
            total += attack.max_uses or (ceil(counter.maximum / abs(attack.cost)) if counter and attack.cost else 0)
        return total

    def number_of(self, pools: BasePools) -> int:
        """Return the state that has spent what these pools have."""
        start = self._states[0]
        pools = copy_with(start.pools, uses_spent=pools.uses_spent, counters=pools.counters)
        number = self._numbers.setdefault(pools, len(self._states))
        if number == len(self._states):
            self._states.append(replace(start, pools=pools))
        return number

    def pools_of(self, state: int) -> BasePools:
        pools: BasePools = self._states[state].pools
        return pools

    def set_rankings(self, rankings: list[Ranking]) -> None:
        self._rankings = rankings
        self._known.clear()

    def actions(
        self, states: IntArray, phases: IntArray, between_turns: bool = False, rankings: IntArray | int = 0
    ) -> IntArray:
        """Return the index of each state's action in the choice's `sequences`, or NO_ACTION.

        `rankings` are indexes into those that have been set.
        """

        def choose(key: int) -> int:
            state_and_phase, ranking = divmod(key, len(self._rankings))
            attacker = self._in_phase(state_and_phase)
            sequence = self._choice.sequence_for(attacker, between_turns, self._rankings[ranking])
            return self._choice.sequences.index(sequence) if sequence else NO_ACTION

        keys = (states * (MAX_PHASES + 1) + phases) * len(self._rankings)
        keys += rankings
        return self._look_up(("action", between_turns), keys, choose)

    def can_heal(self, states: IntArray, phases: IntArray, index: int) -> IntArray:
        """Return 1 for each state that has this heal and can pay for it, and otherwise 0."""
        keys = states * (MAX_PHASES + 1) + phases
        return self._look_up(("heal", index), keys, lambda key: self._choice.can_heal_with(self._in_phase(key), index))

    def _in_phase(self, state_and_phase: int) -> AnyTarget:
        state, phase = divmod(state_and_phase, MAX_PHASES + 1)
        return replace(self._states[state], pools=copy_with(self._states[state].pools, phase=phase))

    def after_paying(self, states: IntArray, index: int) -> IntArray:
        attack = self._choice.attacks[index]
        return self._after(index, states, lambda state: uses.spend(state, attack)) if attack.is_limited else states

    def after_event(self, states: IntArray, event: TurnEvent) -> IntArray:
        """Return the states with whatever the start of a turn or of a round resets."""
        period = _PERIODS.get(event)
        return self._after(event, states, lambda state: uses.reset(state, period)) if period else states

    def recharges_at(self, event: TurnEvent) -> list[tuple[Attack, float]]:
        """Return each attack whose recharge is rolled after this event, with the chance of success."""
        return self._recharges if _PERIODS.get(event) == "turn" else []

    def after_recharge(self, states: IntArray, attack: Attack) -> IntArray:
        def recharge(state: AnyTarget) -> Outcome[Any]:
            return (
                uses.recharge(state, attack.name, None) if uses.needs_recharge(state, attack) else Outcome(state.pools)
            )

        return self._after(attack.name, states, recharge)

    def _after(self, name: Hashable, states: IntArray, change: Callable[[AnyTarget], Outcome[Any]]) -> IntArray:
        return self._look_up(("after", name), states, lambda state: self.number_of(change(self._states[state]).pools))

    def _look_up(self, name: Hashable, keys: IntArray, compute: Callable[[int], int]) -> IntArray:
        """Return `compute` of each key. Its results are remembered under `name`."""
        known, results = self._known.setdefault(name, {}), np.bincount(keys)
        for key in np.flatnonzero(results).tolist():
            if key not in known:
                known[key] = compute(key)
            results[key] = known[key]
        return results.take(keys)


def _chance_to_recharge(attacker: AnyTarget, attack: Attack) -> float:
    spent = replace(attacker, pools=uses.with_uses_left(copy_with(attacker.pools, uses_spent=()), attack, 0))
    rolls = range(1, RECHARGE_DIE + 1)
    return sum(uses.recharge(spent, attack.name, roll).pools != spent.pools for roll in rolls) / RECHARGE_DIE
