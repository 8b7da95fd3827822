"""Lays a forecast's results out as rows of numbers, for the screen and for a spreadsheet, and as JSON."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeVar

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.forecast.report import summary
from gritkeeper.forecast.report.verdict import verdict_of
from gritkeeper.forecast.results import Estimate, OneTargetResult, SimulationResult, counts_harm

_ItemT = TypeVar("_ItemT")
Cell = str | int | float
_MIN_SHOWN_CHANCE = 0.00005


class ResultTable(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]


class LazyList(Sequence[_ItemT]):
    """A list that is made when it is first read. A large fight has thousands of figures, which few GMs ask for."""

    def __init__(self, make: Callable[[], list[_ItemT]]) -> None:
        self._items = cache(make)

    def __len__(self) -> int:
        return len(self._items())

    def __getitem__(self, index: Any) -> Any:
        return self._items()[index]


def estimate_cells(estimate: Estimate | None) -> list[Cell]:
    """Return the value and the two ends of its interval."""
    return [round(number, 4) for number in estimate] if estimate else ["", "", ""]


class NamedEstimate(NamedTuple):
    who: str
    what: str
    estimate: Estimate
    is_chance: bool = True


def simulation_figures(result: SimulationResult) -> list[NamedEstimate]:
    """Return every figure of a simulation, each with its interval."""
    chance_of, party = result.chance_of, "The party"
    figures = [NamedEstimate(party, "chance to win", result.wins)]
    if result.ended_in:
        figures.append(NamedEstimate("The fight", "last round", result.rounds, is_chance=False))
    figures.append(NamedEstimate(party, "share of its health lost", result.party_health_lost.mean))
    figures.append(NamedEstimate("Any character", "chance to go down", chance_of(result.with_a_fall)))
    if any(each.is_character and each.times_dead is not None for each in result.combatants.values()):
        figures.append(NamedEstimate("Any character", "chance to die", chance_of(result.with_a_death)))
    for label, count in result.with_a_reduced.items():
        figures.append(NamedEstimate("Any character", f"chance that it costs any {label}", chance_of(count)))
        emptied = result.with_an_emptied[label]
        figures.append(NamedEstimate("Any character", f"chance that it costs all {label}", chance_of(emptied)))
    for round_ in sorted(result.ended_in):
        figures.append(NamedEstimate(party, f"wins in round {round_}", chance_of(result.won_in[round_])))
        figures.append(NamedEstimate(party, f"loses in round {round_}", chance_of(result.lost_in[round_])))
    for combatant in result.combatants.values():
        name = combatant.name
        figures.append(NamedEstimate(name, "chance to go down", chance_of(combatant.times_down)))
        if combatant.deaths_to_show is not None:
            figures.append(NamedEstimate(name, "chance to die", chance_of(combatant.deaths_to_show)))
        for id_, left in combatant.left.items():
            label = combatant.labels[id_]
            figures.append(NamedEstimate(name, f"{label} at the end", left.mean, is_chance=False))
            figures.append(
                NamedEstimate(name, f"chance that it costs any {label}", chance_of(combatant.times_reduced[id_]))
            )
            figures.append(
                NamedEstimate(name, f"chance that it costs all {label}", chance_of(combatant.times_emptied[id_]))
            )
    return figures


def simulation_table(result: SimulationResult) -> ResultTable:
    def rows() -> list[Sequence[Cell]]:
        return [[who, what, *estimate_cells(estimate)] for who, what, estimate, _ in simulation_figures(result)]

    return ResultTable(("Who", "What", "Value", "Low (95%)", "High (95%)"), LazyList(rows))


def endings_table(result: SimulationResult) -> ResultTable:
    rows: list[list[Cell]] = [
        [round_, *(round(counts[round_] / result.fights, 4) for counts in (result.won_in, result.lost_in))]
        for round_ in range(result.first_round, max(result.ended_in, default=0) + 1)
    ]
    return ResultTable(("Round", "The party wins", "The party loses"), rows)


def rounds_to_show(result: OneTargetResult) -> int:
    """Return how many rounds to list: up to the last in which the target has a visible chance to go down, or else 6."""
    counts = (count for count, chance in enumerate(result.down_in_round, 1) if chance > _MIN_SHOWN_CHANCE)
    return max(counts, default=min(6, len(result.down_in_round)))


def one_target_table(result: OneTargetResult) -> ResultTable:
    columns = {"Goes down": result.down_in_round}
    columns["Down by then"] = [sum(result.down_in_round[: index + 1]) for index in range(len(result.down_in_round))]
    if result.breakthrough_in_round:
        columns["Breakthrough"] = result.breakthrough_in_round
    for id_, means in result.left_after_round.items():
        columns[f"{result.labels[id_]} {'taken' if counts_harm(result.gauges[id_]) else 'left'}"] = means
    rows = [
        [result.first_round + index, *(round(column[index], 6) for column in columns.values())]
        for index in range(rounds_to_show(result))
    ]
    return ResultTable(("Round", *columns), rows)


def one_target_json(result: OneTargetResult) -> JsonObject:
    return {
        "down_in_round": result.down_in_round,
        "target": result.target,
        "first_round": result.first_round,
        "still_standing": result.still_standing,
        "breakthrough_in_round": result.breakthrough_in_round,
        "left_after_round": result.left_after_round,
        "exact": result.fights is None,
        "fights": result.fights,
        **_shared_json(summary.describe_one_target(result), result),
    }


def simulation_json(result: SimulationResult, seed: int) -> JsonObject:
    rounds = range(result.first_round, max(result.ended_in, default=0) + 1)
    combatants = {
        combatant.name: {
            "side": combatant.side,
            "goes_down": result.chance_of(combatant.times_down)._asdict(),
            "dies": None if combatant.times_dead is None else result.chance_of(combatant.times_dead)._asdict(),
            "left": {id_: left.mean._asdict() for id_, left in combatant.left.items()},
            "costs_any": {id_: result.chance_of(combatant.times_reduced[id_])._asdict() for id_ in combatant.left},
            "costs_all": {id_: result.chance_of(combatant.times_emptied[id_])._asdict() for id_ in combatant.left},
        }
        for combatant in result.combatants.values()
    }
    verdict = verdict_of(result)
    return {
        "verdict": verdict._asdict() if verdict else None,
        "party_wins": result.wins._asdict(),
        "someone_goes_down": result.chance_of(result.with_a_fall)._asdict(),
        "party_health_lost": result.party_health_lost.mean._asdict(),
        "usual_rounds": list(summary.usual_rounds(result.ended_in)) if rounds else None,
        "last_round": result.rounds._asdict() if rounds else None,
        "first_round": result.first_round,
        "won_in_round": [result.won_in[round_] / result.fights for round_ in rounds],
        "lost_in_round": [result.lost_in[round_] / result.fights for round_ in rounds],
        "unfinished": result.unfinished / result.fights,
        "combatants": combatants,
        "fights": result.fights,
        "seed": seed,
        **_shared_json(summary.describe_simulation(result), result),
    }


def _shared_json(sentence: str, result: OneTargetResult | SimulationResult) -> JsonObject:
    notes = {"sentence": sentence, "guesses": result.guesses, "warnings": result.warnings}
    return {"cannot_end": result.cannot_end, **notes}
