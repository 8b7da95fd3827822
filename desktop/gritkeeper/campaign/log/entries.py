"""An encounter's log, which is read from the file on demand, and the entries that go into it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from gritkeeper.campaign.corruption import DamagedRecords, raise_if_damaged
from gritkeeper.campaign.log.erosion import ErosionHistory, erosion_steps
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.codec import decode_command, encode_command
from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.fight.records import FightRecord, JsonObject, RecordChange
from gritkeeper.domain.fight.state import TurnState
from gritkeeper.domain.fight.transaction import TurnChange
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import Statblock

if TYPE_CHECKING:
    from gritkeeper.storage.campaign_file import CampaignFile
    from gritkeeper.storage.tables import EntryRow

SomeCommand = TypeVar("SomeCommand", bound=Command)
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

    def is_same_as(self, other: "LogEntry") -> bool:
        """The order of the changes does not count, since it depends on when the fight was last loaded."""
        if self.changes == other.changes:
            return self == other
        in_order = [sorted(entry.changes, key=itemgetter(0, 1)) for entry in (self, other)]
        return in_order[0] == in_order[1] and self._replace(changes=other.changes) == other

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


class EntryOutline(NamedTuple):
    """Holds the parts of an entry that are quick to read. A long value in it is still a reference."""

    number: int
    command: JsonObject
    changes: Sequence[Any]
    turn_change: Sequence[Any] | None


@dataclass(frozen=True)
class Log:
    """Reads the entries up to `done`. Their numbers are the file's places, which rise, with gaps after a correction."""

    file: "CampaignFile"
    damaged_records: DamagedRecords
    rulesets: RulesetRegistry
    encounter: int
    done: int

    def entries(self, first: int, limit: int | None = None) -> dict[int, LogEntry]:
        """Return the entries from `first` on, by number."""
        return dict(self.each_entry(first, limit))

    def each_entry(self, first: int, limit: int | None = None) -> Iterator[tuple[int, LogEntry]]:
        """Yield the entries from `first` on, with their numbers. Each is read only when it is taken."""
        with raise_if_damaged(self.file.connection.path):
            for row in self._rows(LogEntry._fields, range(first, self.done + 1), limit):
                yield row.place, LogEntry.from_row(row, self.rulesets)

    def entry(self, number: int) -> LogEntry:
        return self.entries(number, 1)[number]

    def count(self, first: int) -> int:
        return self.file.entries.count_in_log(self.encounter, self.done, first)

    def adjacent_number(self, number: int, step: int) -> int | None:
        """Return the number of the next entry for a `step` of 1, and of the previous one for -1."""
        end = self.done + 1 if step > 0 else 0
        return next((row.place for row in self._rows((), range(number + step, end, step), limit=1)), None)

    def page(self, last: int, limit: int) -> list[tuple[int, list[LogLine]]]:
        """Return the number and the lines of entry `last` and of those before it, the latest first."""
        return [(row.place, self._readable_lines(row)) for row in self._rows(("lines",), range(last, 0, -1), limit)]

    def lines(self) -> Iterator[LogLine]:
        return (line for row in self._rows(("lines",), range(1, self.done + 1)) for line in self._readable_lines(row))

    def erosion_history(self) -> ErosionHistory:
        history = ErosionHistory()
        for row in self._rows(("lines",), range(1, self.done + 1), erosion_only=True):
            history.add(row.place, self._readable_lines(row))
        return history

    def erosion_across(
        self, erosion: ErosionHistory, summary: "EntryRow", is_undo: bool, pause: Callable[[float], None]
    ) -> ErosionHistory:
        """Return the erosion as it will be once this correction is undone or redone. Only what it changed is read."""
        entries, numbers = self.file.entries, range(summary.parent + 1, summary.number)
        leaving_columns, arriving_columns = ("place",), ("place", "has_erosion", "lines")
        new = entries.by_number(self.encounter, leaving_columns if is_undo else arriving_columns, numbers)
        old = entries.superseded_by(self.encounter, arriving_columns if is_undo else leaving_columns, summary.number)
        leaving, arriving = (new, old) if is_undo else (old, new)
        erosion, added = erosion.without({row.place for row in leaving}), ErosionHistory()
        for count, row in enumerate(arriving):
            pause(count / max(1, len(numbers)))
            if row.has_erosion:
                added.add(row.place, self._readable_lines(row))
        if summary.inserted_at is None:
            return erosion.merged_with(added)
        if is_undo:  # until then, the old entries have the numbers that the correction gave them
            return erosion.merged_with(added).renumbered(summary.inserted_at, -1)
        return erosion.renumbered(summary.inserted_at, 1).merged_with(added)

    def changes_backwards(self) -> Iterator[list[RecordChange]]:
        """Yield the changes of each entry, the latest first. The caller handles damaged ones."""
        for row in self._rows(("changes",), range(self.done, 0, -1)):
            yield [RecordChange(*change) for change in row.changes]

    def starts_fight(self, changes: Iterable[Sequence[Any]]) -> bool:
        """Return whether an entry with these stored changes takes the fight from being prepared."""
        turns = (self.file.long_values.value_of(before) for kind, _, before, _ in changes if kind == "turn")
        return any(TurnState.model_validate(turn).is_prepared for turn in turns)

    def start_number(self) -> int:
        """Return the number of the last entry that began or ended the prepared fight, or 1 if none did."""
        return max((entry.number for entry in self.outlines(1) if self.starts_fight(entry.changes)), default=1)

    def outlines(self, first: int) -> Iterator[EntryOutline]:
        for row in self._rows(EntryOutline._fields[1:], range(first, self.done + 1), keep_references=True):
            yield EntryOutline(row.place, row.command, row.changes, row.turn_change)

    def records_before(self, first: int, pause: Callable[[], None] = lambda: None) -> list[FightRecord]:
        """Return each record that the entries from `first` on have changed, as it was before them."""
        earliest = EarliestRecords(self)
        for row in self._rows(("changes",), range(first, self.done + 1), keep_references=True):
            earliest.add(row.changes)
            pause()
        return earliest.records()

    def commands(self, kind: type[SomeCommand]) -> Iterator[tuple[int, SomeCommand]]:
        """Yield the commands of that class, each with its entry's number. No other command is decoded."""
        for row in self._rows(("command",), range(1, self.done + 1)):
            with raise_if_damaged(self.file.connection.path):
                command = decode_command(row.command, self.rulesets) if kind.stored_name in row.command else None
            if isinstance(command, kind):
                yield row.place, command

    def _rows(self, columns: Sequence[str], numbers: range, limit: int | None = None, **options: bool) -> Iterator[Any]:
        return self.file.entries.in_log(self.encounter, self.done, columns, numbers, limit, **options)

    def _readable_lines(self, row: Any) -> list[LogLine]:
        with self.damaged_records.flag_errors("An entry of a log"):
            return [LogLine.model_validate(line) for line in row.lines]
        return [_DAMAGED_LINE]


class EarliestRecords:
    """Takes the stored changes of entries in their order, and finds each record as it was before the first."""

    def __init__(self, log: Log) -> None:
        self._long_values = log.file.long_values
        self._data: dict[tuple[str, int], Any] = {}

    def add(self, changes: Iterable[Sequence[Any]]) -> None:
        for kind, who, before, _after in changes:
            self._data.setdefault((kind, who), before)

    def records(self) -> list[FightRecord]:
        return [FightRecord(kind, who, self._long_values.value_of(data)) for (kind, who), data in self._data.items()]
