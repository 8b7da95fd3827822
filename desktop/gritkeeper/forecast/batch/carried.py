"""A combatant's own state in each fight of a batch, in a form that can be carried from one encounter to another."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.domain.values import copy_with
from gritkeeper.forecast.batch.combined_table import CombinedTable
from gritkeeper.forecast.batch.state import BatchState
from gritkeeper.forecast.engine.distribution import IntArray
from gritkeeper.forecast.engine.events import SOLO_ID
from gritkeeper.forecast.engine.model import ForecastModel


class StatesByFight(NamedTuple):
    """Only the pools and the conditions of each state count. The pools include what it has spent."""

    states: list[AnyTarget]
    indexes: IntArray  # for each fight, the index of its state


def numbers_of(
    model: ForecastModel, combined: CombinedTable, who: int, carried: StatesByFight
) -> tuple[IntArray, IntArray]:
    """Return each fight's state in the combined table, and in the combatant's uses table."""
    table, uses = model.tables[who], model.uses_table(who)
    own_numbers = [table.number_of(table.solo.state_of(replace(state, who=who))) for state in carried.states]
    states = [combined.number_of(table, number) for number in own_numbers]
    spent = [uses.number_of(state.pools) for state in carried.states]
    return np.array(states, np.intp).take(carried.indexes), np.array(spent, np.intp).take(carried.indexes)


def states_at_end(batch: BatchState, who: int) -> StatesByFight:
    """Return how the combatant ends each fight. It has only the conditions that affect play."""
    table, uses, start = batch.model.tables[who], batch.model.uses_table(who), batch.model.fight.target(who)
    spent = batch.ended_uses.get(who, np.zeros(len(batch.endings), np.intp))
    own_numbers = batch.table.own_numbers(batch.ended[batch.lineup.row_of[who]].astype(np.intp))
    distinct, indexes = np.unique(own_numbers << 32 | spent, return_inverse=True)
    states = []
    for number, uses_state in (divmod(key, 1 << 32) for key in distinct.tolist()):
        pools, conditions, _ = table.states[number]
        paid = uses.pools_of(uses_state)
        conditions = tuple(map(table.solo.condition_keys.with_ending, conditions))
        conditions = tuple(copy_with(each, anchor=who) if each.anchor == SOLO_ID else each for each in conditions)
        pools = copy_with(pools, uses_spent=paid.uses_spent, counters=paid.counters)
        states.append(replace(start, pools=pools, conditions=conditions))
    return StatesByFight(states, indexes)
