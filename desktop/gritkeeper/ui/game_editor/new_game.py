"""The dialog that asks what a new game starts from."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.games.shipped import SHIPPED_GAMES, shipped_definition
from gritkeeper.definitions.editing.pieces import blank_game
from gritkeeper.definitions.model import Game
from gritkeeper.definitions.reading import read_game
from gritkeeper.domain.values import copy_with
from gritkeeper.ui.game_editor.dialog import GameEditor
from gritkeeper.ui.game_files.commands import OnSaved, import_game, save_game
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.dialogs import Dialog
from gritkeeper.ui.widgets.labels import label
from gritkeeper.ui.widgets.layouts import Stretch, hbox, vbox
from gritkeeper.ui.widgets.theme import BOLD, font
from gritkeeper.ui.widgets.two_line_list import TwoLineList, TwoLineText


class _Start(NamedTuple):
    text: TwoLineText
    game: Callable[[], Game]
    shipped_id: str = ""


def edit_copy(parent: QWidget, campaign: Campaign, game: Game, on_saved: OnSaved, as_default: bool = False) -> None:
    """Open the editor on a new game that starts as this one."""
    stats = {id_: copy_with(stat, formerly=()) for id_, stat in game.stats.items()}
    copy = copy_with(game, name=campaign.games.free_name(game.title), formerly=(), stats=stats)
    GameEditor(parent, campaign, copy, True, on_saved, as_default).open()


def _starts(campaign: Campaign) -> list[_Start]:
    starts = [
        _Start(
            TwoLineText(
                "From nothing", "HP, and the common conditions such as Prone. Add armor and more, with a click each."
            ),
            lambda: blank_game("My game"),
        )
    ]
    for id_ in SHIPPED_GAMES:
        data = shipped_definition(id_)
        text = TwoLineText(data["name"], data.get("description", ""))
        starts.append(_Start(text, partial(read_game, data), id_))
    for id_, own in campaign.rules.games.items():
        if id_ in SHIPPED_GAMES and own == shipped_definition(id_):
            continue
        text = TwoLineText(
            str(own.get("name") or id_), str(own.get("description") or "A copy of this game."), "in this campaign"
        )
        starts.append(_Start(text, partial(campaign.games.definition, id_)))
    return starts


class NewGameDialog(Dialog):
    def __init__(self, parent: QWidget, campaign: Campaign, on_added: OnSaved) -> None:
        super().__init__(parent, "New game")
        self._parent, self._campaign, self._on_added = parent, campaign, on_added
        self.list = TwoLineList[_Start]("Start from", lambda start: start.text)
        self.list.rows.fill(_starts(campaign))
        self.list.setCurrentIndex(self.list.rows.index(0, 0))
        self.list.selectionModel().currentChanged.connect(self._refresh)
        self.list.doubleClicked.connect(self._edit)
        self.is_default = QCheckBox("Use it for new combatants")
        self.is_default.setChecked(True)
        self._as_it_is = button("Add it as it is", self._add_unchanged)
        edit = button("Open in the editor", self._edit, "primary")
        edit.setDefault(True)
        buttons = hbox(button("From a file…", self._import), None, button("Cancel", self.reject), self._as_it_is, edit)
        title = label("What does your game start from?", face=font(18, BOLD))
        self.setLayout(vbox(title, Stretch(self.list), self.is_default, buttons, gap=12, margins=(18, 16)))
        self.resize(700, min(600, parent.window().height() - 40))
        self.list.setFocus()
        self._refresh()

    @property
    def _start(self) -> _Start:
        return self.list.rows.items[max(0, self.list.currentIndex().row())]

    def _refresh(self) -> None:
        id_ = self._start.shipped_id
        self._as_it_is.setEnabled(bool(id_) and id_ not in self._campaign.rules.games)

    def _edit(self) -> None:
        self.accept()
        edit_copy(self._parent, self._campaign, self._start.game(), self._on_added, self.is_default.isChecked())

    def _add_unchanged(self) -> None:
        game = self._start.game()
        named = copy_with(game, name=self._campaign.games.free_name(game.title))
        self.accept()
        save_game(self._parent, self._campaign, named, self._on_added, self.is_default.isChecked())

    def _import(self) -> None:
        self.accept()
        import_game(self._parent, self._campaign, self._on_added, as_default=self.is_default.isChecked())
