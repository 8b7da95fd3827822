"""The rows of an import's preview, with the GM's mends, which outlast each new reading of the files. It has no Qt."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gritkeeper.campaign.long_work import HUGE, free_gradually, keep_from_collector
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.exchange.importer.commit import ImportCommit
from gritkeeper.exchange.importer.messages import ColumnPreview, ImportBatch, ImportedRow
from gritkeeper.exchange.importer.source_marks import Mark
from gritkeeper.exchange.importer.source_text import text_to_edit
from gritkeeper.exchange.parsing.read_result import Source

_Key = tuple[str, int]  # a row's location, and how many rows have had that location
_WHOLE_TEXT = ("", 0)  # the key of a paste that is edited as one record


@dataclass
class Mend:
    """What the GM has done to one record. The numbers are indexes among the rows that its text gives."""

    text: str | None = None  # in place of its source's
    edits: dict[int, JsonObject] = field(default_factory=dict)  # statblocks from the form
    left_out: set[int] = field(default_factory=set)
    counts: dict[int, int] = field(default_factory=dict)  # how many join the fight

    @property
    def is_rewritten(self) -> bool:
        return self.text is not None or bool(self.edits)


@dataclass(eq=False, slots=True)
class RowGroup:
    """One record of a file, and the rows that it gives. There is only one unless the GM has changed its text."""

    key: _Key
    original: ImportedRow
    carried_games: Sequence[JsonObject]
    rows: Sequence[ImportedRow]
    mend: Mend | None = None
    marks: list[Mark] | None = None  # in `text`, once they have been found

    @property
    def text(self) -> str:
        return text_to_edit(self.original.source) if not self.mend or self.mend.text is None else self.mend.text

    @property
    def is_rewritten(self) -> bool:
        return self.mend is not None and self.mend.is_rewritten

    @property
    def is_read_alone(self) -> bool:
        """Return whether its rows come from its own text, and not from the reading of its file."""
        return self.is_rewritten or self.key == _WHOLE_TEXT

    def kept_rows(self) -> Sequence[ImportedRow]:
        return [row for at, row in enumerate(self.rows) if at not in self.mend.left_out] if self.mend else self.rows


class ListedRow(NamedTuple):
    group: RowGroup
    number: int  # in `group.rows`

    @property
    def row(self) -> ImportedRow:
        return self.group.rows[self.number]

    @property
    def is_left_out(self) -> bool:
        """Return whether the GM has chosen to leave it out."""
        return self.group.mend is not None and self.number in self.group.mend.left_out


def _with_new_spelling(text: str, old: RowGroup, new: RowGroup) -> str:
    """Return the mended text with each line that the GM has not touched as it now reads, as in another encoding."""
    old_lines, new_lines = (text_to_edit(group.original.source).split("\n") for group in (old, new))
    respelled = dict(zip(old_lines, new_lines, strict=True)) if len(old_lines) == len(new_lines) else {}
    return "\n".join(respelled.get(line, line) for line in text.split("\n"))


def _line_count(group: RowGroup) -> int:
    return group.original.source.text.count("\n")


class PreviewRows:
    """A reading is `start`, then `add_batch` for each batch, and then `finish`. The commit always has the kept rows."""

    def __init__(self, commit: ImportCommit) -> None:
        self.commit = commit
        self.listed: list[ListedRow] = []  # those that need the GM's attention are first
        self.columns: dict[str, ColumnPreview] = {}
        self.count = 0  # of the rows that have been read so far
        self.focused_key: _Key | None = None  # of the record to look out for in the next reading
        self.focused_row = 0  # where that reading has listed it, or else its first creature
        self._focused: ListedRow | None = None
        self._mended: list[RowGroup] = []
        self._not_yet_seen: dict[_Key, list[RowGroup]] = {}  # mended in an earlier reading
        self._by_urgency: tuple[list[ListedRow], ...] = ([], [], [])
        self._locations = Counter[str]()

    @property
    def has_mends(self) -> bool:
        return any(group.is_rewritten or (group.mend and group.mend.left_out) for group in self._all_mended())

    @property
    def left_out_count(self) -> int:
        return len(self.listed) - self.commit.readable.rows

    @property
    def read_alone(self) -> list[RowGroup]:
        return [group for group in self._mended if group.is_read_alone]

    def _all_mended(self) -> list[RowGroup]:
        return [*self._mended, *(group for groups in self._not_yet_seen.values() for group in groups)]

    def start(self) -> None:
        """Drop the rows, but not the mends. Nothing else may still use the old `listed`."""
        for group in self._mended:
            self._not_yet_seen.setdefault(group.key, []).append(group)
        free_gradually(self.listed, *self._by_urgency, self._locations)
        self.commit.clear()
        self.listed, self._by_urgency, self._locations = [], ([], [], []), Counter()
        self._mended, self.columns, self.count, self._focused = [], {}, 0, None

    def add_batch(self, batch: ImportBatch) -> None:
        self.columns |= batch.headings
        self.commit.note_batch(batch)
        for row in batch.rows:
            self._locations[row.location] += 1
            group = RowGroup((row.location, self._locations[row.location]), row, batch.carried_games, (row,))
            if group.key in self._not_yet_seen:
                self._take_over_mend(group)
            self._list(group)
        self.count += len(batch.rows)
        if self.count > HUGE:
            keep_from_collector()

    def _list(self, group: RowGroup) -> None:
        self.commit.add(group.kept_rows())
        urgency = 0 if group.original.error else 1 if group.original.unread else 2
        self._by_urgency[urgency].append(ListedRow(group, 0))
        if group.key == self.focused_key:
            self._focused = ListedRow(group, 0)

    def _take_over_mend(self, group: RowGroup) -> None:
        """In another game, a text may be cut into records differently. The same location is then another record."""
        earlier = self._not_yet_seen[group.key]
        if old := next((each for each in earlier if _line_count(each) == _line_count(group)), None):
            earlier.remove(old)
            mend = group.mend = old.mend
            self._mended.append(group)
            if mend and mend.text is not None:
                mend.text = _with_new_spelling(mend.text, old, group)

    def finish(self) -> None:
        """List the rows. A mend whose record is no longer in the files is listed as a row of its own."""
        for group in (group for groups in self._not_yet_seen.values() for group in groups if group.is_read_alone):
            if group.key != _WHOLE_TEXT:
                group.original = group.original._replace(record=None, error="It is no longer in the file.")
            group.rows, group.marks = (group.original,), None
            self._mended.append(group)
            self._list(group)
        errors, unread, others = self._by_urgency
        self.listed, self._by_urgency, self._not_yet_seen = errors + unread + others, ([], [], []), {}
        first_creature = len(errors) if unread or others else 0
        self.focused_row = self.listed.index(self._focused) if self._focused else first_creature

    def start_from_text(self, source: Source) -> None:
        """Forget every mend, and make this whole text one record for the next reading to list."""
        original = ImportedRow("Pasted", "", source=source)
        group = RowGroup(_WHOLE_TEXT, original, (), (original,), Mend())
        self._mended, self._not_yet_seen = [group], {}

    def mend_of(self, group: RowGroup) -> Mend:
        if group.mend is None:
            group.mend = Mend()
            self._mended.append(group)
        return group.mend

    def replace_rows(self, group: RowGroup, batches: Sequence[ImportBatch]) -> None:
        """Give the group the rows that reading it again has given. It keeps its place in the list."""
        self.commit.remove(group.kept_rows())
        start, old_count = self.listed.index(ListedRow(group, 0)), len(group.rows)
        group.rows = [row for batch in batches for row in batch.rows]
        for batch in batches:
            self.commit.note_batch(batch)
            if group.key == _WHOLE_TEXT and batch.headings:
                self.columns = dict(batch.headings)
        self.commit.add(group.kept_rows())
        new = [ListedRow(group, number) for number in range(len(group.rows))]
        self.listed = self.listed[:start] + new + self.listed[start + old_count :]

    def toggle_left_out(self, listed: ListedRow) -> None:
        left_out = self.mend_of(listed.group).left_out
        if listed.is_left_out:
            left_out.remove(listed.number)
            self.commit.add([listed.row])
        else:
            left_out.add(listed.number)
            self.commit.remove([listed.row])

    def counted(self) -> Iterator[ListedRow]:
        """Yield the rows for which the GM has said how many join the fight."""
        for group in self._mended:
            numbers = group.mend.counts if group.mend else ()
            yield from (ListedRow(group, number) for number in numbers if number < len(group.rows))

    def close(self) -> None:
        self.start()
        self.commit.close()
        self._not_yet_seen = {}
