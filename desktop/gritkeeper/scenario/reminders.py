"""Keeps track of the reminders that are open as a scenario is played."""

from collections.abc import Sequence

from gritkeeper.domain.damage.receipt import LogLine


class OpenReminders:
    """A reminder is open from the step that brings it until a step answers it, or a later step passes the turn."""

    def __init__(self) -> None:
        self._after_entry: dict[int, list[LogLine]] = {}  # every entry's are kept, so that undo and redo find them

    def record(self, previous_entry: int, entry: int, lines: Sequence[LogLine], turn_passed: bool) -> None:
        waiting = [] if turn_passed else list(self._after_entry.get(previous_entry, ()))
        for line in lines:
            answered = (each for each in waiting if each.offer and each.offer.ability == line.ability)
            if first := next((each for each in answered if each.who == line.who), None):
                waiting.remove(first)
            if line.offer and line.offer.ability:
                waiting.append(line)
        self._after_entry[entry] = waiting

    def names(self, entry: int, who: int) -> list[str]:
        return [line.offer.ability for line in self._after_entry.get(entry, ()) if line.offer and line.who == who]
