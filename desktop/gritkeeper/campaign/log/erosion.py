"""Each combatant's armor over the fight: a view of the log."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from gritkeeper.domain.damage.receipt import LogLine


class Wear(NamedTuple):
    entry: int
    round: int
    cause: str
    gauge: str
    before: int
    after: int


def wear_in(entry: int, lines: Iterable[LogLine]) -> list[tuple[int, Wear]]:
    return [
        (line.who, Wear(entry, line.round, line.by or line.summary, step.rule, step.before, step.after))
        for line in lines
        for step in line.receipt
        if line.who is not None
        and step.layer == "armor"
        and step.before is not None
        and step.after is not None
        and step.before != step.after
    ]


class WearHistory:
    def __init__(self) -> None:
        self._by_combatant: defaultdict[int, list[Wear]] = defaultdict(list)

    def of(self, who: int) -> tuple[Wear, ...]:
        return tuple(self._by_combatant.get(who, ()))

    def add(self, entry: int, lines: Iterable[LogLine]) -> None:
        for who, wear in wear_in(entry, lines):
            self._by_combatant[who].append(wear)

    def drop(self, entry: int) -> None:
        for history in self._by_combatant.values():
            while history and history[-1].entry >= entry:
                history.pop()
