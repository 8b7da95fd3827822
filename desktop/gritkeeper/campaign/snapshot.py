"""A read-only view of an encounter as it was after one of its log entries, with the rulesets of that time."""

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.log.entries import LogEntry
from gritkeeper.campaign.scene import Scene, Update
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.reloading import command_under, fight_under
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import Refusal


class Snapshot(Scene):
    entry: LogEntry

    def __init__(self, encounter: Encounter, number: int, fight: Fight | None = None) -> None:
        super().__init__(encounter.campaign)
        self.encounter = encounter
        self.switch_to(number, fight)

    @property
    def rulesets(self) -> RulesetRegistry:
        return self._rulesets

    def switch_to(self, number: int, fight: Fight | None = None) -> None:
        """`fight` is the encounter's `fight_after(number)`, if the caller has already read that."""
        entry, fight = self.encounter.log.entry(number), fight or self.encounter.fight_after(number)
        self._rulesets = self.campaign.history.rulesets_at(entry.rules_revision)
        self.entry = entry._replace(command=entry.command and command_under(entry.command, self._rulesets))
        self.id, self.done, self.erosion = self.encounter.id, number, self.encounter.erosion.before(number + 1)
        self.fight = fight_under(fight, self._rulesets)
        self._announce(Update("revised"))

    def execute(self, command: Command) -> Update:
        raise Refusal("You are looking at the past. Go back to now, or correct the entry.")
