"""What the GM wants of a fight, and how far a forecast is from that."""

from typing import NamedTuple

from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.names import base_name
from gritkeeper.forecast.dials.dial import Dial
from gritkeeper.forecast.report.outlook import Outlook

FAR = 30.0  # the gap of a fight whose length means nothing
_MIN_WINS_FOR_A_LENGTH = 0.05  # rarer wins are short only because they are lucky


class Lock(NamedTuple):
    """Names a stat that no proposal may change. It still fits after the stat, or the size of its group, has changed."""

    name: str
    label: str

    @classmethod
    def of(cls, fight: Fight, stat: Dial) -> "Lock":
        return cls(cls.name_of(fight, stat.members[0]), stat.label)

    @staticmethod
    def name_of(fight: Fight, who: int) -> str:
        return base_name(fight.profiles[who].name)

    def __str__(self) -> str:
        return f"{self.name}: {self.label}"


class Aim(NamedTuple):
    """A gap is positive if the enemies are too tough. It is scaled so that from -1 to 1 is near enough."""

    last_round: int | None = None  # the mean round in which the party wins
    wins: float | None = None
    first_round: int = 1

    def length_gap(self, outlook: Outlook) -> float:
        if self.last_round is None:
            return 0
        if outlook.wins < _MIN_WINS_FOR_A_LENGTH:
            return FAR
        tolerance = max(0.5, (self.last_round - self.first_round + 1) / 12)
        return (outlook.winning_round - self.last_round) / tolerance

    def win_gap(self, outlook: Outlook) -> float:
        if self.wins is None:
            return 0
        tolerance = min(0.04, max(0.01, (1 - self.wins) / 2))  # 90% and 99% differ more than 50% and 59% do
        return (self.wins - outlook.wins) / tolerance

    def miss(self, outlook: Outlook) -> float:
        return max(abs(self.length_gap(outlook)), abs(self.win_gap(outlook)))

    def is_met_by(self, outlook: Outlook) -> bool:
        return self.miss(outlook) <= 1
