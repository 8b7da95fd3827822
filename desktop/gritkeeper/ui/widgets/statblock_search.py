"""The bestiary's search field, and how its results read."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QApplication

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.storage.rows import StatblockSummary
from gritkeeper.ui.widgets.text_table import Steering
from gritkeeper.ui.widgets.two_line_list import Lines

_Key = QKeySequence.StandardKey


def card_lines(card: StatblockSummary, campaign: Campaign) -> Lines:
    aside = card.role if card.ruleset == campaign.rules.ruleset else campaign.rulesets[card.ruleset].name
    return Lines(card.name, " · ".join(filter(None, (card.summary, card.tags))), aside)


class SearchField(Steering):
    def __init__(self, results: QAbstractItemView, hint: str) -> None:
        super().__init__(results, hint)
        self.setAccessibleName("Search the bestiary")

    def event(self, event: QEvent) -> bool:
        # Undo is the screen's, and pasted rows are an import.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            pastes_rows = event.matches(_Key.Paste) and "\n" in QApplication.clipboard().text().strip()
            if pastes_rows or event.matches(_Key.Undo) or event.matches(_Key.Redo):
                event.ignore()
                return True
        return super().event(event)
