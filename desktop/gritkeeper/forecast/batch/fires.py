"""The tactic of putting out a fire: spending an action to end a condition that ticks, where the game allows that."""

from functools import partial

import numpy as np

from gritkeeper.forecast.batch.dice import RollName
from gritkeeper.forecast.batch.state import BatchState
from gritkeeper.forecast.engine.distribution import IntArray
from gritkeeper.forecast.engine.events import RemedyEvent
from gritkeeper.forecast.engine.look_ahead import after_a_round, after_event, health_of
from gritkeeper.forecast.engine.model import ForecastModel
from gritkeeper.forecast.engine.transitions import TransitionTable

_ROUNDS_AHEAD = 3
_WORTH_AN_ACTION = 1 / 3 - 1e-9  # of the health that is left, if the fire would cost that in those rounds
_NO_REMEDY = -1


class Fires:
    def __init__(self, model: ForecastModel) -> None:
        self._model = model
        has_remedies = {id_: any(kind.action_ends for kind in model.rulesets[id_].catalogue) for id_ in model.games}
        is_on = model.request.tactics.puts_out_fires
        self._may_put_out = {
            who for who in model.party + model.enemies if is_on and has_remedies[model.fight.profiles[who].ruleset]
        }

    def put_out(self, batch: BatchState, row: int, fights: IntArray, name: RollName) -> IntArray:
        """Have the combatant put out a fire in those of these fights where that is worth it. Return the others.

        It never does so in two turns running, or one who is set alight in every round would never attack.
        """
        who, table = batch.lineup.who[row], batch.lineup.tables[row]
        flag = "put out a fire", who
        if who not in self._may_put_out or not (flag in batch.flags or table.some_tick):
            return fights
        has_attack = bool(self._model.choices[who].sequences)
        remedies = batch.table.remember(
            ("fire", has_attack), batch.states_of(row, fights), partial(_remedy, has_attack)
        )
        did_so_last = batch.flags.setdefault(flag, np.zeros(batch.size, bool))
        did_so_last[fights] = does_so = (remedies != _NO_REMEDY) & ~did_so_last.take(fights)
        if does_so.any():
            batch.apply(row, fights[does_so], remedies[does_so], (*name, "fire"))
        return fights.compress(~does_so)


def _remedy(has_attack: bool, table: TransitionTable, state: int) -> int:
    """Return the column of the event that ends the state's worst fire, if that is worth an action."""
    catalogue, (_, conditions, _) = table.solo.ruleset.catalogue, table.states[state]
    names = [each.name for each in conditions if each.tick and catalogue.kind_named(each.name).action_ends]
    if not names:
        return _NO_REMEDY
    events = [RemedyEvent(name) for name in dict.fromkeys(names)]
    states = [state, *(after_event(table, state, event) for event in events)]
    for _ in range(_ROUNDS_AHEAD):
        states = after_a_round(table, states)
    burning, *put_out = (0 if table.down[each] else health_of(table, each) for each in states)
    gain = max(put_out) - burning
    is_worth_it = gain > 0 and (not (has_attack and burning) or gain >= _WORTH_AN_ACTION * health_of(table, state))
    return table.column_of(events[put_out.index(max(put_out))]) if is_worth_it else _NO_REMEDY
