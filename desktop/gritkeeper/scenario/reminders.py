"""Keeps track of the reminders that are open as a scenario is played."""

from collections.abc import Sequence

from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.triggers import is_still_open


class OpenReminders:
    """A reminder is open from the step that brings it until a step answers it, or a later step passes the turn."""

    def __init__(self) -> None:
        self._after_entry: dict[int, list[LogLine]] = {}  # every entry's are kept, so that undo and redo find them

    def record(self, previous_entry: int, entry: int, lines: Sequence[LogLine], turn_passed: bool) -> None:
        waiting = [] if turn_passed else list(self._after_entry.get(previous_entry, ()))
        for line in lines:
            waiting = [each for each in waiting if not _answers(line, each)]
            if line.offer and line.offer.ability:
                waiting.append(line)
        self._after_entry[entry] = waiting

    def names(self, entry: int, fight: Fight, who: int) -> list[str]:
        offers = (line.offer for line in self._after_entry.get(entry, ()) if line.offer and line.who == who)
        return list(dict.fromkeys(offer.ability for offer in offers if is_still_open(fight, who, offer)))


def _answers(line: LogLine, reminder: LogLine) -> bool:
    return reminder.offer is not None and (line.who, line.ability) == (reminder.who, reminder.offer.ability)
