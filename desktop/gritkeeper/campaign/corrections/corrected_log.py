"""The log as a correction leaves it. An entry that the replay finds unchanged is neither kept in memory nor stored."""

from collections.abc import Sequence

from gritkeeper.campaign.base_encounter import BaseEncounter
from gritkeeper.campaign.corruption import raise_if_damaged
from gritkeeper.campaign.log.entries import LogEntry
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.encounter import ResolvePartyConflict
from gritkeeper.domain.fight.records import JsonObject, RecordChange
from gritkeeper.storage.log_revision import LogRevision


class CorrectedLog:
    """Takes each entry from `first_number` on, in order, under the number that it has before the correction."""

    def __init__(self, encounter: BaseEncounter, first_number: int) -> None:
        self._path, self._old_erosion = encounter.campaign.path, encounter.erosion
        self.revision = LogRevision(encounter.campaign.file.entries, encounter.id, encounter.done)
        self.erosion = encounter.erosion.before(first_number)
        self._old_resolutions: list[ResolvePartyConflict] = []
        self._new_resolutions: list[Command] = []
        # By kind and combatant: each record that now differs, as the old entries and as the new ones leave it.
        self._differing: dict[tuple[str, int], list[JsonObject | None]] = {}

    @property
    def has_rejoined(self) -> bool:
        """Whether the new entries so far leave the fight just as the old ones did."""
        return not (self._differing or self.lost_resolutions)

    @property
    def lost_resolutions(self) -> set[int]:
        """The combatants for whom the correction deletes the GM's choice between the fight and the party."""
        lost = (command for command in self._old_resolutions if command not in self._new_resolutions)
        return {resolution.who for command in lost for resolution in command.resolutions}

    def insert(self, number: int, new: LogEntry) -> None:
        self.revision.insert(number, new.as_row())
        self._compare((), new.changes)
        self._note_new(number, new)

    def replace(self, number: int, old: LogEntry, new: LogEntry | None) -> None:
        """With no new entry, the old one is deleted."""
        if isinstance(old.command, ResolvePartyConflict):
            self._old_resolutions.append(old.command)
        if new is None:
            with raise_if_damaged(self._path):
                self.revision.remove(number)
            self._compare(old.changes, ())
            return
        if not new.is_same_as(old):
            with raise_if_damaged(self._path):
                self.revision.replace(number, new.as_row())
            self._compare(old.changes, new.changes)
        self._note_new(self.revision.new_place(number), new)

    def keep_from(self, number: int) -> None:
        """Leave this entry and the later ones as they are."""
        later = self._old_erosion.without(range(number))
        self.erosion = self.erosion.merged_with(later.renumbered(number, self.revision.new_place(number) - number))

    def _compare(self, old: Sequence[RecordChange], new: Sequence[RecordChange]) -> None:
        for side, changes in enumerate((old, new)):
            for kind, who, before, after in changes:
                self._differing.setdefault((kind, who), [before, before])[side] = after
        for key in {(change.kind, change.who) for change in (*old, *new)}:
            if self._differing[key][0] == self._differing[key][1]:
                del self._differing[key]

    def _note_new(self, number: int, new: LogEntry) -> None:
        self.erosion.add(number, new.lines)
        if isinstance(new.command, ResolvePartyConflict):
            self._new_resolutions.append(new.command)
