"""Writes a row of a table as lines of `Heading: cell`, which the GM can mend, and reads those lines back."""

from collections.abc import Sequence

from gritkeeper.exchange.parsing.read_result import ROW, Source
from gritkeeper.exchange.readers.grids import Grid, Row

_INDENT = "    "  # of the later lines of a cell
_SEPARATOR = ": "
_COLON_IN_HEADING = ":\N{NO-BREAK SPACE}"


def row_as_source(headings: Sequence[str], row: Row) -> Source:
    """Empty cells are listed too, so that the GM can fill them in, unless the table is very wide."""
    lines = (
        heading.replace(_SEPARATOR, _COLON_IN_HEADING) + _SEPARATOR + row.cell(index).replace("\n", "\n" + _INDENT)
        for index, heading in enumerate(headings if len(headings) <= 40 else headings[: len(row.cells)])
        if len(headings) <= 40 or row.cell(index)
    )
    return Source("\n".join(lines), ROW)


def source_as_grid(text: str) -> Grid:
    headings: list[str] = []
    cells: list[list[str]] = []
    for line in text.split("\n"):
        heading, separator, cell = f"{line} ".partition(_SEPARATOR)
        if cells and (line.startswith(_INDENT) or not separator):
            cells[-1].append(line.removeprefix(_INDENT))
        elif line.strip():
            headings.append(heading.replace(_COLON_IN_HEADING, _SEPARATOR).strip())
            cells.append([cell[:-1]])
    return Grid("", headings, [Row(1, ["\n".join(lines).strip() for lines in cells])])
