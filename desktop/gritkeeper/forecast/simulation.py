"""Simulates many whole fights at once, in batches.

In a batch, each combatant is an array of its states, with one element for each fight. Every fight follows the same
schedule, so one step, such as one combatant's attack, is a few numpy operations for all of them. Fights that are over
are counted and dropped at the end of each round. Within a batch, `fights` is always an array of indexes.
"""

from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import partial
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.attack_choice import AttackSequence
from gritkeeper.forecast.engine.distribution import Distribution, IntArray
from gritkeeper.forecast.engine.model import ForecastModel, TableCache
from gritkeeper.forecast.engine.solo_combatant import RetaliationEvent, TurnEvent
from gritkeeper.forecast.engine.transitions import TransitionTable, next_states, retaliation_indexes
from gritkeeper.forecast.engine.uses_table import NO_ACTION
from gritkeeper.forecast.report.left_out import left_out_warnings
from gritkeeper.forecast.report.warnings import futile_attack_warnings, hazard_warnings, no_attack_warnings
from gritkeeper.forecast.request import FIRST_BATCH_SIZE, MAX_ROUNDS, ForecastRequest
from gritkeeper.forecast.results import CombatantResult, RunningMean, SimulationResult, gauge_labels

_MAX_BATCH_STATES = 200_000  # fights times combatants: more would no longer fit the processor's cache
_ROUNDS_BETWEEN_CHECKS = 5  # for a stalemate
_STALEMATE_ROUNDS = 20_000  # with no new damage, summed over the fights left; or half of MAX_ROUNDS in a row
_HAS_ATTACKED = TurnEvent("has attacked")

_Targets = dict[int, IntArray]  # by foe, the fights in which it is attacked


