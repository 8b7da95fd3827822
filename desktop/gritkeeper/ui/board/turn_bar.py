"""A strip under the table: what the active combatant has to spend, and what the rules now offer."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from gritkeeper.campaign.scene import Scene, Update
from gritkeeper.domain.damage.receipt import LogLine, Offer
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.ruleset.display import QuickAction
from gritkeeper.ui.actions.key_hints import KEY_HINTS
from gritkeeper.ui.widgets.basic import button, empty, hbox, label
from gritkeeper.ui.widgets.theme import STRONG, font

REVEAL = Offer(text="has attacked from hiding.", label="Show to the players", action="reveal")


def _seen(fight: Fight, lines: Sequence[LogLine]) -> list[LogLine]:
    """One for a group."""
    attackers = {line.attacker for line in lines if line.attacker and _is_hiding(fight, line.attacker)}
    hiding = [[who for who in fight.group_of(each) if _is_hiding(fight, who)] for each in sorted(attackers)]
    firsts = [group[0] for group in hiding]
    return [LogLine(round=0, summary="", who=who, name=fight.profiles[who].name, offer=REVEAL) for who in firsts]


def _is_hiding(fight: Fight, who: int | None) -> bool:
    return who is not None and who in fight.profiles and fight.participants[who].hidden


def _is_overtaken(offered: LogLine, later: Sequence[LogLine]) -> bool:
    """Return whether an offered action is too late. A choice about a tick is after a hit, any other after any step."""
    if not (offered.offer and offered.offer.action):
        return False
    theirs = [line for line in later if line.who == offered.who]
    return any(line.event == "hit" for line in theirs) if offered.offer.inputs else bool(theirs)


def _subject(line: LogLine) -> object:
    """Return a key that is equal for two offers if one repeats the other. Each tick's offer stands by itself."""
    assert line.offer is not None
    return id(line) if line.offer.inputs else (line.who, line.offer.text, line.offer.against)


class TurnBar(QFrame):
    """An offer never takes the keys, and lapses with the turn. After an undo or a restart, the last step's are back."""

    deed_asked = Signal(int, object)
    offer_taken = Signal(object)
    resumed = Signal()  # the rest of a volley
    dropped = Signal()
    changed = Signal()

    def __init__(self, scene: Scene, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("turn_bar")
        self.setFixedHeight(28)
        self._scene = scene
        self.offers: list[LogLine] = []
        self.waiting = ""
        self._turn: object = None
        self._shown: object = None
        self._row = hbox(gap=6, margins=(14, 0))
        self.setLayout(self._row)
        self.follow(Update("opened"))

    def follow(self, update: Update) -> None:
        fight = self._scene.fight
        turn = (fight.turn.round, fight.active)
        if update.how not in ("done", "revised") or turn != self._turn or update.is_correction:
            self.offers = []
        self._turn = turn
        lines = self._scene.last_lines() if update.how in ("opened", "undone") else update.lines
        fresh = [line for line in lines if line.offer]
        fresh += _seen(fight, update.lines) if update.how == "done" else []
        kept = [line for line in self.offers if not _is_overtaken(line, update.lines)]
        latest = {_subject(line): line for line in (*kept, *fresh) if line.who in fight.profiles}
        standing = (line for line in latest.values() if line.offer is not REVEAL or _is_hiding(fight, line.who))
        self.offers = sorted(standing, key=lambda line: line.offer is REVEAL)  # the rules' own come first
        self._refresh()

    def set_waiting(self, text: str) -> None:
        if text != self.waiting:
            self.waiting = text
            self._refresh()
            self.changed.emit()

    def take_offer(self) -> None:
        if not self.offers:
            self.resumed.emit()
            return
        line = self.offers[0]
        if line.offer and not line.offer.action:
            self._dismiss()
        self.offer_taken.emit(line)

    def withdraw(self, line: LogLine) -> None:
        self.offers = [other for other in self.offers if other is not line]
        self._refresh()
        self.changed.emit()

    def _dismiss(self) -> None:
        if self.offers:
            self.withdraw(self.offers[0])
        else:
            self.dropped.emit()

    def _refresh(self) -> None:
        fight = self._scene.fight
        who = fight.active
        self.deeds = () if who is None else self._scene.ruleset_of(who).display.turn_actions(fight.target(who))
        name = "" if who is None or not self.deeds else fight.profiles[who].name
        if (shown := (name, self.deeds, self.offers[:1], len(self.offers), self.waiting)) == self._shown:
            return
        self._shown = shown
        empty(self._row)
        if self.offers and (offer := self.offers[0].offer):
            more = f"  (and {len(self.offers) - 1} more)" * (len(self.offers) > 1)
            self._show_offer(f"{self.offers[0].name[:30]} {offer.text}{more}", offer.label)
        elif self.waiting:
            self._show_offer(self.waiting[:90], "Continue")
        elif who is not None and self.deeds:
            self._show_deeds(who, name, self.deeds)
        self.setVisible(bool(self.offers or self.waiting or self.deeds))

    def _show_deeds(self, who: int, name: str, deeds: tuple[QuickAction, ...]) -> None:
        self._row.addWidget(label(f"{name[:30]} has", "muted", font(13)))
        for deed in deeds:
            made = button(deed.label, partial(self.deed_asked.emit, who, deed), "small", deed.help)
            made.setEnabled(deed.allowed)
            self._row.addWidget(made)
        self._row.addStretch(1)

    def _show_offer(self, text: str, take: str) -> None:
        self._row.addWidget(label(text, "guard", font(13, STRONG)))
        self._row.addWidget(button(take + KEY_HINTS["offer"], self.take_offer, "small"))
        self._row.addWidget(button("Dismiss", self._dismiss, "small"))
        self._row.addStretch(1)
