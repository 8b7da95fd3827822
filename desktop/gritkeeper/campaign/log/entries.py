"""An encounter's log as it stands, read from the file on demand, and the entries that go into it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from gritkeeper.campaign.corruption import DamagedRecords, validating
from gritkeeper.campaign.log.erosion import WearHistory, wear_in
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.codec import as_stored, from_stored
from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.fight.records import Change, Json
from gritkeeper.domain.fight.transaction import TurnChange
from gritkeeper.domain.statblock import Statblock
from gritkeeper.rulesets import built_in_rulesets

if TYPE_CHECKING:
    from gritkeeper.storage.campaign_file import CampaignFile

_PAGE = 200
_DAMAGED = LogLine(round=0, summary="This entry is damaged, and cannot be shown")
_COLUMNS = ("label", "rules_revision", "command", "lines", "changes", "handover", "followed", "handed")


class Following(NamedTuple):
    """A prepared fight took on these statblocks, by key, when that was the last id given out."""

    last_id: int
    statblocks: Mapping[int, Statblock]


class Handed(NamedTuple):
    """A statblock that a step stored."""

    key: int
    before: Statblock | None
    after: Statblock


class Entry(NamedTuple):
    label: str
    rules_revision: int
    command: Command | None  # None for the entry that sums up a correction
    lines: Sequence[LogLine]
    changes: list[Change]
    handover: TurnChange | None = None
    followed: Sequence[Following] = ()
    handed: Sequence[Handed] = ()

    @property
    def headline(self) -> str:
        return self.lines[0].headline if self.lines and not self.handover else self.label[:1].upper() + self.label[1:]

    def as_row(self) -> Json:
        return {
            "label": self.label,
            "wears": bool(wear_in(0, self.lines)),
            "rules_revision": self.rules_revision,
            "command": as_stored(self.command) if self.command else {},
            "lines": [line.model_dump(mode="json", exclude_defaults=True) for line in self.lines],
            "changes": self.changes,
            "handover": self.handover,
            "followed": [
                (last_id, [(key, each.as_json()) for key, each in statblocks.items()])
                for last_id, statblocks in self.followed
            ],
            "handed": [(key, before and before.as_json(), after.as_json()) for key, before, after in self.handed],
        }

    @classmethod
    def of_row(cls, row: Any) -> "Entry":
        return cls(
            row.label,
            row.rules_revision,
            from_stored(row.command, built_in_rulesets()) if row.command else None,
            _lines(row.lines),
            _changes(row.changes),
            row.handover and TurnChange(*row.handover),
            [Following(last_id, {key: _statblock(each) for key, each in pairs}) for last_id, pairs in row.followed],
            [Handed(key, before and _statblock(before), _statblock(after)) for key, before, after in row.handed],
        )


def _lines(stored: Iterable[Json]) -> list[LogLine]:
    return [LogLine.model_validate(line) for line in stored]


def _changes(stored: Iterable[Any]) -> list[Change]:
    return [Change(*change) for change in stored]


def _statblock(stored: Json) -> Statblock:
    return Statblock.from_json(stored, built_in_rulesets())


@dataclass(frozen=True)
class Log:
    """Its numbers rise, with gaps where a correction has superseded entries."""

    file: "CampaignFile"
    flaws: DamagedRecords
    encounter: int
    done: int

    def entries(self, first: int, most: int | None = None) -> dict[int, Entry]:
        """By number, from that one on."""
        rows = self._rows(_COLUMNS, range(first, self.done + 1), most)
        with validating(self.file.connection.path):
            return {row.number: Entry.of_row(row) for row in rows}

    def entry(self, number: int) -> Entry:
        return self.entries(number, 1)[number]

    def beside(self, number: int, step: int) -> int | None:
        """The number of the entry before it, or with a step of 1, after it."""
        rows = self._rows((), range(number + step, self.done + 1 if step > 0 else 0, step), 1)
        return rows[0].number if rows else None

    def page(self, last: int, most: int) -> list[tuple[int, list[LogLine]]]:
        """The lines of that entry and of those before it, the latest first."""
        return [(row.number, self._sound(row)) for row in self._rows(("lines",), range(last, 0, -1), most)]

    def lines(self) -> Iterator[LogLine]:
        return (line for row in self._each("lines", range(1, self.done + 1)) for line in self._sound(row))

    def wear(self, last: int | None = None) -> WearHistory:
        wear = WearHistory()
        for row in self._rows(("lines",), range(1, (last or self.done) + 1), only_wear=True):
            wear.add(row.number, self._sound(row))
        return wear

    def changes_backwards(self, to_after: int = 0) -> Iterator[list[Change]]:
        return (_changes(row.changes) for row in self._each("changes", range(self.done, to_after, -1)))

    def commands(self, *kinds: str) -> Iterator[tuple[int, Command]]:
        """Yield the commands that have these stored names, each with its entry's number."""
        for row in self._each("command", range(1, self.done + 1)):
            with validating(self.file.connection.path):
                command = (
                    from_stored(row.command, built_in_rulesets())
                    if any(kind in row.command for kind in kinds)
                    else None
                )
            if command:
                yield row.number, command

    def _each(self, column: str, numbers: range) -> Iterator[Any]:
        while rows := self._rows((column,), numbers, _PAGE):
            yield from rows
            numbers = numbers[numbers.index(rows[-1].number) + 1 :]

    def _rows(
        self, columns: Sequence[str], numbers: range, most: int | None = None, only_wear: bool = False
    ) -> Sequence[Any]:
        return self.file.entries.standing(self.encounter, self.done, columns, numbers, most, only_wear)

    def _sound(self, row: Any) -> list[LogLine]:
        with self.flaws.noting("An entry of a log"):
            return _lines(row.lines)
        return [_DAMAGED]
