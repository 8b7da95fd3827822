"""The cells of a CSV file, a workbook or pasted rows, and which row is their header."""

import csv
import io
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, pairwise
from typing import NamedTuple
from unicodedata import normalize
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from gritkeeper.domain.ruleset import AnyRuleset
from gritkeeper.domain.statblock import MOST_STATBLOCKS
from gritkeeper.exchange.cells import unguarded
from gritkeeper.exchange.columns import STRAY, columns
from gritkeeper.exchange.finds import MOST_BYTES, Find, Unreadable, passed_over

MOST_COLUMNS, _MOST_LINES, _MOST_CELLS, _HEADER_WITHIN = 2000, 2_000_000, 20_000_000, 30

_MOST_MERGED = 2000
_BROKEN = re.compile(
    rb'<c r="(\w{2,10})"[^<>]{0,60}?(?: t="e"|(?<!t="str")><f[^<>]{0,99}>[^<>]*</f>(?:<v ?/>|<v></v>)?</c>)'
)

Row = tuple[int, list[str]]  # with its number, as a spreadsheet shows it


class Grid(NamedTuple):
    sheet: str
    headings: list[str]
    rows: list[Row]


def _filled(rows: Iterable[tuple[int, Iterable[str]]]) -> Iterator[Row]:
    for number, row in rows:
        cells = [normalize("NFC", cell).strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > MOST_COLUMNS:
            raise Unreadable(f"Row {number} has more than {MOST_COLUMNS:,} columns.")
        if cells and not (len(cells) == 1 and cells[0].startswith("```")):
            yield number, cells


def _known(cells: list[str], ruleset: type[AnyRuleset]) -> int:
    """How much it looks like a header."""
    meanings = {column.meaning for column in columns(cells, ruleset)} - {STRAY}
    return len(meanings) + ("name" in meanings)


def _grids(sheet: str, filled: Iterator[Row], ruleset: type[AnyRuleset]) -> Iterator[Grid]:
    """Each header starts a table of its own. What is above the first is a title."""
    rows = list(islice(filled, MOST_STATBLOCKS + 1000))
    wordy = [at for at, (_, cells) in enumerate(rows) if not any(cell[:1].isdecimal() for cell in cells)]
    starts = [at for at in wordy if len(rows[at][1]) > 1 and _known(rows[at][1], ruleset) > 2]
    if not starts:  # in words that we do not know, if there is one at all
        top = [at for at in wordy if at < _HEADER_WITHIN]
        start = max(top, key=lambda at: (_known(rows[at][1], ruleset) > 1, len(rows[at][1])), default=-1)
        starts = [start if start >= 0 and (start == 0 or len(rows[start][1]) > len(rows[start - 1][1])) else -1]
    for start, end in pairwise((*starts, len(rows))):
        header, body = [" ".join(cell.split()) for cell in rows[start][1]] if start >= 0 else [], rows[start + 1 : end]
        if body:
            header += [""] * (max(len(cells) for _, cells in body) - len(header))
            yield Grid(sheet, [heading or f"Column {at}" for at, heading in enumerate(header, 1)], body)


def _split(text: str, separator: str) -> Iterator[Row]:
    lines, start = io.StringIO(text, newline="").readlines(), 0
    read = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    try:
        for number, row in enumerate(reader := read(lines), 1):
            if reader.line_num > start + 1:  # a quotation mark that is never closed would swallow rows
                list(read(lines[start : reader.line_num], strict=True))
            start = reader.line_num
            if any(row):
                yield from _filled([(number, map(unguarded, row))])
    except csv.Error as error:
        cause = "is too long" if "limit" in str(error) else "has a quotation mark that is not closed where it ends"
        raise Unreadable(f"A cell on line {start + 1} {cause}.") from None


def from_text(text: str, ruleset: type[AnyRuleset]) -> Iterator[Grid]:
    def fit(separator: str) -> tuple[int, int]:
        best = (0, 0)
        with suppress(Unreadable):
            for _, cells in islice(_split(text[:200_000], separator), _HEADER_WITHIN):
                known = _known(cells, ruleset)
                best = max(best, (known * (known > 2), len(cells)))
        return best

    if max(text.count("\n"), text.count("\r")) > _MOST_LINES:
        raise Unreadable(f"It has more than {_MOST_LINES:,} lines.")
    told = re.match(r"sep=([,;|\t])", text)
    return _grids("", _split(text, told[1] if told else max("\t,;|", key=fit)), ruleset)


def _shown(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _unmerged(sheet: CalamineSheet) -> Sequence[Sequence[object]]:
    """A cell that is merged downwards holds for each of its rows."""
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in (sheet.merged_cell_ranges or [])[:_MOST_MERGED]:
        if (
            left == right
            and top < len(rows)
            and left < len(rows[top])
            and any(isinstance(cell, int | float) for cell in rows[top])
        ):
            for row in rows[top + 1 : min(bottom, top + _MOST_MERGED) + 1]:
                row[left] = rows[top][left]
    return rows


def broken_cells(data: bytes) -> list[Find]:
    """The library reads these as empty, which would pass for a stat that was left out on purpose."""
    with suppress(BadZipFile, zlib.error), ZipFile(io.BytesIO(data)) as archive:
        sheets = (archive.read(name) for name in archive.namelist() if name.startswith("xl/worksheets/sheet"))
        if cells := [found[1].decode() for sheet in sheets for found in islice(_BROKEN.finditer(sheet), 12)]:
            why = "They hold an error, or a formula that was never worked out, and are read as empty."
            return [passed_over(f"cells {', '.join(cells[:12])}", "", why)]
    return []


def from_workbook(data: bytes, ruleset: type[AnyRuleset]) -> Iterator[Grid]:
    with suppress(BadZipFile), ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > 10 * MOST_BYTES:
            raise Unreadable(f"Unpacked, it is over {10 * MOST_BYTES // 10**6} MB.")
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for each in book.sheets_metadata:
            if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(each.name)
                if sheet.total_height * sheet.total_width > _MOST_CELLS:
                    raise Unreadable(f"The sheet {each.name} spans more than {_MOST_CELLS:,} cells.")
                rows = enumerate(_unmerged(sheet), 1)
                yield from _grids(each.name, _filled((number, map(_shown, row)) for number, row in rows), ruleset)
    except CalamineError as error:
        raise Unreadable(f"It cannot be opened as a workbook: {error}.") from None
