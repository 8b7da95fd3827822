"""The state of every combatant in every fight of a batch, and the one way to change it."""

from collections import Counter

import numpy as np

from gritkeeper.forecast.batch.arrays import BoolArray
from gritkeeper.forecast.batch.combined_table import RETALIATION_MASK, RETALIATION_SHIFT, STATE_SHIFT, CombinedTable
from gritkeeper.forecast.batch.dice import FightDice, RollName
from gritkeeper.forecast.batch.lineup import ENEMIES, PARTY, Lineup
from gritkeeper.forecast.batch.targets import FirstTarget, RandomTarget, Targets
from gritkeeper.forecast.engine.distribution import IntArray
from gritkeeper.forecast.engine.events import RetaliationEvent
from gritkeeper.forecast.engine.model import ForecastModel
from gritkeeper.forecast.engine.transitions import TransitionTable

_MAX_ENDING = np.iinfo(np.int16).max


class BatchState:
    """A matrix has a row for each combatant, and a column for each fight.

    Fights that are over are dropped at the end of each round. Only `started`, `ended`, `ended_uses`, `has_fallen` and
    `endings` keep them, and `places` has the column there of each fight that is left.
    """

    def __init__(
        self,
        model: ForecastModel,
        lineup: Lineup,
        table: CombinedTable,
        fight_numbers: IntArray,
        states: IntArray,
        uses: dict[int, IntArray],
    ) -> None:
        """`states` is a matrix of the table's states. `uses` has the states of the uses tables, by combatant."""
        self.model, self.lineup, self.table = model, lineup, table
        self.dice = FightDice(model.request.seed, fight_numbers)
        self.states, self.uses = states, uses
        self.started, self.ended = states.astype(np.int32), states.astype(np.int32)
        self.ended_uses = {who: each.copy() for who, each in uses.items()}
        self.has_fallen = np.zeros(states.shape, bool)
        self.endings = np.zeros(len(fight_numbers), np.int16)
        self.stalemates = 0
        self.actions_taken = Counter[tuple[int, int]]()  # by combatant, and the index of the action's first attack
        self.places = np.arange(len(fight_numbers))
        self.flags: dict[tuple[str, int], BoolArray] = {}  # by name and combatant
        self.is_standing = ~table.flag("down", states)
        self._standing_counts = [self.is_standing[rows.start : rows.stop].sum(0) for rows in lineup.sides]
        self.is_running = (self._standing_counts[PARTY] > 0) & (self._standing_counts[ENEMIES] > 0)
        self._has_arrived = np.array([model.has_arrived(who, model.fight.turn.round) for who in lineup.who])
        self.targets = [self._make_targets(side) for side in (PARTY, ENEMIES)]

    def _make_targets(self, side: int) -> Targets:
        rows, tactics = self.lineup.sides[side], self.model.request.tactics
        targeting = tactics.enemies if side == PARTY else tactics.party
        is_target = (self.is_standing & self._has_arrived[:, None])[rows.start : rows.stop]
        return (RandomTarget if targeting == "spread" and len(rows) > 1 else FirstTarget)(rows, is_target)

    @property
    def size(self) -> int:
        return len(self.places)

    def has_arrived(self, row: int) -> bool:
        return bool(self._has_arrived[row])

    def start_round(self, round_: int) -> None:
        for row in (~self._has_arrived).nonzero()[0].tolist():
            if self.model.has_arrived(self.lineup.who[row], round_):
                self._has_arrived[row] = True
                if row in self.lineup.sides[side := self.lineup.side_of(row)]:
                    fights = self.is_standing[row].nonzero()[0]
                    self.targets[side].add(np.full(len(fights), row), fights)

    def states_of(self, rows: IntArray | int, fights: IntArray) -> IntArray:
        if isinstance(rows, int):
            states: IntArray = self.states[rows].take(fights)
            return states
        return self.states.take(rows * self.size + fights)

    def apply(
        self, rows: IntArray | int, fights: IntArray, codes: IntArray | int, name: RollName, by: int | None = None
    ) -> None:
        """Take a combatant of each fight through an event, and through any checks that it calls for.

        All the rows are of one side. `name` is for the rolls of those checks. `by` is the row of an attacker, on whom
        a defence may put a condition.
        """
        positions, all_states = rows * self.size + fights, self.states.reshape(-1)
        cells = self.table.look_up(all_states.take(positions), codes)
        all_states[positions] = cells >> STATE_SHIFT
        if not len(special := (cells & 1).astype(bool).nonzero()[0]):
            return
        positions, fights, cells = positions.take(special), fights.take(special), cells.take(special)
        rows = np.full(len(special), rows) if isinstance(rows, int) else rows.take(special)
        all_states[positions] = states = self._after_checks(cells >> STATE_SHIFT, fights, name)
        is_down, was_standing = self.table.flag("down", states), self.is_standing.take(positions)
        self.is_standing.put(positions, ~is_down)
        if len(fallen := (is_down & was_standing).nonzero()[0]):
            self._count_falls(rows.take(fallen), fights.take(fallen))
        if len(risen := (~(is_down | was_standing)).nonzero()[0]):
            self._count_rises(rows.take(risen), fights.take(risen))
        retaliations = cells >> RETALIATION_SHIFT & RETALIATION_MASK
        if by is not None and len(some := retaliations.nonzero()[0]):
            self._retaliate(by, rows[some], fights[some], retaliations[some], name)

    def _after_checks(self, states: IntArray, fights: IntArray, name: RollName) -> IntArray:
        table, checks_made = self.table, 0
        while len(due := table.fact("check_class", states).nonzero()[0]):
            odds = table.remember("check", states[due], self._odds_of_check)
            columns = table.sampler.draw(odds, self.dice.roll(fights[due], (*name, "check", checks_made)))
            states[due] = table.look_up(states[due], columns) >> STATE_SHIFT
            checks_made += 1
        return states

    def _odds_of_check(self, table: TransitionTable, state: int) -> int:
        return self.table.sampler_id(table.check_distributions[int(table.check_class[state])])

    def _count_falls(self, rows: IntArray, fights: IntArray) -> None:
        """Stop each fight in which this is the last of its side."""
        self.has_fallen.put(rows * len(self.endings) + self.places.take(fights), True)
        if int(rows[0]) in self.lineup.sides[side := self.lineup.side_of(int(rows[0]))]:
            self.targets[side].remove(*self._of_those_present(rows, fights))
            self._standing_counts[side][fights] = counts = self._standing_counts[side].take(fights) - 1
            self.is_running[fights.compress(counts == 0)] = False

    def _count_rises(self, rows: IntArray, fights: IntArray) -> None:
        if int(rows[0]) in self.lineup.sides[side := self.lineup.side_of(int(rows[0]))]:
            self.targets[side].add(*self._of_those_present(rows, fights))
            self._standing_counts[side][fights] += 1

    def _of_those_present(self, rows: IntArray, fights: IntArray) -> tuple[IntArray, IntArray]:
        if not self.model.some_arrive_later:
            return rows, fights
        has_arrived = self._has_arrived.take(rows)
        return rows.compress(has_arrived), fights.compress(has_arrived)

    def _retaliate(self, attacker: int, rows: IntArray, fights: IntArray, indexes: IntArray, name: RollName) -> None:
        distinct, inverse = np.unique(rows * (RETALIATION_MASK + 1) + indexes, return_inverse=True)
        code_lists = []
        for row, index in (divmod(key, RETALIATION_MASK + 1) for key in distinct.tolist()):
            conditions, defender = self.lineup.tables[row].retaliations[index], self.lineup.who[row]
            code_lists.append([self.table.code_of(RetaliationEvent(each, defender)) for each in conditions])
        for position in range(max(map(len, code_lists))):
            codes = np.array([each[position] if position < len(each) else -1 for each in code_lists]).take(inverse)
            self.apply(attacker, fights[codes >= 0], codes[codes >= 0], (*name, "retaliation", position))

    def drop_finished_fights(self, round_: int) -> None:
        if not self.is_running.all():
            finished, ending = (~self.is_running).nonzero()[0], min(round_, _MAX_ENDING)
            is_lost = self._standing_counts[PARTY].take(finished) == 0
            self.endings[self.places.take(finished)] = np.where(is_lost, -ending, ending)
            self._drop(finished, self.is_running.nonzero()[0])

    def drop_all_fights(self) -> None:
        self._drop(np.arange(self.size), np.arange(0))

    def _drop(self, dropped: IntArray, kept: IntArray) -> None:
        places = self.places.take(dropped)
        self.ended[:, places] = self.states.take(dropped, axis=1)
        for who, uses in self.uses.items():
            self.ended_uses[who][places] = uses.take(dropped)
        self.states, self.is_standing = self.states.take(kept, axis=1), self.is_standing.take(kept, axis=1)
        self.uses = {who: uses.take(kept) for who, uses in self.uses.items()}
        self.flags = {key: flags.take(kept) for key, flags in self.flags.items()}
        self._standing_counts = [counts.take(kept) for counts in self._standing_counts]
        self.is_running, self.places = self.is_running.take(kept), self.places.take(kept)
        self.dice.keep(kept)
        for targets in self.targets:
            targets.keep(kept)

    def limit_memory(self) -> None:
        """Forget what the tables have worked out, if they are too large. Refuse the fight if that is not enough."""
        if self.model.memory.is_full or self.table.memory_share > 1:
            self.table.shrink([self.states, self.started, self.ended])  # type: ignore[list-item]
            self.model.memory.require_room()
