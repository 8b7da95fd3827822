"""The editor for a list of small records, such as attacks, with a row for each."""

from collections.abc import Callable, Sequence
from math import ceil
from typing import Any

from pydantic import BaseModel
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QPushButton, QWidget

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.values import FormField, form_field_of
from gritkeeper.ui.forms.editors import NO_OVERRIDES, Cell, Editor, Overrides, editor_for
from gritkeeper.ui.forms.vocabulary import Vocabulary
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.labels import label
from gritkeeper.ui.widgets.layouts import container, hbox, vbox
from gritkeeper.ui.widgets.theme import font

_MAX_COLUMNS = 6


def value_of(editor: Editor, overrides: Overrides) -> Any:
    if editor.widget in overrides:
        return overrides[editor.widget]
    return editor.widget.read(overrides) if isinstance(editor.widget, RowsEditor) else editor.read()


def _heading(form_field: FormField) -> QWidget:
    return label(form_field.label, "muted", font(12))


class RowsEditor(QWidget):
    """It starts with one empty row. A row with no text is left out of its value, whatever is chosen or ticked in it."""

    changed = Signal()

    def __init__(self, model: type[BaseModel], row_name: str, vocabulary: Vocabulary | None) -> None:
        super().__init__()
        self._model, self._row_name, self._vocabulary = model, row_name, vocabulary
        self._fields = {name: field for name, info in model.model_fields.items() if (field := form_field_of(info))}
        self._shown = list(self._fields)
        # A record too long for one line wraps onto two, and then each of its editors has its own heading.
        self._wraps = len(self._fields) > _MAX_COLUMNS
        self._column_count = ceil(len(self._fields) / 2) if self._wraps else len(self._fields)
        self._headings = {} if self._wraps else {name: _heading(field) for name, field in self._fields.items()}
        # A row's key is the button that removes it. Within a row, the keys are the names of the fields.
        self._rows: dict[QPushButton, dict[str, Editor]] = {}
        self._grid_widgets: dict[QPushButton, dict[str, QWidget]] = {}
        self._grid = QGridLayout()
        self._grid.setSpacing(4)
        self.add_button = button(f"+ Add {row_name}", self._add_empty_row, "link")
        self.setLayout(vbox(self._grid, hbox(self.add_button, None), None, gap=2))
        for column, heading in enumerate(self._headings.values()):
            self._grid.addWidget(heading, 0, column)
        self._add_row({})

    def read(self, overrides: Overrides = NO_OVERRIDES) -> list[JsonObject]:
        return [
            {name: value for name in self._shown if (value := value_of(row[name], overrides)) is not None}
            for row in self._filled_rows(overrides)
        ]

    def cells(self, path: tuple[str, ...], overrides: Overrides) -> list[Cell]:
        return [
            Cell(row[name], (*path, index, name), f"{self._fields[name].label} of {self._row_name} {index + 1}")
            for index, row in enumerate(self._filled_rows(overrides))
            for name in self._shown
        ]

    def write(self, records: Sequence[JsonObject]) -> None:
        for remove_button in list(self._rows):
            self._remove_row(remove_button)
        for record in records or [{}]:
            self._add_row(record)

    def show_columns(self, should_show: Callable[[FormField], bool]) -> None:
        self._shown = [name for name, field in self._fields.items() if should_show(field)]
        for column, (name, field) in enumerate(self._fields.items()):
            if column < self._column_count:
                self._grid.setColumnStretch(column, (2 * field.width or 3) if name in self._shown else 0)
            for widgets in (self._headings, *self._grid_widgets.values()):
                if name in widgets:
                    widgets[name].setVisible(name in self._shown)

    def widget_and_label(self, path: Sequence[Any]) -> tuple[QWidget, str] | None:
        """Return the widget and the column's label at a path such as (0, "name"), if there is such a column."""
        if len(path) < 2 or path[1] not in self._fields:
            return None
        index, name = path[:2]
        return self._filled_rows()[index][name].widget, self._fields[name].label

    def in_tab_order(self) -> list[QWidget]:
        widgets: list[QWidget] = []
        for remove_button, row in self._rows.items():
            widgets += [*(editor.widget for editor in row.values()), remove_button]
        return [*widgets, self.add_button]

    def _filled_rows(self, overrides: Overrides = NO_OVERRIDES) -> list[dict[str, Editor]]:
        def has_text(editor: Editor) -> bool:
            return not isinstance(editor.widget, QComboBox | QCheckBox) and value_of(editor, overrides) is not None

        return [row for row in self._rows.values() if any(has_text(row[name]) for name in self._shown)]

    def _add_row(self, record: JsonObject) -> dict[str, Editor]:
        row: dict[str, Editor] = {}
        widgets: dict[str, QWidget] = {}
        first_line = self._grid.rowCount()
        for index, (name, field) in enumerate(self._fields.items()):
            editor = row[name] = editor_for(self._model.model_fields[name], field, self._vocabulary)
            if name in record or not isinstance(editor.widget, QComboBox):
                editor.write(record.get(name))
            editor.changed.connect(self.changed)
            line, column = divmod(index, self._column_count)
            widgets[name] = editor.widget
            if self._wraps:
                widgets[name] = container(vbox(_heading(field), editor.widget, gap=2))
                widgets[name].setContentsMargins(0, 0, 0, 10 if line else 0)
            self._grid.addWidget(widgets[name], first_line + line, column)
        remove_button = button("×", lambda: self._remove_row(remove_button), "link", f"Remove this {self._row_name}")
        remove_button.setAccessibleName(f"Remove this {self._row_name}")
        self._grid.addWidget(remove_button, first_line, self._column_count)
        self._rows[remove_button], self._grid_widgets[remove_button] = row, widgets
        self.changed.emit()
        return row

    def _add_empty_row(self) -> None:
        first_editor, *_ = self._add_row({}).values()
        first_editor.widget.setFocus()

    def _remove_row(self, remove_button: QPushButton) -> None:
        del self._rows[remove_button]
        for widget in (remove_button, *self._grid_widgets.pop(remove_button).values()):
            self._grid.removeWidget(widget)
            widget.hide()
            widget.deleteLater()
        self.changed.emit()
