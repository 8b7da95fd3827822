"""The cells of a CSV file, a workbook or pasted rows, and which row is their header."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple
from unicodedata import normalize
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from gritkeeper.domain.ruleset import AnyRuleset
from gritkeeper.domain.statblock import MOST_STATBLOCKS
from gritkeeper.exchange.cells import unguarded
from gritkeeper.exchange.columns import STRAY, columns
from gritkeeper.exchange.finds import MOST_BYTES, Unreadable

MOST_COLUMNS, _MOST_CELLS, _HEADER_WITHIN = 2000, 20_000_000, 30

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
        if cells and not cells[0].startswith("```"):
            yield number, cells


def _known(cells: list[str], ruleset: type[AnyRuleset]) -> int:
    """How much it looks like a header."""
    meanings = {column.meaning for column in columns(cells, ruleset)} - {STRAY}
    return len(meanings) + ("name" in meanings)


def _grid(sheet: str, filled: Iterator[Row], ruleset: type[AnyRuleset]) -> Grid:
    rows = list(islice(filled, MOST_STATBLOCKS + 2 * _HEADER_WITHIN))
    top = [cells for _, cells in rows[:_HEADER_WITHIN]]
    header = max(top, key=lambda cells: _known(cells, ruleset), default=[])
    if _known(header, ruleset) < 2:  # in words that we do not know, if there is one at all
        header = max(top, key=len, default=[])
        header = [] if any(cell.isdecimal() for cell in header) else header
    rows = [row for row in rows[top.index(header) + 1 if header else 0 :] if row[1] != header]
    width = max((len(cells) for _, cells in rows), default=0)
    headings = [" ".join(cell.split()) for cell in header] + [""] * (width - len(header))
    return Grid(sheet, [heading or f"Column {at}" for at, heading in enumerate(headings, 1)], rows)


def _split(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    start = 1

    def rows() -> Iterator[list[str]]:
        nonlocal start
        for row in reader:
            yield row
            start = reader.line_num + 1

    try:
        yield from _filled((number, map(unguarded, row)) for number, row in enumerate(rows(), 1) if row)
    except csv.Error as error:
        cause = "is too long" if "limit" in str(error) else "has a quotation mark that is not closed where it ends"
        raise Unreadable(f"A cell on line {start} {cause}.") from None


def from_text(text: str, ruleset: type[AnyRuleset]) -> Grid:
    def fit(separator: str) -> tuple[int, int]:
        best = (0, 0)
        with suppress(Unreadable):
            for _, cells in islice(_split(text[:200_000], separator), _HEADER_WITHIN):
                known = _known(cells, ruleset)
                best = max(best, (known * (known > 2), len(cells)))
        return best

    told = re.match(r"sep=([,;|\t])", text)
    return _grid("", _split(text, told[1] if told else max("\t,;|", key=fit)), ruleset)


def _shown(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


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
                rows = enumerate(sheet.to_python(skip_empty_area=False), 1)
                yield _grid(each.name, _filled((number, map(_shown, row)) for number, row in rows), ruleset)
    except CalamineError as error:
        raise Unreadable(f"It cannot be opened as a workbook: {error}.") from None
