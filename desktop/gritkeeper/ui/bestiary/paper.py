"""A statblock as it would be printed."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTextEdit

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.statblock import Statblock
from gritkeeper.printing.statblock import stored
from gritkeeper.ui.theme import font


class Paper(QTextEdit):
    def __init__(self, campaign: Campaign) -> None:
        super().__init__(readOnly=True)
        self._campaign = campaign
        self.setObjectName("paper")
        self.setAccessibleName("Statblock")
        self.setAcceptDrops(False)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFont(font(13))
        self.document().setDocumentMargin(14)

    def lay_out(self, statblock: Statblock) -> None:
        scrolled = self.verticalScrollBar().value()
        self.setHtml(stored(self._campaign, statblock, across=3 if self.width() > 330 or not self.isVisible() else 2))
        self.verticalScrollBar().setValue(scrolled)
