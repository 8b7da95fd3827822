"""What must be learnt from a zipped workbook's XML, because the library that reads it does not say."""

import io
import re
import zlib
from collections.abc import Iterator
from functools import reduce
from itertools import islice
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from gritkeeper.exchange.parsing.read_result import MAX_BYTES, ReadResult, Unreadable, passed_over

ZIPPED = b"PK\x03\x04"
MAX_CELLS = 20_000_000

_MAX_UNPACKED = 10 * MAX_BYTES
_TOO_LARGE = f"Unpacked, it is over {_MAX_UNPACKED // 10**6} MB."
# A password or a later version of zip is a RuntimeError, and a garbled name or offset a ValueError.
_DAMAGED = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError)
_BROKEN = re.compile(
    rb'<c r="(\w{2,10})"[^<>]{0,60}?(?: t="e"|(?<!t="str")><f[^<>]{0,99}>[^<>]*</f>(?:<v ?/>|<v></v>)?</c>)'
)
_SHARED = re.compile(rb' t="s"[^<>]{0,60}><v>(\d{1,9})<')
_FILLED = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^<>]{0,60}(?<!/)>')
_REPEATED = re.compile(rb'-repeated="(\d{1,20})"')


def unopened(cause: object) -> Unreadable:
    return Unreadable(f"It cannot be opened as a workbook: {cause}.")


def _parts(data: bytes) -> dict[str, bytes]:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED:
                raise Unreadable(_TOO_LARGE)
            if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in archive.infolist()):
                raise unopened("it is compressed as no spreadsheet is")
            wanted = ("xl/worksheets/sheet", "xl/sharedStrings.xml", "content.xml")
            return {name: archive.read(name) for name in set(archive.namelist()) if name.startswith(wanted)}
    except _DAMAGED as error:
        raise unopened(str(error) or "it is cut short") from None


def _shared_bytes(strings: bytes, sheets: list[bytes]) -> int:
    """XLSX holds a text once, however many cells show it."""
    lengths = dict(enumerate(map(len, strings.split(b"<si>")[1:])))
    return sum(lengths.get(int(found[1]), 0) for sheet in sheets for found in _SHARED.finditer(sheet))


def _spanned(sheet: bytes) -> int:
    """The library makes room for every cell up to the last row and the last column that hold anything."""
    columns, last = {b"A"}, 0
    for column, row in _FILLED.findall(sheet):
        columns.add(column)
        last = max(last, int(row))
    return last * max(reduce(lambda number, letter: 26 * number + letter - 64, column, 0) for column in columns)


def _elements(xml: bytes, opening: bytes) -> Iterator[tuple[bytes, int, bytes]]:
    """Each one's attributes, how often it is repeated, and all that stands before the next."""
    for element in xml.split(opening)[1:]:
        attributes = element.partition(b">")[0]
        yield attributes, int(times[1]) if (times := _REPEATED.search(attributes)) else 1, element


def _repeated_bytes(content: bytes) -> int:
    """ODS holds a run of equal rows or cells once. Empty ones cost nothing, and fill every sheet to its edge."""
    return sum(
        down * across * len(cell)
        for _, down, row in _elements(content, b"<table:table-row")
        for attributes, across, cell in _elements(row, b"<table:table-cell")
        if b"office:value" in attributes
    )


def inspected(data: bytes) -> list[ReadResult]:
    """Refuses what would swell past the limit in the library's hands, where running out of memory ends the process.

    It finds the cells that the library reads as empty, which would pass for a stat that was left out on purpose.
    """
    parts = _parts(data) if data.startswith(ZIPPED) else {}
    strings, content = parts.pop("xl/sharedStrings.xml", b""), parts.pop("content.xml", b"")
    sheets = [parts[name] for name in sorted(parts)]
    if _shared_bytes(strings, sheets) + _repeated_bytes(content) > _MAX_UNPACKED:
        raise Unreadable(_TOO_LARGE)
    if any(_spanned(sheet) > MAX_CELLS for sheet in sheets):
        raise Unreadable(f"A sheet spans more than {MAX_CELLS:,} cells. Look for a stray one, far from the table.")
    cells = list(islice((found[1].decode() for sheet in sheets for found in _BROKEN.finditer(sheet)), 12))
    why = "They hold an error, or a formula that was never worked out, and are read as empty."
    return [passed_over(f"cells {', '.join(cells)}", "", why)] if cells else []
