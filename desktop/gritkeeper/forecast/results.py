"""The results of forecasts. They hold nothing of numpy's, so that the window need not import it."""

from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import sqrt
from typing import NamedTuple

from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.gauges import BarGauge, BoxesGauge, ErodingGauge, Gauge
from gritkeeper.forecast.dials.dial import DialValues

_Z = 1.959964  # standard errors on each side of a 95% interval


class Estimate(NamedTuple):
    """A figure, with its 95% confidence interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of_chance(cls, count: int, out_of: int) -> "Estimate":
        """Estimate the chance of what happened `count` times. This is Wilson's interval, which holds near 0 and 1."""
        chance, spread = count / out_of, _Z**2 / out_of
        middle, margin = chance + spread / 2, _Z * sqrt(chance * (1 - chance) / out_of + spread / (4 * out_of))
        low, high = (middle - margin) / (1 + spread), (middle + margin) / (1 + spread)
        return cls(chance, max(0.0, min(chance, low)), min(1.0, max(chance, high)))


@dataclass
class RunningMean:
    """The sums from which a mean and its interval are worked out."""

    count: int = 0
    total: float = 0
    squares: float = 0

    def add(self, count: int, total: float, squares: float) -> None:
        self.count, self.total, self.squares = self.count + count, self.total + total, self.squares + squares

    def plus(self, other: "RunningMean") -> "RunningMean":
        return RunningMean(self.count + other.count, self.total + other.total, self.squares + other.squares)

    @property
    def mean(self) -> Estimate:
        mean = self.total / max(1, self.count)
        margin = _Z * sqrt(max(0.0, self.squares - mean * self.total) / max(1, self.count - 1) / max(1, self.count))
        return Estimate(mean, mean - margin, mean + margin)


def counts_harm(gauge: Gauge) -> bool:
    """Return whether more of it is worse, as with wounds."""
    return isinstance(gauge, BoxesGauge) and gauge.counts_harm


def is_depletable(gauge: Gauge) -> bool:
    """Return whether a fight can use it up, as it does HP and armor."""
    return isinstance(gauge, ErodingGauge | BarGauge | BoxesGauge) and bool(gauge.full)


def gauge_labels(gauges: Sequence[Gauge]) -> dict[str, str]:
    """Return the label of each gauge, by its id. Those that share a label also have their ids, to tell them apart."""
    counts = Counter(gauge.label for gauge in gauges)
    return {gauge.id: gauge.label if counts[gauge.label] == 1 else f"{gauge.label} ({gauge.id})" for gauge in gauges}


def _sum_of(counts: Counter[str], more: Counter[str]) -> Counter[str]:
    """Unlike `+`, this keeps a count of 0, which is a figure to show."""
    return Counter({name: count + more[name] for name, count in counts.items()})


@dataclass
class CombatantResult:
    """How one combatant ends the simulated fights."""

    name: str
    side: Side
    is_down_already: bool
    is_companion: bool = False
    times_down: int = 0  # the number of fights in which it is down at some point
    times_dead: int | None = None  # None if its game does not track deaths
    is_dead_already: bool = False
    gauges: dict[str, Gauge] = field(default_factory=dict)  # by id, each that a fight uses up, as it is at the start
    left: dict[str, RunningMean] = field(default_factory=dict)  # what is left of each of those gauges
    labels: dict[str, str] = field(default_factory=dict)  # and the label of each
    times_reduced: dict[str, int] = field(default_factory=dict)  # and the fights that leave it worse than at the start
    times_emptied: dict[str, int] = field(default_factory=dict)  # and those of them that leave it at its worst
    attacks_made: Counter[str] = field(default_factory=Counter)  # the turns that it spends on each attack, by name

    def plus(self, other: "CombatantResult") -> "CombatantResult":
        return replace(
            self,
            times_down=self.times_down + other.times_down,
            attacks_made=_sum_of(self.attacks_made, other.attacks_made),
            times_dead=None if self.times_dead is None else self.times_dead + (other.times_dead or 0),
            left={id_: left.plus(other.left[id_]) for id_, left in self.left.items()},
            times_reduced={id_: count + other.times_reduced[id_] for id_, count in self.times_reduced.items()},
            times_emptied={id_: count + other.times_emptied[id_] for id_, count in self.times_emptied.items()},
        )

    def share_of(self, attack: str) -> float:
        """Return the share of its attacking turns that it spends on the attack with this name."""
        return self.attacks_made[attack] / max(1, self.attacks_made.total())

    @property
    def is_character(self) -> bool:
        return self.side.is_party and not self.is_companion

    @property
    def deaths_to_show(self) -> int | None:
        """`times_dead`, unless that says no more than `times_down` does."""
        return self.times_dead if self.is_character or self.times_dead != self.times_down else None


