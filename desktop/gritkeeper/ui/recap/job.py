"""Writes a recap between the window's events, and writes it again whenever it may have changed."""

from PySide6.QtCore import QObject, Signal

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.recaps import RecapSubject, recap_steps
from gritkeeper.campaign.scene import Update
from gritkeeper.domain.recap.model import Passage, Recap
from gritkeeper.domain.views.player_view import Disclosure
from gritkeeper.ui.settings.preferences import Preferences
from gritkeeper.ui.subscriptions import subscribe
from gritkeeper.ui.tasks.sliced_job import SlicedJob


class RecapJob(QObject):
    restarted = Signal()
    progressed = Signal(object)  # with the fraction that is done
    finished = Signal(object)  # with the Recap

    def __init__(self, parent: QObject, campaign: Campaign, preferences: Preferences) -> None:
        super().__init__(parent)
        self._campaign, self._preferences = campaign, preferences
        self._subject: RecapSubject | None = None
        self._for_players = True
        self._job = SlicedJob(self)
        self._job.progressed.connect(self.progressed)
        self._job.finished.connect(self.finished)
        self._job.failed.connect(self._on_failed)
        subscribe(self, campaign.encounter_changed, self._on_encounter_changed)
        subscribe(self, campaign.history.changed, lambda _change: self._restart())
        preferences.changed.connect(self._on_preference_changed)

    def start(self, subject: RecapSubject, for_players: bool) -> None:
        self._subject, self._for_players = subject, for_players
        self._restart()

    def stop(self) -> None:
        self._subject = None
        self._job.stop()

    def _on_encounter_changed(self, encounter: Encounter, update: Update) -> None:
        # Opening another encounter reuses the object that the steps may be reading.
        is_disturbed = self._job.is_running and update.how == "opened"
        if self._subject and (encounter.id in self._subject.encounter_ids or is_disturbed):
            self._restart()

    def _on_preference_changed(self, name: str) -> None:
        if name.startswith("enemy"):
            self._restart()

    def _restart(self) -> None:
        if self._subject:
            disclosure = Disclosure(self._preferences.enemy_health, self._preferences.enemy_defences)
            self._job.start(recap_steps(self._campaign, self._subject, self._for_players, disclosure))
            self.restarted.emit()

    def _on_failed(self, message: str) -> None:
        text = "The recap cannot be read." if self._for_players else message  # which names a file
        self.finished.emit(Recap("Recap", self._for_players, (Passage("", (text,)),)))
