"""Reads the encounters of an evening from the campaign, and keeps each until the campaign changes it."""

from PySide6.QtCore import QObject

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.domain.fight.state import Fight
from gritkeeper.forecast.evening.plan import PlannedEncounter
from gritkeeper.ui.forecast.evening.line_up import Entry
from gritkeeper.ui.subscriptions import subscribe


class EncounterReader:
    def __init__(self, owner: QObject, campaign: Campaign) -> None:
        self._campaign = campaign
        self._fights: dict[int, tuple[Fight, Fight]] = {}  # by id: as it is now, and before it began
        subscribe(owner, campaign.history.caches_outdated, lambda change: self._fights.clear())
        subscribe(owner, campaign.encounter_changed, lambda encounter, update: self._fights.pop(encounter.id, None))

    def read(self, entry: Entry, shown: Encounter) -> PlannedEncounter:
        """`shown` is the screen's own encounter, which may hear of a change before this does."""
        known = self._fights.get(entry.id)
        if known is None or (entry.id == shown.id and known[0] is not shown.fight):
            encounter = shown if entry.id == shown.id else self._campaign.get_encounter(entry.id)
            fight = encounter.fight
            known = self._fights[entry.id] = fight, fight if fight.is_prepared else encounter.fight_before_start()
        return PlannedEncounter(entry.id, *known, entry.recoveries)
