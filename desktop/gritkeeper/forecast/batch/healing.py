"""The tactic of healing: who needs a heal, and giving it."""

from functools import partial

import numpy as np

from gritkeeper.dice.odds import formula_odds
from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.damage.notation import parse_formula
from gritkeeper.domain.ruleset.gauges import BarGauge
from gritkeeper.domain.values import MAX_NUMBER, Refusal
from gritkeeper.forecast.attack_choice import average_healing
from gritkeeper.forecast.batch.combined_table import CombinedTable
from gritkeeper.forecast.batch.dice import RollName
from gritkeeper.forecast.batch.lineup import Lineup
from gritkeeper.forecast.batch.state import BatchState
from gritkeeper.forecast.engine.distribution import IntArray
from gritkeeper.forecast.engine.events import HealEvent
from gritkeeper.forecast.engine.look_ahead import after_event, health_of
from gritkeeper.forecast.engine.model import ForecastModel
from gritkeeper.forecast.engine.transitions import TransitionTable
from gritkeeper.forecast.rolls.attack_outcomes import refusal_with_cause

MAX_WITHIN_REACH = 12  # of a healer: those on its side who are nearest to it in the turn order, itself included
_LOW = 0.5  # of its health
_NEED_OF_THE_DOWN = 1 << 20  # the need of one who stands is less, and grows as its health falls


class Healing:
    def __init__(self, model: ForecastModel, lineup: Lineup, table: CombinedTable) -> None:
        self._model, self._lineup, self._table = model, lineup, table
        self._sampler_ids: dict[tuple[str, str], int] = {}

    def heal(self, batch: BatchState, row: int, fights: IntArray, name: RollName) -> IntArray:
        """Have the combatant heal in those of these fights where a friend needs it. Return the others."""
        who = self._lineup.who[row]
        for index, heal in self._model.choices[who].heals.items():
            uses, phases = self._model.uses[who], self._table.fact("phase", batch.states_of(row, fights))
            able = uses.can_heal(batch.uses[who].take(fights), phases, index).nonzero()[0]
            friends = self._within_reach(batch, row, heal)
            if not (len(able) and len(friends)):
                continue
            states = batch.states_of(friends[:, None], fights.take(able))
            needs = self._table.remember((heal.damage, heal.condition), states.ravel(), partial(_need, heal))
            needs = needs.reshape(states.shape)
            if len(needed := np.flatnonzero(needs.any(0))):
                some = fights.take(able.take(needed))
                batch.uses[who][some] = uses.after_paying(batch.uses[who].take(some), index)
                codes = self._table.sampler.draw(self._sampler_id(who, heal), batch.dice.roll(some, (*name, "heal")))
                self._give(batch, heal, friends, needs[:, needed], some, codes, name)
                fights = np.delete(fights, able.take(needed))
        return fights

    def _within_reach(self, batch: BatchState, row: int, heal: Attack) -> IntArray:
        """One that can attack uses a heal with no limit only on others, or once low it would never attack again."""
        side = self._lineup.sides[self._lineup.side_of(row)]
        first = max(side.start, min(row - MAX_WITHIN_REACH // 2, side.stop - MAX_WITHIN_REACH))
        rows = [row] if heal.aim == "self" else range(first, min(side.stop, first + MAX_WITHIN_REACH))
        heals_itself = heal.is_limited or not self._model.choices[self._lineup.who[row]].sequences
        return np.array([each for each in rows if batch.has_arrived(each) and (each != row or heals_itself)], np.intp)

    def _give(
        self,
        batch: BatchState,
        heal: Attack,
        friends: IntArray,
        needs: IntArray,
        fights: IntArray,
        codes: IntArray,
        name: RollName,
    ) -> None:
        """Heal the friend in most need, or with an area, as many of those in need as it catches."""
        for place in range(self._model.request.tactics.area_targets if heal.aim == "area" else 1):
            if not len(some := np.flatnonzero(needs.any(0))):
                return
            neediest = needs[:, some].argmax(0)
            needs[neediest, some] = 0
            batch.apply(friends.take(neediest), fights.take(some), codes.take(some), (*name, "heal", place))

    def _sampler_id(self, who: int, heal: Attack) -> int:
        if (key := (heal.damage, heal.condition)) not in self._sampler_ids:
            try:
                rolls = formula_odds(parse_formula(heal.damage))
            except Refusal as refusal:
                name = f"{self._model.name(who)}'s {heal.name}"
                raise refusal_with_cause(f"{name} cannot be forecast", refusal) from refusal
            totals = sorted((sum(amount for amount, _ in roll.amounts), roll.chance) for roll in rolls)
            events = (HealEvent(min(MAX_NUMBER, total), heal.percent, heal.condition) for total, _ in totals)
            codes = list(map(self._table.code_of, events))
            self._sampler_ids[key] = self._table.sampler.add(codes, [chance for _, chance in totals])
        return self._sampler_ids[key]


def _need(heal: Attack, table: TransitionTable, state: int) -> int:
    """Return how badly the state needs this heal. That is 0 if it is not low, or if half the heal would do as much."""
    is_down = table.down[state]
    if table.dead[state] or (is_down and table.solo.as_target(table.states[state]).side.is_enemy):
        return 0
    health = health_of(table, state)
    if not (is_down or health <= _LOW or _has_low_bar(table, state)):
        return 0
    average = min(MAX_NUMBER, average_healing(heal))
    healed = after_event(table, state, HealEvent(average, heal.percent, heal.condition))
    if is_down:
        return 0 if table.down[healed] else _NEED_OF_THE_DOWN
    half_healed = after_event(table, state, HealEvent(average // 2, heal.percent // 2, heal.condition))
    is_wasted = health_of(table, healed) <= health_of(table, half_healed)
    return 0 if is_wasted else 1 + int((1 - health) * (_NEED_OF_THE_DOWN - 2))


def _has_low_bar(table: TransitionTable, state: int) -> bool:
    """A game may have health besides its bar, such as wounds, so that an empty bar is far from half of it all."""
    bars = (gauge for gauge in table.gauges(state) if isinstance(gauge, BarGauge) and gauge.layer == "health")
    return any(gauge.full and gauge.value <= _LOW * gauge.full for gauge in bars)
