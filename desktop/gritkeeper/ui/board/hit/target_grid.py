"""The roll prompt's grid, with a row for each target. A row is laid out only once the GM comes near it."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QScrollArea, QWidget

from gritkeeper.ui.board.hit.roll_field import RollField
from gritkeeper.ui.widgets.labels import label
from gritkeeper.ui.widgets.layouts import container, vbox
from gritkeeper.ui.widgets.rich_label import RichLabel
from gritkeeper.ui.widgets.theme import STRONG, font, metrics

RESULT_WIDTH = 330
_MAX_HEIGHT, _MAX_WIDTH, _MAX_NAME_WIDTH = 330, 960, 150
_ROWS_AT_ONCE = 16  # more than are in view, so that there is always something to scroll to


class GridRow(NamedTuple):
    name: str
    fields: Sequence[RollField]
    note: str


class TargetGrid(QScrollArea):
    rows_added = Signal()

    def __init__(self, rows: Mapping[int, GridRow]) -> None:
        super().__init__()
        self.setObjectName("bare")
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._rows, self._result_column = rows, 1 + max(len(row.fields) for row in rows.values())
        self._index_of = {field: index for index, row in enumerate(rows.values()) for field in row.fields}
        self.results: dict[int, RichLabel] = {}  # these two are by target, for the rows that are laid out
        self.notes: dict[int, QLabel] = {}
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(14)
        self._grid.setVerticalSpacing(3)
        self._grid.setContentsMargins(0, 4, 0, 4)
        self._page = container(vbox(self._grid), "bare_page")
        self.setWidget(self._page)
        self._waiting = QWidget()  # it owns the fields of the other rows; as a child, it would be styled with them all
        self.destroyed.connect(self._waiting.deleteLater)
        self._add_rows(_ROWS_AT_ONCE)
        for row in islice(rows.values(), _ROWS_AT_ONCE, None):
            for field in row.fields:
                field.setParent(self._waiting)
        self.verticalScrollBar().valueChanged.connect(self._on_scrolled)

    def lay_out_up_to(self, field: RollField) -> None:
        """Lay out the field's row and a few after it. A field that is in no row is ignored."""
        if self._index_of.get(field, 0) + 1 >= len(self.results) < len(self._rows):
            self._add_rows(self._index_of[field] + _ROWS_AT_ONCE)
            self.rows_added.emit()

    def scroll_to(self, field: RollField) -> None:
        if field in self._index_of:
            self.lay_out_up_to(field)
            self._page.resize(self._page.size().expandedTo(self._page.minimumSizeHint()))  # Qt would do that later
            self.ensureWidgetVisible(field)

    def _on_scrolled(self, position: int) -> None:
        if position > self.verticalScrollBar().maximum() - _MAX_HEIGHT // 3 and len(self.results) < len(self._rows):
            self._add_rows(len(self.results) + _ROWS_AT_ONCE)
            self.rows_added.emit()

    def _add_rows(self, total: int) -> None:
        for who, row in islice(self._rows.items(), len(self.results), total):
            at = 2 * len(self.results)  # each target has a second row, for its note
            name = metrics(14, STRONG).elidedText(row.name, Qt.TextElideMode.ElideRight, _MAX_NAME_WIDTH)
            self._place(label(name, face=font(14, STRONG)), at, 0)
            for column, field in enumerate(row.fields, 1):
                field.build()
                self._grid.addWidget(field, at, column, Qt.AlignmentFlag.AlignRight)
            self.results[who] = RichLabel()
            self.results[who].setFixedWidth(RESULT_WIDTH)
            self._place(self.results[who], at, self._result_column)
            if row.note:
                self.notes[who] = label(row.note, "muted", font(12))
                self._place(self.notes[who], at + 1, 1, self._result_column)

    def _place(self, widget: QWidget, row: int, column: int, width: int = 1) -> None:
        self._grid.addWidget(widget, row, column, 1, width)
        widget.show()  # now, so that the page's height includes it

    def fit(self) -> None:
        """Take the size of the rows, as far as there is room. A result may have come to take two lines."""
        if layout := self._page.layout():
            layout.activate()
        size = self._page.sizeHint()
        width, height = size.width() + 12, size.height()
        if width > _MAX_WIDTH:
            self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
            width, height = _MAX_WIDTH, height + self.horizontalScrollBar().sizeHint().height()
        self.setFixedSize(width, min(_MAX_HEIGHT, height))

    def is_laid_out(self, field: RollField) -> bool:
        return self._index_of.get(field, 0) < len(self.results)
