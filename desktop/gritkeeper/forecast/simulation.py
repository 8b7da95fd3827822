"""Many whole fights at once. A combatant is an array of its states, one for each fight that is still going on."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.engine.model import ForecastModel, Kept
from gritkeeper.forecast.engine.solo_combatant import Passing, Recoil
from gritkeeper.forecast.engine.transitions import RECOIL_BITS, STATE_SHIFT, Numbers, dwindling
from gritkeeper.forecast.report.warnings import futile, unarmed
from gritkeeper.forecast.request import FIRST_LOOK, MAX_ROUNDS, ForecastRequest
from gritkeeper.forecast.results import Fate, SimulationResult, Sums

_STATES_AT_ONCE = 200_000  # fights times combatants: more would no longer fit the processor's cache
# Nobody can hurt anybody if nobody has in this many rounds, over all the fights that are left.
_LOOK_EVERY, _QUIET_ROUNDS = 5, 20_000
_NEEDS_CONDITIONS = ("turn ends", "round ends", "round starts")


def simulate(question: ForecastRequest, fights: int, kept: Kept | None = None) -> Iterator[SimulationResult | None]:
    """Yields the outlook so far after each batch of fights, and None in between, so that it can be stopped."""
    sides = {profile.side.is_enemy for profile in question.fight.profiles.values()}
    if len(sides) < 2:
        raise Refusal("A forecast needs somebody on each side.")
    ready, dice = ForecastModel(question, kept), np.random.default_rng(question.seed)
    outlook = SimulationResult(ready.fight.turn.round, {who: _fate(ready, who) for who in ready.fight.lineup})
    cautions = [*unarmed(ready, ready.fight.lineup), *futile(ready, ready.party, ready.enemies)]
    cautions += futile(ready, ready.enemies, ready.party)
    batch = FIRST_LOOK
    while outlook.fights < fights and not (outlook.fights and outlook.cannot_end):
        yield from _Batch(ready, dice, min(batch, fights - outlook.fights), outlook).run()
        outlook.guesses, outlook.remarks = list(ready.guesses), [*cautions, *ready.remarks]
        yield deepcopy(outlook)
        batch = max(FIRST_LOOK, min(4 * batch, _STATES_AT_ONCE // len(ready.tables)))


def _fate(ready: ForecastModel, who: int) -> Fate:
    start = ready.start(who)
    full = {label: gauge.full for label, gauge in dwindling(ready.tables[who].gauges(start)).items()}
    return Fate(
        ready.name(who),
        ready.fight.profiles[who].side,
        full,
        bool(ready.tables[who].down[start]),
        0,
        {label: Sums() for label in full},
    )


class _Batch:
    def __init__(self, ready: ForecastModel, dice: np.random.Generator, count: int, outlook: SimulationResult) -> None:
        self._field, self._dice, self._outlook, self._tables = ready, dice, outlook, ready.tables
        self._states = {who: np.full(count, ready.start(who)) for who in ready.tables}
        self._up = {who: ~self._tables[who].down[states] for who, states in self._states.items()}
        self._going = np.ones(count, bool)
        self._is_enemy = {who: who in ready.enemies for who in ready.tables}
        self._standing = [self._count(side) for side in (ready.party, ready.enemies)]
        self._settle()
        outlook.fights += count

    def run(self) -> Iterator[None]:
        harms, quiet = np.zeros(0, np.intp), 0
        for played, (round_, moments) in enumerate(islice(self._field.rounds(), MAX_ROUNDS), 1):
            for who, passing in moments:
                if passing:
                    self._pass(who, passing)
                else:
                    self._attack(who, round_)
                    yield None
            self._retire(round_)
            if not len(self._going):
                return
            if not played % _LOOK_EVERY:
                before, harms = harms, self._harms()
                is_quiet = np.array_equal(before, harms) and round_ >= self._field.settled + _LOOK_EVERY
                quiet = (quiet + _LOOK_EVERY) * is_quiet
                if quiet * len(harms) >= _QUIET_ROUNDS or quiet >= MAX_ROUNDS // 2:
                    self._outlook.stuck += len(harms)
                    break
            self._shrink_tables()
        self._record(self._going)

    def _harms(self) -> Numbers:
        mixed = np.zeros(len(self._going), np.intp)
        for who, states in self._states.items():
            mixed = mixed * 31 + self._tables[who].harm(states)
        return mixed

    def _count(self, several: list[int]) -> NDArray[np.int16]:
        return np.asarray(np.sum([self._up[who] for who in several], 0, np.int16))

    def _settle(self) -> None:
        self._going &= (self._standing[0] > 0) & (self._standing[1] > 0)

    def _put(self, who: int, at: Numbers, cells: Numbers) -> None:
        self._states[who][at] = states = cells >> STATE_SHIFT
        if len(fallen := at.compress(self._tables[who].down.take(states))):
            fallen = fallen[self._up[who][fallen]]
            self._up[who][fallen] = False
            (standing := self._standing[self._is_enemy[who]])[fallen] -= 1
            self._going[fallen[standing[fallen] == 0]] = False

    def _pass(self, who: int, passing: Passing) -> None:
        table = self._tables[who]
        if (table.has_conditions or passing.what not in _NEEDS_CONDITIONS) and not table.is_idle(passing):
            at = np.flatnonzero(self._going & self._up[who])
            if table.has_conditions and table.unconscious.any():
                self._pass_while_unconscious(who, passing)
            self._put(who, at, table.after(self._states[who].take(at), passing))

    def _pass_while_unconscious(self, who: int, passing: Passing) -> None:
        """A tick can kill one who is unconscious, and one that is absorbed can bring them back up."""
        table, states = self._tables[who], self._states[who]
        at = np.flatnonzero(self._going & table.unconscious.take(states))
        states[at] = table.after(states.take(at), passing) >> STATE_SHIFT
        woken = at[~table.down[states[at]]]
        self._up[who][woken] = True
        self._standing[self._is_enemy[who]][woken] += 1

    def _attack(self, who: int, round_: int) -> None:
        ready, table = self._field, self._tables[who]
        foes = [
            each for each in (ready.party if self._is_enemy[who] else ready.enemies) if ready.has_arrived(each, round_)
        ]
        able = self._going & table.able.take(self._states[who])
        for target, at in self._aims(who, foes, able):
            self._strike(who, target, at)
            if not table.is_idle(attacked := Passing("has attacked")):
                self._put(who, at, table.after(self._states[who].take(at), attacked))

    def _aims(self, who: int, foes: list[int], able: NDArray[np.bool_]) -> list[tuple[int, Numbers]]:
        """Each foe that is attacked, and in which fights."""
        question, aims = self._field.question, []
        to_pass = np.zeros(len(able), np.int16)  # how many of those standing come before its target
        if (question.enemies if self._is_enemy[who] else question.party) == "spread" and len(foes) > 1:
            are_all_here = len(foes) == len(self._field.party if self._is_enemy[who] else self._field.enemies)
            standing = self._standing[not self._is_enemy[who]] if are_all_here else self._count(foes)
            to_pass = (self._dice.random(len(able), np.float32) * standing).astype(np.int16)
        for foe in foes:
            if len(at := np.flatnonzero(able & self._up[foe] & (to_pass == 0))):
                aims.append((foe, at))
            to_pass -= self._up[foe]
        return aims

    def _strike(self, who: int, target: int, at: Numbers) -> None:
        ours, theirs, states = self._tables[who], self._tables[target], self._states[target].take(at)
        if len(ours.examples) == len(theirs.examples) == 1:
            columns = self._field.odds(who, 0, target, 0).draw(self._dice, len(at))
        else:
            columns, kinds = np.empty(len(at), np.intp), len(theirs.examples)
            pairs = ours.footing[self._states[who].take(at)] * kinds + theirs.footing[states]
            order = pairs.argsort(kind="stable")
            for alike in np.split(order, np.flatnonzero(np.diff(pairs[order])) + 1):
                footing, their_footing = divmod(int(pairs[alike[0]]), kinds)
                columns[alike] = self._field.odds(who, footing, target, their_footing).draw(self._dice, len(alike))
        self._put(target, at, cells := theirs.cells(states, columns))
        for number, names in list(enumerate(theirs.recoils))[1:]:
            hit_back = at[(cells & RECOIL_BITS) >> 1 == number]
            for name in names:
                self._put(who, hit_back, ours.after(self._states[who][hit_back], Recoil(name, target)))

    def _retire(self, round_: int) -> None:
        over, going = ~self._going, np.flatnonzero(self._going)
        if len(going) == len(over):
            return
        lost = int((over & (self._standing[0] == 0)).sum())
        self._outlook.lost_in[round_] += lost
        self._outlook.won_in[round_] += len(over) - len(going) - lost
        self._record(over)
        self._states = {who: states.take(going) for who, states in self._states.items()}
        self._up = {who: up.take(going) for who, up in self._up.items()}
        self._standing, self._going = [side[going] for side in self._standing], self._going[going]

    def _record(self, fights: NDArray[np.bool_]) -> None:
        at = np.flatnonzero(fights)
        for who, fate in self._outlook.fates.items():
            table, counts = self._tables[who], np.bincount(self._states[who].take(at))
            counts = counts[states := np.flatnonzero(counts)]
            fate.downs += int(counts @ table.down[states])
            for sums, values in zip(fate.left.values(), table.readings(states, list(fate.left)).T, strict=True):
                sums.add(len(at), float(counts @ values), float(counts @ values**2))

    def _shrink_tables(self) -> None:
        for table in {table for table in self._tables.values() if table.is_overgrown}:
            alike = [who for who, its in self._tables.items() if its is table]
            self._states.update(zip(alike, table.shrink([self._states[who] for who in alike]), strict=True))
