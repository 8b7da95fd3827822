"""The strip under the table. It shows an offer, or else a paused volley, or else the active combatant's actions."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from gritkeeper.campaign.scene import Scene, Update
from gritkeeper.domain.damage.receipt import LogLine, Offer
from gritkeeper.domain.fight.state import Fight
from gritkeeper.ui.actions.key_hints import KEY_HINTS
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.labels import label
from gritkeeper.ui.widgets.layouts import clear_layout, hbox
from gritkeeper.ui.widgets.theme import STRONG, font

REVEAL_OFFER = Offer(text="has attacked from hiding.", label="Show to the players", action="reveal")


def _reveal_offers(fight: Fight, lines: Sequence[LogLine]) -> list[LogLine]:
    """Return an offer to reveal each hidden attacker. For a group, the offer names its first hidden member."""
    attackers = sorted({line.attacker for line in lines if line.attacker and _is_hidden(fight, line.attacker)})
    ids = [next(who for who in fight.group_of(attacker) if _is_hidden(fight, who)) for attacker in attackers]
    return [LogLine(round=0, summary="", who=who, name=fight.profiles[who].name, offer=REVEAL_OFFER) for who in ids]


def _is_hidden(fight: Fight, who: int | None) -> bool:
    return who is not None and who in fight.profiles and fight.participants[who].hidden


def _has_expired(offered: LogLine, later: Sequence[LogLine]) -> bool:
    """Return whether later lines about its combatant end an offered action. If it has inputs, only a hit does."""
    if not (offered.offer and offered.offer.action):
        return False
    return any(line.event == "hit" or not offered.offer.inputs for line in later if line.who == offered.who)


def _offer_key(line: LogLine) -> object:
    """Return a key that is equal for two offers if one repeats the other. Offers with inputs are never repeats."""
    assert line.offer is not None
    return id(line) if line.offer.inputs else (line.who, line.offer.text, line.offer.against)


class TurnBar(QFrame):
    """An offer never takes the focus, and ends with the turn. An undo or a reopening shows the last step's offers."""

    quick_action_clicked = Signal(int, object)  # the combatant, and the QuickAction
    offer_taken = Signal(object)  # the LogLine that has the offer
    volley_continued = Signal()
    volley_dismissed = Signal()
    changed = Signal()

    def __init__(self, scene: Scene, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("turn_bar")
        self.setFixedHeight(28)
        self._scene = scene
        self.offers: list[LogLine] = []
        self.volley_status = ""  # empty unless a volley is paused
        self._turn: object = None
        self._contents: object = None  # the buttons are rebuilt only when this changes
        self._row = hbox(gap=6, margins=(14, 0))
        self.setLayout(self._row)
        self.on_scene_changed(Update("opened"))

    def on_scene_changed(self, update: Update) -> None:
        fight = self._scene.fight
        turn = (fight.turn.round, fight.active)
        if update.how not in ("done", "revised") or turn != self._turn or update.is_correction:
            self.offers = []
        self._turn = turn
        lines = self._scene.last_lines() if update.how in ("opened", "undone") else update.lines
        offers = [line for line in self.offers if not _has_expired(line, update.lines)]
        offers += [line for line in lines if line.offer] + _reveal_offers(fight, lines)
        latest = {_offer_key(line): line for line in offers if line.who in fight.profiles}.values()
        self.offers = [line for line in latest if line.offer is not REVEAL_OFFER]
        self.offers += [line for line in latest if line.offer is REVEAL_OFFER and _is_hidden(fight, line.who)]
        self._refresh()

    def set_volley_status(self, text: str) -> None:
        if text != self.volley_status:
            self.volley_status = text
            self._refresh()
            self.changed.emit()

    def take_offer(self) -> None:
        if not self.offers:
            self.volley_continued.emit()
            return
        line = self.offers[0]
        if line.offer and not line.offer.action:  # an action's offer stays until its dialog is accepted
            self.remove_offer(line)
        self.offer_taken.emit(line)

    def remove_offer(self, line: LogLine) -> None:
        self.offers = [other for other in self.offers if other is not line]
        self._refresh()
        self.changed.emit()

    def _dismiss(self) -> None:
        if self.offers:
            self.remove_offer(self.offers[0])
        else:
            self.volley_dismissed.emit()

    def _refresh(self) -> None:
        fight, who = self._scene.fight, self._scene.fight.active
        self.turn_actions = () if who is None else self._scene.ruleset_of(who).display.turn_actions(fight.target(who))
        name = fight.profiles[who].name if who and self.turn_actions else ""
        contents = (name, self.turn_actions, self.offers[:1], len(self.offers), self.volley_status)
        if contents == self._contents:
            return
        self._contents = contents
        clear_layout(self._row)
        if self.offers and (offer := self.offers[0].offer):
            more = f"  (and {len(self.offers) - 1} more)" if len(self.offers) > 1 else ""
            self._show_offer(f"{self.offers[0].name[:30]} {offer.text}{more}", offer.label)
        elif self.volley_status:
            self._show_offer(self.volley_status[:90], "Continue")
        elif self.turn_actions:
            self._row.addWidget(label(f"{name[:30]} has", "muted", font(13)))
            for action in self.turn_actions:
                on_click = partial(self.quick_action_clicked.emit, who, action)
                action_button = button(action.label, on_click, "small", action.help)
                action_button.setEnabled(action.allowed)
                self._row.addWidget(action_button)
        self._row.addStretch(1)
        self.setVisible(bool(self.offers or self.volley_status or self.turn_actions))

    def _show_offer(self, text: str, accept_text: str) -> None:
        self._row.addWidget(label(text, "guard", font(13, STRONG)))
        self._row.addWidget(button(accept_text + KEY_HINTS["offer"], self.take_offer, "small"))
        self._row.addWidget(button("Dismiss", self._dismiss, "small"))
