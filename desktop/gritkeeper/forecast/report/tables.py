"""A forecast as rows of numbers, for the screen and for a spreadsheet, and as JSON."""

from collections.abc import Sequence
from typing import NamedTuple

from gritkeeper.domain.fight.records import Json
from gritkeeper.forecast.report import summary
from gritkeeper.forecast.results import Duel, Estimate, SimulationResult
from gritkeeper.forecast.tunable_stats import Trial

Cell = str | int | float
_SEEN = 0.00005  # rounds after the last that is likelier than this are not listed


class Figures(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]


def _three(estimate: Estimate) -> list[Cell]:
    return [round(each, 4) for each in estimate]


def _with_interval(heading: str) -> list[str]:
    return [heading, f"{heading}, low", f"{heading}, high"]


def of_outlook(outlook: SimulationResult) -> Figures:
    rows: list[list[Cell]] = [["The party", "chance to win", *_three(outlook.wins)]]
    rows += [["The fight", "last round", *_three(outlook.rounds)]] * bool(outlook.ended_in)
    for round_ in sorted(outlook.ended_in):
        rows.append(["The party", f"wins in round {round_}", *_three(outlook.share(outlook.won_in[round_]))])
        rows.append(["The party", f"loses in round {round_}", *_three(outlook.share(outlook.lost_in[round_]))])
    for fate in outlook.fates.values():
        rows.append([fate.name, "chance to go down", *_three(outlook.share(fate.downs))])
        rows += [[fate.name, f"{label} at the end", *_three(sums.mean)] for label, sums in fate.left.items()]
    return Figures(("Who", "What", "Value", "Low (95%)", "High (95%)"), rows)


def rounds_seen(duel: Duel) -> int:
    return max(
        (at + 1 for at, share in enumerate(duel.down_in_round) if share > _SEEN),
        default=min(6, len(duel.down_in_round)),
    )


def of_duel(duel: Duel) -> Figures:
    columns = {"Goes down": duel.down_in_round}
    columns["Down by then"] = [sum(duel.down_in_round[: at + 1]) for at in range(len(duel.down_in_round))]
    columns |= {"Breakthrough": duel.breakthrough_in_round} if duel.breakthrough_in_round else {}
    columns |= {f"{label} left": means for label, means in duel.left_after_round.items()}
    rows = [
        [duel.first_round + at, *(round(each[at], 6) for each in columns.values())] for at in range(rounds_seen(duel))
    ]
    return Figures(("Round", *columns), rows)


def of_sweep(trials: Sequence[Trial]) -> Figures:
    headings = [
        *map(str, trials[0].turns),
        "Won in round",
        *_with_interval("Last round"),
        *_with_interval("Party wins"),
    ]
    rows = [
        [
            *turns.values(),
            round(outlook.winning_round, 2) or "",
            *(_three(outlook.rounds) if outlook.ended_in else [""] * 3),
            *_three(outlook.wins),
        ]
        for turns, outlook in trials
        if outlook
    ]
    return Figures(headings, rows)


def of_proposals(trials: Sequence[Trial]) -> Figures:
    rows: list[list[Cell]] = [
        [summary.of_turns(turns), round(outlook.winning_round, 2), *_three(outlook.wins)]
        for turns, outlook in trials
        if outlook
    ]
    return Figures(("Change", "Won in round", *_with_interval("Party wins")), rows)


def duel_as_json(duel: Duel) -> Json:
    return {
        "down_in_round": duel.down_in_round,
        "target": duel.target,
        "first_round": duel.first_round,
        "still_standing": duel.still_standing,
        "breakthrough_in_round": duel.breakthrough_in_round,
        "left_after_round": duel.left_after_round,
        "exact": duel.fights is None,
        "fights": duel.fights,
        **_in_words(summary.of_duel(duel), duel),
    }


def outlook_as_json(outlook: SimulationResult, seed: int) -> Json:
    rounds = range(outlook.first_round, max(outlook.ended_in, default=0) + 1)
    combatants = {
        fate.name: {
            "side": fate.side,
            "goes_down": outlook.share(fate.downs)._asdict(),
            "left": {label: sums.mean._asdict() for label, sums in fate.left.items()},
        }
        for fate in outlook.fates.values()
    }
    return {
        "party_wins": outlook.wins._asdict(),
        "last_round": outlook.rounds._asdict() if rounds else None,
        "first_round": outlook.first_round,
        "won_in_round": [outlook.won_in[at] / outlook.fights for at in rounds],
        "lost_in_round": [outlook.lost_in[at] / outlook.fights for at in rounds],
        "unfinished": outlook.unfinished / outlook.fights,
        "combatants": combatants,
        "fights": outlook.fights,
        "seed": seed,
        **_in_words(summary.of_outlook(outlook), outlook),
    }


def _in_words(sentence: str, found: Duel | SimulationResult) -> Json:
    return {"cannot_end": found.cannot_end, "sentence": sentence, "guesses": found.guesses, "warnings": found.remarks}
