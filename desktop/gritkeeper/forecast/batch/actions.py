"""What a combatant does when it may act: which action it takes, on whom, and what that costs it."""

import numpy as np

from gritkeeper.forecast.attack_choice import AttackSequence
from gritkeeper.forecast.batch.arrays import BoolArray
from gritkeeper.forecast.batch.attack_rolls import AttackRolls
from gritkeeper.forecast.batch.combined_table import CombinedTable
from gritkeeper.forecast.batch.dice import RollName
from gritkeeper.forecast.batch.fires import Fires
from gritkeeper.forecast.batch.healing import Healing
from gritkeeper.forecast.batch.lineup import Lineup
from gritkeeper.forecast.batch.preferences import Preferences
from gritkeeper.forecast.batch.state import BatchState
from gritkeeper.forecast.engine.distribution import IntArray
from gritkeeper.forecast.engine.events import TurnEvent
from gritkeeper.forecast.engine.model import ForecastModel

_HAS_ATTACKED = TurnEvent("has attacked")


class Actions:
    """Takes the actions in any batch of one fight."""

    def __init__(self, model: ForecastModel, lineup: Lineup, table: CombinedTable) -> None:
        self._model, self._lineup, self._table = model, lineup, table
        self._rolls, self._preferences = AttackRolls(model, lineup, table), Preferences(model, lineup)
        self._healing, self._fires = Healing(model, lineup, table), Fires(model)

    def take_turn(self, batch: BatchState, row: int, name: RollName) -> None:
        """The combatant puts out a fire if it should, or else heals if it should, or else attacks."""
        fights = self._fires.put_out(batch, row, self._can_act(batch, row).nonzero()[0], name)
        self._attack(batch, row, self._healing.heal(batch, row, fights, name), name, between_turns=False)

    def act_between_turns(self, batch: BatchState, row: int, starting: tuple[int, ...], name: RollName) -> None:
        """Let the combatant act as the turn of those in `starting` begins."""
        is_between = self._is_between_turns(batch, self._lineup.who[row], starting)
        if batch.has_arrived(row):
            self._attack(batch, row, (is_between & self._can_act(batch, row)).nonzero()[0], name, between_turns=True)

    def _can_act(self, batch: BatchState, row: int) -> BoolArray:
        can_act: BoolArray = batch.is_running & self._table.flag("can_attack", batch.states[row])
        return can_act

    def _is_between_turns(self, batch: BatchState, who: int, starting: tuple[int, ...]) -> BoolArray:
        """Return the fights in which this turn is played, and neither it nor the last one is the combatant's own."""
        is_played = np.zeros(batch.size, bool)
        had_last_turn = batch.flags.setdefault(("had the last turn", who), is_played | (who in self._model.acting))
        for row in map(self._lineup.row_of.__getitem__, starting):
            is_played |= ~self._table.flag("loses_turn", batch.states[row])
        is_between: BoolArray = is_played & ~had_last_turn & (who not in starting)
        had_last_turn[is_played] = who in starting
        return is_between

    def _attack(self, batch: BatchState, row: int, fights: IntArray, name: RollName, between_turns: bool) -> None:
        who, foes = self._lineup.who[row], batch.targets[self._lineup.foes_of(row)]
        sequences = self._model.choices[who].sequences
        if self._model.some_arrive_later:
            fights = fights[foes.count.take(fights) > 0]
        if not (len(fights) and sequences):
            return
        targets = foes.pick(fights, batch.dice, (*name, 0, "target", 0))
        if who not in self._model.uses:
            self._make_attacks(batch, row, sequences[0], fights, targets, name)
            return
        uses, phases = self._model.uses[who], self._table.fact("phase", batch.states_of(row, fights))
        rankings = self._preferences.rankings(row, targets, foes.count.take(fights))
        actions = uses.actions(batch.uses[who].take(fights), phases, between_turns, rankings)
        for action, sequence in enumerate(sequences):
            if len(taking := (actions == action).nonzero()[0]):
                some = fights.take(taking)
                batch.uses[who][some] = uses.after_paying(batch.uses[who].take(some), sequence[0])
                self._make_attacks(batch, row, sequence, some, targets.take(taking), name)

    def _make_attacks(
        self, batch: BatchState, row: int, sequence: AttackSequence, fights: IntArray, targets: IntArray, name: RollName
    ) -> None:
        """Play one action. A later attack keeps the target wherever that still stands."""
        table, foes = self._lineup.tables[row], batch.targets[self._lineup.foes_of(row)]
        batch.actions_taken[self._lineup.who[row], sequence[0]] += len(fights)
        for number, attack in enumerate(sequence):
            attack_name = *name, number
            if number:
                goes_on = (self._can_act(batch, row) & (foes.count > 0)).take(fights)
                fights, targets = fights[goes_on], targets[goes_on]
                if not len(fights):
                    return
                if len(again := (~foes.includes(targets, fights)).nonzero()[0]):
                    targets[again] = foes.pick(fights.take(again), batch.dice, (*attack_name, "target", 0))
            self._hit(batch, row, attack, fights, targets, attack_name)
            if not table.is_irrelevant(_HAS_ATTACKED):
                batch.apply(row, fights, table.column_of(_HAS_ATTACKED), (*attack_name, "has attacked"))

    def _hit(
        self, batch: BatchState, row: int, attack: int, fights: IntArray, targets: IntArray, name: RollName
    ) -> None:
        before = batch.states_of(row, fights)
        others = self._others_caught(batch, row, attack, fights, targets, name)
        batch.apply(targets, fights, self._rolls.roll(batch, (row, attack), before, targets, fights, name), name, row)
        for place, (some, rows) in enumerate(others, 1):
            codes = self._rolls.roll(batch, (row, attack), before[some], rows, fights[some], name, place)
            batch.apply(rows, fights[some], codes, (*name, place), row)

    def _others_caught(
        self, batch: BatchState, row: int, attack: int, fights: IntArray, targets: IntArray, name: RollName
    ) -> list[tuple[IntArray, IntArray]]:
        """Return an area's second target, its third and so on, each after the indexes of the fights that have one."""
        if self._model.choices[self._lineup.who[row]].attacks[attack].aim != "area":
            return []
        foes, caught = batch.targets[self._lineup.foes_of(row)], [(np.arange(len(fights)), targets)]
        removed = []
        for place in range(1, self._model.request.tactics.area_targets):
            some, rows = caught[-1]
            foes.remove(rows, fights[some])
            removed.append(caught[-1])
            if not len(some := some[foes.count[fights[some]] > 0]):
                break
            caught.append((some, foes.pick(fights[some], batch.dice, (*name, "target", place))))
        for some, rows in removed:
            foes.add(rows, fights[some])
        return caught[1:]
