"""An encounter as it stood after one of its entries."""

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.log.entries import Entry
from gritkeeper.campaign.scene import Scene, Update
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import Refusal


class Snapshot(Scene):
    entry: Entry

    def __init__(self, encounter: Encounter, number: int) -> None:
        super().__init__(encounter.campaign)
        self.encounter = encounter
        self.turn_to(number)

    @property
    def rulesets(self) -> RulesetRegistry:
        """As the rules then were."""
        return self._rulesets

    def turn_to(self, number: int) -> None:
        encounter, history = self.encounter, self.campaign.history
        entry, fight, wear = encounter.log.entry(number), encounter.as_it_stood(number), encounter.log.wear(number)
        is_current = entry.rules_revision == history.rules_revision
        self._rulesets = history.rulesets if is_current else history.revision(entry.rules_revision)[1]
        self.id, self.done, self.entry, self.fight, self.wear = encounter.id, number, entry, fight, wear
        self._announce(Update("revised"))

    def execute(self, command: Command) -> Update:
        raise Refusal("This is the table as it stood. Go back to now, or correct the entry.")
