"""The bestiary's search field, and the text of each search result."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.storage.values import StatblockSummary
from gritkeeper.ui.widgets.text_table import ListSearchField
from gritkeeper.ui.widgets.two_line_list import TwoLineText

_Key = QKeySequence.StandardKey


def card_lines(result: StatblockSummary, campaign: Campaign) -> TwoLineText:
    note = result.role if result.ruleset == campaign.rules.ruleset else campaign.rulesets[result.ruleset].name
    return TwoLineText(result.name, " · ".join(filter(None, (result.summary, result.tags))), note)


class SearchField(ListSearchField):
    def __init__(self, results: QAbstractItemView, placeholder: str) -> None:
        super().__init__(results, placeholder)
        self.setAccessibleName("Search the bestiary")

    def event(self, event: QEvent) -> bool:
        # Leave these keys to the screen's actions. Each screen has its own undo.
        is_override = event.type() == QEvent.Type.ShortcutOverride
        if is_override and isinstance(event, QKeyEvent) and (event.matches(_Key.Undo) or event.matches(_Key.Redo)):
            event.ignore()
            return True
        return super().event(event)
