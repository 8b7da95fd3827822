"""The cells of a CSV file, a workbook or pasted rows, and which row is their header."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import compress, count, islice, pairwise, repeat
from operator import ne
from typing import NamedTuple

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.statblock import MAX_STATBLOCKS
from gritkeeper.exchange.parsing.cells import unguarded
from gritkeeper.exchange.parsing.columns import STRAY, columns
from gritkeeper.exchange.parsing.read_result import TOO_MANY, Unreadable, composed
from gritkeeper.exchange.readers.workbook_checks import MAX_CELLS, unopened

MAX_COLUMNS, _MAX_LINES, _HEADER_WITHIN = 2000, 2_000_000, 30

_MAX_MERGED, _LONGEST_HEADING = 2000, 300

Row = tuple[int, list[str]]  # with its number, as a spreadsheet shows it


class Grid(NamedTuple):
    sheet: str
    headings: list[str]
    rows: list[Row]


def _filled(rows: Iterable[tuple[int, Iterable[str]]]) -> Iterator[Row]:
    for number, row in rows:
        cells = [composed(cell).strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > MAX_COLUMNS:
            raise Unreadable(f"Row {number} has more than {MAX_COLUMNS:,} columns.")
        if cells and not (len(cells) == 1 and cells[0].startswith("```")):
            yield number, cells


def _known(cells: list[str], ruleset: AnyRuleset) -> int:
    """How much it looks like a header."""
    meanings = {column.meaning for column in columns(cells, ruleset)} - {STRAY}
    return len(meanings) + ("name" in meanings)


def _grids(sheet: str, filled: Iterator[Row], ruleset: AnyRuleset) -> Iterator[Grid]:
    """Each header starts a table of its own. What is above the first is a title."""
    rows = list(islice(filled, MAX_STATBLOCKS + 1000))
    if next(filled, None):
        raise Unreadable(TOO_MANY)
    wordy = [at for at, (_, cells) in enumerate(rows) if not any(cell[:1].isdecimal() for cell in cells)]
    starts = [at for at in wordy if len(rows[at][1]) > 1 and _known(rows[at][1], ruleset) > 2]
    if not starts:  # in words that we do not know, if there is one at all
        top = [at for at in wordy if at < _HEADER_WITHIN]
        start = max(top, key=lambda at: (_known(rows[at][1], ruleset) > 1, len(rows[at][1])), default=-1)
        starts = [start if start >= 0 and (start == 0 or len(rows[start][1]) > len(rows[start - 1][1])) else -1]
    for start, end in pairwise((*starts, len(rows))):
        header = [" ".join(cell.split())[:_LONGEST_HEADING] for cell in rows[start][1]] if start >= 0 else []
        if body := rows[start + 1 : end]:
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


def from_text(text: str, ruleset: AnyRuleset) -> Iterator[Grid]:
    def fit(separator: str) -> tuple[int, int]:
        best = (0, 0)
        with suppress(Unreadable):
            for _, cells in islice(_split(text[:200_000], separator), _HEADER_WITHIN):
                known = _known(cells, ruleset)
                best = max(best, (known * (known > 2), len(cells)))
        return best

    if max(text.count("\n"), text.count("\r")) > _MAX_LINES:
        raise Unreadable(f"It has more than {_MAX_LINES:,} lines.")
    told = re.match(r"sep=([,;|\t])", text)
    return _grids("", _split(text, told[1] if told else max("\t,;|", key=fit)), ruleset)


def _shown(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _up_to_the_last(row: Sequence[object]) -> Iterator[str]:
    """One cell far to the right pads every row with empty ones, so they are passed at C's speed."""
    return map(_shown, row[: max(compress(count(1), map(ne, row, repeat(""))), default=0)])


@contextmanager
def _calamine() -> Iterator[None]:
    try:
        yield
    except CalamineError as error:
        raise unopened(error) from None
    except OverflowError:
        raise unopened("a cell is formatted as a time, and its number is too large for one") from None
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # Rust's, which no module exports
            raise
        raise unopened(f"it is damaged, or a cell is out of range ({error})") from None


def _unmerged(sheet: CalamineSheet) -> Sequence[Sequence[object]]:
    """A cell that is merged downwards holds for each of its rows."""
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in (sheet.merged_cell_ranges or [])[:_MAX_MERGED]:
        if (
            left == right
            and top < len(rows)
            and left < len(rows[top])
            and any(isinstance(cell, int | float) for cell in rows[top])
        ):
            for row in rows[top + 1 : min(bottom, top + _MAX_MERGED) + 1]:
                row[left] = rows[top][left]
    return rows


def from_workbook(data: bytes, ruleset: AnyRuleset) -> Iterator[Grid]:
    with _calamine():
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    spanned = 0
    for each in book.sheets_metadata:
        if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible:
            with _calamine():
                sheet = book.get_sheet_by_name(each.name)
                # These are the last row and column, counted from 0.
                if (spanned := spanned + (sheet.total_height + 1) * (sheet.total_width + 1)) > MAX_CELLS:
                    raise Unreadable(f"With the sheet {each.name}, it spans more than {MAX_CELLS:,} cells.")
                rows = _unmerged(sheet)
            yield from _grids(each.name, _filled(enumerate(map(_up_to_the_last, rows), 1)), ruleset)
