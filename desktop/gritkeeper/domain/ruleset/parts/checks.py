"""The part of a ruleset that says how a combatant makes a check: a roll that is no attack and no defence."""

from typing import Generic, NamedTuple

from gritkeeper.domain.damage.roll_spec import RollSpec
from gritkeeper.domain.ruleset.actions import HouseT, PoolsT, StatsT, Target


class Check(NamedTuple):
    name: str  # such as "DEX save"
    roll: RollSpec | None = None  # None if the game does not publish its dice, so that the GM enters the result
    note: str = ""  # for the GM: how the dice come about


class Checks(Generic[HouseT, StatsT, PoolsT]):
    """By default there is one check, with no dice, which succeeds if it reaches the difficulty."""

    difficulty_label = "Difficulty"
    verdicts: tuple[str, ...] = ()  # if the game does not publish how a result is judged, the GM picks one of these

    def __init__(self, house: HouseT) -> None:
        self.house = house

    def skills(self, target: Target[StatsT, PoolsT]) -> list[str]:
        """Return the names of the skills, any one of which may be added to a check."""
        return []

    def options(self, target: Target[StatsT, PoolsT], skill: str = "") -> list[Check]:
        return [Check("Check")]

    def verdict(self, result: int, difficulty: int) -> str:
        return "success" if result >= difficulty else "failure"
