"""Wires the window, the open campaign, its screen and the actions together."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.history import History
from gritkeeper.ui.actions import Actions
from gritkeeper.ui.fight.screen import FightScreen
from gritkeeper.ui.files import Files
from gritkeeper.ui.home import Home
from gritkeeper.ui.theme import font
from gritkeeper.ui.widgets import across, action_button, caption, holding, label, tooltip
from gritkeeper.ui.window import MainWindow

if TYPE_CHECKING:
    from gritkeeper.ui.rules.screen import RulesScreen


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
        self.start_own = action_button(self.actions.by_id["new_campaign"], "Start my campaign", "invitation")
        self._demo = holding(across(caption("This is a demo", "armor"), self.start_own))
        self._corner = holding(across(self._demo, self._saved, gap=14, margins=(10, 1)))
        self._is_open = False

    def show(self, campaign: Campaign) -> None:
        self.close()
        self.campaign, self._is_open = campaign, True
        # In place from the first: a widget that is moved is styled again, with all its children.
        self._screens = QStackedWidget()
        self.window.setCentralWidget(self._screens)
        self.screen = FightScreen(
            self._screens, campaign.encounter, self.actions.by_id, self.actions.menus["&Combatant"]
        )
        self.screen.changed.connect(self.actions.refresh)
        self.rules: RulesScreen | None = None
        self.in_view: FightScreen | RulesScreen = self.screen
        self._screens.addWidget(self.screen)
        self.window.setWindowTitle(f"{campaign.name}{' (demo)' * campaign.is_demo} – Gritkeeper")
        self._saved.setText(f"{campaign.name[:60]} · {'saved' if campaign.path else 'not saved'}")
        self._saved.setToolTip(tooltip(str(campaign.path or "")))
        self._demo.setVisible(campaign.is_demo)
        self.window.menuBar().setCornerWidget(self._corner, Qt.Corner.TopRightCorner)
        self._corner.show()
        self.actions.refresh()
        self.screen.table.setFocus()

    @property
    def history(self) -> Encounter | History:
        """Undo acts on the screen in view."""
        return self.campaign.encounter if self.in_view is self.screen else self.campaign.history

    def show_fight(self) -> None:
        self._turn_to(self.screen)
        self.screen.table.setFocus()

    def show_rules(self) -> None:
        from gritkeeper.ui.rules.screen import RulesScreen

        if self.rules is None:
            self.rules = RulesScreen(self.campaign, self.actions.by_id)
            self._screens.addWidget(self.rules)
        self.screen.dealer.cancel()
        self._turn_to(self.rules)
        self.rules.contents.setFocus()

    def _turn_to(self, screen: "FightScreen | RulesScreen") -> None:
        self.in_view = screen
        self._screens.setCurrentWidget(screen)
        self.actions.refresh()

    def close(self) -> None:
        if self._is_open:
            self.in_view.hide()  # the Rules screen saves what was being typed
            self._is_open = False
            self.screen.blockSignals(True)
            self.campaign.close()
