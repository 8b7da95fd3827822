"""Exact odds for the party against one target, which does not attack back.

The state is a probability distribution: a list of possibilities, each with the target's state and its chance. An attack
pairs every possibility with every outcome of the attack, and those that become equal are merged. Nobody hits the
attackers, and retaliations are ignored, so only a recharge, a check or a tick's dice can put an attacker in several
states. Allies do not attack, unless they are companions. The target's first fall is final.

If that is too much work, the same code runs as a simulation: each possibility is then one fight, and draws one outcome.
Where even those fights seldom meet the same state, as with huge dice, some of them are dropped as they go.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from gritkeeper.domain.ruleset.gauges import PipsGauge
from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.attack_choice import AttackSequence
from gritkeeper.forecast.engine.attack_ranking import rank_against_one
from gritkeeper.forecast.engine.distribution import Distribution, IntArray
from gritkeeper.forecast.engine.events import TurnEvent
from gritkeeper.forecast.engine.model import ForecastModel
from gritkeeper.forecast.engine.possibilities import Possibilities, Variable
from gritkeeper.forecast.engine.sample_size import MAX_FIGHTS, SampleSize
from gritkeeper.forecast.engine.transitions import OverBudgetError, breakthroughs, next_states
from gritkeeper.forecast.engine.uses_table import NO_ACTION
from gritkeeper.forecast.report.left_out import left_out_warnings
from gritkeeper.forecast.report.warnings import futile_attack_warnings, list_names, no_attack_warnings
from gritkeeper.forecast.request import MAX_ROUNDS, ForecastRequest
from gritkeeper.forecast.results import OneTargetResult, gauge_labels

_MAX_RESOLVE_CALLS = 40_000
_MAX_PAIRS = 1_000_000  # of a possibility and an outcome, in one attack: about 80 MB
_MAX_POSSIBILITIES = 100_000
_NEGLIGIBLE_CHANCE = 1e-12
_STALEMATE_ROUNDS = 5  # with no new damage
_HAS_ATTACKED = TurnEvent("has attacked")
_SKIPPED = 1 << 30  # takes the place of a class of states, for a combatant that takes no part in a step


def against_one_target(
    request: ForecastRequest, target: int, budget: int = _MAX_RESOLVE_CALLS
) -> Iterator[OneTargetResult | None]:
    """Yield None between actions, and then the result. Past a limit, such as `budget` resolves, it simulates."""
    model = ForecastModel(request)
    if target not in model.lineup:
        raise Refusal(f"{model.name(target)} is out of the fight.")
    if target in model.hazards:
        raise Refusal(f"{model.name(target)} is a hazard, and has no health.")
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
        self._attackers = [who for who in sorted(model.party) if who != target and self._is_with_party(who)]
        attackers: dict[Variable, IntArray] = {
            ("state", who): np.array([model.start_state(who)]) for who in self._attackers
        }
        attackers |= {("uses", who): np.zeros(1, np.intp) for who in self._attackers if who in model.uses}
        rank_against_one(model, self._attackers, target)
        self._sample_size = SampleSize(self._table.solo)
        count = MAX_FIGHTS if rng else 1
        states = np.full(count, model.start_state(target))
        self._now = Possibilities(states, np.zeros(count, np.intp), np.full(count, 1 / count), attackers)
        self._dropped_values: NDArray[np.float64] | float = 0.0  # what dropped possibilities add to each gauge's mean

    def _is_with_party(self, who: int) -> bool:
        fight = self._model.fight
        leader = fight.profiles.get(fight.participants[who].leader or who)
        return fight.profiles[who].side.is_party or bool(leader and leader.side.is_party)

    def run(self) -> Iterator[OneTargetResult | None]:
        model, table, result = self._model, self._table, self._empty_result()
        quiet_rounds, last_damage = 0, None
        for round_, steps in islice(model.rounds(), MAX_ROUNDS):
            for who, event, starting in steps:
                if not starting:
                    self._take_step(who, event, round_)
                if model.memory.is_full:
                    self._shrink_tables()
                if not event:
                    yield None
            self._finish_round(result)
            if self._now.chances.sum() < _NEGLIGIBLE_CHANCE:
                break
            damage = self._damage_distribution()
            quiet_rounds = quiet_rounds + 1 if damage == last_damage and round_ >= model.steady_round else 0
            last_damage = damage
            is_enough_evidence = not self._rng or len(self._now.states) * quiet_rounds >= MAX_FIGHTS
            if quiet_rounds >= _STALEMATE_ROUNDS + model.rounds_to_spend and is_enough_evidence:
                result.cannot_end = True
                break
        table.budget, result.fights = None, self._sample_size.fights if self._rng else None
        result.guesses, result.warnings = list(model.guesses), [*self._warnings(), *model.warnings]
        result.left_out = list(left_out_warnings(model, [*self._attackers, self._target], is_whole_fight=False))
        result.warnings += result.left_out
        yield result

    def _empty_result(self) -> OneTargetResult:
        model, start = self._model, self._model.start_state(self._target)
        result = OneTargetResult(model.name(self._target), model.fight.turn.round, None)
        result.is_down_already = model.starts_down(self._target)
        result.labels = gauge_labels(self._table.depletable_gauges(start))
        for gauge in self._table.depletable_gauges(start):
            result.gauges[gauge.id], result.left_after_round[gauge.id] = gauge, []
        if any(isinstance(gauge, PipsGauge) and (gauge.full or gauge.next_full) for gauge in self._table.gauges(start)):
            result.breakthrough_in_round = []
        return result

    def _finish_round(self, result: OneTargetResult) -> None:
        """Add this round's figures to the result, and drop the possibilities in which the target is down."""
        now = self._now
        down = self._table.down[now.states]
        weighted_values = now.chances[:, None] * self._table.gauge_values(now.states, list(result.gauges))
        result.down_in_round.append(float(now.chances[down].sum()))
        if result.breakthrough_in_round is not None:
            result.breakthrough_in_round.append(float(now.chances @ now.had_breakthrough))
        for gauge_id, mean in zip(result.gauges, weighted_values.sum(0) + self._dropped_values, strict=True):
            result.left_after_round[gauge_id].append(float(mean))
        self._dropped_values += weighted_values[down].sum(0)
        self._now = now._replace(had_breakthrough=np.zeros_like(now.states)).take(np.flatnonzero(~down))

    def _damage_distribution(self) -> tuple[list[int], list[float]]:
        """Return a value that stays the same from round to round while no lasting damage is done."""
        hashes, inverse = np.unique(self._table.damage_hashes(self._now.states), return_inverse=True)
        return hashes.tolist(), np.bincount(inverse, self._now.chances).round(13).tolist()

    def _warnings(self) -> Iterator[str]:
        model, attackers = self._model, self._attackers
        if all(map(model.starts_down, attackers)):
            yield "No member of the party is standing to attack it."
        yield from no_attack_warnings(model, attackers, is_whole_fight=False)
        if allies := [who for who in model.party if who not in (*attackers, self._target)]:
            yield f"Allies are left out: {list_names(model, allies)}."
        yield from futile_attack_warnings(model, attackers, [self._target])

    def _shrink_tables(self) -> None:
        now, tables = self._now, self._model.tables
        states = {self._target: now.states} | {who: now.attackers["state", who] for who in self._attackers}
        for table in {tables[who] for who in states}:
            sharing = [who for who in states if tables[who] is table]
            states.update(zip(sharing, table.shrink([states[who] for who in sharing]), strict=True))
        self._model.memory.require_room()
        renumbered: dict[Variable, IntArray] = {("state", who): states[who] for who in self._attackers}
        self._now = now._replace(states=states[self._target], attackers=now.attackers | renumbered)

    def _take_step(self, who: int, event: TurnEvent | None, round_: int) -> None:
        if who == self._target and event:
            self._apply_to_target(event)
        elif who in self._attackers and event:
            self._apply_to_attacker(who, event)
            if who in self._model.uses:
                self._restore_uses(who, event)
        elif who in self._attackers and self._model.has_arrived(self._target, round_):
            self._act(who)

    def _apply_to_target(self, event: TurnEvent) -> None:
        table, now, parts = self._table, self._now, []
        if table.is_irrelevant(event):
            return
        tick_classes = table.tick_class[now.states] if table.rolls_dice(event) else 0
        for tick_class, part in now.split(np.where(table.down[now.states], _SKIPPED, tick_classes)):
            if tick_class == _SKIPPED:
                parts.append(part)
            elif tick_class:
                parts.append(self._roll(part, self._target, table.tick_distribution(event, tick_class)))
            else:
                parts.append(self._advance(part, table.column_of(event)))
        self._now = self._after_checks(self._join(parts), self._target)

    def _apply_to_attacker(self, who: int, event: TurnEvent) -> None:
        table, now, parts = self._model.tables[who], self._now, []
        if table.is_irrelevant(event):
            return
        if not table.rolls_dice(event):
            self._now = self._after_checks(self._after_event(now, who, event), who)
            return
        for tick_class, part in now.split(table.tick_class[now.attackers["state", who]]):
            parts.append(self._roll(part, who, table.tick_distribution(event, tick_class)))
        self._now = self._after_checks(self._join(parts), who)

    def _after_checks(self, now: Possibilities, who: int) -> Possibilities:
        table = self._model.tables[who]
        while table.check_distributions:
            classes = table.check_class[now.states if who == self._target else now.attackers["state", who]]
            if not classes.any():
                break
            odds = table.check_distributions
            now = self._join([self._roll(part, who, odds[each]) if each else part for each, part in now.split(classes)])
        return now

    def _roll(self, before: Possibilities, who: int, odds: Distribution) -> Possibilities:
        """Take the target or an attacker through one of these columns of its table."""
        branches, columns = self._branch(before, odds)
        if who == self._target:
            return self._advance(branches, columns)
        cells = self._model.tables[who].look_up(branches.in_each(("state", who)), columns)
        return branches.with_values(("state", who), next_states(cells))

    def _after_event(self, part: Possibilities, who: int, event: TurnEvent) -> Possibilities:
        cells = self._model.tables[who].look_up_event(part.attackers["state", who], event)
        return part.with_values(("state", who), next_states(cells))

    def _restore_uses(self, who: int, event: TurnEvent) -> None:
        table, now = self._model.uses[who], self._now
        now = now.with_values(("uses", who), table.after_event(now.attackers["uses", who], event))
        for attack, chance in table.recharges_at(event):
            now, succeeds = self._branch(now, Distribution([0, 1], [1 - chance, chance]))
            states = now.in_each(("uses", who))
            states = np.where(succeeds, table.after_recharge(states, attack), states)
            now = self._join([now.with_values(("uses", who), states)])
        self._now = now

    def _act(self, who: int) -> None:
        now, sequences, parts = self._now, self._model.choices[who].sequences, []
        if who not in self._model.uses:
            self._now = self._make_attacks(now, who, sequences[0])
            return
        table, uses, states = self._model.tables[who], self._model.uses[who], now.attackers["state", who]
        actions = uses.actions(now.attackers["uses", who], table.phase[states])
        for action, part in now.split(np.where(table.can_attack[states], actions, NO_ACTION)):
            if action == NO_ACTION:
                parts.append(part)
            else:
                paid = uses.after_paying(part.attackers["uses", who], sequences[action][0])
                parts.append(self._make_attacks(part.with_values(("uses", who), paid), who, sequences[action]))
        self._now = self._join(parts)

    def _make_attacks(self, before: Possibilities, who: int, sequence: AttackSequence) -> Possibilities:
        table, now = self._model.tables[who], before
        for attack in sequence:
            states, parts = now.attackers["state", who], []
            classes = np.where(table.can_attack[states], table.attacker_class[states], _SKIPPED)
            for attacker_class, part in now.split(classes):
                if attacker_class == _SKIPPED:
                    parts.append(part)
                else:
                    parts += self._attack(self._after_event(part, who, _HAS_ATTACKED), who, attack, attacker_class)
            now = self._after_checks(self._join(parts), self._target)
        return now

    def _attack(self, before: Possibilities, who: int, attack: int, attacker_class: int) -> Iterator[Possibilities]:
        target_classes = np.where(self._table.down[before.states], _SKIPPED, self._table.target_class[before.states])
        for target_class, part in before.split(target_classes):
            if target_class == _SKIPPED:
                yield part
            else:
                odds = self._model.distribution(who, attack, attacker_class, self._target, target_class)
                yield self._roll(part, self._target, odds)

    def _branch(self, before: Possibilities, odds: Distribution) -> tuple[Possibilities, IntArray]:
        """Pair each possibility with every column, or in a simulation with one. Return the two halves of the pairs."""
        count = len(before.states)
        if self._rng:
            return before, odds.sample(self._rng, count)
        if count * len(odds.columns) > _MAX_PAIRS:
            raise OverBudgetError
        return before.repeat(odds.chances), np.tile(odds.columns, count)

    def _advance(self, before: Possibilities, columns: IntArray | int) -> Possibilities:
        cells = self._table.look_up(before.states, columns)
        return before._replace(
            states=next_states(cells), had_breakthrough=breakthroughs(cells) | before.had_breakthrough
        )

    def _join(self, parts: list[Possibilities]) -> Possibilities:
        joined = Possibilities.join(parts)
        if self._rng:
            return joined.thinned(self._sample_size.after_step(), self._rng)
        merged = joined.merged()
        if len(merged.states) > _MAX_POSSIBILITIES:
            raise OverBudgetError
        return merged
