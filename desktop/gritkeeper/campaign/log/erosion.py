"""How each combatant's armor has changed over the fight. It is worked out from the log."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from gritkeeper.domain.damage.receipt import LogLine


class ErosionStep(NamedTuple):
    entry: int  # the number of the log entry
    round: int
    cause: str
    gauge: str  # its id
    before: int
    after: int


def erosion_steps(entry: int, lines: Iterable[LogLine]) -> list[tuple[int, ErosionStep]]:
    """Return each change to armor in the lines of that entry, with the combatant whose armor it is."""
    return [
        (line.who, ErosionStep(entry, line.round, line.by or line.summary, step.gauge_id, step.before, step.after))
        for line in lines
        for step in line.receipt
        if line.who is not None and step.layer == "armor"
        if step.before is not None and step.after is not None and step.before != step.after
    ]


class ErosionHistory:
    def __init__(self) -> None:
        self._by_combatant: defaultdict[int, list[ErosionStep]] = defaultdict(list)

    def of(self, who: int) -> tuple[ErosionStep, ...]:
        return tuple(self._by_combatant.get(who, ()))

    def add(self, entry: int, lines: Iterable[LogLine]) -> None:
        for who, step in erosion_steps(entry, lines):
            self._by_combatant[who].append(step)

    def drop_from(self, entry: int) -> None:
        for steps in self._by_combatant.values():
            while steps and steps[-1].entry >= entry:
                steps.pop()
