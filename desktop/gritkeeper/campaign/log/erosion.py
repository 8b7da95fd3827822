"""How each combatant's armor has changed over the fight. It is worked out from the log."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable
from operator import attrgetter
from typing import NamedTuple

from gritkeeper.domain.damage.receipt import LogLine


class ErosionStep(NamedTuple):
    entry: int  # the number of the log entry
    round: int
    cause: str
    gauge: str  # its id
    before: int
    after: int


def _cause(line: LogLine) -> str:
    """An edit that also renames is logged as "was" and the old name, which would read as an old value."""
    return line.by or ("edited" if line.summary.startswith("was ") else line.summary)


def erosion_steps(entry: int, lines: Iterable[LogLine]) -> list[tuple[int, ErosionStep]]:
    """Return each change to armor in the lines of that entry, with the combatant whose armor it is."""
    return [
        (line.who, ErosionStep(entry, line.round, _cause(line), step.gauge_id, step.before, step.after))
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

    def before(self, entry: int) -> "ErosionHistory":
        """Return a copy with only the steps of the entries before this one."""
        return self._copy(lambda steps: [step for step in steps if step.entry < entry])

    def without(self, entries: Container[int]) -> "ErosionHistory":
        return self._copy(lambda steps: [step for step in steps if step.entry not in entries])

    def renumbered(self, first: int, distance: int) -> "ErosionHistory":
        """Return a copy in which that distance is added to the number of each entry from `first` on."""

        def moved(step: ErosionStep) -> ErosionStep:
            return step if step.entry < first else ErosionStep(step.entry + distance, *step[1:])

        return self._copy(lambda steps: list(map(moved, steps)))

    def merged_with(self, other: "ErosionHistory") -> "ErosionHistory":
        merged = self._copy(list)
        for who, steps in other._by_combatant.items():
            merged._by_combatant[who] = sorted((*self.of(who), *steps), key=attrgetter("entry"))
        return merged

    def _copy(self, change: Callable[[list[ErosionStep]], list[ErosionStep]]) -> "ErosionHistory":
        copy = ErosionHistory()
        copy._by_combatant.update((who, change(steps)) for who, steps in self._by_combatant.items())
        return copy
