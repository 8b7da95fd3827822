"""Puts a sweep into words, and into a table."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from operator import itemgetter

from gritkeeper.domain.names import join_names, join_nonempty
from gritkeeper.forecast.dials.dial import Dial
from gritkeeper.forecast.report.figures import Figure, as_cell, figures_of
from gritkeeper.forecast.report.tables import Cell, ResultTable
from gritkeeper.forecast.report.verdict import verdict_of
from gritkeeper.forecast.results import Trial

Line = Sequence[tuple[int, Figure]]  # a figure for each value of a dial, in the order of the values
_LEAST_EFFECT = {"share": 0.05, "amount": 0.3}  # a smaller change along a line, or between two changes, is ignored


def describe_line(dial: Dial, name: str, points: Line) -> str:
    """Return how the figure with this name changes over the dial's values, and where it changes most."""
    (first, start), (last, end) = points[0], points[-1]
    if len({str(figure) for _, figure in points}) == 1:
        return f"{name}: {start}, whatever the value of {dial}."
    text = f"{name}: {start} at {dial.text_of(first)}, and {end} at {dial.text_of(last)}."
    ends = sorted((start, end))
    for word, (value, figure) in (
        ("lowest", min(points, key=itemgetter(1))),
        ("highest", max(points, key=itemgetter(1))),
    ):
        if not ends[0] <= figure <= ends[1] and all(figure.change_from(each) for each in ends):
            text += f" It is {word} at {dial.text_of(value)}, with {figure}."
    steps = [(abs(b.value - a.value), x, y) for (x, a), (y, b) in pairwise(points)]
    size, before, after = max(steps, key=lambda step: step[0])
    stands_out = not dial.choices and len(steps) > 2 and size * len(steps) > 2 * sum(step[0] for step in steps)
    steepest = f"It changes most from {dial.text_of(before)} to {dial.text_of(after)}." if stands_out else ""
    return join_nonempty(" ", text, steepest)


def describe_dependence(across: Dial, other: Dial, name: str, lines: Mapping[int, Line]) -> str:
    """Return at which value of the other dial the first one changes this figure most, and at which least."""
    changes = {value: line[-1][1].value - line[0][1].value for value, line in lines.items()}
    least, most = (pick(changes, key=lambda value: abs(changes[value])) for pick in (min, max))
    noticeable = _LEAST_EFFECT[lines[most][0][1].unit]
    if changes[least] * changes[most] < 0 and abs(changes[least]) >= noticeable:
        verdict = f"{across.plain_label} works one way or the other, depending on {other.plain_label}."
    elif abs(changes[most]) - abs(changes[least]) >= max(noticeable, abs(changes[most]) / 4):
        verdict = f"{across.plain_label} matters most with {other.with_value(most)}."
    else:
        most, least = min(lines), max(lines)
        how_much = "little" if all(abs(change) < noticeable for change in changes.values()) else "about as much"
        verdict = f"{across.plain_label} changes this figure {how_much}, whatever the {other.plain_label}."
    courses = (
        f"from {lines[value][0][1]} to {lines[value][-1][1]} with {other.with_value(value)}"
        for value in sorted({most, least} | ({other.value} & lines.keys()))
    )
    first, last = (across.text_of(lines[most][end][0]) for end in (0, -1))
    return f"{verdict[0].upper()}{verdict[1:]} From {first} to {last}, “{name}” goes {join_names(list(courses))}."


def sweep_table(trials: Sequence[Trial]) -> ResultTable:
    played = [(values, result, figures_of(result)) for values, result in trials if result]
    names = list({name: None for *_, figures in played for name in figures})
    rows: list[list[Cell]] = [
        [
            *(dial.text_of(value) if dial.choices else value for dial, value in values.items()),
            verdict.title if (verdict := verdict_of(result)) else "",
            *(as_cell(figures.get(name)) for name in names),
        ]
        for values, result, figures in played
    ]
    return ResultTable([*map(str, trials[0].values), "Verdict", *names], rows)
