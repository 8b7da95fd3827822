"""Keeps the list of the offers that are open: follow-ups that the rules allow, and reminders of abilities."""

from collections.abc import Sequence
from contextlib import suppress

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.scene import Scene, Update
from gritkeeper.domain.damage.receipt import LogLine, Offer
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.triggers import is_still_open
from gritkeeper.storage.errors import DamagedFileError

REVEAL_OFFER = Offer(text="has attacked from hiding.", label="Show to the players", action="reveal")
_PAGE_SIZE, _MAX_PAGES = 5, 10


class OpenOffers:
    """Each offer is the log line that made it. All end with the turn.

    After an undo or a restart, the reminders of the whole turn come back, and the other offers of the last step.
    """

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.lines: list[LogLine] = []
        self._turn: object = None
        self._skipped: list[LogLine] = []  # reminders of this turn that an undo must not bring back

    def on_scene_changed(self, update: Update) -> None:
        fight = self._scene.fight
        turn = (fight.turn.round, fight.turn.active_slot)
        if turn != self._turn or update.how == "opened":
            self.lines, self._skipped = [], []
        self._turn = turn
        if update.how in ("done", "redone", "revised") and not update.is_correction:
            self._take_in(update.lines)
        else:
            self.lines = []
            *earlier, last = self._entries_of_turn() or [()]
            for lines in earlier:
                self._take_in(lines)
            self.lines = [line for line in self.lines if line.offer and line.offer.ability]
            self._take_in(last)
            self.lines = [line for line in self.lines if line not in self._skipped]
        self.lines = [line for line in self.lines if _still_applies(fight, line)]

    def remove(self, line: LogLine) -> None:
        self.lines = [other for other in self.lines if other is not line]
        if line.offer and line.offer.ability:
            self._skipped.append(line)

    def rotate(self) -> None:
        """Put the first offer last."""
        self.lines = [*self.lines[1:], *self.lines[:1]]

    def _take_in(self, lines: Sequence[LogLine]) -> None:
        offers = [line for line in self.lines if not _is_answered(line, lines)]
        offers += [line for line in lines if line.offer] + _reveal_offers(self._scene.fight, lines)
        latest = {_key(line): line for line in offers}.values()
        self.lines = sorted(latest, key=lambda line: line.offer is REVEAL_OFFER)

    def _entries_of_turn(self) -> list[Sequence[LogLine]]:
        """Return the lines of each entry since the turn began, the earliest first. A very long turn is cut short."""
        scene, entries = self._scene, list[Sequence[LogLine]]()
        if not (isinstance(scene, Encounter) and scene.fight.is_running):
            return [scene.last_lines()]
        last = scene.done
        for _ in range(_MAX_PAGES):
            for number, lines in scene.log.page(last, _PAGE_SIZE):
                entries.insert(0, lines)
                last = number - 1
                if any(line.event == "turn" for line in lines) and self._passes_turn(scene, number):
                    return entries
        return entries

    @staticmethod
    def _passes_turn(encounter: Encounter, number: int) -> bool:
        with suppress(DamagedFileError):
            return encounter.log.entry(number).turn_change is not None
        return True


def _reveal_offers(fight: Fight, lines: Sequence[LogLine]) -> list[LogLine]:
    """Return an offer to reveal each hidden attacker. For a group, the offer names its first hidden member."""
    attackers = sorted({line.attacker for line in lines if line.attacker and _is_hidden(fight, line.attacker)})
    ids = [next(who for who in fight.group_of(attacker) if _is_hidden(fight, who)) for attacker in attackers]
    return [LogLine(round=0, summary="", who=who, name=fight.profiles[who].name, offer=REVEAL_OFFER) for who in ids]


def _is_hidden(fight: Fight, who: int | None) -> bool:
    return who is not None and who in fight.profiles and fight.participants[who].hidden


def _still_applies(fight: Fight, line: LogLine) -> bool:
    offer, who = line.offer, line.who
    if offer is None or who is None:
        return offer is not None  # a full clock is about no combatant
    if who not in fight.profiles:
        return False
    return _is_hidden(fight, who) if offer is REVEAL_OFFER else is_still_open(fight, who, offer)


def _is_answered(offered: LogLine, later: Sequence[LogLine]) -> bool:
    """Return whether later lines about its combatant end an offer. For an action with inputs, only a hit does."""
    offer, about_it = offered.offer, (line for line in later if line.who == offered.who)
    if offer and offer.ability:
        return any(line.ability == offer.ability for line in about_it)
    return bool(offer and offer.action) and any(
        line.event == "hit" or not (offer and offer.inputs) for line in about_it
    )


def _key(line: LogLine) -> object:
    """Return a key that is equal for two offers if one repeats the other. Two ticks' offers are never repeats."""
    assert line.offer is not None
    return id(line) if line.offer.inputs and not line.offer.ability else (line.who, line.offer.text, line.offer.against)
