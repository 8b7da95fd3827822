"""Lays out a model's fields in six columns, reads their values back, and shows errors beside them."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Generic, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QLineEdit, QWidget

from gritkeeper.domain.damage.hit import replace_word
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.validation_messages import ValidationMessage, validation_messages
from gritkeeper.domain.values import FormField, Refusal, form_field_of, unwrap_type
from gritkeeper.ui.forms.editors import NO_OVERRIDES, Cell, Editor, Overrides, editor_for
from gritkeeper.ui.forms.rows import RowsEditor, value_of
from gritkeeper.ui.forms.vocabulary import (
    CONTENT_PROPERTY,
    UnknownWordPrompt,
    Vocabulary,
    damage_types_in,
    unknown_types_in,
)
from gritkeeper.ui.widgets.labels import caption, label, set_style_property, set_text_or_hide
from gritkeeper.ui.widgets.layouts import container, vbox
from gritkeeper.ui.widgets.theme import font

ModelT = TypeVar("ModelT", bound=BaseModel)
_COLUMNS = 6


@dataclass
class _Field:
    path: tuple[str, ...]
    form_field: FormField
    editor: Editor
    box: QWidget  # holds the caption and the editor
    message: QLabel | None = None  # the label for errors, shared by the fields of one row

    def section(self) -> int:
        """Return the field's place in this order: short fields, lists, fields marked `after_lists`, long text."""
        if self.form_field.lines > 1:
            return 3
        if self.form_field.after_lists:
            return 2
        return 1 if isinstance(self.editor.widget, RowsEditor) else 0


def set_tab_order(widgets: Iterable[QWidget]) -> None:
    for first, second in pairwise(widgets):
        QWidget.setTabOrder(first, second)


def focus_and_select(widget: QWidget) -> None:
    widget.setFocus()
    if isinstance(widget, QLineEdit):
        widget.selectAll()


