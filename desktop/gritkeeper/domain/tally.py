"""What each attacker did over a fight: a view of the log."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from gritkeeper.domain.receipt import BREAKTHROUGH, Line
from gritkeeper.domain.ruleset import AnyRuleset
from gritkeeper.domain.values import Layer


def tally_headings(rulesets: Sequence[AnyRuleset]) -> tuple[str, ...]:
    """In the game's own words, if all play one."""
    armor = rulesets[0].columns["armor"] if len(rulesets) == 1 else "Armor"
    health = rulesets[0].columns["health"] if len(rulesets) == 1 else "Health"
    return "Attacker", "Landed", "Damage", "Breakthroughs", f"{armor} stripped", f"{health} removed"


@dataclass
class Tally:
    """In the order of the headings."""

    name: str
    hits: int = 0
    damage: int = 0  # as dealt, before anything stopped it
    breakthroughs: int = 0
    stripped: int = 0
    taken: int = 0


def _lost(line: Line, layer: Layer) -> int:
    return sum(max(0, (step.before or 0) - (step.after or 0)) for step in line.receipt if step.layer == layer)


def tallies(lines: Iterable[Line]) -> list[Tally]:
    """The most damage first. A condition that ticks is an attacker of its own, and so is the environment."""
    found: dict[int | str, Tally] = {}
    for line in lines:
        if line.event == "hit" and line.landed:
            tally = found.setdefault(line.attacker or line.by, Tally(line.by))
            tally.name = line.by
            tally.hits += 1
            tally.damage += sum(step.points or 0 for step in line.receipt)
            tally.breakthroughs += sum(step.call_out == BREAKTHROUGH for step in line.receipt)
            tally.stripped += _lost(line, "armor")
            tally.taken += _lost(line, "health")
    return sorted(found.values(), key=lambda tally: -tally.damage)
