"""The party against one target, which does not strike back: a distribution over its states, carried round by round."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from gritkeeper.domain.ruleset.gauges import Pips
from gritkeeper.forecast.engine.model import ForecastModel
from gritkeeper.forecast.engine.solo_combatant import Passing
from gritkeeper.forecast.engine.transitions import BROKE, STATE_SHIFT, Numbers, OverBudget
from gritkeeper.forecast.report.warnings import futile, listed, unarmed
from gritkeeper.forecast.request import MAX_ROUNDS, ForecastRequest
from gritkeeper.forecast.results import Duel

BUDGET, FIGHTS_INSTEAD = 40_000, 20_000
_MAX_PAIRS = 4_000_000  # of a state and a roll, in one attack
_NEGLIGIBLE, _QUIET_ROUNDS = 1e-12, 5


def duel(question: ForecastRequest, target: int, budget: int = BUDGET) -> Iterator[Duel | None]:
    """Yields None after each round, so that it can be stopped, and then the answer."""
    ready = ForecastModel(question)
    try:
        ready.tables[target].budget = budget
        yield from _Siege(ready, target, None).run()
    except OverBudget:
        ready.tables[target].budget = None
        yield from _Siege(ready, target, np.random.default_rng(question.seed)).run()


class _Siege:
    """With dice, each of its states is one simulated fight's."""

    def __init__(self, ready: ForecastModel, target: int, dice: np.random.Generator | None) -> None:
        self._field, self._target, self._table, self._dice = ready, target, ready.tables[target], dice
        members = (who for who, each in ready.fight.profiles.items() if each.side.is_party and who != target)
        self._attackers = {who: np.array([ready.start(who)]) for who in members}
        count = FIGHTS_INSTEAD if dice else 1
        self._states: Numbers = np.full(count, ready.start(target))
        self._broke: Numbers = np.zeros(count, np.intp)  # in this round
        self._chances: NDArray[np.float64] = np.full(count, 1 / count)

    def run(self) -> Iterator[Duel | None]:
        ready, table, labels = self._field, self._table, self._field.labels(self._target)
        gauges = table.gauges(ready.start(self._target))
        found = Duel(ready.name(self._target), ready.fight.turn.round, FIGHTS_INSTEAD if self._dice else None)
        found.is_down_already = bool(table.down[self._states[0]])
        found.full = {gauge.id: gauge.full for gauge in gauges if gauge.id in labels}
        found.layers = {gauge.id: gauge.layer for gauge in gauges if gauge.id in labels}
        found.left_after_round = {label: [] for label in labels}
        breakthroughs, of_the_fallen, quiet, last = [], np.zeros(len(labels)), 0, None
        for round_, moments in islice(ready.rounds(), MAX_ROUNDS):
            for who, passing in moments:
                self._happen(who, passing, round_)
            breakthroughs.append(float(self._chances @ self._broke))
            down, left = table.down[self._states], self._chances[:, None] * table.readings(self._states, labels)
            found.down_in_round.append(float(self._chances[down].sum()))
            for label, mean in zip(labels, left.sum(0) + of_the_fallen, strict=True):
                found.left_after_round[label].append(float(mean))
            of_the_fallen += left[down].sum(0)
            self._states, self._chances = self._states[~down], self._chances[~down]
            self._broke = np.zeros(len(self._states), np.intp)
            if self._chances.sum() < _NEGLIGIBLE:
                break
            harms, back = np.unique(table.harm(self._states), return_inverse=True)
            now = harms.tolist(), np.bincount(back, self._chances).round(13).tolist()
            quiet, last = (quiet + 1) * (now == last and round_ >= ready.settled), now
            if quiet >= _QUIET_ROUNDS and (not self._dice or len(self._states) * quiet >= FIGHTS_INSTEAD):
                found.cannot_end = True
                break
            if self._dice and table.is_overgrown:
                self._shrink()
            yield None
        table.budget = None
        found.breakthrough_in_round = (
            breakthroughs if any(isinstance(each, Pips) and (each.full or each.next_full) for each in gauges) else None
        )
        found.guesses, found.remarks = list(ready.guesses), [*self._left_out(), *ready.remarks]
        yield found

    def _left_out(self) -> Iterator[str]:
        ready = self._field
        starts = {who: ready.start(who) for who in self._attackers}
        if all(ready.tables[who].down[start] for who, start in starts.items()):
            yield "No member of the party is standing to attack it."
        yield from unarmed(ready, list(self._attackers))
        if allies := [who for who in ready.party if who not in (*self._attackers, self._target)]:
            yield f"Allies are left out: {listed(ready, allies)}."
        yield from futile(ready, list(self._attackers), [self._target])

    def _shrink(self) -> None:
        alike = [who for who in self._attackers if self._field.tables[who] is self._table]
        self._states, *theirs = self._table.shrink([self._states, *(self._attackers[who] for who in alike)])
        self._attackers.update(zip(alike, theirs, strict=True))

    def _happen(self, who: int, passing: Passing | None, round_: int) -> None:
        tables = self._field.tables
        if who == self._target and passing:
            up = np.flatnonzero(~self._table.down[self._states])
            self._take(up, self._table.after(self._states[up], passing), self._chances[up])
        elif who in self._attackers:
            if not passing:
                if not (tables[who].able[self._attackers[who][0]] and self._field.has_arrived(self._target, round_)):
                    return
                self._attack(who)
            self._attackers[who] = (
                tables[who].after(self._attackers[who], passing or Passing("has attacked")) >> STATE_SHIFT
            )

    def _attack(self, who: int) -> None:
        table, footing = self._table, int(self._field.tables[who].footing[self._attackers[who][0]])
        up, origins, cells, chances = ~table.down[self._states], [], [], []
        theirs = table.footing[self._states]
        for their_footing in np.unique(theirs[up]).tolist():
            odds, at = (
                self._field.odds(who, footing, self._target, their_footing),
                np.flatnonzero(up & (theirs == their_footing)),
            )
            if self._dice:
                columns, shares = odds.draw(self._dice, len(at)), self._chances[at]
            elif len(at) * len(odds.columns) > _MAX_PAIRS:
                raise OverBudget
            else:
                columns, shares = np.tile(odds.columns, len(at)), np.outer(self._chances[at], odds.chances).ravel()
                at = at.repeat(len(odds.columns))
            origins.append(at)
            cells.append(table.cells(self._states[at], columns))
            chances.append(shares)
        if origins:
            self._take(np.concatenate(origins), np.concatenate(cells), np.concatenate(chances))

    def _take(self, origins: Numbers, cells: Numbers, chances: NDArray[np.float64]) -> None:
        """Those who were standing have moved on to these cells. Those who were down stay as they fell."""
        down = self._table.down[self._states]
        keys = np.concatenate(
            [
                cells >> STATE_SHIFT << 1 | cells & BROKE | self._broke[origins],
                self._states[down] << 1 | self._broke[down],
            ]
        )
        self._chances = np.concatenate([chances, self._chances[down]])
        if not self._dice:
            sums = np.bincount(keys, self._chances).astype(float)
            keys = np.flatnonzero(sums)
            self._chances = sums[keys]
        self._states, self._broke = keys >> 1, keys & 1