class Form(QWidget, Generic[ModelT]):
    changed = Signal()
    spelling_chosen = Signal()  # the GM has answered the question about an unknown word

    def __init__(
        self, model: type[ModelT], initial: JsonObject, vocabulary: Vocabulary | None = None, omit: Collection[str] = ()
    ) -> None:
        """`omit` names fields not to show. Top-level values in `initial` with no editor pass through unchanged."""
        super().__init__()
        self.model, self._vocabulary, self._omitted = model, vocabulary, omit
        self._fields = sorted(self._build_fields(model, ()), key=_Field.section)
        editable = {field.path[0] for field in self._fields}
        self._fixed_values = {key: value for key, value in initial.items() if key not in editable}
        self._shown: list[_Field] = []
        self._messages: list[QLabel] = []  # one under each row
        self._invalid: list[QWidget] = []
        self._prompted_line: QLineEdit | None = None  # the field whose word the prompt is asking about
        self._accepted_spellings: set[str] = set()
        self._grid = QGridLayout()
        page = vbox(self._grid, gap=4)
        self.setLayout(page)
        self.word_prompt = UnknownWordPrompt(vocabulary) if vocabulary else None
        if self.word_prompt:
            page.addWidget(self.word_prompt)
            self.word_prompt.hide()
            self.word_prompt.answered.connect(self._respell)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(12)
        self._grid.setVerticalSpacing(0)
        for column in range(_COLUMNS):
            self._grid.setColumnStretch(column, 1)
        self.write(initial)
        self._update_shown_fields()
        for field in self._fields:
            field.editor.changed.connect(self._on_edited)

    def _build_fields(self, model: type[BaseModel], path: tuple[str, ...], prefix: str = "") -> Iterator[_Field]:
        for name, info in model.model_fields.items():
            form_field, type_ = form_field_of(info), unwrap_type(info.annotation)
            if form_field is None or (not path and name in self._omitted):
                continue
            if get_origin(type_) is None and issubclass(type_, BaseModel):
                inner_prefix = f"{form_field.label}: " if form_field.prefixes_labels else ""
                yield from self._build_fields(type_, (*path, name), inner_prefix)
                continue
            form_field = replace(form_field, label=prefix + form_field.label)
            if form_field.row_name:
                rows = RowsEditor(get_args(type_)[0], form_field.row_name, self._vocabulary)
                editor = Editor(rows, rows.read, rows.write, rows.changed, _COLUMNS)
            else:
                editor = editor_for(info, form_field, self._vocabulary)
            # A check box that shares a row gets a blank caption, to line it up with the fields beside it.
            blank_caption = " " if form_field.width else ""
            text = form_field.label if editor.captioned else blank_caption
            heading = [caption(text, form_field.layer or "muted")] if text else []
            box = container(vbox(*heading, editor.widget, gap=4 if editor.captioned else 11, margins=(0, 6)))
            box.setParent(self)
            yield _Field((*path, name), form_field, editor, box)

    def has(self, *path: str) -> bool:
        return any(field.path == path for field in self._fields)

    def editor(self, *path: str) -> Editor:
        return next(field.editor for field in self._fields if field.path == path)

    def write(self, values: JsonObject) -> None:
        """Fill in the editors. One whose value is missing or None is left as it is."""
        for field in self._fields:
            value: Any = values
            for key in field.path:
                value = value.get(key) if isinstance(value, dict) else None
            if value is not None:
                field.editor.write(value)

    def read(self, overrides: Overrides = NO_OVERRIDES) -> JsonObject:
        values = dict(self._fixed_values)
        for field in self._shown:  # a field that `only_if` hides is left out, and so gets its default
            parent = values
            for key in field.path[:-1]:
                parent = parent.setdefault(key, {})
            if (value := value_of(field.editor, overrides)) is not None:
                parent[field.path[-1]] = value
        for name, info in self.model.model_fields.items():
            # An optional nested model is left out until one of its required fields is filled in.
            if info.default is None and isinstance(values.get(name), dict) and name not in self._fixed_values:
                nested_fields = unwrap_type(info.annotation).model_fields
                if not any(nested_fields[key].is_required() for key in values[name]):
                    del values[name]
        return values

    def valid_values(self) -> ModelT | None:
        """Return the values as a model, or None if they are invalid. No error is shown."""
        try:
            return self.model.model_validate(self.read())
        except ValidationError:
            return None

    def validated(self, take_focus: bool = True) -> ModelT | None:
        """Return the values as a model. If any is invalid or is an unknown word, show that and return None."""
        self._clear_errors()
        try:
            values = self.model.model_validate(self.read())
        except ValidationError as error:
            for message in validation_messages(error):
                self._show_error(message)
        self._check_words()
        if not self._invalid:
            return values
        if take_focus:
            first = self._invalid[0]
            (self.word_prompt if self.word_prompt and first is self._prompted_line else first).setFocus()
        return None

    def cells(self, overrides: Overrides = NO_OVERRIDES) -> list[Cell]:
        """Return the editors that `read` takes its values from."""
        cells = []
        for field in self._shown:
            widget = field.editor.widget
            cells.append(Cell(field.editor, field.path, field.form_field.label, isinstance(widget, RowsEditor)))
            if isinstance(widget, RowsEditor) and widget not in overrides:
                cells += widget.cells(field.path, overrides)
        return cells

    def cell_values(self, overrides: Overrides = NO_OVERRIDES) -> dict[QWidget, Any]:
        return {cell.editor.widget: value_of(cell.editor, overrides) for cell in self.cells(overrides)}

    def invalid_cells(self) -> list[Cell]:
        """Return the cells that the last call of `validated` marked."""
        return [cell for cell in self.cells() if cell.editor.widget in self._invalid]

    def _line_edits(self) -> list[QLineEdit]:
        return [line for line in self.in_tab_order() if isinstance(line, QLineEdit) and line.isVisibleTo(self)]

    def _check_words(self) -> None:
        """Mark unknown damage types and misspelled conditions, and ask about the first. Mark incomplete conditions."""
        if not (self.word_prompt and self._vocabulary):
            return
        known = self._vocabulary.types()
        for line in self._line_edits():
            if line in self._invalid:
                continue
            field = next(field for field in self._shown if field.box.isAncestorOf(line))
            unknown_types = unknown_types_in(line, known)
            condition = line.text().strip() if line.property(CONTENT_PROPERTY) == "conditions" else ""
            may_be_typo = condition and condition not in self._accepted_spellings
            suggestion = self._vocabulary.likely_condition(condition) if may_be_typo else None
            if unknown_types or suggestion:
                self._mark_invalid(field, line, "")
                if self._prompted_line is None:
                    self._prompted_line = line
                    if suggestion:
                        self.word_prompt.ask_about_condition(condition, suggestion)
                    else:
                        self.word_prompt.ask(unknown_types[0])
                    self.word_prompt.show()
            elif condition and field.form_field.row_name:  # outside a list, the amount and tag have their own fields
                message = self._vocabulary.missing_input_message(condition)
                if message:
                    self._mark_invalid(field, line, message)

    def _respell(self, word: str, spelling: str) -> None:
        self._accepted_spellings.add(spelling)
        for line in self._line_edits():
            if line.property(CONTENT_PROPERTY) == "conditions" and line.text().strip() == word:
                line.setText(spelling)
            elif word in damage_types_in(line):
                line.setText(replace_word(line.text(), word, spelling))
        self._clear_errors()
        self.spelling_chosen.emit()

    @property
    def first_message(self) -> QLabel | None:
        return next((message for message in self._messages if message.text()), None)

    def show_refusal(self, refusal: Refusal) -> bool:
        """Show a refusal beside the field that it names. Return False if that field is not shown."""
        field = next((field for field in self._shown if field.path == (refusal.field,)), None)
        if field:
            self._mark_invalid(field, field.editor.widget, str(refusal))
            field.editor.widget.setFocus()
        return field is not None

    def in_tab_order(self) -> list[QWidget]:
        widgets = []
        for widget in (field.editor.widget for field in self._shown):
            widgets += widget.in_tab_order() if isinstance(widget, RowsEditor) else [widget]
        return widgets

    def _show_error(self, error: ValidationMessage) -> None:
        field = next((field for field in self._shown if error.path[: len(field.path)] == field.path), self._shown[-1])
        widget, name = field.editor.widget, field.form_field.label
        if isinstance(widget, RowsEditor) and (found := widget.widget_and_label(error.path[len(field.path) :])):
            widget, column_label = found
            name = f"{name}: {column_label}"
        self._mark_invalid(field, widget, f"{name} {error.text.rstrip('.')}.")

    def _mark_invalid(self, field: _Field, widget: QWidget, message: str) -> None:
        set_style_property(widget, "wrong", True)
        self._invalid.append(widget)
        if field.message and message not in field.message.text():
            set_text_or_hide(field.message, f"{field.message.text()} {message}".strip())

    def _clear_errors(self) -> None:
        if self.word_prompt:
            self.word_prompt.hide()
        self._prompted_line = None
        for message in self._messages:
            set_text_or_hide(message, "")
        while self._invalid:
            set_style_property(self._invalid.pop(), "wrong", False)

    def _on_edited(self) -> None:
        self._clear_errors()
        self._update_shown_fields()
        self.changed.emit()

    def _should_show(self, form_field: FormField) -> bool:
        if form_field.only_if is None:
            return True
        path, wanted = form_field.only_if
        value = self._fixed_values[path] if path in self._fixed_values else self.editor(*path.split(".")).read()
        return bool(value == wanted)

    def _update_shown_fields(self) -> None:
        shown = [field for field in self._fields if self._should_show(field.form_field)]
        if shown != self._shown:
            self._shown = shown
            self._fill_grid()
        for field in shown:
            if isinstance(field.editor.widget, RowsEditor):
                field.editor.widget.show_columns(self._should_show)
        set_tab_order(self.in_tab_order())

    def _fill_grid(self) -> None:
        """Place the shown fields in rows, each with a line for errors under it. Each section starts a new row."""
        for field in self._fields:
            self._grid.removeWidget(field.box)
            field.box.setVisible(field in self._shown)
        row = column = section = 0
        for field in self._shown:
            width = field.form_field.width or field.editor.width
            if column + width > _COLUMNS or (column and field.section() != section):
                row, column = row + 1, 0
            section = field.section()
            if row == len(self._messages):
                self._messages.append(label("", "harm", font(13), wrap=True))
                self._grid.addWidget(self._messages[row], 2 * row + 1, 0, 1, _COLUMNS)
                self._messages[row].hide()
            self._grid.addWidget(field.box, 2 * row, column, 1, width, Qt.AlignmentFlag.AlignTop)
            field.message, column = self._messages[row], column + width
