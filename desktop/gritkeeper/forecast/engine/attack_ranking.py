"""The tactic of the best ability: ranks a combatant's actions by what each does to the foes that it faces.

An action is tried on a foe by the game's own rules, so whatever the game has counts: the roll to hit, saves, armor,
resistances, a meter, erosion and ticks. It is used a few times running, on a fixed and even spread of dice, and its
score is how much health the foe has lost after each use. So an action that drops the foe sooner scores more.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cache
from math import ceil

import numpy as np
from numpy.typing import NDArray

from gritkeeper.domain.ruleset.gauges import BoxesGauge
from gritkeeper.forecast.attack_choice import AttackChoice, AttackSequence, Ranking
from gritkeeper.forecast.engine.distribution import IntArray
from gritkeeper.forecast.engine.look_ahead import after_a_round, health_of
from gritkeeper.forecast.engine.model import ForecastModel
from gritkeeper.forecast.engine.transitions import TransitionTable, next_states

_TRIALS, _USES = 40, 4
_MAX_FOES_TRIED = 6  # different ones; against any other, an action is taken to do its average against these
_ARMOR_WEIGHT = 0.1  # of a point of armor against one of health; it decides only while nothing gets through
_LIMITED_WEIGHT = 0.95  # so that nothing is spent on an action that is hardly better than a free one

_Scores = dict[AttackSequence, float]


@cache
def _points(use: int, attack: int) -> NDArray[np.float64]:
    """Return a number from 0 to 1 for each trial. They are evenly spaced, and shuffled anew for each attack."""
    return (np.random.default_rng([use, attack]).permutation(_TRIALS) + 0.5) / _TRIALS


class AttackRanker:
    """Ranks actions against one side, as it stands at the start of the forecast."""

    def __init__(self, model: ForecastModel, foes: Sequence[int], attackers_per_foe: int) -> None:
        """`attackers_per_foe` is how many actions a foe meets between two turns of its own."""
        self._model, self._uses_per_round = model, max(1, min(_USES, attackers_per_foe))
        self._healths: dict[tuple[TransitionTable, int], float] = {}
        self._scores: dict[Hashable, float] = {}
        standing = [who for who in foes if not model.starts_down(who)]
        self._counts = Counter(model.tables[who] for who in standing)
        by_health = sorted(standing, key=lambda who: self._health(model.tables[who], model.start_state(who)))
        kinds = sorted({model.tables[who]: who for who in by_health}.values(), key=self._full_health)
        if len(kinds) > _MAX_FOES_TRIED:
            kinds = [kinds[step * (len(kinds) - 1) // (_MAX_FOES_TRIED - 1)] for step in range(_MAX_FOES_TRIED)]
        self.tried = {model.tables[who]: who for who in kinds}  # the healthiest of each kind

    def ranking(self, by: int, foe_table: TransitionTable | None, area_targets: int) -> Ranking:
        """Return the combatant's actions from the best, when its target has this table and an area catches so many."""
        choice = self._model.choices[by]
        self._healths.clear()  # the tables may have numbered their states anew
        scores = {each: self._score_with_area(by, each, foe_table, area_targets) for each in choice.sequences}
        scores = {each: max(score, _score_as_build_up(choice, each, scores)) for each, score in scores.items()}

        def merit(sequence: AttackSequence) -> tuple[float, int]:
            weight = _LIMITED_WEIGHT if choice.attacks[sequence[0]].is_limited else 1
            return round(weight * scores[sequence], 6), choice.strength(sequence)

        return tuple(sorted(choice.sequences, key=merit, reverse=True))

    def _full_health(self, who: int) -> int:
        return self._model.tables[who].solo.ruleset.full_health(self._model.fight.profiles[who])

    def _score_with_area(
        self, by: int, sequence: AttackSequence, foe_table: TransitionTable | None, area_targets: int
    ) -> float:
        in_area = tuple(index for index in sequence if self._model.choices[by].attacks[index].aim == "area")
        on_others = (area_targets - 1) * self._mean_score(by, in_area) if in_area and area_targets > 1 else 0
        if foe_table in self.tried:
            return self._score(by, sequence, self.tried[foe_table]) + on_others
        return self._mean_score(by, sequence) + on_others

    def _mean_score(self, by: int, sequence: AttackSequence) -> float:
        total = sum(self._counts[table] * self._score(by, sequence, foe) for table, foe in self.tried.items())
        return total / max(1, sum(self._counts[table] for table in self.tried))

    def _score(self, by: int, sequence: AttackSequence, foe: int) -> float:
        model, attacker_class = self._model, self._attacker_class(by)
        key = tuple(model.attack_key(by, index) for index in sequence), model.tables[by], attacker_class, foe
        if key not in self._scores:
            self._scores[key] = self._try_out(by, attacker_class, sequence, foe)
        return self._scores[key]

    def _attacker_class(self, by: int) -> int:
        """One who starts down, and so has no class, is taken as it is when unhurt."""
        table, state = self._model.tables[by], self._model.start_state(by)
        if table.down[state]:
            state = table.number_of((table.solo.ruleset.initial_pools(self._model.fight.profiles[by].stats), (), ()))
        return int(table.attacker_class[state])

    def _try_out(self, by: int, attacker_class: int, sequence: AttackSequence, foe: int) -> float:
        table, states = self._model.tables[foe], np.full(_TRIALS, self._model.start_state(foe))
        at_start, score = self._mean_health(table, states), 0.0
        for use in range(1, _USES + 1):
            for number, attack in enumerate(sequence):
                classes = np.where(table.down[states], -1, table.target_class[states])
                for target_class in sorted(set(classes.tolist()) - {-1}):
                    trials = np.flatnonzero(classes == target_class)
                    odds = self._model.distribution(by, attack, attacker_class, foe, target_class)
                    columns = odds.pick(_points(use, number)[trials])
                    states[trials] = next_states(table.look_up(states[trials], columns))
            if use % self._uses_per_round == 0 or use == _USES:
                states = np.array(after_a_round(table, states.tolist()))
            score += at_start - self._mean_health(table, states)
        return score

    def _mean_health(self, table: TransitionTable, states: IntArray) -> float:
        return sum(self._health(table, state) for state in states.tolist()) / len(states)

    def _health(self, table: TransitionTable, state: int) -> float:
        """Return the share of its health that it has left, with its temporary health and a little for its armor."""
        if (table, state) not in self._healths:
            target = table.solo.as_target(table.states[state])
            armor = sum(
                gauge.full - gauge.value if isinstance(gauge, BoxesGauge) and gauge.counts_harm else gauge.value
                for gauge in table.depletable_gauges(state)
                if gauge.layer != "health"
            )
            extra = (target.pools.temp + _ARMOR_WEIGHT * armor) / max(1, table.solo.ruleset.max_health(target))
            self._healths[table, state] = 0 if table.down[state] else health_of(table, state) + extra
        return self._healths[table, state]


def _score_as_build_up(choice: AttackChoice, sequence: AttackSequence, scores: _Scores) -> float:
    """Return the mean score of the turns that an action takes to fill a counter, and of the one that spends it."""
    builder, best = choice.attacks[sequence[0]], 0.0
    for other, score in scores.items():
        spender = choice.attacks[other[0]]
        if builder.counter and builder.cost < 0 < spender.cost and spender.counter.lower() == builder.counter.lower():
            turns = ceil(spender.cost / -builder.cost)
            best = max(best, (turns * scores[sequence] + score) / (turns + 1))
    return best


def rank_against_one(model: ForecastModel, attackers: Sequence[int], target: int) -> None:
    """Have each attacker take its best action against this target, where nobody else can be attacked."""
    if choosing := [who for who in attackers if who in model.uses and model.choices[who].needs_ranking]:
        ranker = AttackRanker(model, [target], len(attackers))
        for who in choosing:
            model.uses[who].set_rankings([ranker.ranking(who, model.tables[target], 1)])
