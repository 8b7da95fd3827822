"""Keeps the outcomes of attacks, so that each set is listed only once."""

from collections import defaultdict
from collections.abc import Hashable

from gritkeeper.forecast.rolls.attack_outcomes import AttackOutcomes, JudgedRolls


class OutcomeCache:
    """Many states call for the same rolls. One of these must serve only one attacker, attack, target and choice."""

    def __init__(self) -> None:
        self.outcomes: dict[str, AttackOutcomes] = {}
        self.judged: dict[str, dict[tuple[str, str], JudgedRolls]] = {}


class KnownOdds:
    """The outcomes of the attacks of one forecast, or of a series. `ForecastModel.odds` makes the keys."""

    def __init__(self) -> None:
        self.outcomes: dict[Hashable, AttackOutcomes] = {}
        self.caches = defaultdict[Hashable, OutcomeCache](OutcomeCache)
        self.count = 0  # of the single outcomes in them all
        self._numbers: dict[Hashable, int] = {}

    def number_of(self, key: Hashable) -> int:
        """Return a number to stand for a key that is slow to hash."""
        return self._numbers.setdefault(key, len(self._numbers))
