"""A list of small records, edited as rows: DR pools, attacks."""

from collections.abc import Callable, Sequence
from typing import Any

from pydantic import BaseModel
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QPushButton, QWidget

from gritkeeper.domain.records import Json
from gritkeeper.domain.values import Ask, ask_of
from gritkeeper.ui.forms.editors import Editor, editor_for
from gritkeeper.ui.forms.vocabulary import Vocabulary
from gritkeeper.ui.theme import font
from gritkeeper.ui.widgets import across, button, down, label


class RowsEditor(QWidget):
    """Starts with one empty row, ready to type in. Empty rows do not count."""

    changed = Signal()

    def __init__(self, model: type[BaseModel], item: str, vocabulary: Vocabulary | None) -> None:
        super().__init__()
        self._model, self._item, self._vocabulary = model, item, vocabulary
        self._asks = {name: ask for name, field in model.model_fields.items() if (ask := ask_of(field))}
        self._shown = list(self._asks)
        self._headings = {name: label(ask.label, "muted", font(12)) for name, ask in self._asks.items()}
        self._rows: dict[QPushButton, dict[str, Editor]] = {}  # by the button that removes it
        self._grid = QGridLayout()
        self._grid.setSpacing(4)
        self.adder = button(f"+ Add {item}", self._add_and_focus, "link")
        self.setLayout(down(self._grid, across(self.adder, None), None, gap=2))
        for column, heading in enumerate(self._headings.values()):
            self._grid.addWidget(heading, 0, column)
        self._add({})

    def read(self) -> list[Json]:
        return [
            {name: value for name in self._shown if (value := row[name].read()) is not None} for row in self._filled()
        ]

    def write(self, records: Sequence[Json]) -> None:
        for remover in list(self._rows):
            self._remove(remover)
        for record in records or [{}]:
            self._add(record)

    def show_columns(self, applies: Callable[[Ask], bool]) -> None:
        self._shown = [name for name, ask in self._asks.items() if applies(ask)]
        for column, (name, ask) in enumerate(self._asks.items()):
            self._grid.setColumnStretch(column, (2 * ask.width or 3) if name in self._shown else 0)
            for widget in (self._headings[name], *(row[name].widget for row in self._rows.values())):
                widget.setVisible(name in self._shown)

    def cell(self, path: Sequence[Any]) -> tuple[QWidget, str] | None:
        """The widget that a complaint is about, and its label."""
        if len(path) < 2 or path[1] not in self._asks:
            return None
        return self._filled()[path[0]][path[1]].widget, self._asks[path[1]].label

    def in_tab_order(self) -> list[QWidget]:
        rows = ([*(editor.widget for editor in row.values()), remover] for remover, row in self._rows.items())
        return [*(widget for row in rows for widget in row), self.adder]

    def _filled(self) -> list[dict[str, Editor]]:
        return [
            row
            for row in self._rows.values()
            if any(row[name].read() is not None and not isinstance(row[name].widget, QComboBox) for name in self._shown)
        ]

    def _add(self, record: Json) -> dict[str, Editor]:
        row = {
            name: editor_for(self._model.model_fields[name], ask, self._vocabulary) for name, ask in self._asks.items()
        }
        at = self._grid.rowCount()
        for column, (name, editor) in enumerate(row.items()):
            if name in record or not isinstance(editor.widget, QComboBox):
                editor.write(record.get(name))
            editor.changed.connect(self.changed)
            self._grid.addWidget(editor.widget, at, column)
        remover = button("×", lambda: self._remove(remover), "link", f"Remove this {self._item}")
        remover.setAccessibleName(f"Remove this {self._item}")
        self._grid.addWidget(remover, at, len(row))
        self._rows[remover] = row
        self.changed.emit()
        return row

    def _add_and_focus(self) -> None:
        next(iter(self._add({}).values())).widget.setFocus()

    def _remove(self, remover: QPushButton) -> None:
        for widget in (remover, *(editor.widget for editor in self._rows.pop(remover).values())):
            self._grid.removeWidget(widget)
            widget.hide()
            widget.deleteLater()
        self.changed.emit()
