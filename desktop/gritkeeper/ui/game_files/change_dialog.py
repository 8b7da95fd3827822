"""Shows what a change to a game does to the statblocks and the fights, before it is made."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.own_games.change import GameChange
from gritkeeper.domain.names import pluralize
from gritkeeper.ui.forms.dialog import ChangeDialog
from gritkeeper.ui.widgets.labels import label, shrinkable
from gritkeeper.ui.widgets.layouts import LayoutItem, vbox
from gritkeeper.ui.widgets.theme import BOLD, font

_NOTE = "It applies from now on, and leaves the logs as they are. One Undo takes it all back."


class GameChangeDialog(ChangeDialog):
    def __init__(
        self, parent: QWidget, change: GameChange, save: Callable[[], bool], confirm_text: str = "Change the game"
    ) -> None:
        """`save` makes the change, and returns False if the GM cancels that."""
        title = f"{change.label[:1].upper()}{change.label[1:]}?"
        super().__init__(parent, title, confirm_text, 680)
        self._save = save
        sections: list[LayoutItem] = []
        for section in change.sections:
            lines = [label(text, "harm" if is_warning else "text", font(13)) for text, is_warning in section.effects]
            heading = shrinkable(label(section.title, "muted", font(13, BOLD)))
            sections.append(vbox(heading, *map(shrinkable, lines), gap=4, margins=(0, 7)))
        count = sum(effect.is_warning for section in change.sections for effect in section.effects)
        warning = [label(f"Check the {pluralize(count, 'line')} in red first.", "harm", font(13))] if count else []
        self.lay_out(*sections, under=[*warning, label(_NOTE, "muted", font(12), wrap=True)])
        self.confirm.setFocus()

    def submit(self) -> bool:
        return self._save()
