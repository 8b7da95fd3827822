"""Counts up how the fights of a batch have ended."""

from array import array
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from gritkeeper.forecast.batch.arrays import distinct_of
from gritkeeper.forecast.batch.state import BatchState
from gritkeeper.forecast.engine.distribution import IntArray
from gritkeeper.forecast.engine.look_ahead import health_of
from gritkeeper.forecast.engine.model import ForecastModel
from gritkeeper.forecast.results import CombatantResult, RunningMean, SimulationResult, counts_harm, gauge_labels

_HEALTH_UNIT = 1 << 20  # a share of health is counted in whole parts of this, as a map holds only whole numbers

_Costs = dict[tuple[str, str], NDArray[np.bool_]]  # by "reduced" or "emptied" and a label, whether each fight does that


def tally(batch: BatchState) -> SimulationResult:
    model, endings = batch.model, batch.endings
    result = SimulationResult(model.fight.turn.round, {}, len(endings), stalemates=batch.stalemates)
    result.some_withdrew = len(model.lineup) < len(model.fight.lineup)
    result.endings = array("h", endings.tobytes())
    result.won_in, result.lost_in = _count(endings[endings > 0]), _count(-endings[endings < 0])
    has_fall, has_death = np.zeros(len(endings), bool), np.zeros(len(endings), bool)
    health_lost, full_health = np.zeros(len(endings)), 0
    costs: _Costs = {}  # to any character
    for who in (who for who in model.lineup if not model.fight.profiles[who].side.is_hazard):
        row, table = batch.lineup.row_of[who], model.tables[who]
        started, ended = batch.started[row].astype(np.intp), batch.ended[row].astype(np.intp)
        combatant = result.combatants[who] = _combatant_result(batch, who, started, ended, costs)
        if combatant.is_character:
            has_fall |= batch.has_fallen[row]
            if combatant.times_dead is not None:
                has_death |= batch.table.flag("dead", ended) > batch.table.flag("dead", started)
            maximum = max(1, table.solo.ruleset.full_health(model.fight.profiles[who]))
            health_lost += maximum * (_health_of(batch, started) - _health_of(batch, ended))
            full_health += maximum * _HEALTH_UNIT
    result.with_a_fall, result.with_a_death = int(has_fall.sum()), int(has_death.sum())
    for (what, label), in_fight in costs.items():
        (result.with_a_reduced if what == "reduced" else result.with_an_emptied)[label] = int(in_fight.sum())
    shares = health_lost.clip(0) / max(1, full_health)
    result.party_health_lost.add(len(shares), float(shares.sum()), float(np.square(shares).sum()))
    return result


def _count(rounds: NDArray[np.int16]) -> Counter[int]:
    return Counter({round_: count for round_, count in enumerate(np.bincount(rounds).tolist()) if count})


def _health_of(batch: BatchState, states: IntArray) -> IntArray:
    return batch.table.remember("health", states, lambda table, state: round(health_of(table, state) * _HEALTH_UNIT))


def _combatant_result(
    batch: BatchState, who: int, started: IntArray, ended: IntArray, costs: _Costs
) -> CombatantResult:
    """Return how the combatant ends the fights. If it is a character, add it to `costs` too."""
    model, table = batch.model, batch.model.tables[who]
    result = _empty_result(model, who)
    for index, attack in model.choices[who].options.items():
        result.attacks_made[attack.name] += batch.actions_taken[who, index]
    was_down, is_down = batch.table.flag("down", started), batch.table.flag("down", ended)
    result.times_down = int(np.where(was_down, is_down, batch.has_fallen[batch.lineup.row_of[who]]).sum())
    if result.times_dead is not None:
        result.times_dead = int(batch.table.flag("dead", ended).sum())
    gauges = table.depletable_gauges(model.start_state(who))
    (starts, start_of), (ends, end_of) = (distinct_of(batch.table.own_numbers(each)) for each in (started, ended))
    ids, counts = [gauge.id for gauge in gauges], np.bincount(end_of)
    for gauge, before, after in zip(
        gauges, table.gauge_values(starts, ids).T, table.gauge_values(ends, ids).T, strict=True
    ):
        result.left[gauge.id] = RunningMean(len(ended), float((counts * after).sum()), float((counts * after**2).sum()))
        if counts_harm(gauge):
            before, after = gauge.full - before, gauge.full - after
        reduced = (after < before).take(end_of) if len(starts) == 1 else after.take(end_of) < before.take(start_of)
        emptied = reduced & (after <= 0).take(end_of)
        result.times_reduced[gauge.id], result.times_emptied[gauge.id] = int(reduced.sum()), int(emptied.sum())
        for what, in_fight in (("reduced", reduced), ("emptied", emptied)) if result.is_character else ():
            key = what, result.labels[gauge.id]
            costs[key] = costs.get(key, False) | in_fight
    return result


def _empty_result(model: ForecastModel, who: int) -> CombatantResult:
    table, start = model.tables[who], model.start_state(who)
    gauges, side = table.depletable_gauges(start), model.fight.profiles[who].side
    result = CombatantResult(model.name(who), side, model.starts_down(who), model.is_companion(who))
    result.labels, result.gauges = gauge_labels(gauges), {gauge.id: gauge for gauge in gauges}
    if table.solo.ruleset.forecast.tracks_deaths:
        result.times_dead, result.is_dead_already = 0, bool(table.dead[start])
    return result
