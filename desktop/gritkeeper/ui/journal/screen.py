"""The Journal screen, which lists the game nights."""

from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.journal.dates import long_date
from gritkeeper.campaign.journal.nights import Night
from gritkeeper.ui.screen import Screen, ScreenContext
from gritkeeper.ui.widgets.layouts import vbox
from gritkeeper.ui.widgets.two_line_list import TwoLineList, TwoLineText


class JournalScreen(Screen):
    name = "journal"

    def __init__(self, parent: QWidget, context: ScreenContext) -> None:
        super().__init__(parent, context)
        self.nights: TwoLineList[Night] = TwoLineList("Nights", lambda it: TwoLineText(it.title, long_date(it.date)))
        self.setLayout(vbox(self.make_top_bar(), self.nights, gap=0))

    def enter(self) -> None:
        self.nights.refill_selecting(self.campaign.journal.nights(), [])

    def show_night(self, id_: int) -> None:
        self.nights.refill(self.campaign.journal.nights(), lambda night: night.id == id_)

    def show_encounter(self, id_: int) -> None:
        if night := self.campaign.journal.night_of(id_):
            self.show_night(night.id)
