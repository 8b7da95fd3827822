"""The strip above the inspector on the Party screen. It sums up the selected character, and opens their page."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame

from gritkeeper.domain.character_level import describe_details
from gritkeeper.domain.names import shortened
from gritkeeper.domain.statblock import Statblock
from gritkeeper.ui.widgets.controls import action_button
from gritkeeper.ui.widgets.labels import label, shrinkable
from gritkeeper.ui.widgets.layouts import hbox, vbox
from gritkeeper.ui.widgets.theme import font

_MAX_LENGTH = 150


class CharacterCard(QFrame):
    def __init__(self, open_page: QAction) -> None:
        super().__init__()
        self.setObjectName("top_bar")
        self.summary = shrinkable(label("", "muted", font(13)))
        self.setLayout(vbox(hbox(action_button(open_page), None), self.summary, gap=6, margins=(14, 8)))

    def fill(self, member: Statblock | None) -> None:
        self.setVisible(member is not None)
        details = describe_details(member) if member else ""
        self.summary.setText(shortened(details, _MAX_LENGTH) or "Portrait, player, level, XP, money and their record")
