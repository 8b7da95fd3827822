"""Rolls an attack in many fights at once, each with its own target.

As at the table, an attack has two rolls: one that decides how it lands, such as a roll to hit or a save, and its
damage. So the targets of an area can share the damage, and each still make its own save.
"""

from collections import defaultdict
from functools import partial

import numpy as np

from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.batch.arrays import IntMap
from gritkeeper.forecast.batch.combined_table import CombinedTable
from gritkeeper.forecast.batch.dice import RollName
from gritkeeper.forecast.batch.lineup import Lineup
from gritkeeper.forecast.batch.state import BatchState
from gritkeeper.forecast.engine.distribution import IntArray
from gritkeeper.forecast.engine.events import HitEvent
from gritkeeper.forecast.engine.model import AttackOdds, ForecastModel
from gritkeeper.forecast.rolls.attack_outcomes import AttackOutcome

_KEY_BITS = 20  # for each of the attacker's class, the target's class and the target's row, in a key
_ID_SHIFT, _DAMAGE_FIRST, _SHARES_ROLL = 2, 1, 2  # an entry is the sampler's id for the first draw, and two flags
_MAX_BYTES = 64 << 20


class AttackRolls:
    def __init__(self, model: ForecastModel, lineup: Lineup, table: CombinedTable) -> None:
        self._model, self._lineup, self._table = model, lineup, table
        self._entries = defaultdict[tuple[int, int], IntMap](IntMap)  # by the attacker's row and its attack
        self._entries_by_odds: dict[tuple[int, int], int] = {}
        self._some_roll_damage_first = False

    def roll(
        self,
        batch: BatchState,
        attack: tuple[int, int],
        attacker_states: IntArray,
        targets: IntArray,
        fights: IntArray,
        name: RollName,
        place_in_area: int = 0,
    ) -> IntArray:
        """Return the code of a hit for each fight. `attack` is the attacker's row and the index of its attack."""
        sampler, entries = self._table.sampler, self._look_up_entries(batch, attack, attacker_states, targets, fights)
        second = batch.dice.roll(fights, (*name, "damage"))
        is_plain = isinstance(entries, int) and not entries & _DAMAGE_FIRST
        if is_plain and (only_group := sampler.only_value(int(entries) >> _ID_SHIFT)) is not None:
            return sampler.draw(only_group, second)
        first = batch.dice.roll(fights, (*name, "roll", 0))
        if place_in_area:
            first = np.where(entries & _SHARES_ROLL, first, batch.dice.roll(fights, (*name, "roll", place_in_area)))
        if self._some_roll_damage_first:
            first, second = np.where(entries & _DAMAGE_FIRST, (second, first), (first, second))
        return sampler.draw(sampler.draw(entries >> _ID_SHIFT, first), second)

    def _look_up_entries(
        self, batch: BatchState, attack: tuple[int, int], attacker_states: IntArray, targets: IntArray, fights: IntArray
    ) -> IntArray | int:
        """Return each fight's entry, or just one if that is the same for all."""
        known, make_entries = self._entries[attack], partial(self._make_entries, *attack)
        if self._table.has_classes:
            keys = self._table.fact("attacker_class", attacker_states) << _KEY_BITS
            keys |= self._table.fact("target_class", batch.states_of(targets, fights))
            keys <<= _KEY_BITS
            return known.look_up(keys | targets, make_entries)
        entry_by_row = np.bincount(targets)  # a key is then only a row, so each is looked up once
        rows = entry_by_row.nonzero()[0]
        entry_by_row[rows] = entries = known.look_up(rows, make_entries)
        return int(entries[0]) if entries.min() == entries.max() else entry_by_row.take(targets)

    def _make_entries(self, row: int, attack: int, keys: IntArray) -> list[int]:
        who, entries = self._lineup.who, []
        for key in keys.tolist():
            classes, target = divmod(key, 1 << _KEY_BITS)
            attacker_class, target_class = divmod(classes, 1 << _KEY_BITS)
            odds = self._model.odds(who[row], attack, attacker_class, who[target], target_class)
            odds_key = id(odds.outcomes), odds.attacker.who if odds.attacker else 0
            if odds_key not in self._entries_by_odds:
                self._entries_by_odds[odds_key] = self._make_entry(odds)
                if self._table.sampler.size_in_bytes > _MAX_BYTES:
                    raise Refusal(self._model.too_many_odds(who[row], attack))
            entries.append(self._entries_by_odds[odds_key])
        return entries

    def _make_entry(self, odds: AttackOdds) -> int:
        outcomes, sampler = odds.outcomes, self._table.sampler
        groups = [group for group in outcomes.groups if group]
        if outcomes.is_damage_first:
            self._some_roll_damage_first = True
            groups.sort(key=lambda group: max(map(_damage_of, group)))
        else:
            groups = [sorted(group, key=_damage_of) for group in groups]
        ids = [
            sampler.add([self._code_of(outcome, odds) for outcome, _ in group], [chance for _, chance in group])
            for group in groups
        ]
        first_draw = sampler.add(ids, [sum(chance for _, chance in group) for group in groups])
        return first_draw << _ID_SHIFT | outcomes.is_damage_first * _DAMAGE_FIRST | outcomes.shares_roll * _SHARES_ROLL

    def _code_of(self, outcome: AttackOutcome, odds: AttackOdds) -> int:
        key = outcome, odds.attacker.who if odds.attacker else 0
        return self._table.shared_code(key, partial(HitEvent, outcome, odds.attacker))


def _damage_of(outcome_and_chance: tuple[AttackOutcome, float]) -> int:
    return sum(amount for amount, _ in outcome_and_chance[0].amounts)
