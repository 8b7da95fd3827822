"""Shows a statblock as it would be printed."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QMenu, QTextEdit

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.views.statblock_sheet import make_sheet
from gritkeeper.ui.widgets.theme import font
from gritkeeper.ui.widgets.timers import call_later

_PAUSE_MS = 100


class StatblockPreview(QTextEdit):
    def __init__(self, campaign: Campaign, menu: QMenu | None = None) -> None:
        super().__init__(readOnly=True)
        self._campaign, self._menu = campaign, menu
        self.setObjectName("paper")
        self.setAccessibleName("Statblock")
        self.setAcceptDrops(False)
        # Rounding can make a row of gauges a pixel too wide, and the margin has room for that.
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFont(font(13))
        self.document().setDocumentMargin(14)

    def load_template_soon(self) -> None:
        """Do the slow part of the first `show_statblock` ahead of time, in two turns of the event loop."""

        def import_jinja() -> None:
            from gritkeeper.printing.templates import load_template

            call_later(self, _PAUSE_MS, lambda: load_template("statblock"))

        call_later(self, _PAUSE_MS, import_jinja)

    def show_statblock(self, statblock: Statblock, rulesets: RulesetRegistry | None = None) -> None:
        """`rulesets` is for a statblock of a game that the campaign does not have yet."""
        from gritkeeper.printing.statblock import statblock_html  # Jinja is slow to import

        ruleset = (rulesets or self._campaign.rulesets)[statblock.profile.ruleset]
        sheet = make_sheet(ruleset, statblock.profile, statblock.target(ruleset))
        scroll = self.verticalScrollBar().value()
        line_width = 40 if self.width() > 330 or not self.isVisible() else 30  # the room for gauges, in characters
        self.setHtml(statblock_html(self._campaign, sheet, 13, line_width))
        self.verticalScrollBar().setValue(scroll)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._menu:
            self._menu.popup(event.globalPos())
        else:
            super().contextMenuEvent(event)
