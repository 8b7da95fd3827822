"""Finds what each combatant's profile was before a fight changed it, in one pass over the log."""

from typing import Any

from gritkeeper.campaign.log.entries import EntryOutline, Log
from gritkeeper.domain.commands.encounter import LinkStatblock, ResolvePartyConflict
from gritkeeper.domain.fight.records import FightRecord


class OriginalProfiles:
    """A profile is original at the latest of: the fight's start, the combatant's joining, and its last exchange.

    An exchange is an entry that saves the combatant to its statblock, or reloads it. The caller handles damaged ones.
    """

    def __init__(self, log: Log) -> None:
        self._log = log
        self.last_exchanges: dict[int, int] = {}  # the entry's number, by combatant
        self._data: dict[int, Any] = {}  # as it is stored, for those whose profiles have changed since
        for entry in log.outlines(1):
            for kind, who, before, _after in entry.changes:
                if kind == "profiles" and before is None:
                    self._data.pop(who, None)
                elif kind == "profiles":
                    self._data.setdefault(who, before)
            if log.starts_fight(entry.changes):
                self._data.clear()
            for who in self._exchanged_by(entry):
                self._data.pop(who, None)
                self.last_exchanges[who] = entry.number

    def _exchanged_by(self, entry: EntryOutline) -> list[int]:
        if {LinkStatblock.stored_name, ResolvePartyConflict.stored_name}.isdisjoint(entry.command):
            return []
        command = self._log.entries(entry.number, 1)[entry.number].command
        if isinstance(command, ResolvePartyConflict):
            return [resolution.who for resolution in command.resolutions if resolution.profile]
        return [command.who] if isinstance(command, LinkStatblock) else []

    def records_of(self, who: int) -> list[FightRecord]:
        """Return the record of its original profile, or nothing if it still has that."""
        data = self._data.get(who)
        return [FightRecord("profiles", who, self._log.file.long_values.value_of(data))] if data else []
