"""Keeps track of who on one side can be attacked in each fight, and picks among them.

A pick takes the same time however large the side is. All `rows` here are rows of the batch.
"""

from abc import ABC, abstractmethod

import numpy as np

from gritkeeper.forecast.batch.arrays import BoolArray
from gritkeeper.forecast.batch.dice import NUMBER_BITS, NUMBER_RANGE, FightDice, RollName
from gritkeeper.forecast.engine.distribution import IntArray


class Targets(ABC):
    """`add` and `remove` take a fight only once in each call, and only for one that is out, or in."""

    def __init__(self, rows: range, is_target: BoolArray) -> None:
        """`is_target` has a row for each member of the side, and a column for each fight."""
        self._first_row, self._is_target = rows.start, is_target
        self.count: IntArray = is_target.sum(0)

    @abstractmethod
    def pick(self, fights: IntArray, dice: FightDice, name: RollName) -> IntArray:
        """Return the row of a target for each of these fights, which must have one."""

    def includes(self, rows: IntArray, fights: IntArray) -> BoolArray:
        return self._is_target.take(self._positions(rows - self._first_row, fights))

    def add(self, rows: IntArray, fights: IntArray) -> None:
        self._is_target.put(self._positions(rows - self._first_row, fights), True)
        self.count[fights] += 1

    def remove(self, rows: IntArray, fights: IntArray) -> None:
        self._is_target.put(self._positions(rows - self._first_row, fights), False)
        self.count[fights] -= 1

    def keep(self, fights: IntArray) -> None:
        self._is_target, self.count = self._is_target.take(fights, axis=1), self.count.take(fights)

    def _positions(self, members: IntArray, fights: IntArray) -> IntArray:
        return members * len(self.count) + fights


class FirstTarget(Targets):
    """Picks the first in the turn order."""

    def __init__(self, rows: range, is_target: BoolArray) -> None:
        super().__init__(rows, is_target)
        self._first: IntArray = is_target.argmax(0) + rows.start if rows else np.zeros_like(self.count)

    def pick(self, fights: IntArray, dice: FightDice, name: RollName) -> IntArray:
        return self._first.take(fights)

    def add(self, rows: IntArray, fights: IntArray) -> None:
        self._first[fights] = np.where(self.count[fights] > 0, np.minimum(rows, self._first[fights]), rows)
        super().add(rows, fights)

    def remove(self, rows: IntArray, fights: IntArray) -> None:
        super().remove(rows, fights)
        moved = ((rows == self._first.take(fights)) & (self.count.take(fights) > 0)).nonzero()[0]
        fights, next_rows = fights.take(moved), rows.take(moved) + 1
        self._first[fights] = next_rows
        if len(fights := fights.compress(~self.includes(next_rows, fights))):
            self._first[fights] = self._is_target[:, fights].argmax(0) + self._first_row

    def keep(self, fights: IntArray) -> None:
        super().keep(fights)
        self._first = self._first.take(fights)


class RandomTarget(Targets):
    """Picks at random. A number picks the same member wherever that one is a target, whoever else has fallen."""

    def __init__(self, rows: range, is_target: BoolArray) -> None:
        super().__init__(rows, is_target)
        # For each fight, a list that starts with its targets, and the place of each member in that list.
        if is_target.all():
            self._members = np.arange(len(rows), dtype=np.int32)[:, None].repeat(len(self.count), axis=1)
            self._places = self._members.copy()
        else:
            self._members = np.ascontiguousarray((~is_target).argsort(0, kind="stable"), np.int32)
            self._places = np.ascontiguousarray(self._members.argsort(0), np.int32)

    def pick(self, fights: IntArray, dice: FightDice, name: RollName) -> IntArray:
        scaled = dice.roll(fights, name) * len(self._is_target)
        members = scaled >> NUMBER_BITS
        if len(again := (~self._is_target.take(self._positions(members, fights))).nonzero()[0]):
            fights, unused = fights.take(again), scaled.take(again) & (NUMBER_RANGE - 1)
            places = unused * self.count.take(fights) >> NUMBER_BITS
            members[again] = self._members.take(self._positions(places, fights))
        members += self._first_row
        return members

    def add(self, rows: IntArray, fights: IntArray) -> None:
        self._put(rows - self._first_row, self.count[fights], fights)
        super().add(rows, fights)

    def remove(self, rows: IntArray, fights: IntArray) -> None:
        super().remove(rows, fights)
        last = self._members.take(self._positions(self.count[fights], fights)).astype(np.intp)
        self._put(last, self._places.take(self._positions(rows - self._first_row, fights)).astype(np.intp), fights)

    def keep(self, fights: IntArray) -> None:
        super().keep(fights)
        self._members, self._places = self._members.take(fights, axis=1), self._places.take(fights, axis=1)

    def _put(self, members: IntArray, places: IntArray, fights: IntArray) -> None:
        self._members.put(self._positions(places, fights), members)
        self._places.put(self._positions(members, fights), places)
