"""The menus that narrow the bestiary to one game, role or tag."""

from collections.abc import Callable, Collection
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from gritkeeper.campaign.bestiary.search import FACETS, Choice, Facet
from gritkeeper.ui.widgets.controls import MenuButton, add_checkable, button_text
from gritkeeper.ui.widgets.labels import set_style_property
from gritkeeper.ui.widgets.layouts import Stretch, hbox

_MAX_CHOICES, _BUTTON_PADDING = 24, 30


class FilterBar(QWidget):
    changed = Signal()

    def __init__(self, choices: Callable[[Facet], list[Choice]]) -> None:
        super().__init__()
        self._choices = choices
        self._chosen: dict[Facet, Choice] = {}
        self._useful: Collection[Facet] = ()
        self.buttons = {
            facet: MenuButton(partial(self._fill_menu, facet), f"List only one {facet}", "filter") for facet in FACETS
        }
        for facet, menu_button in self.buttons.items():
            menu_button.setAccessibleName(f"Filter by {facet}")
            menu_button.setMinimumWidth(1)
        self.setLayout(hbox(*map(Stretch, self.buttons.values()), gap=5))

    @property
    def filters(self) -> dict[Facet, str]:
        return {facet: choice.key for facet, choice in self._chosen.items()}

    def offer(self, facets: Collection[Facet]) -> None:
        """Show the menus of these facets, and of any other that is set."""
        self._useful = facets
        shown = {*facets, *self._chosen}
        for facet, menu_button in self.buttons.items():
            choice, room = self._chosen.get(facet), self.width() // max(1, len(shown)) - _BUTTON_PADDING
            menu_button.setText(button_text(choice.label, max(50, room)) if choice else facet.capitalize())
            menu_button.setAccessibleDescription(choice.label if choice else "")
            set_style_property(menu_button, "set", choice is not None)
            menu_button.setVisible(facet in shown)
        self.setVisible(bool(shown))

    def clear(self) -> None:
        if self._chosen:
            self._set({})

    def _set(self, chosen: dict[Facet, Choice]) -> None:
        self._chosen = chosen
        self.offer(self._useful)
        self.changed.emit()

    def _fill_menu(self, facet: Facet, menu: QMenu) -> None:
        others = {other: choice for other, choice in self._chosen.items() if other != facet}
        add_checkable(menu, f"Any {facet}", partial(self._set, others), facet not in self._chosen)
        menu.addSeparator()
        choices = self._choices(facet)
        for choice in sorted(choices[:_MAX_CHOICES]):
            text = f"{button_text(choice.label, 260)}\t{choice.matches:,}"
            is_chosen = choice.key == self.filters.get(facet)
            add_checkable(menu, text, partial(self._set, {**others, facet: choice}), is_chosen)
        if len(choices) > _MAX_CHOICES:
            menu.addAction(f"{len(choices) - _MAX_CHOICES:,} more: search for one first").setEnabled(False)