def simulate(
    request: ForecastRequest, fights: int, table_cache: TableCache | None = None
) -> Iterator[SimulationResult | None]:
    """Simulate this many fights, or fewer if none can end. Yield None after each attack, and the tally per batch."""
    if not request.has_both_sides:
        raise Refusal("A forecast needs somebody on each side.")
    model, rng = ForecastModel(request, table_cache), np.random.default_rng(request.seed)
    combatants = {who: _empty_result(model, who) for who in model.lineup if who not in model.hazards}
    result = SimulationResult(model.fight.turn.round, combatants)
    result.some_withdrew = len(model.lineup) < len(model.fight.lineup)
    warnings = list(no_attack_warnings(model, model.lineup))
    warnings += futile_attack_warnings(model, model.party, model.enemies)
    warnings += futile_attack_warnings(model, model.enemies + model.hazards, model.party)
    batch_size = FIRST_BATCH_SIZE
    while result.fights < fights and not (result.fights and result.cannot_end):
        yield from _Batch(model, rng, min(batch_size, fights - result.fights), result).run()
        left_out = [*left_out_warnings(model, model.lineup), *hazard_warnings(model)]
        result.guesses, result.warnings = list(model.guesses), [*warnings, *model.warnings, *left_out]
        yield deepcopy(result)
        batch_size = max(FIRST_BATCH_SIZE, min(4 * batch_size, _MAX_BATCH_STATES // max(1, len(model.tables))))


def _empty_result(model: ForecastModel, who: int) -> CombatantResult:
    table, start = model.tables[who], model.start_state(who)
    gauges, side = table.depletable_gauges(start), model.fight.profiles[who].side
    full = {gauge.id: gauge.full for gauge in gauges}
    result = CombatantResult(model.name(who), side, full, model.starts_down(who), model.is_companion(who))
    result.left, result.labels = {id_: RunningMean() for id_ in full}, gauge_labels(gauges)
    if table.solo.ruleset.forecast.tracks_deaths:
        result.times_dead, result.is_dead_already = 0, bool(table.dead[start])
    return result


class _Batch:
    """Plays a batch of fights to their ends, and adds them to `result`. Each array has an element for each fight."""

    def __init__(self, model: ForecastModel, rng: np.random.Generator, size: int, result: SimulationResult) -> None:
        self._model, self._rng, self._result, self._tables = model, rng, result, model.tables
        self._states = {who: np.full(size, model.start_state(who)) for who in model.tables}
        self._uses = {who: np.zeros(size, np.intp) for who in model.uses}  # states of the uses tables
        self._is_running = np.ones(size, bool)
        self._is_standing = {who: ~self._tables[who].down[states] for who, states in self._states.items()}
        self._had_last_turn = {who: np.full(size, who in model.acting) for who in model.between_turns}
        self._has_risen: dict[int, NDArray[np.bool_]] = {}  # only for those that have, in some fight
        self._party_standing = self._count_standing(model.party)
        self._enemies_standing = self._count_standing(model.enemies)
        self._is_running &= (self._party_standing > 0) & (self._enemies_standing > 0)
        self._enemies = set(model.enemies)
        result.fights += size

    def run(self) -> Iterator[None]:
        last_damage, quiet_rounds = np.zeros(0, np.intp), 0
        for rounds_played, (round_, steps) in enumerate(islice(self._model.rounds(), MAX_ROUNDS), 1):
            for who, event, starting in steps:
                if event:
                    self._apply_event(who, event)
                    if who in self._uses:
                        self._restore_uses(who, event)
                else:
                    self._act(who, round_, starting)
                    yield None
            self._drop_finished_fights(round_)
            fights_left = len(self._is_running)
            if not fights_left:
                return
            if rounds_played % _ROUNDS_BETWEEN_CHECKS == 0:
                damage = self._damage_hashes()
                was_steady = round_ - _ROUNDS_BETWEEN_CHECKS >= self._model.steady_round
                is_quiet = was_steady and np.array_equal(damage, last_damage)
                quiet_rounds = quiet_rounds + _ROUNDS_BETWEEN_CHECKS if is_quiet else 0
                last_damage = damage
                is_enough = quiet_rounds * fights_left >= _STALEMATE_ROUNDS or quiet_rounds >= MAX_ROUNDS // 2
                if is_enough and quiet_rounds > self._model.rounds_to_spend:
                    self._result.stalemates += fights_left
                    break
            self._shrink_tables()
        self._record_combatants(np.flatnonzero(self._is_running))

    def _damage_hashes(self) -> IntArray:
        """Return a hash, for each fight, of the lasting damage to all its combatants."""
        combined = np.zeros(len(self._is_running), np.intp)
        for who, states in self._states.items():
            combined = combined * 31 + self._tables[who].damage_hashes(states)
        return combined

    def _count_standing(self, combatants: list[int]) -> NDArray[np.int16]:
        return sum((self._is_standing[who] for who in combatants), np.zeros(len(self._is_running), np.int16))

    def _standing_on_side_of(self, who: int) -> NDArray[np.int16]:
        return self._enemies_standing if who in self._enemies else self._party_standing

    def _advance(self, who: int, fights: IntArray, cells: IntArray) -> None:
        """Move the combatant to the cells' states, and stop each fight in which it is the last of its side to fall."""
        self._states[who][fights] = states = self._after_checks(self._tables[who], next_states(cells))
        fallen_in = fights.compress(self._tables[who].down.take(states))
        if len(fallen_in):
            fallen_in = fallen_in[self._is_standing[who][fallen_in]]
            self._is_standing[who][fallen_in] = False
            standing = self._standing_on_side_of(who)
            standing[fallen_in] -= 1
            self._is_running[fallen_in[standing[fallen_in] == 0]] = False

    def _after_checks(self, table: TransitionTable, states: IntArray) -> IntArray:
        while table.check_distributions and len(due := np.flatnonzero(table.check_class.take(states))):
            columns = self._sample(table.check_class.take(states[due]), table.check_distributions.__getitem__)
            states[due] = next_states(table.look_up(states[due], columns))
        return states

    def _sample(self, classes: IntArray, distribution_of: Callable[[int], Distribution]) -> IntArray:
        """Return a column for each of these classes, drawn from its distribution. Those of one class roll together."""
        if len(classes) and classes.min() == classes.max():
            return distribution_of(int(classes[0])).sample(self._rng, len(classes))
        order, columns = classes.argsort(kind="stable"), np.empty(len(classes), np.intp)
        for same in np.split(order, np.flatnonzero(np.diff(classes[order])) + 1) if len(classes) else ():
            columns[same] = distribution_of(int(classes[same[0]])).sample(self._rng, len(same))
        return columns

    def _apply_event(self, who: int, event: TurnEvent) -> None:
        table = self._tables[who]
        if table.is_irrelevant(event) or (not table.rolls_dice(event) and table.changes_nothing(event)):
            return
        fights = np.flatnonzero(self._is_running & self._is_standing[who])
        if table.some_linger:
            self._apply_event_if_down(who, event)
        self._advance(who, fights, self._roll_event(who, fights, event))

    def _roll_event(self, who: int, fights: IntArray, event: TurnEvent) -> IntArray:
        """Return the cell that the event leads to in each fight, rolling the dice of any ticks."""
        table, states = self._tables[who], self._states[who].take(fights)
        if not table.rolls_dice(event):
            return table.look_up_event(states, event)
        columns = self._sample(table.tick_class.take(states), partial(table.tick_distribution, event))
        return table.look_up(states, columns)

    def _apply_event_if_down(self, who: int, event: TurnEvent) -> None:
        """A tick, a refill, a rule or a check can kill one who is down, or bring it back."""
        table, states = self._tables[who], self._states[who]
        fights = np.flatnonzero(self._is_running & table.lingers.take(states))
        states[fights] = self._after_checks(table, next_states(self._roll_event(who, fights, event)))
        if len(risen_in := fights[~table.down[states[fights]]]):
            self._is_standing[who][risen_in] = True
            self._has_risen.setdefault(who, np.zeros(len(states), bool))[risen_in] = True
            self._standing_on_side_of(who)[risen_in] += 1

    def _restore_uses(self, who: int, event: TurnEvent) -> None:
        table = self._model.uses[who]
        states = table.after_event(self._uses[who], event)
        for attack, chance in table.recharges_at(event):
            states = np.where(self._rng.random(len(states)) < chance, table.after_recharge(states, attack), states)
        self._uses[who] = states

    def _act(self, who: int, round_: int, starting: tuple[int, ...]) -> None:
        sequences = self._model.choices[who].sequences
        if who not in self._uses:
            self._make_attacks(who, sequences[0], self._is_running, round_)
            return
        phases = self._tables[who].phase.take(self._states[who])
        actions = self._model.uses[who].actions(self._uses[who], phases, between_turns=bool(starting))
        if starting:
            actions[~(self._is_between_turns(who, starting) & self._model.has_arrived(who, round_))] = NO_ACTION
        for action, sequence in enumerate(sequences):
            if (takes_it := actions == action).any():
                self._make_attacks(who, sequence, takes_it, round_)

    def _is_between_turns(self, who: int, starting: tuple[int, ...]) -> NDArray[np.bool_]:
        """Return the fights in which this turn is played, and neither it nor the last one is the combatant's own."""
        is_played = np.zeros_like(self._is_running)
        for each in starting:  # the turn of a fallen enemy is skipped, and so is that of a dead friend
            table = self._tables[each]
            is_played |= ~(table.down if each in self._enemies else table.dead).take(self._states[each])
        is_between: NDArray[np.bool_] = is_played & ~self._had_last_turn[who] & (who not in starting)
        self._had_last_turn[who][is_played] = who in starting
        return is_between

    def _make_attacks(self, who: int, sequence: AttackSequence, acts: NDArray[np.bool_], round_: int) -> None:
        """Play one action, in the fights for which `acts` is true."""
        table, targets = self._tables[who], _Targets()
        for number, attack in enumerate(sequence):
            can_attack = acts & self._is_running & table.can_attack.take(self._states[who])
            targets = self._choose_targets(who, can_attack, targets, round_)
            for target, fights in targets.items():
                if number == 0 and who in self._uses:
                    self._uses[who][fights] = self._model.uses[who].after_paying(self._uses[who][fights], attack)
                self._hit(who, attack, target, fights)
                if not table.changes_nothing(_HAS_ATTACKED):
                    self._advance(who, fights, table.look_up_event(self._states[who].take(fights), _HAS_ATTACKED))

    def _choose_targets(self, who: int, can_attack: NDArray[np.bool_], previous: _Targets, round_: int) -> _Targets:
        """Keep the target of the action's previous attack where it still stands, and elsewhere follow the tactic."""
        model, request = self._model, self._model.request
        if model.fight.profiles[who].side.is_friendly:
            all_foes, foes_standing, tactic = model.enemies, self._enemies_standing, request.tactics.party
        else:
            all_foes, foes_standing, tactic = model.party, self._party_standing, request.tactics.enemies
        foes = [foe for foe in all_foes if model.has_arrived(foe, round_)]
        foes_to_skip = np.zeros(len(can_attack), np.int16)  # how many standing foes come before the target
        if tactic == "spread" and len(foes) > 1:
            if len(foes) < len(all_foes):
                foes_standing = self._count_standing(foes)
            foes_to_skip = (self._rng.random(len(can_attack), np.float32) * foes_standing).astype(np.int16)
        if previous:
            standing_before = np.zeros(len(can_attack), np.int16)
            for foe in foes:
                if foe in previous:
                    kept = previous[foe][self._is_standing[foe][previous[foe]]]
                    foes_to_skip[kept] = standing_before[kept]
                standing_before += self._is_standing[foe]
        targets = {}
        for foe in foes:
            fights = np.flatnonzero(can_attack & self._is_standing[foe] & (foes_to_skip == 0))
            if len(fights):
                targets[foe] = fights
            foes_to_skip -= self._is_standing[foe]
        return targets

    def _hit(self, attacker: int, attack: int, target: int, fights: IntArray) -> None:
        table, states = self._tables[target], self._states[target].take(fights)
        cells = table.look_up(states, self._roll_attack(attacker, attack, target, fights, states))
        self._advance(target, fights, cells)
        for index in range(1, len(table.retaliations)):  # index 0 stands for no retaliation
            affected = fights[retaliation_indexes(cells) == index]
            for condition in table.retaliations[index]:
                event, attacker_states = RetaliationEvent(condition, target), self._states[attacker][affected]
                self._advance(attacker, affected, self._tables[attacker].look_up_event(attacker_states, event))

    def _roll_attack(
        self, attacker: int, attack: int, target: int, fights: IntArray, target_states: IntArray
    ) -> IntArray:
        """Return a column of the target's table for each fight. Fights with the same classes roll together."""
        attacker_table, target_table = self._tables[attacker], self._tables[target]
        class_count, distribution = len(target_table.target_classes.examples), self._model.distribution
        if class_count == len(attacker_table.attacker_classes.examples) == 1:
            return distribution(attacker, attack, 0, target, 0).sample(self._rng, len(fights))
        attacker_classes = attacker_table.attacker_class.take(self._states[attacker].take(fights))
        return self._sample(
            attacker_classes * class_count + target_table.target_class.take(target_states),
            lambda pair: distribution(attacker, attack, pair // class_count, target, pair % class_count),
        )

    def _drop_finished_fights(self, round_: int) -> None:
        if self._is_running.all():
            return
        finished, running = np.flatnonzero(~self._is_running), np.flatnonzero(self._is_running)
        lost = int((self._party_standing[finished] == 0).sum())
        self._result.lost_in[round_] += lost
        self._result.won_in[round_] += len(finished) - lost
        self._record_combatants(finished)
        self._states = {who: states.take(running) for who, states in self._states.items()}
        self._uses = {who: states.take(running) for who, states in self._uses.items()}
        self._is_standing = {who: is_standing.take(running) for who, is_standing in self._is_standing.items()}
        self._party_standing, self._enemies_standing = self._party_standing[running], self._enemies_standing[running]
        self._had_last_turn = {who: had_it.take(running) for who, had_it in self._had_last_turn.items()}
        self._has_risen = {who: has_risen.take(running) for who, has_risen in self._has_risen.items()}
        self._is_running = self._is_running[running]

    def _record_combatants(self, fights: IntArray) -> None:
        """Add the state in which each combatant ends these fights to the result."""
        has_death = np.zeros(len(fights), bool)
        for who, combatant in self._result.combatants.items():
            table, count_by_state = self._tables[who], np.bincount(self._states[who].take(fights))
            states = np.flatnonzero(count_by_state)
            counts, values_by_gauge = count_by_state[states], table.gauge_values(states, list(combatant.left)).T
            combatant.times_down += int(counts @ table.down[states])
            if who in self._has_risen and not combatant.is_down_already:
                combatant.times_down += int((self._has_risen[who] & self._is_standing[who]).take(fights).sum())
            if combatant.times_dead is not None:
                combatant.times_dead += int(counts @ table.dead[states])
                if combatant.is_character and not combatant.is_dead_already:
                    has_death |= table.dead.take(self._states[who].take(fights))
            for left, values in zip(combatant.left.values(), values_by_gauge, strict=True):
                left.add(len(fights), float(counts @ values), float(counts @ values**2))
        self._result.with_a_death += int(has_death.sum())

    def _shrink_tables(self) -> None:
        for table in {table for table in self._tables.values() if table.is_too_large}:
            sharing = [who for who in self._tables if self._tables[who] is table]
            self._states.update(zip(sharing, table.shrink([self._states[who] for who in sharing]), strict=True))
