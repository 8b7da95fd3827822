"""Shows what a change to a game does to the statblocks and the fights, before it is made."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.own_games.change import GameChange
from gritkeeper.ui.forms.dialog import ChangeDialog
from gritkeeper.ui.widgets.labels import label, shrinkable
from gritkeeper.ui.widgets.layouts import LayoutItem, vbox
from gritkeeper.ui.widgets.theme import BOLD, font

_NOTE = "It applies from now on, and leaves the logs as they are. One Undo takes it all back."


class GameChangeDialog(ChangeDialog):
    def __init__(self, parent: QWidget, change: GameChange, save: Callable[[], bool], confirm_text: str = "") -> None:
        """`save` makes the change, and returns False if the GM cancels that."""
        title = f"{change.label[:1].upper()}{change.label[1:]}?"
        super().__init__(parent, title, confirm_text or "Change the game", 680)
        self._save = save
        self.lines = []
        sections: list[LayoutItem] = []
        for section in change.sections:
            lines = [label(text, "harm" if is_warning else "text", font(13)) for text, is_warning in section.effects]
            heading = shrinkable(label(section.title, "muted", font(13, BOLD)))
            sections.append(vbox(heading, *map(shrinkable, lines), gap=4, margins=(0, 7)))
            self.lines += lines
        self.lay_out(*sections, under=[label(_NOTE, "muted", font(12), wrap=True)])
        self.confirm.setFocus()

    def submit(self) -> bool:
        return self._save()
