"""Checks the XML of a zipped workbook (XLSX or ODS) before calamine, the library that reads workbooks, is given it.

Calamine ends the process if it runs out of memory, and it reads a cell that holds an error as an empty one.
"""

import io
import re
import zlib
from collections.abc import Iterator
from functools import reduce
from itertools import islice
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from gritkeeper.exchange.parsing.read_result import MAX_BYTES, ReadResult, Unreadable, failed_result

ZIP_SIGNATURE = b"PK\x03\x04"
MAX_CELLS = 20_000_000
_MAX_UNPACKED = 10 * MAX_BYTES
_TOO_LARGE = f"Unpacked, it is over {_MAX_UNPACKED // 10**6} MB."
# A password or a later version of zip is a RuntimeError, and a garbled name or offset a ValueError.
_ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError)
_ERROR_CELL = re.compile(  # `<c r="D3" t="e"`, or a formula with no result: `<c r="D3"><f>1+1</f><v/></c>`
    rb'<c r="(?P<cell>\w{2,10})"[^<>]{0,60}?(?: t="e"|(?<!t="str")><f[^<>]{0,99}>[^<>]*</f>(?:<v ?/>|<v></v>)?</c>)'
)
_SHARED_STRING = re.compile(rb' t="s"[^<>]{0,60}><v>(?P<index>\d{1,9})<')  # ` t="s"><v>7<`
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^<>]{0,60}(?<!/)>')  # `<c r="B12">`, but not `<c r="B12"/>`
_REPEATS = re.compile(rb'-repeated="(?P<count>\d{1,20})"')  # the end of `table:number-rows-repeated="40"`


def cannot_open(cause: object) -> Unreadable:
    return Unreadable(f"It cannot be opened as a workbook: {cause}.")


def _xml_files(data: bytes) -> dict[str, bytes]:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED:
                raise Unreadable(_TOO_LARGE)
            if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in archive.infolist()):
                raise cannot_open("it is compressed as no spreadsheet is")
            wanted = ("xl/worksheets/sheet", "xl/sharedStrings.xml", "content.xml")
            return {name: archive.read(name) for name in set(archive.namelist()) if name.startswith(wanted)}
    except _ZIP_ERRORS as error:
        raise cannot_open(str(error) or "it is cut short") from None


def _expanded_xlsx_size(strings: bytes, sheets: list[bytes]) -> int:
    """Return the bytes of text in all cells. XLSX stores a string once, however many cells show it."""
    lengths = dict(enumerate(map(len, strings.split(b"<si>")[1:])))
    return sum(lengths.get(int(match["index"]), 0) for sheet in sheets for match in _SHARED_STRING.finditer(sheet))


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)


def _cells_spanned(sheet: bytes) -> int:
    """Return the area from A1 to the last row and column that hold anything. Calamine allocates all of it."""
    columns, last_row = {b"A"}, 0
    for column, row in _FILLED_CELL.findall(sheet):
        columns.add(column)
        last_row = max(last_row, int(row))
    return last_row * max(map(_column_number, columns))


def _ods_elements(xml: bytes, opening_tag: bytes) -> Iterator[tuple[bytes, int, bytes]]:
    """Yield each element's attributes, its repeat count, and all the XML up to the next such element."""
    for element in xml.split(opening_tag)[1:]:
        attributes = element.partition(b">")[0]
        repeats = _REPEATS.search(attributes)
        yield attributes, int(repeats["count"]) if repeats else 1, element


def _expanded_ods_size(content: bytes) -> int:
    """Return the bytes in all cells that are not empty. ODS stores a run of equal rows or cells once."""
    return sum(
        row_repeats * cell_repeats * len(cell)
        for _, row_repeats, row in _ods_elements(content, b"<table:table-row")
        for attributes, cell_repeats, cell in _ods_elements(row, b"<table:table-cell")
        if b"office:value" in attributes
    )


def check_workbook(data: bytes) -> list[ReadResult]:
    """Raise Unreadable if the zip is damaged or too large. Return a warning of an XLSX's first cells with errors."""
    files = _xml_files(data) if data.startswith(ZIP_SIGNATURE) else {}  # the old XLS format is not checked
    strings, ods_content = files.pop("xl/sharedStrings.xml", b""), files.pop("content.xml", b"")
    sheets = [files[name] for name in sorted(files)]
    if _expanded_xlsx_size(strings, sheets) + _expanded_ods_size(ods_content) > _MAX_UNPACKED:
        raise Unreadable(_TOO_LARGE)
    if any(_cells_spanned(sheet) > MAX_CELLS for sheet in sheets):
        raise Unreadable(f"A sheet spans more than {MAX_CELLS:,} cells. Look for a stray one, far from the table.")
    cells = list(islice((match["cell"].decode() for sheet in sheets for match in _ERROR_CELL.finditer(sheet)), 12))
    reason = "They hold an error, or a formula that was never worked out, and are read as empty."
    return [failed_result(f"cells {', '.join(cells)}", "", reason)] if cells else []
