"""The figures of a simulation that can be set beside another's, or charted against a dial."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Literal, NamedTuple

from gritkeeper.forecast.report.summary import percent
from gritkeeper.forecast.results import CombatantResult, SimulationResult

WINS, ROUNDS, FALL, HEALTH = "The party wins", "Rounds that it lasts", "A character goes down", "Party health lost"
_MAX_NAMED = 12  # characters who have a figure of their own


class Figure(NamedTuple):
    value: float
    unit: Literal["share", "amount"]

    def __str__(self) -> str:
        return percent(self.value) if self.unit == "share" else f"{self.value:,.1f}"

    def change_from(self, before: "Figure") -> str:
        """Return words such as "+12 points", or nothing if the two read the same."""
        if self.unit == "amount":
            change = round(self.value, 1) - round(before.value, 1)
            return f"{change:+,.1f}".replace("-", "−") if abs(change) > 0.05 else ""
        points = round(100 * self.value) - round(100 * before.value)
        return f"{points:+} point{'s' * (abs(points) > 1)}".replace("-", "−") if points else ""


def figures_of(result: SimulationResult) -> dict[str, Figure]:
    """Return the figures by their labels, the most telling first. A fight that never ends has no length."""
    standing = [each for each in result.combatants.values() if not each.is_down_already]
    characters = [each for each in standing if each.is_character]
    figures = {WINS: Figure(result.wins.value, "share")}
    if result.ended_in:
        figures[ROUNDS] = Figure(result.rounds.value - result.first_round + 1, "amount")
    if characters:
        figures[FALL] = Figure(result.with_a_fall / result.fights, "share")
        if any(each.times_dead is not None for each in characters):
            figures["A character dies"] = Figure(result.with_a_death / result.fights, "share")
        figures[HEALTH] = Figure(result.party_health_lost.mean.value, "share")
    figures |= _gauge_figures("a character", characters, result.fights)
    for each in characters[:_MAX_NAMED] if len(characters) > 1 else ():
        figures[f"{each.name} goes down"] = Figure(each.times_down / result.fights, "share")
    return figures | dict(_gauge_figures("an enemy", [each for each in standing if each.side.is_enemy], result.fights))


def _gauge_figures(whom: str, combatants: Sequence[CombatantResult], fights: int) -> Iterator[tuple[str, Figure]]:
    """Yield, for each gauge, how often the fight costs one of these any of it, and how much is there at the end."""
    by_label = defaultdict[str, list[tuple[float, float]]](list)
    for each in combatants:
        for id_, left in each.left.items():
            by_label[each.labels[id_]].append((each.times_reduced[id_] / fights, left.mean.value))
    for label, pairs in reversed(by_label.items()):
        yield f"{label}: the fight costs {whom} any", Figure(fmean(share for share, _ in pairs), "share")
        yield f"{label} of {whom} at the end", Figure(fmean(amount for _, amount in pairs), "amount")
