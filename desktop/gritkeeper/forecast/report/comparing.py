"""Puts the difference between two simulations into words and tables."""

from operator import ne

from gritkeeper.forecast.report.figures import FALL, HEALTH, ROUNDS, WINS, Figure, as_cell, figures_of
from gritkeeper.forecast.report.summary import percent
from gritkeeper.forecast.report.tables import ResultTable
from gritkeeper.forecast.results import SimulationResult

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
    return [f"{where}, {name} uses {attack} on {percent(now)} of its turns, up from {percent(was)}."]


def paired_figures(a: SimulationResult, b: SimulationResult | None) -> list[tuple[str, Figure | None, Figure | None]]:
    before, after = figures_of(a), figures_of(b) if b else {}
    rows = ((name, before.get(name), after.get(name)) for name in before | after)
    return [(name, x, y) for name, x, y in rows if not (x and x.is_untouched and (b is None or x == y))]


def comparison_table(a: SimulationResult, b: SimulationResult | None) -> ResultTable:
    rows = [[name, *map(as_cell, figures)] for name, *figures in paired_figures(a, b)]
    return ResultTable(("What", "A", "B"), rows)
