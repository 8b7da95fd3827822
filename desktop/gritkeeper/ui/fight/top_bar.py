"""The encounter, the round, and the buttons used most."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.ui.screen import screen_tabs
from gritkeeper.ui.widgets.basic import MenuButton, action_button, hbox, label, literal, soon
from gritkeeper.ui.widgets.theme import BOLD, font

_NAME_WIDTHS = (220, 180, 150, 120)


class TopBar(QFrame):
    encounter_chosen = Signal(int)

    def __init__(self, campaign: Campaign, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("top_bar")
        self._campaign, self._scene, self._actions, self._name = campaign, campaign.encounter, actions, ""
        self.encounters = MenuButton(self._list_encounters, "This campaign's encounters", "title")
        self.encounters.setMinimumWidth(120)
        self.round = label(face=font(19, BOLD))
        self.round.setContentsMargins(6, 0, 10, 0)
        undo, redo = action_button(actions["undo"], "↺ Undo"), action_button(actions["redo"], "↻")
        # Those that give way in a narrow window, the first to go first. The menus have them too.
        spare = {"print": "Print", "line_up": "Initiative", "delay": "Delay", "end": "End"}
        self._spare = [action_button(actions[id_], text) for id_, text in spare.items()]
        print_, line_up, delay, end = self._spare
        left = screen_tabs(actions, "fight"), self.encounters, action_button(actions["pick"], "+ Add"), line_up
        right = [undo, redo, delay, action_button(actions["next_turn"], look="primary"), end, print_]
        self._row = hbox(*left, None, self.round, *right, gap=7, margins=(14, 8))
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.refresh()

    def refresh(self, looking_back: bool = False) -> None:
        fight = self._scene.fight
        name = fight.info.name
        round_ = "Over" if fight.turn.ended else f"Round {fight.turn.round}" if fight.has_begun else "Not begun"
        round_ = f"Now: {round_.lower()}" if looking_back else round_
        if (name, round_) != (self._name, self.round.text()):
            self._name = name
            self.encounters.setText(literal(name, _NAME_WIDTHS[0]))
            self.round.setText(round_)
            soon(self, self._fit)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        widths = [button.sizeHint().width() + self._row.spacing() for button in self._spare]
        hidden = sum(width for width, button in zip(widths, self._spare, strict=True) if button.isHidden())
        for widest in _NAME_WIDTHS:  # the name gives way before a button does
            self.encounters.setText(literal(self._name, widest))
            if (over := self._row.sizeHint().width() + hidden - self.width()) <= 0:
                break
        for width, button in zip(widths, self._spare, strict=True):
            button.setVisible(over <= 0)
            over -= width

    def _list_encounters(self, menu: QMenu) -> None:
        """Those that are over are on the Encounters screen."""
        for id_, (name, turn) in self._campaign.encounter_summaries().items():
            if id_ == self._scene.id or not turn.ended:
                text = literal(name) + f"\tround {turn.round}" * (turn.round > 0 and not turn.ended)
                item = menu.addAction(text, partial(self.encounter_chosen.emit, id_))
                item.setCheckable(True)
                item.setChecked(id_ == self._scene.id)
        menu.addSeparator()
        menu.addActions([self._actions[id_] for id_ in ("new_encounter", "rename_encounter", "notes", "end")])
