"""Exact odds for the party against one target, which does not attack back.

The target is a probability distribution: an array of its possible states, and an array of their chances. An attack
pairs every state with every outcome of the attack, and entries that reach the same state are merged. Nobody hits the
attackers, and retaliations are ignored, so each of them is in only one state at a time. Allies do not attack.

If that is too much work, the same code runs as a simulation: each entry is then one fight, and draws one outcome.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from gritkeeper.domain.ruleset.gauges import PipsGauge
from gritkeeper.forecast.engine.model import ForecastModel
from gritkeeper.forecast.engine.solo_combatant import TurnEvent
from gritkeeper.forecast.engine.transitions import IntArray, OverBudgetError, breakthroughs, next_states
from gritkeeper.forecast.report.warnings import futile_attack_warnings, list_names, no_attack_warnings
from gritkeeper.forecast.request import MAX_ROUNDS, ForecastRequest
from gritkeeper.forecast.results import OneTargetResult

_MAX_RESOLVE_CALLS = 40_000
_MAX_PAIRS = 4_000_000  # of a state and an outcome, in one attack
_FALLBACK_FIGHTS = 20_000
_NEGLIGIBLE_CHANCE = 1e-12
_STALEMATE_ROUNDS = 5  # with no new damage


def against_one_target(
    request: ForecastRequest, target: int, budget: int = _MAX_RESOLVE_CALLS
) -> Iterator[OneTargetResult | None]:
    """Yield None between rounds, and then the result. Past `budget` calls to `resolve`, or _MAX_PAIRS, it simulates."""
    model = ForecastModel(request)
    try:
        model.tables[target].budget = budget
        yield from _TargetDistribution(model, target, rng=None).run()
    except OverBudgetError:
        model.tables[target].budget = None
        yield from _TargetDistribution(model, target, np.random.default_rng(request.seed)).run()


class _TargetDistribution:
    """The target's possible states, with their chances. It is exact if `rng` is None, and simulated otherwise."""

    def __init__(self, model: ForecastModel, target: int, rng: np.random.Generator | None) -> None:
        self._model, self._target, self._table, self._rng = model, target, model.tables[target], rng
        party = (who for who, profile in model.fight.profiles.items() if profile.side.is_party and who != target)
        self._attacker_states = {who: np.array([model.start_state(who)]) for who in party}  # one state in each array
        entries = _FALLBACK_FIGHTS if rng else 1
        self._states: IntArray = np.full(entries, model.start_state(target))
        self._chances: NDArray[np.float64] = np.full(entries, 1 / entries)
        self._had_breakthrough: IntArray = np.zeros(entries, np.intp)  # in this round, as 1 or 0
        self._dropped_values: NDArray[np.float64] | float = 0.0  # what dropped entries add to each gauge's mean

    def run(self) -> Iterator[OneTargetResult | None]:
        model, table, result = self._model, self._table, self._empty_result()
        quiet_rounds, last_damage = 0, None
        for round_, steps in islice(model.rounds(), MAX_ROUNDS):
            for who, event in steps:
                self._take_step(who, event, round_)
            self._finish_round(result)
            if self._chances.sum() < _NEGLIGIBLE_CHANCE:
                break
            damage = self._damage_distribution()
            quiet_rounds = quiet_rounds + 1 if damage == last_damage and round_ >= model.steady_round else 0
            last_damage = damage
            is_enough_evidence = not self._rng or len(self._states) * quiet_rounds >= _FALLBACK_FIGHTS
            if quiet_rounds >= _STALEMATE_ROUNDS and is_enough_evidence:
                result.cannot_end = True
                break
            if self._rng and table.is_too_large:
                self._shrink_table()
            yield None
        table.budget = None
        result.guesses, result.warnings = list(model.guesses), [*self._warnings(), *model.warnings]
        yield result

    def _empty_result(self) -> OneTargetResult:
        model, start = self._model, self._model.start_state(self._target)
        fights = _FALLBACK_FIGHTS if self._rng else None
        result = OneTargetResult(model.name(self._target), model.fight.turn.round, fights)
        result.is_down_already = model.starts_down(self._target)
        for gauge in self._table.depletable_gauges(start):
            result.full[gauge.id], result.layers[gauge.id] = gauge.full, gauge.layer
            result.left_after_round[gauge.id] = []
        if any(isinstance(gauge, PipsGauge) and (gauge.full or gauge.next_full) for gauge in self._table.gauges(start)):
            result.breakthrough_in_round = []
        return result

    def _finish_round(self, result: OneTargetResult) -> None:
        """Add this round's figures to the result, and drop the entries in which the target is down."""
        down = self._table.down[self._states]
        weighted_values = self._chances[:, None] * self._table.gauge_values(self._states, list(result.full))
        result.down_in_round.append(float(self._chances[down].sum()))
        if result.breakthrough_in_round is not None:
            result.breakthrough_in_round.append(float(self._chances @ self._had_breakthrough))
        for gauge_id, mean in zip(result.full, weighted_values.sum(0) + self._dropped_values, strict=True):
            result.left_after_round[gauge_id].append(float(mean))
        self._dropped_values += weighted_values[down].sum(0)
        self._states, self._chances = self._states[~down], self._chances[~down]
        self._had_breakthrough = np.zeros(len(self._states), np.intp)

    def _damage_distribution(self) -> tuple[list[int], list[float]]:
        """Return a value that stays the same from round to round while no lasting damage is done."""
        hashes, inverse = np.unique(self._table.damage_hashes(self._states), return_inverse=True)
        return hashes.tolist(), np.bincount(inverse, self._chances).round(13).tolist()

    def _warnings(self) -> Iterator[str]:
        model, attackers = self._model, list(self._attacker_states)
        if all(map(model.starts_down, attackers)):
            yield "No member of the party is standing to attack it."
        yield from no_attack_warnings(model, attackers)
        if allies := [who for who in model.party if who not in (*attackers, self._target)]:
            yield f"Allies are left out: {list_names(model, allies)}."
        yield from futile_attack_warnings(model, attackers, [self._target])

    def _shrink_table(self) -> None:
        sharing = [who for who in self._attacker_states if self._model.tables[who] is self._table]
        self._states, *renumbered = self._table.shrink([self._states, *(self._attacker_states[who] for who in sharing)])
        self._attacker_states.update(zip(sharing, renumbered, strict=True))

    def _take_step(self, who: int, event: TurnEvent | None, round_: int) -> None:
        if who == self._target and event:
            standing = np.flatnonzero(~self._table.down[self._states])
            self._advance(standing, self._table.look_up_event(self._states[standing], event), self._chances[standing])
        elif who in self._attacker_states:
            table, states = self._model.tables[who], self._attacker_states[who]
            if event is None:
                if not (table.can_attack[states.item()] and self._model.has_arrived(self._target, round_)):
                    return
                self._attack(who, int(table.roll_class[states.item()]))
                event = TurnEvent("has attacked")
            self._attacker_states[who] = next_states(table.look_up_event(states, event))

    def _attack(self, who: int, attacker_class: int) -> None:
        standing, target_classes = ~self._table.down[self._states], self._table.roll_class[self._states]
        all_entries, all_cells, all_chances = [], [], []
        for target_class in np.unique(target_classes[standing]).tolist():
            attack = self._model.distribution(who, attacker_class, self._target, target_class)
            entries = np.flatnonzero(standing & (target_classes == target_class))
            if self._rng:
                columns, chances = attack.sample(self._rng, len(entries)), self._chances[entries]
            elif len(entries) * len(attack.columns) > _MAX_PAIRS:
                raise OverBudgetError
            else:  # every entry with every outcome
                columns = np.tile(attack.columns, len(entries))
                chances = np.outer(self._chances[entries], attack.chances).ravel()
                entries = entries.repeat(len(attack.columns))
            all_entries.append(entries)
            all_cells.append(self._table.look_up(self._states[entries], columns))
            all_chances.append(chances)
        if all_entries:
            self._advance(np.concatenate(all_entries), np.concatenate(all_cells), np.concatenate(all_chances))

    def _advance(self, entries: IntArray, cells: IntArray, chances: NDArray[np.float64]) -> None:
        """Replace the standing entries: `entries[i]` leads to `cells[i]`, with `chances[i]`. Those down stay."""
        down = self._table.down[self._states]
        states = np.concatenate([next_states(cells), self._states[down]])
        had_breakthrough = breakthroughs(cells) | self._had_breakthrough[entries]
        had_breakthrough = np.concatenate([had_breakthrough, self._had_breakthrough[down]])
        chances = np.concatenate([chances, self._chances[down]])
        if not self._rng:  # merge equal entries, by packing the two parts of each into one key
            chance_by_key = np.bincount(states << 1 | had_breakthrough, chances).astype(float)
            keys = np.flatnonzero(chance_by_key)
            states, had_breakthrough, chances = keys >> 1, keys & 1, chance_by_key[keys]
        self._states, self._had_breakthrough, self._chances = states, had_breakthrough, chances
