"""The table of an attack's figures. Its columns depend on what is put side by side."""

from collections.abc import Sequence
from textwrap import wrap
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView

from gritkeeper.forecast.attack import rows
from gritkeeper.forecast.attack.report import Report
from gritkeeper.ui.widgets.text_table import ItemTableModel, TextTable
from gritkeeper.ui.widgets.theme import caption_font

_CELL_PADDING, _ROW_HEIGHT = 26, 26
_MAX_CELL_WIDTH = 250
_MAX_HEADER_LINES, _MIN_HEADER_LENGTH, _LENGTH_OF_ALL_HEADERS = 4, 16, 72  # lengths are of a line, in characters


class _Row(NamedTuple):
    cells: Sequence[str]
    is_heading: bool = False


def _colour(row: _Row, column: int) -> str:
    if row.is_heading:
        return "armor"
    return "guard" if "→" in row.cells[column] and column else "muted" if row.cells[column] == "0%" else "text"


def _header(name: str, column_count: int) -> str:
    """Return the name in short lines. Any part after a colon starts a new one."""
    parts = name.replace(": ", ":\n", 1).split("\n")
    length = max(_MIN_HEADER_LENGTH, _LENGTH_OF_ALL_HEADERS // column_count)
    lines = [line for part in parts for line in wrap(part, length)]
    return "\n".join(lines if len(lines) <= _MAX_HEADER_LINES else [*lines[: _MAX_HEADER_LINES - 1], "…"])


class _FrozenLabels(TextTable[_Row]):
    """Covers the left edge of a table that has scrolled sideways, so that its first column stays in view."""

    def __init__(self, table: TextTable[_Row]) -> None:
        super().__init__(table.rows, "", row_height=_ROW_HEIGHT)
        self._table = table
        self.setParent(table)
        self.setSelectionModel(table.selectionModel())
        self.setAutoScroll(False)  # or it would follow the current cell to another column
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        _fix_sizes(self)
        for bar in (table.horizontalScrollBar(), table.verticalScrollBar()):
            bar.valueChanged.connect(self.follow_table)
        self.hide()

    def follow_table(self) -> None:
        table = self._table
        self.setVisible(table.horizontalScrollBar().value() > 0)
        if not self.isHidden():
            self.horizontalHeader().setFixedHeight(table.horizontalHeader().height())
            self.setColumnWidth(0, table.columnWidth(0))
            border = self.frameWidth()
            self.resize(table.columnWidth(0) + 2 * border, table.viewport().geometry().bottom() + 1 + border)
            self.updateGeometries()
            self.verticalScrollBar().setValue(table.verticalScrollBar().value())


def _fix_sizes(table: TextTable[_Row]) -> None:
    table.verticalHeader().setMinimumSectionSize(_ROW_HEIGHT)
    table.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
    table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)


class FiguresTable(TextTable[_Row]):
    def __init__(self) -> None:
        model = ItemTableModel[_Row]((), lambda row: row.cells, _colour)
        super().__init__(model, "The attack's figures", row_height=_ROW_HEIGHT)
        _fix_sizes(self)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self._least_widths: list[int] = []
        self.frozen_labels = _FrozenLabels(self)

    def show_outcomes(self, report: Report) -> None:
        """Show each outcome of the roll with what it lets through, and then the chance of each effect."""
        [column], breakdowns = report.columns, rows.breakdowns_in(report)
        items = [
            _Row((outcome.name, rows.chance_of(outcome).text_in(column), rows.through_on(outcome).text_in(column)))
            for outcome in rows.outcomes_in(breakdowns)
        ]
        items.append(_Row(("What follows", "", ""), is_heading=True))
        items += [_Row((each.label, each.text_in(column), "")) for each in rows.effect_measures(breakdowns)]
        self._fill(("The roll", "Chance, A → B" if column.baseline else "Chance", "Gets through"), items)

    def show_side_by_side(self, report: Report) -> None:
        items, blanks = [], [""] * len(report.columns)
        for title, measures in rows.measure_groups(rows.breakdowns_in(report)).items():
            if title:
                items.append(_Row((title, *blanks), is_heading=True))
            items += [_Row((each.label, *map(each.text_in, report.columns))) for each in measures]
        names = (_header(column.name, len(report.columns)) for column in report.columns)
        self._fill(("A → B" if report.has_baseline else "", *names), items)

    def clear(self) -> None:
        self._fill((), [])

    def _fill(self, headers: Sequence[str], items: list[_Row]) -> None:
        if (headers, items) == (self.rows.headers, self.rows.items):
            return
        scroll = self.verticalScrollBar().value()
        self.rows.fill([])
        self.rows.headers = headers
        self.rows.fill(items)
        in_cells, in_header = self.fontMetrics(), QFontMetrics(caption_font())
        self._least_widths = [
            _CELL_PADDING
            + max(
                max(map(in_header.horizontalAdvance, header.split("\n"))),
                *(min(_MAX_CELL_WIDTH, in_cells.horizontalAdvance(row.cells[index])) for row in items),
            )
            for index, header in enumerate(headers)
        ]
        self._share_width()
        self.updateGeometries()
        self.verticalScrollBar().setValue(scroll)
        self.frozen_labels.follow_table()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()
        self.frozen_labels.follow_table()

    def _share_width(self) -> None:
        """Share any spare width equally. If there is too little, the table scrolls."""
        widths = self._least_widths
        spare = max(0, self.viewport().width() - sum(widths))
        for index, width in enumerate(widths):
            self.setColumnWidth(index, width + spare // len(widths))
