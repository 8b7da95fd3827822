"""The encounters that the GM has lined up for an evening, with the rests between them. Nothing stores it."""

from collections.abc import Mapping
from typing import NamedTuple

from gritkeeper.forecast.evening.plan import MAX_ENCOUNTERS, USE_REMEDIES, Recovery


class Entry(NamedTuple):
    id: int  # of the encounter
    name: str
    recoveries: tuple[Recovery, ...] = (USE_REMEDIES,)  # taken just before it


class LineUp:
    """Until the GM changes it, it has only the encounter that is being forecast.

    A deleted encounter is left out of `entries`. It comes back with an undo, unless the line-up has changed since.
    """

    def __init__(self) -> None:
        self._chosen: list[Entry] = []
        self._names: Mapping[int, str] = {}
        self._forecast_id = 0

    @property
    def entries(self) -> list[Entry]:
        existing = [entry for entry in self._chosen if entry.id in self._names]
        return existing or [Entry(self._forecast_id, self._names[self._forecast_id])]

    @property
    def deleted_names(self) -> list[str]:
        return list(dict.fromkeys(entry.name for entry in self._chosen if entry.id not in self._names))

    @property
    def is_changed(self) -> bool:
        return bool(self._chosen)

    @property
    def is_full(self) -> bool:
        return len(self.entries) >= MAX_ENCOUNTERS

    def follow_campaign(self, names: Mapping[int, str], forecast_id: int) -> None:
        """Take in the campaign's encounters. One that was reset has a new id, and is known by its name."""
        new_ids = {name: id_ for id_, name in names.items() if id_ not in self._names}
        ids = (entry.id if entry.id in names else new_ids.get(entry.name, entry.id) for entry in self._chosen)
        self._chosen = [
            entry._replace(id=id_, name=names.get(id_, entry.name))
            for entry, id_ in zip(self._chosen, ids, strict=True)
        ]
        self._names, self._forecast_id = names, forecast_id

    def insert(self, index: int, id_: int) -> None:
        if not self.is_full:
            self._chosen = self.entries
            self._chosen.insert(index, Entry(id_, self._names[id_]))

    def remove(self, index: int) -> None:
        self._chosen = self.entries
        del self._chosen[index]
        if self._chosen:
            self._chosen[0] = self._chosen[0]._replace(recoveries=(USE_REMEDIES,))

    def replace(self, index: int, id_: int) -> None:
        self._chosen = self.entries
        self._chosen[index] = self._chosen[index]._replace(id=id_, name=self._names[id_])

    def swap(self, index: int, other: int) -> None:
        """Swap two encounters. The rests stay at their places in the evening."""
        first, second = self.entries[index].id, self.entries[other].id
        self.replace(index, second)
        self.replace(other, first)

    def set_recoveries(self, index: int, recoveries: tuple[Recovery, ...]) -> None:
        self._chosen = self.entries
        self._chosen[index] = self._chosen[index]._replace(recoveries=recoveries)

    def clear(self) -> None:
        self._chosen = []
