"""What a forecast answers. Intervals are of 95%. None of it needs numpy, so the window can take it as it is."""

from collections import Counter
from dataclasses import dataclass, field
from math import sqrt
from typing import NamedTuple

from gritkeeper.domain.profile import Side

_Z = 1.959964


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @classmethod
    def of_share(cls, count: int, among: int) -> "Estimate":
        """Wilson's interval, which holds near 0 and 1 too."""
        share, spread = count / among, _Z**2 / among
        middle, half = share + spread / 2, _Z * sqrt(share * (1 - share) / among + spread / (4 * among))
        return cls(
            share,
            max(0.0, min(share, (middle - half) / (1 + spread))),
            min(1.0, max(share, (middle + half) / (1 + spread))),
        )


@dataclass
class Sums:
    count: int = 0
    total: float = 0
    squares: float = 0

    def add(self, count: int, total: float, squares: float) -> None:
        self.count, self.total, self.squares = self.count + count, self.total + total, self.squares + squares

    @property
    def mean(self) -> Estimate:
        mean = self.total / max(1, self.count)
        half = _Z * sqrt(max(0.0, self.squares - mean * self.total) / max(1, self.count - 1) / max(1, self.count))
        return Estimate(mean, mean - half, mean + half)


@dataclass
class Fate:
    """One combatant's."""

    name: str
    side: Side
    full: dict[str, int]
    is_down_already: bool
    downs: int = 0
    left: dict[str, Sums] = field(default_factory=dict)


@dataclass
class SimulationResult:
    """Rounds are numbered as at the table, so those of a running fight go on from the present one."""

    first_round: int
    fates: dict[int, Fate]
    fights: int = 0
    won_in: Counter[int] = field(default_factory=Counter)
    lost_in: Counter[int] = field(default_factory=Counter)
    stuck: int = 0  # fights in which nobody could hurt anybody any more
    guesses: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def share(self, count: int) -> Estimate:
        return Estimate.of_share(count, self.fights)

    @property
    def wins(self) -> Estimate:
        return self.share(self.won_in.total())

    @property
    def ended_in(self) -> Counter[int]:
        return self.won_in + self.lost_in

    @property
    def unfinished(self) -> int:
        return self.fights - self.ended_in.total()

    @property
    def is_decided(self) -> bool:
        """One side was down before it started."""
        return len({fate.side.is_enemy for fate in self.fates.values() if not fate.is_down_already}) < 2

    @property
    def cannot_end(self) -> bool:
        return self.stuck == self.fights

    @property
    def rounds(self) -> Estimate:
        """The mean, of those that ended."""
        ended = self.ended_in.items()
        return Sums(self.ended_in.total(), sum(n * at for at, n in ended), sum(n * at * at for at, n in ended)).mean

    @property
    def winning_round(self) -> float:
        """The mean, of those that the party won."""
        return sum(at * count for at, count in self.won_in.items()) / max(1, self.won_in.total())

    @property
    def usual_round(self) -> int:
        """The median."""
        ended, passed = self.ended_in, 0
        return next((at for at in sorted(ended) if (passed := passed + ended[at]) * 2 >= ended.total()), 0)


@dataclass
class Duel:
    """Each list has a figure for each round, from the present one."""

    target: str
    first_round: int
    fights: int | None  # how many were simulated; None if it is exact
    down_in_round: list[float] = field(default_factory=list)
    breakthrough_in_round: list[float] | None = None  # None if it has no meter to break
    left_after_round: dict[str, list[float]] = field(default_factory=dict)  # the mean of each gauge
    full: dict[str, int] = field(default_factory=dict)
    layers: dict[str, str] = field(default_factory=dict)
    cannot_end: bool = False
    is_down_already: bool = False
    guesses: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    @property
    def still_standing(self) -> float:
        return max(0.0, 1 - sum(self.down_in_round))
