"""Plays the rounds of a batch, step by step, until each of its fights has ended or come to a standstill."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice

import numpy as np

from gritkeeper.forecast.batch.actions import Actions
from gritkeeper.forecast.batch.arrays import distinct_of
from gritkeeper.forecast.batch.dice import NUMBER_RANGE, RollName
from gritkeeper.forecast.batch.lineup import PARTY
from gritkeeper.forecast.batch.state import BatchState
from gritkeeper.forecast.engine.events import TurnEvent
from gritkeeper.forecast.request import MAX_ROUNDS

_ROUNDS_BETWEEN_CHECKS = 5  # for a stalemate
_STALEMATE_ROUNDS = 20_000  # with no new damage, summed over the fights left; or half of MAX_ROUNDS in a row


def play_rounds(batch: BatchState, actions: Actions, carried: Collection[int] = ()) -> Iterator[None]:
    """Yield after each action. Those in `carried` have states of their own, in which no turn has started yet."""
    model, row_of = batch.model, batch.lineup.row_of
    counts, last_damage, quiet_rounds = (batch.size, int(batch.is_standing.sum())), None, 0
    for rounds_played, (round_, steps) in enumerate(islice(model.rounds(carried, everyone_acts=True), MAX_ROUNDS), 1):
        batch.start_round(round_)
        actions_taken = Counter[tuple[int, ...]]()
        for who, event, starting in steps:
            if event:
                _apply_event(batch, row_of[who], event, (round_, who, event.kind, event.number))
                continue
            occasion = who, *starting[:1]
            actions_taken[occasion] += 1
            if starting:
                actions.act_between_turns(batch, row_of[who], starting, (round_, occasion, actions_taken[occasion]))
            else:
                actions.take_turn(batch, row_of[who], (round_, occasion, actions_taken[occasion]))
            batch.limit_memory()
            yield None
        batch.drop_finished_fights(round_)
        if not batch.size:
            return
        if rounds_played % _ROUNDS_BETWEEN_CHECKS == 0:
            counts, last_counts = (batch.size, int(batch.is_standing.sum())), counts
            damage = _damage_hashes(batch) if counts == last_counts else None  # if anyone has fallen, it goes on
            was_steady = round_ - _ROUNDS_BETWEEN_CHECKS >= model.steady_round
            is_quiet = was_steady and damage is not None and damage == last_damage
            quiet_rounds = quiet_rounds + _ROUNDS_BETWEEN_CHECKS if is_quiet else 0
            last_damage = damage
            is_enough = quiet_rounds * batch.size >= _STALEMATE_ROUNDS or quiet_rounds >= MAX_ROUNDS // 2
            if is_enough and quiet_rounds > model.rounds_to_spend:
                batch.stalemates = batch.size
                break
    batch.drop_all_fights()


def _damage_hashes(batch: BatchState) -> bytes:
    """Return a hash, for each fight, of the lasting damage to all its combatants."""
    combined = np.zeros(batch.size, np.intp)
    for table, states in zip(batch.lineup.tables, batch.states, strict=True):
        distinct, inverse = distinct_of(batch.table.own_numbers(states))
        combined = combined * 31 + table.damage_hashes(distinct).take(inverse)
    return combined.tobytes()


def _apply_event(batch: BatchState, row: int, event: TurnEvent, name: RollName) -> None:
    """One who is down takes part only if something may yet kill it, or bring it back."""
    table, who = batch.lineup.tables[row], batch.lineup.who[row]
    if who in batch.uses:
        _restore_uses(batch, who, event, name)
    if table.is_irrelevant(event) or (not table.rolls_dice(event) and table.changes_nothing(event)):
        return
    takes_part = batch.is_standing[row]
    if batch.model.party_has_healer and row in batch.lineup.sides[PARTY]:
        takes_part = ~batch.table.flag("dead", batch.states[row])
    elif table.some_linger:
        takes_part = takes_part | batch.table.flag("lingers", batch.states[row])
    if not len(fights := (batch.is_running & takes_part).nonzero()[0]):
        return
    if table.rolls_dice(event):
        classes, inverse = distinct_of(batch.table.fact("tick_class", batch.states_of(row, fights)))
        odds = np.array([batch.table.sampler_id(table.tick_distribution(event, each)) for each in classes.tolist()])
        batch.apply(row, fights, batch.table.sampler.draw(odds.take(inverse), batch.dice.roll(fights, name)), name)
    else:
        batch.apply(row, fights, table.column_of(event), name)
    batch.limit_memory()


def _restore_uses(batch: BatchState, who: int, event: TurnEvent, name: RollName) -> None:
    table = batch.model.uses_table(who)
    states = table.after_event(batch.uses[who], event)
    for attack, chance in table.recharges_at(event):
        numbers = batch.dice.roll(np.arange(batch.size), (*name, attack.uses_name))
        states = np.where(numbers >= (1 - chance) * NUMBER_RANGE, table.after_recharge(states, attack), states)
    if states is not batch.uses[who]:
        batch.uses[who] = np.where(batch.is_running, states, batch.uses[who])
