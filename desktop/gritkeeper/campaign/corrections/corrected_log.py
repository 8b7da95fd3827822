"""The log as a correction leaves it. An entry that the replay finds unchanged is neither kept in memory nor stored."""

from gritkeeper.campaign.base_encounter import BaseEncounter
from gritkeeper.campaign.corruption import raise_if_damaged
from gritkeeper.campaign.log.entries import LogEntry
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.encounter import ResolvePartyConflict
from gritkeeper.storage.log_revision import LogRevision


class CorrectedLog:
    """Takes each entry from `first_number` on, in order, under the number that it has before the correction."""

    def __init__(self, encounter: BaseEncounter, first_number: int) -> None:
        self._path = encounter.campaign.path
        self.revision = LogRevision(encounter.campaign.file.entries, encounter.id, encounter.done)
        self.erosion = encounter.erosion.before(first_number)
        self._old_resolutions: list[ResolvePartyConflict] = []
        self._new_resolutions: list[Command] = []

    @property
    def lost_resolutions(self) -> set[int]:
        """The combatants for whom the correction deletes the GM's choice between the fight and the party."""
        lost = (command for command in self._old_resolutions if command not in self._new_resolutions)
        return {resolution.who for command in lost for resolution in command.resolutions}

    def insert(self, number: int, new: LogEntry) -> None:
        self.revision.insert(number, new.as_row())
        self._note_new(number, new)

    def replace(self, number: int, old: LogEntry, new: LogEntry | None) -> None:
        """With no new entry, the old one is deleted."""
        if isinstance(old.command, ResolvePartyConflict):
            self._old_resolutions.append(old.command)
        if new is None:
            with raise_if_damaged(self._path):
                self.revision.remove(number)
            return
        if not new.is_same_as(old):
            with raise_if_damaged(self._path):
                self.revision.replace(number, new.as_row())
        self._note_new(self.revision.new_place(number), new)

    def _note_new(self, number: int, new: LogEntry) -> None:
        self.erosion.add(number, new.lines)
        if isinstance(new.command, ResolvePartyConflict):
            self._new_resolutions.append(new.command)
