"""Lays a forecast's results out as rows of numbers, for the screen and for a spreadsheet, and as JSON."""

from collections.abc import Sequence
from typing import NamedTuple

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.forecast.report import summary
from gritkeeper.forecast.results import Estimate, OneTargetResult, SimulationResult
from gritkeeper.forecast.tunable_stats import Trial

Cell = str | int | float
_MIN_SHOWN_CHANCE = 0.00005


class ResultTable(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]


def _estimate_cells(estimate: Estimate) -> list[Cell]:
    return [round(number, 4) for number in estimate]


def _estimate_headings(heading: str) -> list[str]:
    return [heading, f"{heading}, low", f"{heading}, high"]


def simulation_table(result: SimulationResult) -> ResultTable:
    estimates = [("The party", "chance to win", result.wins)]
    if result.ended_in:
        estimates.append(("The fight", "last round", result.rounds))
    for round_ in sorted(result.ended_in):
        estimates.append(("The party", f"wins in round {round_}", result.chance_of(result.won_in[round_])))
        estimates.append(("The party", f"loses in round {round_}", result.chance_of(result.lost_in[round_])))
    for combatant in result.combatants.values():
        estimates.append((combatant.name, "chance to go down", result.chance_of(combatant.times_down)))
        if combatant.deaths_to_show is not None:
            estimates.append((combatant.name, "chance to die", result.chance_of(combatant.deaths_to_show)))
        for id_, left in combatant.left.items():
            estimates.append((combatant.name, f"{combatant.labels[id_]} at the end", left.mean))
    rows = [[name, what, *_estimate_cells(estimate)] for name, what, estimate in estimates]
    return ResultTable(("Who", "What", "Value", "Low (95%)", "High (95%)"), rows)


def rounds_to_show(result: OneTargetResult) -> int:
    """Return how many rounds to list: up to the last in which the target has a visible chance to go down, or else 6."""
    counts = (count for count, chance in enumerate(result.down_in_round, 1) if chance > _MIN_SHOWN_CHANCE)
    return max(counts, default=min(6, len(result.down_in_round)))


def one_target_table(result: OneTargetResult) -> ResultTable:
    columns = {"Goes down": result.down_in_round}
    columns["Down by then"] = [sum(result.down_in_round[: index + 1]) for index in range(len(result.down_in_round))]
    if result.breakthrough_in_round:
        columns["Breakthrough"] = result.breakthrough_in_round
    columns |= {f"{result.labels[id_]} left": means for id_, means in result.left_after_round.items()}
    rows = [
        [result.first_round + index, *(round(column[index], 6) for column in columns.values())]
        for index in range(rounds_to_show(result))
    ]
    return ResultTable(("Round", *columns), rows)


def proposals_table(trials: Sequence[Trial]) -> ResultTable:
    rows: list[list[Cell]] = [
        [summary.describe_changes(values), round(result.winning_round, 2), *_estimate_cells(result.wins)]
        for values, result in trials
        if result
    ]
    return ResultTable(("Change", "Won in round", *_estimate_headings("Party wins")), rows)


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
        }
        for combatant in result.combatants.values()
    }
    return {
        "party_wins": result.wins._asdict(),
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
