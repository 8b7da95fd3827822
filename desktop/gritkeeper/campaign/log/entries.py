"""An encounter's log, which is read from the file on demand, and the entries that go into it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from gritkeeper.campaign.corruption import DamagedRecords, raise_if_damaged
from gritkeeper.campaign.log.erosion import ErosionHistory, erosion_steps
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.codec import decode_command, encode_command
from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.fight.records import JsonObject, RecordChange
from gritkeeper.domain.fight.transaction import TurnChange
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import Statblock

if TYPE_CHECKING:
    from gritkeeper.storage.campaign_file import CampaignFile

SomeCommand = TypeVar("SomeCommand", bound=Command)
_PAGE_SIZE = 200
_DAMAGED_LINE = LogLine(round=0, summary="This entry is damaged, and cannot be shown")


class StatblockSync(NamedTuple):
    """Records the statblocks, by key, that a prepared fight took on just before an entry."""

    last_id: int  # the highest id that the fight had then given to a combatant
    statblocks: Mapping[int, Statblock]


class WriteBack(NamedTuple):
    """Records a statblock that an entry stored in the campaign."""

    key: int
    before: Statblock | None
    after: Statblock


class LogEntry(NamedTuple):
    """Holds one command as it was played. Each field must have the name of an attribute of `EntryRow`."""

    label: str
    rules_revision: int
    command: Command | None  # None for the entry that sums up a correction
    lines: Sequence[LogLine]
    changes: list[RecordChange]
    turn_change: TurnChange | None = None
    syncs: Sequence[StatblockSync] = ()
    write_backs: Sequence[WriteBack] = ()

    @property
    def headline(self) -> str:
        if self.lines and not self.turn_change:
            return self.lines[0].headline
        return self.label[:1].upper() + self.label[1:]

    def as_row(self) -> JsonObject:
        return self._asdict() | {
            "has_erosion": bool(erosion_steps(0, self.lines)),
            "command": encode_command(self.command) if self.command else {},
            "lines": [line.model_dump(mode="json", exclude_defaults=True) for line in self.lines],
            "syncs": [
                (last_id, [(key, statblock.to_json()) for key, statblock in statblocks.items()])
                for last_id, statblocks in self.syncs
            ],
            "write_backs": [(key, old and old.to_json(), new.to_json()) for key, old, new in self.write_backs],
        }

    @classmethod
    def from_row(cls, row: Any, rulesets: RulesetRegistry) -> "LogEntry":
        load = partial(Statblock.from_json, rulesets=rulesets)
        return cls(
            row.label,
            row.rules_revision,
            decode_command(row.command, rulesets) if row.command else None,
            [LogLine.model_validate(line) for line in row.lines],
            [RecordChange(*change) for change in row.changes],
            row.turn_change and TurnChange(*row.turn_change),
            [StatblockSync(last_id, {key: load(data) for key, data in pairs}) for last_id, pairs in row.syncs],
            [WriteBack(key, before and load(before), load(after)) for key, before, after in row.write_backs],
        )


@dataclass(frozen=True)
class Log:
    """Reads the entries up to `done`. Their numbers rise, with gaps where a correction has superseded entries."""

    file: "CampaignFile"
    damaged_records: DamagedRecords
    rulesets: RulesetRegistry
    encounter: int
    done: int

    def entries(self, first: int, limit: int | None = None) -> dict[int, LogEntry]:
        """Return the entries from `first` on, by number."""
        rows = self._rows(LogEntry._fields, range(first, self.done + 1), limit)
        with raise_if_damaged(self.file.connection.path):
            return {row.number: LogEntry.from_row(row, self.rulesets) for row in rows}

    def entry(self, number: int) -> LogEntry:
        return self.entries(number, 1)[number]

    def adjacent_number(self, number: int, step: int) -> int | None:
        """Return the number of the next entry for a `step` of 1, and of the previous one for -1."""
        end = self.done + 1 if step > 0 else 0
        rows = self._rows((), range(number + step, end, step), limit=1)
        return rows[0].number if rows else None

    def page(self, last: int, limit: int) -> list[tuple[int, list[LogLine]]]:
        """Return the number and the lines of entry `last` and of those before it, the latest first."""
        return [(row.number, self._readable_lines(row)) for row in self._rows(("lines",), range(last, 0, -1), limit)]

    def lines(self) -> Iterator[LogLine]:
        return (line for row in self._stream("lines", range(1, self.done + 1)) for line in self._readable_lines(row))

    def erosion_history(self, last: int | None = None) -> ErosionHistory:
        history = ErosionHistory()
        for row in self._rows(("lines",), range(1, (last or self.done) + 1), erosion_only=True):
            history.add(row.number, self._readable_lines(row))
        return history

    def changes_backwards(self, stop: int = 0) -> Iterator[list[RecordChange]]:
        """Yield the changes of each entry after number `stop`, the latest first. The caller handles damaged ones."""
        for row in self._stream("changes", range(self.done, stop, -1)):
            yield [RecordChange(*change) for change in row.changes]

    def commands(self, kind: type[SomeCommand]) -> Iterator[tuple[int, SomeCommand]]:
        """Yield the commands of that class, each with its entry's number. No other command is decoded."""
        for row in self._stream("command", range(1, self.done + 1)):
            with raise_if_damaged(self.file.connection.path):
                command = decode_command(row.command, self.rulesets) if kind.stored_name in row.command else None
            if isinstance(command, kind):
                yield row.number, command

    def _stream(self, column: str, numbers: range) -> Iterator[Any]:
        while rows := self._rows((column,), numbers, _PAGE_SIZE):
            yield from rows
            numbers = numbers[numbers.index(rows[-1].number) + 1 :]

    def _rows(
        self, columns: Sequence[str], numbers: range, limit: int | None = None, erosion_only: bool = False
    ) -> Sequence[Any]:
        return self.file.entries.in_log(self.encounter, self.done, columns, numbers, limit, erosion_only)

    def _readable_lines(self, row: Any) -> list[LogLine]:
        with self.damaged_records.flag_errors("An entry of a log"):
            return [LogLine.model_validate(line) for line in row.lines]
        return [_DAMAGED_LINE]
