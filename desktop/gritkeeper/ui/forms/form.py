"""Lays a model's fields out in six columns, reads them back, and shows complaints beside them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import pairwise
from typing import Any, Generic, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QLineEdit, QWidget

from gritkeeper.domain.damage.hit import replace_word
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.validation_messages import ValidationMessage, validation_messages
from gritkeeper.domain.values import FormField, form_field_of, unwrap_type
from gritkeeper.ui.forms.editors import (
    AS_TYPED,
    Cell,
    Editor,
    Overrides,
    doubtful_words_in,
    editor_for,
    is_model,
    type_words,
    value_of,
)
from gritkeeper.ui.forms.rows import RowsEditor
from gritkeeper.ui.forms.vocabulary import Vocabulary, WordQuery
from gritkeeper.ui.widgets.basic import caption, container, label, restyle, say, vbox
from gritkeeper.ui.widgets.theme import font

ModelT = TypeVar("ModelT", bound=BaseModel)
COLUMNS = 6


@dataclass
class _Field:
    path: tuple[str, ...]
    ask: FormField
    editor: Editor
    box: QWidget  # the editor under its caption
    message: QLabel | None = None  # under its row, while it is shown

    def tier(self) -> int:
        """Short fields go first, then lists, then the late ones, then long text, and no row mixes them."""
        return (
            3 if self.ask.lines > 1 else 2 if self.ask.after_lists else int(isinstance(self.editor.widget, RowsEditor))
        )


def _dig(values: Any, path: tuple[str, ...]) -> Any:
    return reduce(lambda inner, key: inner.get(key) if isinstance(inner, dict) else None, path, values)


def _value_of(editor: Editor, overrides: Overrides) -> Any:
    if isinstance(editor.widget, RowsEditor) and editor.widget not in overrides:
        return editor.widget.read(overrides)
    return value_of(editor, overrides)


class Form(QWidget, Generic[ModelT]):
    changed = Signal()
    word_settled = Signal()

    def __init__(
        self,
        model: type[ModelT],
        start: JsonObject,
        vocabulary: Vocabulary | None = None,
        unasked: Collection[str] = (),
    ) -> None:
        """Values in `start` that no field asks for are kept as they are."""
        super().__init__()
        self.model, self._vocabulary = model, vocabulary
        self._left_out = unasked
        self._fields = sorted(self._fields_of(model, ()), key=_Field.tier)
        self._unasked = {key: value for key, value in start.items() if key not in {f.path[0] for f in self._fields}}
        self._shown: list[_Field] = []
        self._messages: list[QLabel] = []
        self._wrong: list[QWidget] = []
        self._queried: QWidget | None = None
        self._kept: set[str] = set()  # names that the GM has stood by
        self._grid = QGridLayout()
        self.setLayout(page := vbox(self._grid, gap=4))
        self.query = WordQuery(vocabulary) if vocabulary else None
        if self.query:
            page.addWidget(self.query)
            self.query.hide()
            self.query.settled.connect(self._respell)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(12)
        self._grid.setVerticalSpacing(0)
        for column in range(COLUMNS):
            self._grid.setColumnStretch(column, 1)
        self.write(start)
        self._arrange()
        for field in self._fields:
            field.editor.changed.connect(self._edited)

    def _fields_of(self, model: type[BaseModel], path: tuple[str, ...], prefix: str = "") -> Iterator[_Field]:
        for name, info in model.model_fields.items():
            ask, kind = form_field_of(info), unwrap_type(info.annotation)
            if ask is None or (not path and name in self._left_out):
                continue
            if is_model(kind):
                yield from self._fields_of(kind, (*path, name), f"{ask.label}: " * ask.prefixes_labels)
                continue
            ask = replace(ask, label=prefix + ask.label)
            if ask.row_name:
                rows = RowsEditor(get_args(kind)[0], ask.row_name, self._vocabulary)
                editor = Editor(rows, rows.read, rows.write, rows.changed, COLUMNS)
            else:
                editor = editor_for(info, ask, self._vocabulary)
            # A box to tick that shares a row lines up with the fields beside it.
            text = ask.label if editor.captioned else " " * bool(ask.width)
            heading = [caption(text, ask.layer or "muted")] if text else []
            box = container(vbox(*heading, editor.widget, gap=4 if editor.captioned else 11, margins=(0, 6)))
            box.setParent(self)
            yield _Field((*path, name), ask, editor, box)

    def has(self, *path: str) -> bool:
        return any(field.path == path for field in self._fields)

    def editor(self, *path: str) -> Editor:
        return next(field.editor for field in self._fields if field.path == path)

    def write(self, values: JsonObject) -> None:
        for field in self._fields:
            if (value := _dig(values, field.path)) is not None:
                field.editor.write(value)

    def read(self, overrides: Overrides = AS_TYPED) -> JsonObject:
        values = dict(self._unasked)
        for field in self._shown:
            inner = reduce(lambda outer, key: outer.setdefault(key, {}), field.path[:-1], values)
            if (value := _value_of(field.editor, overrides)) is not None:
                inner[field.path[-1]] = value
        for name, info in self.model.model_fields.items():
            # A part that may be left out is, while nothing that it needs is filled in.
            is_optional = info.default is None and isinstance(values.get(name), dict) and name not in self._unasked
            if is_optional and not any(
                unwrap_type(info.annotation).model_fields[key].is_required() for key in values[name]
            ):
                del values[name]
        return values

    def as_it_stands(self) -> ModelT | None:
        """None, and no complaint, while something is wrong."""
        try:
            return self.model.model_validate(self.read())
        except ValidationError:
            return None

    def validated(self, take_focus: bool = True) -> ModelT | None:
        """None, with complaints shown, if something is wrong. What was typed stays."""
        self._forgive()
        try:
            answer = self.model.model_validate(self.read())
        except ValidationError as error:
            for complaint in validation_messages(error):
                self._complain(complaint)
        self._vet_words()
        if not self._wrong:
            return answer
        if take_focus:
            (self.query if self.query and self._queried is self._wrong[0] else self._wrong[0]).setFocus()
        return None

    def cells(self, overrides: Overrides = AS_TYPED) -> list[Cell]:
        """Return the editors that `read` takes its values from."""
        cells = []
        for field in self._shown:
            widget = field.editor.widget
            cells.append(Cell(field.editor, field.path, field.ask.label, isinstance(widget, RowsEditor)))
            if isinstance(widget, RowsEditor) and widget not in overrides:
                cells += widget.cells(field.path, overrides)
        return cells

    def cell_values(self, overrides: Overrides = AS_TYPED) -> dict[QWidget, Any]:
        return {cell.editor.widget: _value_of(cell.editor, overrides) for cell in self.cells(overrides)}

    def wrong_cells(self) -> list[Cell]:
        """Return the cells that the last call of `validated` marked."""
        return [cell for cell in self.cells() if cell.editor.widget in self._wrong]

    def _lines(self) -> list[QLineEdit]:
        return [each for each in self.in_tab_order() if isinstance(each, QLineEdit) and each.isVisibleTo(self)]

    def _vet_words(self) -> None:
        """Marks each word that the campaign does not know, and queries the first."""
        if not (self.query and self._vocabulary):
            return
        known = self._vocabulary.types()
        for line in (line for line in self._lines() if line not in self._wrong):
            field = next(field for field in self._shown if field.box.isAncestorOf(line))
            name = line.text().strip() if line.property("condition") else ""
            if unknown := doubtful_words_in(line, known):
                ask = partial(self.query.ask, unknown[0])
            elif name and name not in self._kept and (likely := self._vocabulary.likely_condition(name)):
                ask = partial(self.query.ask_condition, name, likely)
            else:
                # On its own, a condition has fields beside it for what it needs.
                if name and field.ask.row_name and (fault := self._vocabulary.condition_fault(name)):
                    self._mark(field, line, fault)
                continue
            self._mark(field, line, "")
            if self._queried is None:
                self._queried = line
                ask()
                self.query.show()

    def _respell(self, word: str, spelling: str) -> None:
        self._kept.add(spelling)
        for line in self._lines():
            if line.property("condition") and line.text().strip() == word:
                line.setText(spelling)
            elif word in type_words(line):
                line.setText(replace_word(line.text(), word, spelling))
        self._forgive()
        self.word_settled.emit()

    @property
    def first_message(self) -> QLabel | None:
        return next((message for message in self._messages if message.text()), None)

    def object_to(self, name: str, message: str) -> bool:
        """Shows a refusal at the field of that name, if this form has one."""
        field = next((field for field in self._shown if field.path == (name,)), None)
        if field:
            self._mark(field, field.editor.widget, message)
            field.editor.widget.setFocus()
        return field is not None

    def in_tab_order(self) -> list[QWidget]:
        widgets = (field.editor.widget for field in self._shown)
        return [each for w in widgets for each in (w.in_tab_order() if isinstance(w, RowsEditor) else [w])]

    def _complain(self, complaint: ValidationMessage) -> None:
        field = next((f for f in self._shown if complaint.path[: len(f.path)] == f.path), self._shown[-1])
        widget, name = field.editor.widget, field.ask.label
        if isinstance(widget, RowsEditor) and (cell := widget.cell(complaint.path[len(field.path) :])):
            widget, name = cell[0], f"{name}: {cell[1]}"
        self._mark(field, widget, f"{name} {complaint.text.rstrip('.')}.")

    def _mark(self, field: _Field, widget: QWidget, message: str) -> None:
        restyle(widget, "wrong", True)
        self._wrong.append(widget)
        if field.message and message not in field.message.text():
            say(field.message, f"{field.message.text()} {message}".strip())

    def _forgive(self) -> None:
        if self.query:
            self.query.hide()
        self._queried = None
        for message in self._messages:
            say(message, "")
        while self._wrong:
            restyle(self._wrong.pop(), "wrong", False)

    def _edited(self) -> None:
        self._forgive()
        self._arrange()
        self.changed.emit()

    def _applies(self, ask: FormField) -> bool:
        if ask.only_if is None:
            return True
        path, wanted = ask.only_if
        return bool(wanted == (self._unasked[path] if path in self._unasked else self.editor(*path.split(".")).read()))

    def _arrange(self) -> None:
        shown = [field for field in self._fields if self._applies(field.ask)]
        if shown != self._shown:
            self._shown = shown
            self._flow()
        for field in shown:
            if isinstance(field.editor.widget, RowsEditor):
                field.editor.widget.show_columns(self._applies)
        for first, second in pairwise(self.in_tab_order()):
            QWidget.setTabOrder(first, second)

    def _flow(self) -> None:
        for field in self._fields:
            self._grid.removeWidget(field.box)
            field.box.setVisible(field in self._shown)
        row = column = tier = 0
        for field in self._shown:
            width = field.ask.width or field.editor.width
            if column + width > COLUMNS or (column and field.tier() != tier):
                row, column = row + 1, 0
            tier = field.tier()
            if row == len(self._messages):
                self._messages.append(label("", "harm", font(13), wrap=True))
                self._grid.addWidget(self._messages[row], 2 * row + 1, 0, 1, COLUMNS)
                self._messages[row].hide()
            self._grid.addWidget(field.box, 2 * row, column, 1, width, Qt.AlignmentFlag.AlignTop)
            field.message, column = self._messages[row], column + width
