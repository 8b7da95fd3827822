"""Looks up, for each fight, which ranking of its actions a combatant follows there."""

import numpy as np

from gritkeeper.forecast.attack_choice import Ranking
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
        ranker, kinds = self._ranker(self._lineup.foes_of(row))
        if row not in self._numbers:
            self._numbers[row] = self._rank(row, ranker)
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

    def _rank(self, row: int, ranker: AttackRanker) -> IntArray:
        model, who = self._model, self._lineup.who[row]
        has_area = any(attack.aim == "area" for attack in model.choices[who].used.values())
        most = min(model.request.tactics.area_targets, len(self._lineup.sides[self._lineup.foes_of(row)]))
        counts = range(1, most + 1 if has_area else 2)
        numbers: dict[Ranking, int] = {}
        matrix = [
            [numbers.setdefault(ranker.ranking(who, table, count), len(numbers)) for count in counts]
            for table in (None, *ranker.tried)
        ]
        model.uses[who].set_rankings(list(numbers))
        return np.array(matrix)
