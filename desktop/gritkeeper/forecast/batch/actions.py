"""What a combatant does when it may act: which action it takes, on whom, and what that costs it."""

import numpy as np

from gritkeeper.forecast.attack_choice import AttackSequence
from gritkeeper.forecast.batch.arrays import BoolArray
from gritkeeper.forecast.batch.attack_rolls import AttackRolls
from gritkeeper.forecast.batch.dice import RollName
from gritkeeper.forecast.batch.lineup import ENEMIES
from gritkeeper.forecast.batch.state import BatchState
from gritkeeper.forecast.engine.distribution import IntArray
from gritkeeper.forecast.engine.solo_combatant import TurnEvent

_HAS_ATTACKED = TurnEvent("has attacked")


class Actions:
    def __init__(self, batch: BatchState, rolls: AttackRolls) -> None:
        self._batch, self._rolls = batch, rolls
        self._model, self._lineup, self._table = batch.model, batch.lineup, batch.table
        for who in self._model.between_turns:
            batch.flags["had the last turn", who] = np.full(batch.size, who in self._model.acting)

    def take_turn(self, row: int, name: RollName) -> None:
        self._attack(row, self._can_act(row).nonzero()[0], name, between_turns=False)

    def act_between_turns(self, row: int, starting: tuple[int, ...], name: RollName) -> None:
        """Let the combatant act as the turn of those in `starting` begins."""
        is_between = self._is_between_turns(self._lineup.who[row], starting)
        if self._batch.has_arrived(row):
            self._attack(row, (is_between & self._can_act(row)).nonzero()[0], name, between_turns=True)

    def _can_act(self, row: int) -> BoolArray:
        return self._batch.is_running & self._table.flag("can_attack", self._batch.states[row])

    def _is_between_turns(self, who: int, starting: tuple[int, ...]) -> BoolArray:
        """Return the fights in which this turn is played, and neither it nor the last one is the combatant's own."""
        batch = self._batch
        is_played, had_last_turn = np.zeros(batch.size, bool), batch.flags["had the last turn", who]
        for row in map(self._lineup.row_of.__getitem__, starting):
            skips_if = "down" if row in self._lineup.sides[ENEMIES] else "dead"
            is_played |= ~self._table.flag(skips_if, batch.states[row])
        is_between: BoolArray = is_played & ~had_last_turn & (who not in starting)
        had_last_turn[is_played] = who in starting
        return is_between

    def _attack(self, row: int, fights: IntArray, name: RollName, between_turns: bool) -> None:
        batch, who, foes = self._batch, self._lineup.who[row], self._batch.targets[self._lineup.foes_of(row)]
        sequences = self._model.choices[who].sequences
        if self._model.some_arrive_later:
            fights = fights[foes.count.take(fights) > 0]
        if not (len(fights) and sequences):
            return
        targets = foes.pick(fights, batch.dice, (*name, 0, "target", 0))
        if who not in self._model.uses:
            self._make_attacks(row, sequences[0], fights, targets, name)
            return
        uses, phases = self._model.uses[who], self._table.fact("phase", batch.states_of(row, fights))
        actions = uses.actions(batch.uses[who].take(fights), phases, between_turns)
        for action, sequence in enumerate(sequences):
            if len(taking := (actions == action).nonzero()[0]):
                some = fights.take(taking)
                batch.uses[who][some] = uses.after_paying(batch.uses[who].take(some), sequence[0])
                self._make_attacks(row, sequence, some, targets.take(taking), name)

    def _make_attacks(
        self, row: int, sequence: AttackSequence, fights: IntArray, targets: IntArray, name: RollName
    ) -> None:
        """Play one action. A later attack keeps the target wherever that still stands."""
        batch, table, foes = self._batch, self._lineup.tables[row], self._batch.targets[self._lineup.foes_of(row)]
        for number, attack in enumerate(sequence):
            attack_name = *name, number
            if number:
                goes_on = (self._can_act(row) & (foes.count > 0)).take(fights)
                fights, targets = fights[goes_on], targets[goes_on]
                if not len(fights):
                    return
                if len(again := (~foes.includes(targets, fights)).nonzero()[0]):
                    targets[again] = foes.pick(fights.take(again), batch.dice, (*attack_name, "target", 0))
            self._hit(row, attack, fights, targets, attack_name)
            if not table.changes_nothing(_HAS_ATTACKED):
                batch.apply(row, fights, table.column_of(_HAS_ATTACKED), (*attack_name, "has attacked"))

    def _hit(self, row: int, attack: int, fights: IntArray, targets: IntArray, name: RollName) -> None:
        batch = self._batch
        classes = self._table.fact("attacker_class", batch.states_of(row, fights))
        codes = self._rolls.roll(batch, (row, attack), classes, targets, fights, name)
        batch.apply(targets, fights, codes, (*name, 0), by=row)
