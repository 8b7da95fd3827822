"""Lays a forecast's results out as rows of numbers, for the screen and for a spreadsheet, and as JSON."""

from collections.abc import Sequence
from typing import NamedTuple

from gritkeeper.domain.fight.records import Json
from gritkeeper.forecast.report import summary
from gritkeeper.forecast.results import Duel, Estimate, SimulationResult
from gritkeeper.forecast.tunable_stats import Trial

Cell = str | int | float
_MIN_SHOWN_CHANCE = 0.00005


class Figures(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]


def _estimate_cells(estimate: Estimate) -> list[Cell]:
    return [round(number, 4) for number in estimate]


def _estimate_headings(heading: str) -> list[str]:
    return [heading, f"{heading}, low", f"{heading}, high"]


def of_outlook(result: SimulationResult) -> Figures:
    estimates = [("The party", "chance to win", result.wins)]
    if result.ended_in:
        estimates.append(("The fight", "last round", result.rounds))
    for round_ in sorted(result.ended_in):
        estimates.append(("The party", f"wins in round {round_}", result.share(result.won_in[round_])))
        estimates.append(("The party", f"loses in round {round_}", result.share(result.lost_in[round_])))
    for combatant in result.fates.values():
        estimates.append((combatant.name, "chance to go down", result.share(combatant.downs)))
        estimates += [(combatant.name, f"{gauge} at the end", left.mean) for gauge, left in combatant.left.items()]
    rows = [[name, what, *_estimate_cells(estimate)] for name, what, estimate in estimates]
    return Figures(("Who", "What", "Value", "Low (95%)", "High (95%)"), rows)


def rounds_seen(result: Duel) -> int:
    """Return how many rounds to list: up to the last in which the target has a visible chance to go down, or else 6."""
    counts = (count for count, chance in enumerate(result.down_in_round, 1) if chance > _MIN_SHOWN_CHANCE)
    return max(counts, default=min(6, len(result.down_in_round)))


def of_duel(result: Duel) -> Figures:
    columns = {"Goes down": result.down_in_round}
    columns["Down by then"] = [sum(result.down_in_round[: index + 1]) for index in range(len(result.down_in_round))]
    if result.breakthrough_in_round:
        columns["Breakthrough"] = result.breakthrough_in_round
    columns |= {f"{gauge} left": means for gauge, means in result.left_after_round.items()}
    rows = [
        [result.first_round + index, *(round(column[index], 6) for column in columns.values())]
        for index in range(rounds_seen(result))
    ]
    return Figures(("Round", *columns), rows)


def of_sweep(trials: Sequence[Trial]) -> Figures:
    result_headings = ["Won in round", *_estimate_headings("Last round"), *_estimate_headings("Party wins")]
    rows: list[list[Cell]] = []
    for values, result in trials:
        if result:
            last_round = _estimate_cells(result.rounds) if result.ended_in else ["", "", ""]
            won_in = round(result.winning_round, 2) or ""
            rows.append([*values.values(), won_in, *last_round, *_estimate_cells(result.wins)])
    return Figures([*map(str, trials[0].turns), *result_headings], rows)


def of_proposals(trials: Sequence[Trial]) -> Figures:
    rows: list[list[Cell]] = [
        [summary.of_turns(values), round(result.winning_round, 2), *_estimate_cells(result.wins)]
        for values, result in trials
        if result
    ]
    return Figures(("Change", "Won in round", *_estimate_headings("Party wins")), rows)


def duel_as_json(result: Duel) -> Json:
    return {
        "down_in_round": result.down_in_round,
        "target": result.target,
        "first_round": result.first_round,
        "still_standing": result.still_standing,
        "breakthrough_in_round": result.breakthrough_in_round,
        "left_after_round": result.left_after_round,
        "exact": result.fights is None,
        "fights": result.fights,
        **_shared_json(summary.of_duel(result), result),
    }


def outlook_as_json(result: SimulationResult, seed: int) -> Json:
    rounds = range(result.first_round, max(result.ended_in, default=0) + 1)
    combatants = {
        combatant.name: {
            "side": combatant.side,
            "goes_down": result.share(combatant.downs)._asdict(),
            "left": {id_: left.mean._asdict() for id_, left in combatant.left.items()},
        }
        for combatant in result.fates.values()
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
        **_shared_json(summary.of_outlook(result), result),
    }


def _shared_json(sentence: str, result: Duel | SimulationResult) -> Json:
    notes = {"sentence": sentence, "guesses": result.guesses, "warnings": result.remarks}
    return {"cannot_end": result.cannot_end, **notes}
