"""The strip above the table that shows the clocks. It is hidden while there are none."""

from PySide6.QtWidgets import QFrame

from gritkeeper.campaign.scene import Update
from gritkeeper.ui.screen import EncounterScreen


class ClockBar(QFrame):
    def __init__(self, screen: EncounterScreen) -> None:
        super().__init__(screen)
        self.hide()

    def on_scene_changed(self, update: Update) -> None:
        pass
