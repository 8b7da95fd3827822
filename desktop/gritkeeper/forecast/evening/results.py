"""The result of an evening's forecast. It holds nothing of numpy's, so that the window need not import it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from gritkeeper.forecast.results import Estimate, RunningMean


class Supply(NamedTuple):
    """Something of a member's that an evening can use up: a gauge, an ability's uses or a counter."""

    label: str
    full: int
    is_spent_by_choice: bool = False  # it is neither health nor armor


@dataclass
class MemberResult:
    """One member at one moment, over the evenings that get that far."""

    name: str
    supplies: dict[Supply, RunningMean]
    health: RunningMean = field(default_factory=RunningMean)  # from 0 to 1
    times_down: int = 0  # this includes the dead
    times_dead: int = 0
    conditions: dict[str, int] = field(default_factory=dict)  # by name, the evenings in which the member has it

    @property
    def evenings(self) -> int:
        return self.health.count


@dataclass
class EncounterResult:
    name: str
    members: list[MemberResult]  # going in
    is_under_way: bool = False
    reached: int = 0  # the number of evenings that get this far
    won: int = 0
    lost: int = 0  # the rest of those that get this far are never finished
    won_fresh: int = 0  # out of as many fights as there are evenings, from its start and with the party fully restored

    @property
    def ends_evening(self) -> int:
        return self.reached - self.won

    @property
    def wins(self) -> Estimate | None:
        """The chance to win for a party that gets this far, or None if none does."""
        return Estimate.of_chance(self.won, self.reached) if self.reached else None


@dataclass
class EveningResult:
    encounters: list[EncounterResult]
    members_at_end: list[MemberResult]  # in the evenings that the party gets through
    evenings: int = 0
    guesses: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # sentences on what the fights have and a forecast does not play
    never_spent: list[str] = field(default_factory=list)  # the labels of supplies that no fight has changed

    def chance_of(self, count: int) -> Estimate:
        return Estimate.of_chance(count, self.evenings)

    @property
    def gets_through(self) -> Estimate:
        return self.chance_of(self.encounters[-1].won)

    @property
    def runs_out_in(self) -> int | None:
        """The index of the encounter that ends the most evenings, or None if none ends any."""
        counts = [encounter.ends_evening for encounter in self.encounters]
        return counts.index(max(counts)) if any(counts) else None


class EveningForecast(NamedTuple):
    result: EveningResult
    baseline: EveningResult | str | None = None  # the same evening for A, or why that cannot be forecast
