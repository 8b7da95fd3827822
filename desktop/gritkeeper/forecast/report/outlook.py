"""The few words and figures of a simulation that a list shows. They stay small, however large the fight is."""

from typing import NamedTuple

from gritkeeper.forecast.report import summary
from gritkeeper.forecast.report.verdict import Level, Verdict, is_settled, possible_levels, verdict_of
from gritkeeper.forecast.results import SimulationResult


class Outlook(NamedTuple):
    verdict: Verdict | None
    is_settled: bool  # more fights would not change the verdict's level
    possible_levels: tuple[Level, ...]
    sentence: str
    guesses: tuple[str, ...]
    warnings: tuple[str, ...]  # only those that change how to read the answer
    fights: int
    wins: float
    winning_round: float  # the mean of the fights that the party won, or 0 if it won none
    unfinished: float  # as a share of the fights
    is_decided: bool

    @classmethod
    def of(cls, result: SimulationResult) -> "Outlook":
        return cls(
            verdict=verdict_of(result),
            is_settled=is_settled(result) and not summary.is_rough(result),
            possible_levels=possible_levels(result),
            sentence=summary.describe_simulation(result, with_guesses=False),
            guesses=tuple(result.guesses),
            warnings=tuple(summary.main_warnings(result)),
            fights=result.fights,
            wins=result.wins.value,
            winning_round=result.winning_round,
            unfinished=result.unfinished / result.fights,
            is_decided=result.is_decided,
        )

    @property
    def is_deadly(self) -> bool:
        return self.verdict is not None and self.verdict.level == "deadly"
