"""Wires the window, the open campaign, its screen and the actions together."""

from PySide6.QtCore import Qt

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.ui.actions import Actions
from gritkeeper.ui.fight.screen import FightScreen
from gritkeeper.ui.files import Files
from gritkeeper.ui.home import Home
from gritkeeper.ui.theme import font
from gritkeeper.ui.widgets import label, tooltip
from gritkeeper.ui.window import MainWindow


class Desk:
    """With no home, it reads and writes none of the user's settings."""

    window: MainWindow
    files: Files
    campaign: Campaign
    screen: FightScreen

    def __init__(self, window: MainWindow, home: Home | None) -> None:
        self.window = window
        self.files = Files(window, home, self.show)
        self.actions = Actions(self)
        self._saved = label("", "muted", font(12))
        self._saved.setContentsMargins(0, 5, 10, 0)
        self._is_open = False

    def show(self, campaign: Campaign) -> None:
        self.close()
        self.campaign, self._is_open = campaign, True
        self.screen = FightScreen(campaign, self.actions.by_id, self.actions.menus["&Combatant"])
        self.screen.changed.connect(self.actions.refresh)
        self.window.setCentralWidget(self.screen)
        self.window.setWindowTitle(f"{campaign.name}{' (demo)' * campaign.is_demo} – Gritkeeper")
        self._saved.setText(f"{campaign.name[:60]} · {'saved' if campaign.path else 'not saved'}")
        self._saved.setToolTip(tooltip(str(campaign.path or "")))
        self.window.menuBar().setCornerWidget(self._saved, Qt.Corner.TopRightCorner)
        self._saved.show()
        self.actions.refresh()
        self.screen.table.setFocus()

    def close(self) -> None:
        if self._is_open:
            self._is_open = False
            self.screen.blockSignals(True)
            self.screen.hide()
            self.campaign.close()
