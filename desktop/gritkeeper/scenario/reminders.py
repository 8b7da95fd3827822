"""Keeps track of the reminders that are open as a scenario is played."""

from collections.abc import Sequence

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.domain.damage.receipt import LogLine, Offer
from gritkeeper.domain.fight.reminders import answered_by, check_label, is_still_open, without


class OpenReminders:
    """A reminder is open from the step that brings it until a step answers it, or a later step passes the turn."""

    def __init__(self) -> None:
        self._after_entry: dict[int, list[LogLine]] = {}  # every entry's are kept, so that undo and redo find them

    def record(self, previous_entry: int, entry: int, lines: Sequence[LogLine], turn_passed: bool) -> None:
        waiting = [] if turn_passed else list(self._after_entry.get(previous_entry, ()))
        for line in lines:
            waiting = without(waiting, answered_by(line, waiting))
            if line.offer and line.offer.ability:
                waiting.append(line)
        self._after_entry[entry] = waiting

    def offers(self, encounter: Encounter, who: int) -> list[Offer]:
        offers = (line.offer for line in self._after_entry.get(encounter.done, ()) if line.offer and line.who == who)
        return [offer for offer in offers if is_still_open(encounter.rulesets, encounter.fight, who, offer)]

    def names(self, encounter: Encounter, who: int) -> list[str]:
        offers = self.offers(encounter, who)
        names = ([check_label(each.ability)] if each.is_check else each.choices or [each.ability] for each in offers)
        return list(dict.fromkeys(name for some in names for name in some))
