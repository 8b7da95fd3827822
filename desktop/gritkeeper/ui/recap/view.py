"""A widget that shows the recap of a fight or of a night."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.recaps import fight_recap, night_recap
from gritkeeper.ui.screen import ScreenContext
from gritkeeper.ui.widgets.labels import label, shrinkable
from gritkeeper.ui.widgets.layouts import vbox


class RecapView(QWidget):
    """It scrolls its own text, so give it the room that is spare. It follows the campaign's changes by itself."""

    def __init__(self, parent: QWidget, context: ScreenContext) -> None:
        super().__init__(parent)
        self._campaign, self._text = context.campaign, shrinkable(label())
        self.setLayout(vbox(self._text, None))

    def show_fight(self, encounter_id: int) -> None:
        self._text.setText(str(fight_recap(self._campaign, encounter_id, False)))

    def show_night(self, title: str, encounter_ids: Sequence[int], notes: str = "") -> None:
        self._text.setText(str(night_recap(self._campaign, title, encounter_ids, False, notes)))
