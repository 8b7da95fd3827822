"""A list of small records, edited as rows: DR pools, attacks."""

from collections.abc import Callable, Sequence
from math import ceil
from typing import Any

from pydantic import BaseModel
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QPushButton, QWidget

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.values import FormField, form_field_of
from gritkeeper.ui.forms.editors import AS_TYPED, Cell, Editor, Overrides, editor_for, value_of
from gritkeeper.ui.forms.vocabulary import Vocabulary
from gritkeeper.ui.widgets.basic import button, container, hbox, label, vbox
from gritkeeper.ui.widgets.theme import font

_MAX_ACROSS = 6


def _heading(ask: FormField) -> QWidget:
    return label(ask.label, "muted", font(12))


class RowsEditor(QWidget):
    """Starts with one empty row, ready to type in. Empty rows do not count."""

    changed = Signal()

    def __init__(self, model: type[BaseModel], item: str, vocabulary: Vocabulary | None) -> None:
        super().__init__()
        self._model, self._item, self._vocabulary = model, item, vocabulary
        self._asks = {name: ask for name, field in model.model_fields.items() if (ask := form_field_of(field))}
        self._shown = list(self._asks)
        # A record too long for a line takes two, and each of its fields has its own heading.
        self._is_folded = len(self._asks) > _MAX_ACROSS
        self._across = ceil(len(self._asks) / 2) if self._is_folded else len(self._asks)
        self._headings = {} if self._is_folded else {name: _heading(ask) for name, ask in self._asks.items()}
        self._cells: dict[QPushButton, dict[str, QWidget]] = {}
        self._rows: dict[QPushButton, dict[str, Editor]] = {}  # by the button that removes it
        self._grid = QGridLayout()
        self._grid.setSpacing(4)
        self.adder = button(f"+ Add {item}", self._add_and_focus, "link")
        self.setLayout(vbox(self._grid, hbox(self.adder, None), None, gap=2))
        for column, heading in enumerate(self._headings.values()):
            self._grid.addWidget(heading, 0, column)
        self._add({})

    def read(self, overrides: Overrides = AS_TYPED) -> list[JsonObject]:
        return [
            {name: value for name in self._shown if (value := value_of(row[name], overrides)) is not None}
            for row in self._filled(overrides)
        ]

    def cells(self, path: tuple[str, ...], overrides: Overrides) -> list[Cell]:
        return [
            Cell(row[name], (*path, at, name), f"{self._asks[name].label} of {self._item} {at + 1}")
            for at, row in enumerate(self._filled(overrides))
            for name in self._shown
        ]

    def write(self, records: Sequence[JsonObject]) -> None:
        for remover in list(self._rows):
            self._remove(remover)
        for record in records or [{}]:
            self._add(record)

    def show_columns(self, applies: Callable[[FormField], bool]) -> None:
        self._shown = [name for name, ask in self._asks.items() if applies(ask)]
        for column, (name, ask) in enumerate(self._asks.items()):
            if column < self._across:
                self._grid.setColumnStretch(column, (2 * ask.width or 3) if name in self._shown else 0)
            for cells in (self._headings, *self._cells.values()):
                if name in cells:
                    cells[name].setVisible(name in self._shown)

    def cell(self, path: Sequence[Any]) -> tuple[QWidget, str] | None:
        """The widget that a complaint is about, and its label."""
        if len(path) < 2 or path[1] not in self._asks:
            return None
        return self._filled()[path[0]][path[1]].widget, self._asks[path[1]].label

    def in_tab_order(self) -> list[QWidget]:
        rows = ([*(editor.widget for editor in row.values()), remover] for remover, row in self._rows.items())
        return [*(widget for row in rows for widget in row), self.adder]

    def _filled(self, overrides: Overrides = AS_TYPED) -> list[dict[str, Editor]]:
        return [
            row
            for row in self._rows.values()
            if any(
                value_of(row[name], overrides) is not None and not isinstance(row[name].widget, QComboBox | QCheckBox)
                for name in self._shown
            )
        ]

    def _add(self, record: JsonObject) -> dict[str, Editor]:
        row = {
            name: editor_for(self._model.model_fields[name], ask, self._vocabulary) for name, ask in self._asks.items()
        }
        at, cells = self._grid.rowCount(), {}
        for column, (name, editor) in enumerate(row.items()):
            if name in record or not isinstance(editor.widget, QComboBox):
                editor.write(record.get(name))
            editor.changed.connect(self.changed)
            cells[name] = editor.widget
            if self._is_folded:
                cells[name] = container(vbox(_heading(self._asks[name]), editor.widget, gap=2))
                cells[name].setContentsMargins(0, 0, 0, 10 * (column >= self._across))
            self._grid.addWidget(cells[name], at + column // self._across, column % self._across)
        remover = button("×", lambda: self._remove(remover), "link", f"Remove this {self._item}")
        remover.setAccessibleName(f"Remove this {self._item}")
        self._grid.addWidget(remover, at, self._across)
        self._rows[remover], self._cells[remover] = row, cells
        self.changed.emit()
        return row

    def _add_and_focus(self) -> None:
        next(iter(self._add({}).values())).widget.setFocus()

    def _remove(self, remover: QPushButton) -> None:
        del self._rows[remover]
        for widget in (remover, *self._cells.pop(remover).values()):
            self._grid.removeWidget(widget)
            widget.hide()
            widget.deleteLater()
        self.changed.emit()
