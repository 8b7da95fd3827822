"""The button that adds other attacks to the chart of the picked one."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu

from gritkeeper.forecast.attack.question import AttackId, Question
from gritkeeper.forecast.attack.variants import other_attacks
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.ui.widgets.controls import MenuButton, add_checkable, button_text

MAX_OTHERS = 5  # a chart has six colours


class OtherAttacks(MenuButton):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__(self._list_attacks, "Chart other attacks on this target too, and see which does the most")
        self.chosen: tuple[AttackId, ...] = ()
        self._texts: dict[AttackId, str] = {}  # of those on offer
        self._scope: tuple[str, bool] | None = None  # the encounter's name, and whether the target is a friend
        self.popup_menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        self._set_chosen(())

    def follow(self, request: ForecastRequest, question: Question) -> None:
        """Offer the attacks besides the question's. The choice is kept while the target is on the same side."""
        profiles = request.fight.profiles
        self._texts = {
            (who, index): f"{profiles[who].name}: {attack.name} ({attack.damage})"
            for (who, index), attack in other_attacks(request.fight, question).items()
        }
        before, self._scope = self._scope, (request.fight.info.name, profiles[question.target].side.is_friendly)
        self._set_chosen(tuple(each for each in self.chosen if each in self._texts and before == self._scope))

    def _set_chosen(self, chosen: tuple[AttackId, ...]) -> None:
        self.chosen = chosen
        self.setText(f"{len(chosen) + 1} attacks" if chosen else "+ Add an attack")

    def _choose(self, chosen: tuple[AttackId, ...]) -> None:
        self._set_chosen(chosen)
        self.changed.emit()

    def _list_attacks(self, menu: QMenu) -> None:
        if self.chosen:
            menu.addAction("Chart only one attack", partial(self._choose, ()))
            menu.addSeparator()
        for id_, text in self._texts.items():
            is_chosen = id_ in self.chosen
            toggled = tuple(each for each in self.chosen if each != id_) if is_chosen else (*self.chosen, id_)
            add_checkable(menu, button_text(text), partial(self._choose, toggled), is_chosen)
            menu.actions()[-1].setEnabled(len(toggled) <= MAX_OTHERS)
        if not self._texts:
            menu.addAction("There is no other attack").setEnabled(False)
