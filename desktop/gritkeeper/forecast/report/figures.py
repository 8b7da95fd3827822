"""The figures of a simulation that can be set beside another's, or charted against a dial."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Literal, NamedTuple

from gritkeeper.forecast.report.summary import percent
from gritkeeper.forecast.results import CombatantResult, SimulationResult, counts_harm

WINS, ROUNDS, FALL, HEALTH = "The party wins", "The round that it ends in", "A character goes down", "Party health lost"
_MAX_NAMED = 12  # combatants that have figures of their own


class Figure(NamedTuple):
    value: float
    unit: Literal["share", "amount"]
    is_untouched: bool = False  # it is the same in every fight, as for a gauge that nobody loses any of

    def __str__(self) -> str:
        return percent(self.value) if self.unit == "share" else f"{self.value:,.1f}"

    def change_from(self, before: "Figure") -> str:
        """Return words such as "+12 points", or nothing if the two read the same."""
        if self.unit == "amount":
            change = round(self.value, 1) - round(before.value, 1)
            return f"{change:+,.1f}".replace("-", "−") if abs(change) > 0.05 else ""
        points = round(100 * self.value) - round(100 * before.value)
        return f"{points:+} point{'s' * (abs(points) > 1)}".replace("-", "−") if points else ""


def as_cell(figure: Figure | None) -> float | str:
    return round(figure.value, 4) if figure else ""


def cost_to_party(result: SimulationResult) -> str:
    """Return the label of the figure that best shows what the fight does to the characters."""
    characters = [each for each in result.combatants.values() if each.is_character and not each.is_down_already]
    wounds = (each.labels[id_] for each in characters for id_, gauge in each.gauges.items() if counts_harm(gauge))
    return next((f"A character takes {label}" for label in wounds), HEALTH if characters else WINS)


def figures_of(result: SimulationResult) -> dict[str, Figure]:
    """Return the figures by their labels, the most telling first. A fight that never ends has no length."""
    standing = [each for each in result.combatants.values() if not each.is_down_already]
    characters = [each for each in standing if each.is_character]
    figures = {WINS: Figure(result.wins.value, "share")}
    if result.ended_in:
        figures[ROUNDS] = Figure(result.rounds.value, "amount")
    if characters:
        figures[FALL] = Figure(result.with_a_fall / result.fights, "share")
        if any(each.times_dead is not None for each in characters):
            figures["A character dies"] = Figure(result.with_a_death / result.fights, "share")
        figures[HEALTH] = Figure(result.party_health_lost.mean.value, "share")
    figures |= _cost_figures(result, characters)
    figures |= _average_figures("character", characters)
    for each in characters[:_MAX_NAMED] if len(characters) > 1 else ():
        figures[f"{each.name} goes down"] = Figure(each.times_down / result.fights, "share")
        for id_ in (id_ for id_, gauge in each.gauges.items() if counts_harm(gauge)):
            figures[f"{each.name} takes {each.labels[id_]}"] = Figure(each.times_reduced[id_] / result.fights, "share")
    figures |= _average_figures("enemy", [each for each in standing if each.side.is_enemy])
    for each in [each for each in standing if len(each.attacks_made) > 1][:_MAX_NAMED]:
        for attack in each.attacks_made:
            share = each.share_of(attack)
            figures[f"{each.name} uses {attack}"] = Figure(share, "share", is_untouched=share in (0, 1))
    return figures


def _cost_figures(result: SimulationResult, characters: Sequence[CombatantResult]) -> Iterator[tuple[str, Figure]]:
    """Yield how often the fight costs any character some of each gauge, and all of it."""
    gauges = {each.labels[id_]: gauge for each in characters for id_, gauge in each.gauges.items()}
    for label, gauge in reversed(gauges.items()):
        reduced, emptied = result.with_a_reduced.get(label, 0), result.with_an_emptied.get(label, 0)
        verb = "takes" if counts_harm(gauge) else "loses"
        yield f"A character {verb} {label}", Figure(reduced / result.fights, "share", is_untouched=not reduced)
        if not counts_harm(gauge):
            yield f"A character runs out of {label}", Figure(emptied / result.fights, "share", is_untouched=not reduced)


def _average_figures(noun: str, combatants: Sequence[CombatantResult]) -> Iterator[tuple[str, Figure]]:
    """Yield how much of each gauge one of these has at the end."""
    by_label = defaultdict[str, list[tuple[float, int]]](list)
    for each in combatants:
        for id_, left in each.left.items():
            by_label[each.labels[id_]].append((left.mean.value, each.times_reduced[id_]))
    for label, pairs in reversed(by_label.items()):
        amounts, times_reduced = zip(*pairs, strict=True)
        yield f"{label} at the end, per {noun}", Figure(fmean(amounts), "amount", is_untouched=not any(times_reduced))
