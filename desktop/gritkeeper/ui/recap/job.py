"""Writes a recap between the window's events, and writes it again whenever it may have changed."""

from collections.abc import Generator
from time import monotonic

from PySide6.QtCore import QObject, Signal

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.recaps import RecapSubject, recap_steps
from gritkeeper.campaign.scene import Update
from gritkeeper.domain.recap.model import Passage, Recap
from gritkeeper.domain.views.player_view import Disclosure
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.settings.preferences import Preferences
from gritkeeper.ui.subscriptions import subscribe
from gritkeeper.ui.widgets.timers import single_shot

_SLICE_SECONDS = 0.015


class RecapJob(QObject):
    restarted = Signal()
    progressed = Signal(float)
    finished = Signal(object)  # with the Recap

    def __init__(self, parent: QObject, campaign: Campaign, preferences: Preferences) -> None:
        super().__init__(parent)
        self._campaign, self._preferences = campaign, preferences
        self._subject: RecapSubject | None = None
        self._for_players = True
        self._steps: Generator[float, None, Recap] | None = None
        self._timer = single_shot(self, 0, self._work)
        subscribe(self, campaign.encounter_changed, self._on_encounter_changed)
        subscribe(self, campaign.history.changed, lambda _change: self._restart())
        preferences.changed.connect(self._on_preference_changed)

    def start(self, subject: RecapSubject, for_players: bool) -> None:
        self._subject, self._for_players = subject, for_players
        self._restart()

    def stop(self) -> None:
        self._subject = self._steps = None
        self._timer.stop()

    def _on_encounter_changed(self, encounter: Encounter, update: Update) -> None:
        # Opening another encounter reuses the object that the steps may be reading.
        if self._subject and (encounter.id in self._subject.encounter_ids or (self._steps and update.how == "opened")):
            self._restart()

    def _on_preference_changed(self, name: str) -> None:
        if name.startswith("enemy"):
            self._restart()

    def _restart(self) -> None:
        if self._subject:
            disclosure = Disclosure(self._preferences.enemy_health, self._preferences.enemy_defences)
            self._steps = recap_steps(self._campaign, self._subject, self._for_players, disclosure)
            self._timer.start()
            self.restarted.emit()

    def _work(self) -> None:
        assert self._steps is not None
        deadline = monotonic() + _SLICE_SECONDS
        try:
            fraction = next(self._steps)
            while monotonic() < deadline:
                fraction = next(self._steps)
        except StopIteration as finished:
            recap = finished.value
        except StorageError as error:  # its message names a file, which is not for the players
            text = "The recap cannot be read." if self._for_players else str(error)
            recap = Recap("Recap", self._for_players, (Passage("", (text,)),))
        else:
            self._timer.start()
            self.progressed.emit(fraction)
            return
        self._steps = None
        self.finished.emit(recap)