@dataclass
class SimulationResult:
    """The tally of many fights. Rounds are numbered as at the table, so they go on from a running fight's round."""

    first_round: int
    combatants: dict[int, CombatantResult]
    fights: int = 0
    won_in: Counter[int] = field(default_factory=Counter)  # the number of fights that the party won, by round
    lost_in: Counter[int] = field(default_factory=Counter)
    stalemates: int = 0  # fights in which nobody could hurt anybody any more
    with_a_death: int = 0  # fights in which a member of the party dies
    some_withdrew: bool = False  # those that have fled or surrendered are not among the combatants
    guesses: list[str] = field(default_factory=list)  # the GM's guesses that the figures rest on
    warnings: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # those of the warnings that only say what is not played
    # By a gauge's label, the fights that reduce it, or empty it, for any character.
    with_a_reduced: Counter[str] = field(default_factory=Counter)
    with_an_emptied: Counter[str] = field(default_factory=Counter)
    with_a_fall: int = 0  # fights in which a character goes down
    party_health_lost: RunningMean = field(default_factory=RunningMean)  # as a share of the characters' full health
    # For each fight in order, its last round. That is negative if the party lost, and 0 if the fight did not end.
    endings: "array[int]" = field(default_factory=lambda: array("h"))

    def plus(self, later: "SimulationResult") -> "SimulationResult":
        """Return the tally of these fights and some later ones, with the guesses and warnings of these."""
        return replace(
            self,
            combatants={who: combatant.plus(later.combatants[who]) for who, combatant in self.combatants.items()},
            fights=self.fights + later.fights,
            won_in=self.won_in + later.won_in,
            lost_in=self.lost_in + later.lost_in,
            stalemates=self.stalemates + later.stalemates,
            with_a_death=self.with_a_death + later.with_a_death,
            with_a_fall=self.with_a_fall + later.with_a_fall,
            with_a_reduced=_sum_of(self.with_a_reduced, later.with_a_reduced),
            with_an_emptied=_sum_of(self.with_an_emptied, later.with_an_emptied),
            party_health_lost=self.party_health_lost.plus(later.party_health_lost),
            endings=self.endings + later.endings,
        )

    def chance_of(self, count: int) -> Estimate:
        """Estimate the chance of something that happened in this many of the fights."""
        return Estimate.of_chance(count, self.fights)

    @property
    def wins(self) -> Estimate:
        return self.chance_of(self.won_in.total())

    @property
    def kinds_of_health(self) -> dict[str, Gauge]:
        """By label, the health gauges of the characters that have more than one, such as Stress and Wounds."""
        kinds: dict[str, Gauge] = {}
        for character in (each for each in self.combatants.values() if each.is_character):
            own = {character.labels[id_]: gauge for id_, gauge in character.gauges.items() if gauge.layer == "health"}
            kinds |= own if len(own) > 1 else {}
        return kinds

    @property
    def ended_in(self) -> Counter[int]:
        return self.won_in + self.lost_in

    @property
    def unfinished(self) -> int:
        return self.fights - self.ended_in.total()

    @property
    def is_decided(self) -> bool:
        """Whether one side was already down when the forecast began."""
        return (
            len({combatant.side.is_enemy for combatant in self.combatants.values() if not combatant.is_down_already})
            < 2
        )

    @property
    def cannot_end(self) -> bool:
        return self.stalemates == self.fights

    @property
    def rounds(self) -> Estimate:
        """The mean last round of the fights that ended."""
        last_round = RunningMean()
        for round_, count in self.ended_in.items():
            last_round.add(count, count * round_, count * round_**2)
        return last_round.mean

    @property
    def winning_round(self) -> float:
        """The mean last round of the fights that the party won, or 0 if it won none."""
        return sum(round_ * count for round_, count in self.won_in.items()) / max(1, self.won_in.total())


class Trial(NamedTuple):
    """A simulation of the fight with some dials set."""

    values: DialValues
    result: SimulationResult | None  # None if the game does not allow those values


class Comparison(NamedTuple):
    a: SimulationResult
    b: SimulationResult | None  # None while nothing differs from A


@dataclass
class OneTargetResult:
    """The odds of the party against one target. Each list of figures has one for each round, from `first_round`."""

    target: str
    first_round: int
    fights: int | None  # how many were simulated; None if the odds are exact
    down_in_round: list[float] = field(default_factory=list)
    breakthrough_in_round: list[float] | None = None  # None if the target has no meter to break
    left_after_round: dict[str, list[float]] = field(default_factory=dict)  # the mean of each gauge, by its id
    labels: dict[str, str] = field(default_factory=dict)  # the label of each of those gauges
    gauges: dict[str, Gauge] = field(default_factory=dict)  # and each as it is at the start
    cannot_end: bool = False
    is_down_already: bool = False
    guesses: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # those of the warnings that only say what is not played

    @property
    def still_standing(self) -> float:
        return max(0.0, 1 - sum(self.down_in_round))
