"""Puts the difference between two simulations, or along a sweep, into words and tables."""

from collections.abc import Sequence
from itertools import pairwise
from operator import itemgetter, ne

from gritkeeper.domain.names import join_nonempty
from gritkeeper.forecast.dials.dial import Dial
from gritkeeper.forecast.report.figures import FALL, HEALTH, ROUNDS, WINS, Figure, figures_of
from gritkeeper.forecast.report.summary import percent
from gritkeeper.forecast.report.tables import Cell, ResultTable
from gritkeeper.forecast.report.verdict import verdict_of
from gritkeeper.forecast.results import SimulationResult, Trial

_NOTICEABLE = 0.02  # the least change in `_difficulty` that is called harder or easier
_CHANGES = {
    WINS: "The party wins {b} of fights instead of {a}.",
    ROUNDS: "On average it ends in round {b} instead of {a}.",
    FALL: "A character goes down in {b} of fights instead of {a}.",
    HEALTH: "The party loses {b} of its health instead of {a}.",
}
_MAX_CHANGES = 3
_OTHER_CHOICE = 0.15  # an attack that takes this much more of a combatant's turns is called a change of choice


def _difficulty(result: SimulationResult) -> float:
    return 2 * (1 - result.wins.value) + result.with_a_fall / result.fights + result.party_health_lost.mean.value


def describe_difference(a: SimulationResult, b: SimulationResult) -> str:
    before, after, change = figures_of(a), figures_of(b), _difficulty(b) - _difficulty(a)
    if before == after:
        return "B plays out exactly as A does."
    changed = [name for name in _CHANGES if name in before and name in after and after[name].change_from(before[name])]
    sentences = [_CHANGES[name].format(a=before[name], b=after[name]) for name in changed[:_MAX_CHANGES]]
    how = "about as hard as A" if abs(change) < _NOTICEABLE else "harder" if change > 0 else "easier"
    return " ".join((f"B is {how}.", *sentences))


def describe_same_dice(a: SimulationResult, b: SimulationResult) -> str:
    """Return how many fights were played, and in how many of them the change decides who wins."""
    fights = min(a.fights, b.fights)
    turned = sum(map(ne, (ending > 0 for ending in a.endings), (ending > 0 for ending in b.endings)))
    return f"{fights:,} fights each, on the same dice. The change decides who wins in {percent(turned / fights)}."


def changed_choices(a: SimulationResult, b: SimulationResult, where: str) -> list[str]:
    """Name whoever most changes its choice of attack, since that can outweigh the change that caused it."""
    shares = [
        (before.share_of(attack), after.share_of(attack), after.name, attack)
        for who, after in b.combatants.items()
        if (before := a.combatants.get(who)) and before.attacks_made.total()
        for attack in after.attacks_made
    ]
    was, now, name, attack = max(shares, key=lambda each: each[1] - each[0], default=(0, 0, "", ""))
    if now - was < _OTHER_CHOICE:
        return []
    change = f"{where}, {name} uses {attack} on {percent(now)} of its turns, up from {percent(was)}."
    return [f"{change} To rule that out, choose its attack on the left."]


def paired_figures(a: SimulationResult, b: SimulationResult | None) -> list[tuple[str, Figure | None, Figure | None]]:
    before, after = figures_of(a), figures_of(b) if b else {}
    rows = ((name, before.get(name), after.get(name)) for name in before | after)
    return [(name, x, y) for name, x, y in rows if not (x and x.is_untouched and (b is None or x == y))]


def comparison_table(a: SimulationResult, b: SimulationResult | None) -> ResultTable:
    rows = [[name, *map(_cell, figures)] for name, *figures in paired_figures(a, b)]
    return ResultTable(("What", "A", "B"), rows)


def describe_sweep(dial: Dial, name: str, points: Sequence[tuple[int, Figure]]) -> str:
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


def sweep_table(trials: Sequence[Trial]) -> ResultTable:
    played = [(values, result, figures_of(result)) for values, result in trials if result]
    names = list({name: None for *_, figures in played for name in figures})
    rows: list[list[Cell]] = [
        [
            *(dial.text_of(value) if dial.choices else value for dial, value in values.items()),
            verdict.title if (verdict := verdict_of(result)) else "",
            *(_cell(figures.get(name)) for name in names),
        ]
        for values, result, figures in played
    ]
    return ResultTable([*map(str, trials[0].values), "Verdict", *names], rows)


def _cell(figure: Figure | None) -> Cell:
    return round(figure.value, 4) if figure else ""
