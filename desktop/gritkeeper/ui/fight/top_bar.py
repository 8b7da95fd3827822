"""The Fight screen's top bar: the encounter's name, the round, and the buttons that are used most."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.ui.screen import screen_tabs
from gritkeeper.ui.widgets.controls import MenuButton, action_button, add_checkable, button_text
from gritkeeper.ui.widgets.labels import label
from gritkeeper.ui.widgets.layouts import hbox
from gritkeeper.ui.widgets.theme import BOLD, font
from gritkeeper.ui.widgets.timers import call_soon

_NAME_WIDTHS = (220, 180, 150, 120)


class TopBar(QFrame):
    encounter_chosen = Signal(int)

    def __init__(self, campaign: Campaign, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("top_bar")
        self._campaign, self._encounter, self._actions, self._name = campaign, campaign.encounter, actions, ""
        self.encounters = MenuButton(self._list_encounters, "This campaign's encounters", "title")
        self.encounters.setMinimumWidth(120)
        self.round = label(face=font(19, BOLD))
        self.round.setContentsMargins(6, 0, 10, 0)
        undo, redo = action_button(actions["undo"], "↺ Undo"), action_button(actions["redo"], "↻")
        # A narrow window hides these buttons, in this order. The menus have them too.
        optional = {"print": "Print", "line_up": "Initiative", "delay": "Delay", "end": "End"}
        self._optional = [action_button(actions[id_], text) for id_, text in optional.items()]
        print_, line_up, delay, end = self._optional
        left = screen_tabs(actions, "fight"), self.encounters, action_button(actions["pick"], "+ Add"), line_up
        right = [undo, redo, delay, action_button(actions["next_turn"], look="primary"), end, print_]
        self._row = hbox(*left, None, self.round, *right, gap=7, margins=(14, 8))
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.refresh()

    def refresh(self, looking_back: bool = False) -> None:
        fight = self._encounter.fight
        name, round_ = fight.info.name, f"Round {fight.turn.round}" if fight.has_begun else "Not begun"
        round_ = "Over" if fight.turn.ended else round_
        round_ = f"Now: {round_.lower()}" if looking_back else round_
        if (name, round_) != (self._name, self.round.text()):
            self._name = name
            self.encounters.setText(button_text(name, _NAME_WIDTHS[0]))
            self.round.setText(round_)
            call_soon(self, self._fit)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        widths = [button.sizeHint().width() + self._row.spacing() for button in self._optional]
        hidden_width = sum(width for width, button in zip(widths, self._optional, strict=True) if button.isHidden())
        for max_width in _NAME_WIDTHS:  # the name is shortened before any button is hidden
            self.encounters.setText(button_text(self._name, max_width))
            overflow = self._row.sizeHint().width() + hidden_width - self.width()
            if overflow <= 0:
                break
        for width, button in zip(widths, self._optional, strict=True):
            button.setVisible(overflow <= 0)
            overflow -= width

    def _list_encounters(self, menu: QMenu) -> None:
        for id_, (name, turn) in self._campaign.encounter_summaries().items():
            if id_ == self._encounter.id or not turn.ended:
                suffix = f"\tround {turn.round}" if turn.round > 0 and not turn.ended else ""
                add_checkable(
                    menu,
                    button_text(name) + suffix,
                    partial(self.encounter_chosen.emit, id_),
                    id_ == self._encounter.id,
                )
        menu.addSeparator()
        menu.addActions([self._actions[id_] for id_ in ("new_encounter", "rename_encounter", "notes", "end")])
