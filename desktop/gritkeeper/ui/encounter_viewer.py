"""The base class of the Encounters and Forecast screens, which can show an encounter that is not the open one."""

from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.history import CampaignChanged, History
from gritkeeper.campaign.scene import Update
from gritkeeper.ui.screen import EncounterScreen, ScreenContext
from gritkeeper.ui.subscriptions import subscribe


class EncounterViewer(EncounterScreen):
    def __init__(self, parent: QWidget, context: ScreenContext) -> None:
        super().__init__(parent, context)
        self.encounter, self._id = self.campaign.encounter, self.campaign.encounter.id  # `_id` is the one to show
        # The numbers of the latest run of campaign edits made here. Undo and Redo act on these first.
        self._own_edits = range(0)
        subscribe(self, self.campaign.encounter.changed, self._on_encounter_changed)
        subscribe(self, self.campaign.encounter_changed, self._on_any_encounter_changed)
        subscribe(self, self.campaign.history.changed, self._on_campaign_changed)

    @property
    def scene(self) -> Encounter:
        return self.encounter

    @property
    def history(self) -> Encounter | History:
        return self.campaign.history if self.campaign.history.done in self._own_edits else self.encounter

    @property
    def redo_history(self) -> Encounter | History:
        return self.campaign.history if self.campaign.history.done + 1 in self._own_edits else self.encounter

    def _add_own_edit(self, number: int) -> None:
        first = self._own_edits.start if number - 1 in self._own_edits else number
        self._own_edits = range(first, number + 1)

    def _load_encounter(self, change: CampaignChanged | None) -> None:
        """Load the encounter `_id`. If it is shown already, a `change` keeps its object, which a dialog may hold."""
        if change and self._id == self.encounter.id and self._id != self.campaign.encounter.id:
            self.encounter.on_campaign_changed(change)
        else:
            self.encounter = self.campaign.get_encounter(self._id)

    def _on_any_encounter_changed(self, encounter: Encounter, update: Update) -> None:
        if self._is_in_view() and encounter.id == self.encounter.id and encounter is not self.campaign.encounter:
            self.encounter = encounter  # if it was changed through another object, only that one is up to date
            self._on_encounter_changed(update)

    def _is_in_view(self) -> bool:
        return self.isVisible()

    def _on_encounter_changed(self, update: Update) -> None:
        """React to a change to the open encounter, or to the one that is shown."""

    def _on_campaign_changed(self, change: CampaignChanged) -> None:
        """React to a change to the rules, the statblocks or the list of encounters."""
