"""Splits a CSV file, a workbook or pasted rows into cells, and finds the header of each table in them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import compress, count, islice, pairwise, repeat
from operator import ne
from typing import NamedTuple

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.statblock import MAX_STATBLOCKS
from gritkeeper.exchange.parsing.cells import unescape_formula
from gritkeeper.exchange.parsing.columns import identify_columns
from gritkeeper.exchange.parsing.labels import UNMAPPED
from gritkeeper.exchange.parsing.read_result import (
    MAX_LINES,
    TOO_MANY,
    TOO_MANY_LINES,
    ReadResult,
    Unreadable,
    failed_result,
)
from gritkeeper.exchange.parsing.text import compose_accents
from gritkeeper.exchange.readers.workbook_checks import MAX_CELLS, cannot_open

_MAX_COLUMNS, _MAX_MERGED, _MAX_HEADING_LENGTH = 2000, 2000, 300
_HEADER_SEARCH_ROWS = 30
_SEPARATORS = ("\t", ",", ";", "|")
_SURE_HEADER_SCORE = 3  # such as Name and one other known heading


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: list[str]  # up to the last one that is not empty

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    def location(self, sheet: str) -> str:
        return f"{sheet}, row {self.number}" if sheet else f"row {self.number}"


class Grid(NamedTuple):
    sheet: str
    headings: list[str]
    rows: list[Row]


def _filled_rows(numbered_rows: Iterable[tuple[int, Iterable[str]]]) -> Iterator[Row]:
    for number, row in numbered_rows:
        cells = [compose_accents(cell).strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > _MAX_COLUMNS:
            raise Unreadable(f"Row {number} has more than {_MAX_COLUMNS:,} columns.")
        if cells and not (len(cells) == 1 and cells[0].startswith("```")):  # pasted rows may come in a code fence
            yield Row(number, cells)


def _header_score(cells: list[str], ruleset: AnyRuleset) -> int:
    """Return how many different meanings the cells would have as headings. Name counts twice."""
    meanings = {column.meaning for column in identify_columns(cells, ruleset)} - {UNMAPPED}
    return len(meanings) + 1 if "name" in meanings else len(meanings)


def is_table_of_creatures(headings: Sequence[str], ruleset: AnyRuleset) -> bool:
    """Return whether the headings have a name and a stat, as opposed to those of a table within one statblock."""
    meanings = {column.meaning for column in identify_columns(headings, ruleset)}
    has_stat = any(meaning in ("health", "hit_dice", "ruleset") or meaning.startswith("stats.") for meaning in meanings)
    return "name" in meanings and has_stat


def starts_as_a_table(text: str, ruleset: AnyRuleset) -> bool:
    for separator in _SEPARATORS:
        with suppress(Unreadable):
            rows = islice(_csv_rows(text[:20_000], separator), _HEADER_SEARCH_ROWS)
            if any(
                not any(cell[:1].isdecimal() for cell in row.cells) and is_table_of_creatures(row.cells, ruleset)
                for row in rows
            ):
                return True
    return False


def has_columns(text: str) -> bool:
    """Return whether most of the first rows have the same number of cells, which is more than one."""
    for separator in _SEPARATORS:
        with suppress(Unreadable):
            widths = Counter(len(row.cells) for row in islice(_csv_rows(text[:20_000], separator), _HEADER_SEARCH_ROWS))
            if any(width > 1 and 1 < times >= 0.7 * widths.total() for width, times in widths.items()):
                return True
    return False


def _header_indexes(rows: list[list[str]], ruleset: AnyRuleset) -> list[int]:
    """Return where the headers are, or [-1] if there is none. No cell of a header may start with a digit."""
    candidates = [index for index, cells in enumerate(rows) if not any(cell[:1].isdecimal() for cell in cells)]
    wide = (index for index in candidates if len(rows[index]) > 1)
    if sure := [index for index in wide if _header_score(rows[index], ruleset) >= _SURE_HEADER_SCORE]:
        return sure
    # The headings may be words that are not known here. Take the widest row near the top, if it stands out.
    near_top = [index for index in candidates if index < _HEADER_SEARCH_ROWS]
    best = max(near_top, key=lambda index: (_header_score(rows[index], ruleset) > 1, len(rows[index])), default=-1)
    return [best] if best <= 0 or len(rows[best]) > len(rows[best - 1]) else [-1]


def _split_at_headers(sheet: str, all_rows: Iterator[Row], ruleset: AnyRuleset) -> Iterator[Grid | ReadResult]:
    """Yield a grid for each header, and a failure for each row above the first. A row of one cell there is a title."""
    rows = list(islice(all_rows, MAX_STATBLOCKS + 1000))  # with room for titles and headers
    if next(all_rows, None):
        raise Unreadable(TOO_MANY)
    starts = _header_indexes([row.cells for row in rows], ruleset)
    for row in rows[: max(starts[0], 0)]:
        if len(cells := list(filter(None, row.cells))) > 1:
            yield failed_result(row.location(sheet), cells[0], "It is above the headings.")
    for start, end in pairwise((*starts, len(rows))):
        header = [" ".join(cell.split())[:_MAX_HEADING_LENGTH] for cell in rows[start].cells] if start >= 0 else []
        if body := rows[start + 1 : end]:
            header += [""] * (max(len(row.cells) for row in body) - len(header))
            yield Grid(sheet, [heading or f"Column {number}" for number, heading in enumerate(header, 1)], body)


def _csv_rows(text: str, separator: str) -> Iterator[Row]:
    lines, lines_read = io.StringIO(text, newline="").readlines(), 0
    new_reader = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    try:
        for number, cells in enumerate(reader := new_reader(lines), 1):
            if reader.line_num > lines_read + 1:  # be strict here, or an unclosed quotation mark would swallow rows
                list(new_reader(lines[lines_read : reader.line_num], strict=True))
            lines_read = reader.line_num
            if any(cells):
                yield from _filled_rows([(number, map(unescape_formula, cells))])
    except csv.Error as error:
        cause = "is too long" if "limit" in str(error) else "has a quotation mark that is not closed where it ends"
        raise Unreadable(f"A cell on line {lines_read + 1} {cause}.") from None


def from_text(text: str, ruleset: AnyRuleset) -> Iterator[Grid | ReadResult]:
    def rank(separator: str) -> tuple[int, int]:
        """Rank a separator by the best header that it gives, and then by the widest row."""
        best = (0, 0)
        with suppress(Unreadable):
            for row in islice(_csv_rows(text[:200_000], separator), _HEADER_SEARCH_ROWS):
                score = _header_score(row.cells, ruleset)
                best = max(best, (score if score >= _SURE_HEADER_SCORE else 0, len(row.cells)))
        return best

    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise Unreadable(TOO_MANY_LINES)
    declared = re.match(r"sep=(?P<separator>[,;|\t])", text)  # Excel's first line, `sep=;`
    separator = declared["separator"] if declared else max(_SEPARATORS, key=rank)
    return _split_at_headers("", _csv_rows(text, separator), ruleset)


def _cell_texts(row: Sequence[object]) -> list[str]:
    """Return the cells as text, up to the last filled one. A row may have thousands more, so itertools finds it."""
    filled_positions = compress(count(1), map(ne, row, repeat("")))
    cells = row[: max(filled_positions, default=0)]
    return [str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell) for cell in cells]


@contextmanager
def _translate_calamine_errors() -> Iterator[None]:
    try:
        yield
    except CalamineError as error:
        raise cannot_open(error) from None
    except OverflowError:
        raise cannot_open("a cell is formatted as a time, and its number is too large for one") from None
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # Rust's, which no module exports
            raise
        raise cannot_open(f"it is damaged, or a cell is out of range ({error})") from None


def _unmerged_rows(sheet: CalamineSheet) -> Sequence[Sequence[object]]:
    """Copy a cell that is merged downwards into each of its rows, unless its top row has no number, as in a header."""
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in (sheet.merged_cell_ranges or [])[:_MAX_MERGED]:
        is_vertical = left == right and top < len(rows) and left < len(rows[top])
        if is_vertical and any(isinstance(cell, int | float) for cell in rows[top]):
            for row in rows[top + 1 : min(bottom, top + _MAX_MERGED) + 1]:
                row[left] = rows[top][left]
    return rows


def from_workbook(data: bytes, ruleset: AnyRuleset) -> Iterator[Grid | ReadResult]:
    with _translate_calamine_errors():
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    cell_count = 0
    for info in book.sheets_metadata:
        if info.visible != SheetVisibleEnum.Visible:
            yield failed_result(info.name, "", "The sheet is hidden.")
        elif info.typ == SheetTypeEnum.WorkSheet:
            with _translate_calamine_errors():
                sheet = book.get_sheet_by_name(info.name)
                cell_count += (sheet.total_height + 1) * (sheet.total_width + 1)  # these are last indexes, not counts
                if cell_count > MAX_CELLS:
                    raise Unreadable(f"With the sheet {info.name}, it spans more than {MAX_CELLS:,} cells.")
                rows = _unmerged_rows(sheet)
            yield from _split_at_headers(info.name, _filled_rows(enumerate(map(_cell_texts, rows), 1)), ruleset)
