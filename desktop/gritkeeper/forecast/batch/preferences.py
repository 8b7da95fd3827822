"""Looks up, for each fight, which ranking of its actions a combatant follows there."""

from itertools import product

import numpy as np

from gritkeeper.forecast.attack_choice import KeptRankings, Ranking
from gritkeeper.forecast.batch.lineup import ENEMIES, PARTY, Lineup
from gritkeeper.forecast.engine.attack_ranking import AttackRanker
from gritkeeper.forecast.engine.distribution import IntArray
from gritkeeper.forecast.engine.model import ForecastModel


class Preferences:
    """A combatant's actions are ranked when it first acts, against the foes as the forecast starts."""

    def __init__(self, model: ForecastModel, lineup: Lineup) -> None:
        self._model, self._lineup = model, lineup
        self._rankers: dict[int, tuple[AttackRanker, IntArray]] = {}  # by the side attacked, with each row's kind
        self._numbers: dict[int, IntArray] = {}  # by row; a matrix by the target's kind and by how many an area catches

    def rankings(self, row: int, targets: IntArray, foe_counts: IntArray) -> IntArray | int:
        """Return the number that the ranking for each target has in the combatant's uses table."""
        if not self._model.choices[self._lineup.who[row]].needs_ranking:
            return 0
        _, kinds = self._ranker(self._lineup.foes_of(row))
        if row not in self._numbers:
            self._numbers[row] = self._rank(row)
        numbers = self._numbers[row]
        found: IntArray = numbers[kinds.take(targets), np.minimum(foe_counts, numbers.shape[1]) - 1]
        return found

    def _ranker(self, side: int) -> tuple[AttackRanker, IntArray]:
        if side not in self._rankers:
            model, tactics = self._model, self._model.request.tactics
            foes, attackers = (model.party, model.enemies) if side == PARTY else (model.enemies, model.party)
            is_focused = (tactics.party if side == ENEMIES else tactics.enemies) == "focus"
            ranker = AttackRanker(model, foes, len(attackers) if is_focused else len(attackers) // max(1, len(foes)))
            kinds = {table: number for number, table in enumerate(ranker.tried, 1)}
            self._rankers[side] = ranker, np.array([kinds.get(table, 0) for table in self._lineup.tables])
        return self._rankers[side]

    def to_keep(self) -> KeptRankings:
        """Return everyone's rankings, for another fight with the same combatants to follow."""
        return {
            (who, foe, count): tuple(sequence[0] for sequence in self._ranking(row, foe, count))
            for row, who in enumerate(self._lineup.who)
            if self._model.choices[who].needs_ranking
            for foe, count in product(self._foes(row), self._area_counts(row))
        }

    def _foes(self, row: int) -> list[int | None]:
        """Return None, which stands for any foe that is not tried, and then one of each kind that is."""
        ranker, _ = self._ranker(self._lineup.foes_of(row))
        return [None, *ranker.tried.values()]

    def _area_counts(self, row: int) -> range:
        model = self._model
        has_area = any(attack.aim == "area" for attack in model.choices[self._lineup.who[row]].used.values())
        most = min(model.request.tactics.area_targets, len(self._lineup.sides[self._lineup.foes_of(row)]))
        return range(1, most + 1 if has_area else 2)

    def _ranking(self, row: int, foe: int | None, area_count: int) -> Ranking:
        model, who = self._model, self._lineup.who[row]
        kept, sequences = model.request.kept_rankings, model.choices[who].sequences
        order = kept.get((who, foe, area_count)) or kept.get((who, None, area_count))
        if order and all(sequence[0] in order for sequence in sequences):
            return tuple(sorted(sequences, key=lambda sequence: order.index(sequence[0])))
        ranker, _ = self._ranker(self._lineup.foes_of(row))
        return ranker.ranking(who, None if foe is None else model.tables[foe], area_count)

    def _rank(self, row: int) -> IntArray:
        numbers: dict[Ranking, int] = {}
        matrix = [
            [numbers.setdefault(self._ranking(row, foe, count), len(numbers)) for count in self._area_counts(row)]
            for foe in self._foes(row)
        ]
        self._model.uses[self._lineup.who[row]].set_rankings(list(numbers))
        return np.array(matrix)
