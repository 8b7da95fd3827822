"""Keeps the list of the offers that are open: follow-ups that the rules allow, and reminders of abilities."""

from collections.abc import Sequence
from contextlib import suppress

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.scene import Scene, Update
from gritkeeper.domain.damage.receipt import CHECK_PREFIX, LogLine, Offer
from gritkeeper.domain.fight.reminders import answered_by, is_still_open, without
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.storage.errors import DamagedFileError

REVEAL_OFFER = Offer(text="has attacked from hiding.", label="Show to the players", action="reveal")
_PAGE_SIZE, _MAX_PAGES = 5, 10


class OpenOffers:
    """Each offer is the log line that made it. All end with the turn.

    A check that was not rolled moves to `missed`, from where the GM can bring it back: until the turn ends if it was
    skipped, and until the next round ends if it was forgotten.

    After an undo or a restart, the reminders of the whole turn come back, and the other offers of the last step.
    """

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.lines: list[LogLine] = []
        self.missed: list[LogLine] = []
        self._turn: object = None
        self._skipped: list[LogLine] = []  # reminders of this turn that an undo must not bring back
        self._dropped: list[LogLine] = []  # missed checks that an undo must not bring back

    def on_scene_changed(self, update: Update) -> None:
        fight = self._scene.fight
        turn = (fight.turn.round, fight.turn.active_slot)
        if update.how == "opened":
            self._dropped = []
        if turn != self._turn or update.how == "opened":
            self._dropped += [line for line in self._skipped if _is_check(line) and update.how == "done"]
            self.missed = without(self.missed, self._skipped)
            self._skipped = []
            self._end_turn()
        self._turn = turn
        if update.how in ("done", "redone", "revised") and not update.is_correction:
            self._take_in(update.lines)
        else:
            self._read_from_log()
        if fight.turn.ended:
            self.lines, self.missed = [line for line in self.lines if not _is_check(line)], []
        rulesets, last_round = self._scene.rulesets, fight.turn.round - 1
        self.lines = [line for line in self.lines if _still_applies(rulesets, fight, line)]
        self.missed = [
            line for line in self.missed if line.round >= last_round and _still_applies(rulesets, fight, line)
        ]

    def remove(self, line: LogLine) -> None:
        self.lines = without(self.lines, [line])
        if line.offer and line.offer.ability:
            self._skipped.append(line)
        if _is_check(line):
            self.missed.append(line)

    def bring_back(self) -> None:
        self._skipped = without(self._skipped, self.missed)
        self.lines, self.missed = [*self.missed, *self.lines], []

    def drop_missed(self) -> None:
        self._skipped = without(self._skipped, self.missed)
        self._dropped, self.missed = [*self._dropped, *self.missed], []

    def rotate(self) -> None:
        """Put the first offer last."""
        self.lines = [*self.lines[1:], *self.lines[:1]]

    def _end_turn(self) -> None:
        self.lines, self.missed = [], [*self.missed, *filter(_is_check, self.lines)]

    def _take_in(self, lines: Sequence[LogLine]) -> None:
        offers = [line for line in self.lines if not _is_overtaken(line, lines)]
        for line in lines:
            answered = answered_by(line, [*offers, *self.missed])
            offers, self.missed = without(offers, answered), without(self.missed, answered)
            self._skipped = without(self._skipped, [each for each in answered if _is_check(each)])
        offers += [line for line in lines if line.offer] + _reveal_offers(self._scene.fight, lines)
        self.lines = sorted({_key(line): line for line in offers}.values(), key=_urgency)

    def _read_from_log(self) -> None:
        self.lines, self.missed, skipped, self._skipped = [], [], self._skipped, []
        entries = self._recent_entries()
        for index, (lines, passes_turn) in enumerate(entries, 1):
            if passes_turn:
                self._end_turn()
            if index == len(entries):
                self.lines = [line for line in self.lines if line.offer and line.offer.ability]
            self._take_in(lines)
        for line in self._dropped:  # the lines are new objects now, so each is found by its value
            with suppress(ValueError):
                self.missed.remove(line)
        for line in skipped:
            if equal := next((other for other in self.lines if other == line), None):
                self.remove(equal)
            else:
                self._skipped.append(line)

    def _recent_entries(self) -> list[tuple[Sequence[LogLine], bool]]:
        """Return the lines of each entry, the earliest first, and whether it passes the turn.

        They go back to the start of the turn or, in a game with checks, of the last round. Very many are cut short.
        """
        scene, entries = self._scene, list[tuple[Sequence[LogLine], bool]]()
        if not (isinstance(scene, Encounter) and scene.fight.is_running):
            return [(scene.last_lines(), False)]
        has_checks = any(id_.startswith(CHECK_PREFIX) for each in scene.rulesets_in_play() for id_ in each.actions)
        last = scene.done
        for _ in range(_MAX_PAGES):
            for number, lines in scene.log.page(last, _PAGE_SIZE):
                passes_turn = any(line.event == "turn" for line in lines) and self._passes_turn(scene, number)
                entries.insert(0, (lines, passes_turn))
                last = number - 1
                if passes_turn and (not has_checks or lines[0].round < scene.fight.turn.round - 1):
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


def _still_applies(rulesets: RulesetRegistry, fight: Fight, line: LogLine) -> bool:
    offer, who = line.offer, line.who
    if offer is None or who is None:
        return offer is not None  # a full clock is about no combatant
    if who not in fight.profiles:
        return False
    return _is_hidden(fight, who) if offer is REVEAL_OFFER else is_still_open(rulesets, fight, who, offer)


def _is_check(line: LogLine) -> bool:
    return line.offer is not None and line.offer.is_check


def _is_overtaken(offered: LogLine, later: Sequence[LogLine]) -> bool:
    """Return whether later lines about its combatant end a follow-up. For an action with inputs, only a hit does."""
    offer, about_it = offered.offer, (line for line in later if line.who == offered.who)
    if offer is None or offer.ability or not offer.action:
        return False
    return any(line.event == "hit" or not offer.inputs for line in about_it)


def _urgency(line: LogLine) -> int:
    """Return the offer's rank in the list. What comes up in most turns, such as legendary actions, hides nothing."""
    return 2 if line.offer is REVEAL_OFFER else int(line.offer is not None and bool(line.offer.choices))


def _key(line: LogLine) -> object:
    """Return a key that is equal for two offers if one repeats the other. Checks and ticks' offers never repeat."""
    offer = line.offer
    assert offer is not None
    return id(line) if offer.is_check or (offer.inputs and not offer.ability) else (line.who, offer.text, offer.against)
