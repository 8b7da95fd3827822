"""The editor for a list of small records, such as attacks, with a row for each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import ceil
from typing import Any

from pydantic import BaseModel
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.values import FormField, form_field_of, unwrap_type
from gritkeeper.ui.forms.editors import COLUMNS, NO_OVERRIDES, Cell, Editor, Overrides
from gritkeeper.ui.forms.more_panel import MorePanel, column_heading, is_set, summary_of
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.labels import label, set_text_or_hide, shrinkable
from gritkeeper.ui.widgets.layouts import container, hbox, vbox
from gritkeeper.ui.widgets.theme import font

EditorFactory = Callable[[type[BaseModel], str, FormField], Editor]  # is given a model and the name of its field


def value_of(editor: Editor, overrides: Overrides) -> Any:
    if editor.widget in overrides:
        return overrides[editor.widget]
    return editor.widget.read(overrides) if isinstance(editor.widget, RowsEditor) else editor.read()


@dataclass(eq=False)
class _Row:
    editors: dict[str, Editor]  # by the field's name; the advanced fields join them when their panel is built
    stored: JsonObject  # the values of the fields that have no editor
    footer_line: int  # the line of the grid that is kept for the summary, the panel and the errors
    boxes: dict[str, QWidget] = field(default_factory=dict)  # what the grid holds for each column
    buttons: list[QPushButton] = field(default_factory=list)  # the More link, if there is one, and the one to remove
    is_open: bool = False
    # Each of these is built when it is first needed.
    footer: QVBoxLayout | None = None
    summary: QLabel | None = None
    panel: MorePanel | None = None
    message: QLabel | None = None


class RowsEditor(QWidget):
    """It starts with one empty row. A row with no text and no advanced value is left out of its value."""

    changed = Signal()
    panel_toggled = Signal()

    def __init__(self, model: type[BaseModel], row_name: str, make_editor: EditorFactory) -> None:
        super().__init__()
        self._model, self._row_name = model, row_name
        self._fields = {name: found for name, info in model.model_fields.items() if (found := form_field_of(info))}
        self._make_editor: Callable[[str], Editor] = lambda name: make_editor(model, name, self._fields[name])
        self._columns = {name: each for name, each in self._fields.items() if not each.advanced}
        self._advanced = {name: each for name, each in self._fields.items() if each.advanced}
        self._shown = list(self._fields)
        # A record too long for one line wraps onto two, and then each of its editors has its own heading.
        self._wraps = len(self._columns) > COLUMNS
        self._column_count = ceil(len(self._columns) / 2) if self._wraps else len(self._columns)
        self._headings = {} if self._wraps else {name: column_heading(each) for name, each in self._columns.items()}
        self._rows: list[_Row] = []
        self._next_line = 1
        self._grid = QGridLayout()
        self._grid.setSpacing(4)
        self.add_button = button(f"+ Add {row_name}", self._add_empty_row, "link")
        self.setLayout(vbox(self._grid, hbox(self.add_button, None), None, gap=2))
        for column, heading in enumerate(self._headings.values()):
            self._grid.addWidget(heading, 0, column)
        self._add_row({})

    def read(self, overrides: Overrides = NO_OVERRIDES) -> list[JsonObject]:
        return [self._values(row, overrides) for row in self._filled_rows(overrides)]

    def cells(self, path: tuple[str, ...], overrides: Overrides) -> list[Cell]:
        return [
            Cell(
                editor,
                (*path, index, name),
                f"{self._fields[name].label} of {self._row_name} {index + 1}",
                opened_with=row.panel.opened_with.get(name) if row.panel else None,
            )
            for index, row in enumerate(self._filled_rows(overrides))
            for name, editor in row.editors.items()
            if name in self._shown
        ]

    def write(self, records: Sequence[JsonObject]) -> None:
        with QSignalBlocker(self):
            for row in list(self._rows):
                self._remove_row(row)
            for record in records or [{}]:
                self._add_row(record)
        self.changed.emit()

    def show_columns(self, should_show: Callable[[FormField], bool]) -> None:
        self._shown = [name for name, each in self._fields.items() if should_show(each)]
        for column, name in enumerate(self._columns):
            if column < self._column_count:
                self._grid.setColumnStretch(column, self._stretch_of(name) if name in self._shown else 0)
            for widgets in (self._headings, *(row.boxes for row in self._rows)):
                if name in widgets:
                    widgets[name].setVisible(name in self._shown)
        for row in self._rows:
            if row.panel:
                row.panel.show_fields(self._shown)

    def _stretch_of(self, name: str) -> int:
        """Damage is the longest text in its row, so it takes the room that numbers do not need."""
        form_field = self._columns[name]
        if not self._wraps and any(each.is_damage for each in self._columns.values()):
            if form_field.is_damage:
                return 7
            if unwrap_type(self._model.model_fields[name].annotation) is int:
                return 2
        return 2 * form_field.width or 3

    def reveal(self, path: Sequence[Any]) -> tuple[QWidget, str] | None:
        """Return the widget and the label of the field at a path such as (0, "name"), opening its panel if need be."""
        if len(path) < 2 or path[1] not in self._fields:
            return None
        row, name = self._filled_rows()[path[0]], path[1]
        if name in self._advanced and not row.is_open:
            self._toggle_panel(row)
        return row.editors[name].widget, self._fields[name].label

    def message_under(self, widget: QWidget) -> QLabel | None:
        """Return the label for errors of the row that holds this widget."""
        row = next((row for row in self._rows if any(each.widget is widget for each in row.editors.values())), None)
        if row and not row.message:
            row.message = label("", "harm", font(13), wrap=True)
            self._footer(row).addWidget(row.message)
        return row.message if row else None

    def in_tab_order(self) -> list[QWidget]:
        widgets: list[QWidget] = []
        for row in self._rows:
            *more, remove = row.buttons
            in_panel = [row.editors[name].widget for name in self._advanced] if row.is_open else []
            widgets += [*(row.editors[name].widget for name in self._columns), *more, *in_panel, remove]
        return [*widgets, self.add_button]

    def _values(self, row: _Row, overrides: Overrides) -> JsonObject:
        values = row.stored | {name: value_of(editor, overrides) for name, editor in row.editors.items()}
        return {
            name: value
            for name, value in values.items()
            if (name in self._shown or name not in self._fields)
            and (is_set(self._model, name, value) if name in self._advanced else value is not None)
        }

    def _filled_rows(self, overrides: Overrides = NO_OVERRIDES) -> list[_Row]:
        def counts(row: _Row, name: str) -> bool:
            return name not in self._columns or not isinstance(row.editors[name].widget, QComboBox | QCheckBox)

        return [row for row in self._rows if any(counts(row, name) for name in self._values(row, overrides))]

    def _add_row(self, record: JsonObject) -> _Row:
        first_line = self._next_line
        stored = {name: record[name] for name in record if name in self._model.model_fields.keys() - self._columns}
        row = _Row({}, stored, first_line + (2 if self._wraps else 1))
        self._next_line = row.footer_line + 1
        for index, (name, each) in enumerate(self._columns.items()):
            editor = row.editors[name] = self._make_editor(name)
            if name in record or not isinstance(editor.widget, QComboBox):
                editor.write(record.get(name))
            editor.changed.connect(self.changed)
            line, column = divmod(index, self._column_count)
            row.boxes[name] = editor.widget
            if self._wraps:
                row.boxes[name] = container(vbox(column_heading(each), editor.widget, gap=2))
                row.boxes[name].setContentsMargins(0, 0 if line else 8, 0, 0)
            self._grid.addWidget(row.boxes[name], first_line + line, column)
        if self._advanced:
            tip = ", ".join(each.label for each in self._advanced.values())
            row.buttons.append(button("More", partial(self._on_more_clicked, row), "link", tip))
            row.buttons[0].setAccessibleName(f"More about this {self._row_name}")
        row.buttons.append(button("×", partial(self._remove_row, row), "link", f"Remove this {self._row_name}"))
        row.buttons[-1].setAccessibleName(f"Remove this {self._row_name}")
        alignment = Qt.AlignmentFlag.AlignBottom if self._wraps else Qt.AlignmentFlag.AlignVCenter
        for column, link in enumerate(row.buttons, self._column_count):
            self._grid.addWidget(link, first_line, column, alignment)
        self._rows.append(row)
        self._update_summary(row)
        self.changed.emit()
        return row

    def _add_empty_row(self) -> None:
        first_editor, *_ = self._add_row({}).editors.values()
        first_editor.widget.setFocus()

    def _remove_row(self, row: _Row) -> None:
        self._rows.remove(row)
        footer = row.footer.parentWidget() if row.footer else None
        for widget in filter(None, (*row.buttons, *row.boxes.values(), footer)):
            self._grid.removeWidget(widget)
            widget.hide()
            widget.deleteLater()
        self.changed.emit()

    def _footer(self, row: _Row) -> QVBoxLayout:
        if row.footer is None:
            row.footer = vbox(gap=2)
            box = container(row.footer)
            self._grid.addWidget(box, row.footer_line, 0, 1, self._column_count + len(row.buttons))
            box.show()  # now, so that a field in it can take the focus
        return row.footer

    def _on_more_clicked(self, row: _Row) -> None:
        self._toggle_panel(row)
        if row.is_open:
            row.editors[next(iter(self._advanced))].widget.setFocus()

    def _toggle_panel(self, row: _Row) -> None:
        if row.panel is None:
            row.panel = MorePanel(self._advanced, self._make_editor, row.stored)
            self._footer(row).insertWidget(0, row.panel)
            row.panel.show_fields(self._shown)
            row.editors |= row.panel.editors
            for editor in row.panel.editors.values():
                editor.changed.connect(self.changed)
        row.is_open = not row.is_open
        if not row.is_open and row.panel.isAncestorOf(self.window().focusWidget()):
            row.buttons[0].setFocus()
        row.panel.setVisible(row.is_open)
        row.buttons[0].setText("Less" if row.is_open else "More")
        self._update_summary(row)
        self.panel_toggled.emit()

    def _update_summary(self, row: _Row) -> None:
        text = "" if row.is_open else summary_of(self._model, self._advanced, self._values(row, NO_OVERRIDES))
        if text and not row.summary:
            row.summary = shrinkable(label("", "muted", font(12)))
            row.summary.setContentsMargins(9, 0, 0, 4)
            self._footer(row).insertWidget(0, row.summary)
        if row.summary:
            set_text_or_hide(row.summary, text)
