"""The encounter, the round, and the buttons used most."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QMenu

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.ui.tabs import tabs
from gritkeeper.ui.theme import BOLD, font
from gritkeeper.ui.widgets import Item, MenuButton, across, action_button, label, literal


class TopBar(QFrame):
    encounter_chosen = Signal(int)

    def __init__(self, scene: Encounter, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("top_bar")
        self._scene, self._actions = scene, actions
        self.encounters = MenuButton(self._list_encounters, "This campaign's encounters", "title")
        self.encounters.setMinimumWidth(120)
        self.round = label(face=font(19, BOLD))
        self.round.setContentsMargins(6, 0, 10, 0)
        left: list[Item] = [
            tabs(actions, "show_fight"),
            self.encounters,
            action_button(actions["add"], "+ Add"),
            action_button(actions["line_up"], "Initiative"),
        ]
        right = [
            action_button(actions["undo"], "↺ Undo"),
            action_button(actions["redo"], "↻"),
            action_button(actions["delay"], "Delay"),
            action_button(actions["next_turn"], look="primary"),
            action_button(actions["print"], "Print"),
        ]
        self.setLayout(across(*left, None, self.round, *right, gap=7, margins=(14, 8)))
        self.refresh()

    def refresh(self) -> None:
        fight = self._scene.fight
        self.encounters.setText(literal(fight.heading.name, 300))
        self.round.setText(f"Round {fight.turn.round}" if fight.begun else "Not begun")

    def _list_encounters(self, menu: QMenu) -> None:
        for id_, (name, _) in self._scene.campaign.outlines().items():
            item = menu.addAction(literal(name), partial(self.encounter_chosen.emit, id_))
            item.setCheckable(True)
            item.setChecked(id_ == self._scene.id)
        menu.addSeparator()
        menu.addActions([self._actions["new_encounter"], self._actions["rename_encounter"]])
