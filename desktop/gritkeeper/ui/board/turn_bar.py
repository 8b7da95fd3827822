"""The strip under the table. It shows an offer, or else a paused volley, or else the active combatant's actions."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from gritkeeper.campaign.scene import Scene, Update
from gritkeeper.domain.damage.receipt import LogLine, Offer
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.ruleset.parts.display import QuickAction
from gritkeeper.pending.offers import OpenOffers
from gritkeeper.ui.actions.key_hints import KEY_HINTS, with_key_hints
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.labels import label, set_style_property, tooltip
from gritkeeper.ui.widgets.layouts import clear_layout, hbox
from gritkeeper.ui.widgets.theme import STRONG, font


class TurnBar(QFrame):
    """An offer never takes the focus, and so never blocks play."""

    quick_action_clicked = Signal(int, object)  # the combatant, and the QuickAction
    offer_taken = Signal(object, bool)  # the LogLine that has the offer, and whether the app is to roll its dice
    volley_continued = Signal()
    volley_dismissed = Signal()
    changed = Signal()

    def __init__(self, scene: Scene, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("turn_bar")
        self.setFixedHeight(32)
        self._scene, self._offers = scene, OpenOffers(scene)
        self.volley_status = ""  # empty unless a volley is paused
        self._contents: object = None  # the buttons are rebuilt only when this changes
        self._row = hbox(gap=6, margins=(14, 0))
        self.setLayout(self._row)
        self.on_scene_changed(Update("opened"))

    @property
    def offers(self) -> list[LogLine]:
        return self._offers.lines

    def on_scene_changed(self, update: Update) -> None:
        self._offers.on_scene_changed(update)
        self._refresh()

    def set_volley_status(self, text: str) -> None:
        if text != self.volley_status:
            self.volley_status = text
            self._refresh()
            self.changed.emit()

    def take_offer(self, roll: bool = True) -> None:
        if not self.offers:
            self.volley_continued.emit()
            return
        line = self.offers[0]
        # An action or an ability stays on offer until it has been used, since the GM may still cancel it.
        if line.offer and (line.who is None or not (line.offer.action or line.offer.ability)):
            self.remove_offer(line)
        if line.who is not None:
            self.offer_taken.emit(line, roll)

    def remove_offer(self, line: LogLine) -> None:
        self._offers.remove(line)
        self._refresh()
        self.changed.emit()

    def dismiss(self) -> None:
        if self.offers:
            self.remove_offer(self.offers[0])
        else:
            self.volley_dismissed.emit()

    def _show_next(self) -> None:
        self._offers.rotate()
        self._refresh()

    def _refresh(self) -> None:
        fight, who = self._scene.fight, self._scene.fight.active
        self.turn_actions: tuple[QuickAction, ...] = ()
        if who is not None and not fight.profiles[who].side.is_hazard:
            self.turn_actions = self._scene.ruleset_of(who).display.turn_actions(fight.target(who))
        name = fight.profiles[who].name if who and self.turn_actions else ""
        contents = (name, self.turn_actions, self.offers[:1], len(self.offers), self.volley_status)
        if contents == self._contents:
            return
        self._contents = contents
        clear_layout(self._row)
        if self.offers and (offer := self.offers[0].offer):
            self._show_offer(self.offers[0], offer)
        elif self.volley_status:
            self._add_sentence(self.volley_status)
            self._row.addWidget(button("Continue" + KEY_HINTS["offer"], self.take_offer, "small"))
            self._row.addWidget(button("Dismiss", self.dismiss, "small"))
        elif self.turn_actions:
            self._row.addWidget(label(f"{name[:30]} has", "muted", font(13)))
            for action in self.turn_actions:
                on_click = partial(self.quick_action_clicked.emit, who, action)
                action_button = button(action.label, on_click, "small", action.help)
                action_button.setEnabled(action.allowed)
                self._row.addWidget(action_button)
        self._row.addStretch(1)
        set_style_property(self, "offering", bool(self.offers or self.volley_status))
        self.setVisible(bool(self.offers or self.volley_status or self.turn_actions))

    def _show_offer(self, line: LogLine, offer: Offer) -> None:
        self._add_sentence(join_nonempty(" ", line.name[:30], offer.text))
        self._row.addWidget(
            button(("Roll" if offer.dice else offer.label) + KEY_HINTS["offer"], self.take_offer, "small")
        )
        if offer.dice:
            self._row.addWidget(button(offer.label, partial(self.take_offer, roll=False), "small"))
        if line.who is not None:
            skip = button("Skip" if offer.ability else "Dismiss", self.dismiss, "small")
            self._row.addWidget(with_key_hints(skip, "Take it off the list{skip_offer}"))
        if len(self.offers) > 1:
            self._row.addWidget(button(f"{len(self.offers) - 1} more", self._show_next, "link", "Show the next one"))

    def _add_sentence(self, text: str) -> None:
        """Add text that is as wide as it needs to be, and is cut short only if the bar is too narrow."""
        sentence = label(text, "guard", font(13, STRONG))
        sentence.setMinimumWidth(1)
        sentence.setToolTip(tooltip(text))
        self._row.addWidget(sentence)
