"""Makes an editor for each of a model's fields, reads their values back, and shows errors beside them."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any, Generic, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLabel, QLineEdit, QPushButton, QWidget

from gritkeeper.domain.effects.text import read_condition_text
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.validation_messages import ValidationMessage, validation_messages
from gritkeeper.domain.values import FormField, Refusal, form_field_of, unwrap_type
from gritkeeper.ui.forms.editors import COLUMNS, NO_OVERRIDES, Cell, Editor, Overrides, editor_for, field_caption
from gritkeeper.ui.forms.form_grid import FormGrid
from gritkeeper.ui.forms.placed_field import PlacedField, Section, read_fields
from gritkeeper.ui.forms.rows import RowsEditor, value_of
from gritkeeper.ui.forms.vocabulary import (
    Vocabulary,
)
from gritkeeper.ui.forms.word_check import WordCheck
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.labels import caption, set_style_property, set_text_or_hide
from gritkeeper.ui.widgets.layouts import WrappingRow, container, vbox
from gritkeeper.ui.widgets.theme import caption_font

ModelT = TypeVar("ModelT", bound=BaseModel)
_TOP_LEVEL = FormField("")


def set_tab_order(widgets: Iterable[QWidget]) -> None:
    for first, second in pairwise(widgets):
        QWidget.setTabOrder(first, second)


def focus_and_select(widget: QWidget) -> None:
    widget.setFocus()
    if isinstance(widget, QLineEdit):
        widget.selectAll()


def _without_form_fields(info: FieldInfo, values: JsonObject) -> JsonObject:
    """Return those of a nested model's values that no form shows."""
    fields = getattr(unwrap_type(info.annotation), "model_fields", {})
    return {name: value for name, value in values.items() if name in fields and not form_field_of(fields[name])}


class Form(QWidget, Generic[ModelT]):
    changed = Signal()
    spelling_chosen = Signal()  # the GM has answered the question about an unknown word
    unfolded = Signal()  # advanced fields have come into view or left it, and no value has changed

    def __init__(
        self,
        model: type[ModelT],
        initial: JsonObject,
        vocabulary: Vocabulary | None = None,
        omit: Collection[str] = (),
        fold: Collection[str] = (),
    ) -> None:
        """`omit` names fields not to show, and `fold` those to treat as advanced.

        Values in `initial` with no editor pass through unchanged.
        """
        super().__init__()
        self.model, self.vocabulary, self._initial = model, vocabulary, initial
        self._omitted, self._also_advanced = omit, fold
        fields = list(self._build_fields(model, (), _TOP_LEVEL))
        groups = [field.form_field.group for field in fields]
        self._fields = sorted(fields, key=lambda field: (field.section(), groups.index(field.form_field.group)))
        self._links = self._build_links()  # by their text; a link leaves this once its fields are unfolded
        self._link_row = WrappingRow(self, self._links.values(), gap=2)
        self._link_row.hide()
        editable = {field.path[0] for field in self._fields}
        self._fixed_values = {key: value for key, value in initial.items() if key not in editable}
        self._shown: list[PlacedField] = []  # those that apply, even if they are folded away
        self._in_view: list[PlacedField] = []
        self._messages_in_use: list[QLabel] = []
        self._invalid: list[QWidget] = []
        self._grid = FormGrid()
        page = vbox(self._grid, gap=4)
        self.setLayout(page)
        self.word_prompt = WordCheck(vocabulary) if vocabulary else None
        if self.word_prompt:
            page.addWidget(self.word_prompt)
            self.word_prompt.hide()
            self.word_prompt.answered.connect(self._respell)
        self.write(initial)
        self._update_shown_fields()
        for field in self._fields:
            field.editor.changed.connect(self._on_edited)

    def make_editor(self, model: type[BaseModel], name: str, form_field: FormField) -> Editor:
        """Return the editor for a field of the form's model, of a nested model, or of a row."""
        return editor_for(model.model_fields[name], form_field, self.vocabulary)

    def _build_fields(self, model: type[BaseModel], path: tuple[str, ...], outer: FormField) -> Iterator[PlacedField]:
        """`outer` is the annotation of the field that holds this model."""
        for name, info in model.model_fields.items():
            form_field, type_ = form_field_of(info), unwrap_type(info.annotation)
            if form_field is None or (not path and name in self._omitted):
                continue
            if get_origin(type_) is None and issubclass(type_, BaseModel):
                yield from self._build_fields(type_, (*path, name), form_field)
                continue
            form_field = replace(
                form_field,
                label=f"{outer.label}: {form_field.label}" if outer.prefixes_labels else form_field.label,
                unless=form_field.unless or outer.unless,
                advanced=form_field.advanced or outer.advanced or (not path and name in self._also_advanced),
            )
            link_text = outer.label if outer.advanced else form_field.group
            if form_field.row_name:
                rows = RowsEditor(get_args(type_)[0], form_field.row_name, self.make_editor)
                rows.panel_toggled.connect(self._on_unfolded)
                editor = Editor(rows, rows.read, rows.write, rows.changed, COLUMNS)
                link_text = link_text or (form_field.label if form_field.advanced else "")
            else:
                editor = self.make_editor(model, name, form_field)
            # A check box that shares a row gets a blank caption, to line it up with the fields beside it.
            heading = [caption(" ")] if form_field.width else []
            if editor.captioned:
                heading = (
                    [field_caption(form_field, form_field.layer or "muted", caption_font())] if form_field.label else []
                )
            box = container(vbox(*heading, editor.widget, gap=4 if editor.captioned else 11, margins=(0, 6)))
            box.setParent(self)
            if form_field.row_name:
                box.setObjectName("form_list")
                box.setContentsMargins(0, 14, 0, 0)
            elif form_field.layer:
                editor.widget.setProperty("layer", form_field.layer)
            yield PlacedField((*path, name), form_field, editor, box, editor.read(), link_text)

    def _build_links(self) -> dict[str, QPushButton]:
        """Return a link for each advanced list and nested model, and one that the other advanced fields share."""
        others = [field for field in self._fields if field.form_field.advanced and not field.link_text]
        for field in others:
            field.link_text = ", ".join(other.form_field.label for other in others).capitalize()
        texts = dict.fromkeys(field.link_text for field in self._fields if field.link_text)
        return {text: button(f"+ {text}", partial(self._on_link_clicked, text), "link") for text in texts}

    def has(self, *path: str) -> bool:
        return any(field.path == path for field in self._fields)

    def editor(self, *path: str) -> Editor:
        return next(field.editor for field in self._fields if field.path == path)

    def paths_where(self, test: Callable[[FormField], bool]) -> list[tuple[str, ...]]:
        return [field.path for field in self._fields if test(field.form_field)]

    def write(self, values: JsonObject) -> None:
        """Fill in the editors. One whose value is missing or None is left as it is."""
        for field in self._fields:
            if (value := field.value_in(values)) is not None:
                field.editor.write(value)

    def replace_values(self, values: JsonObject) -> None:
        """Fill in all the editors. One whose value is missing or None is cleared, since a dump may omit defaults."""
        self._initial = values
        for field in self._fields:
            value = field.value_in(values)
            field.editor.write(field.blank if value is None else value)

    def read(self, overrides: Overrides = NO_OVERRIDES) -> JsonObject:
        # A field that `only_if` hides is left out, and so gets its default.
        values = self._fixed_values | self._hidden_models() | read_fields(self._shown, overrides, self._initial)
        for name, info in self.model.model_fields.items():
            # An optional nested model is left out until one of its required fields is filled in.
            if info.default is None and isinstance(values.get(name), dict) and name not in self._fixed_values:
                nested_fields = unwrap_type(info.annotation).model_fields
                if not any(nested_fields[key].is_required() for key in values[name]):
                    del values[name]
            if isinstance(values.get(name), dict) and isinstance(self._initial.get(name), dict):
                values[name] = _without_form_fields(info, self._initial[name]) | values[name]
        return values

    def _hidden_models(self) -> JsonObject:
        """Return the nested models that `unless` hides: as typed, or else as they started, or else not at all."""
        hidden = (field for field in self._fields if len(field.path) > 1 and self._is_ruled_out(field.form_field))
        kept = {}
        for name, typed in read_fields(
            filter(lambda field: self._applies(field.form_field), hidden), {}, self._initial
        ).items():
            for candidate in (self._initial.get(name), typed):
                with suppress(ValidationError):
                    unwrap_type(self.model.model_fields[name].annotation).model_validate(candidate)
                    kept[name] = candidate
        return kept

    def valid_values(self) -> ModelT | None:
        """Return the values as a model, or None if they are invalid. No error is shown."""
        try:
            return self.model.model_validate(self.read())
        except ValidationError:
            return None

    def validated(self, take_focus: bool = True) -> ModelT | None:
        """Return the values as a model. If any is invalid or is an unknown word, show that and return None."""
        self._clear_errors()
        self._check_texts()
        for field in self._shown:
            if field.form_field.is_needed and field.editor.read() is None:
                self._mark_invalid(field, field.editor.widget, f"{field.form_field.label} is needed.")
        try:
            values = self.model.model_validate(self.read())
        except ValidationError as error:
            for message in validation_messages(error):
                self._show_error(message)
        self._check_words()
        if not self._invalid:
            return values
        if take_focus:
            first = next((widget for widget in self.in_tab_order() if widget in self._invalid), self._invalid[0])
            (self.word_prompt if self.word_prompt and first is self.word_prompt.asked_line else first).setFocus()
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

    def _check_texts(self) -> None:
        """Mark the mistakes that only the game can tell, such as a modifier to a stat that it lacks."""
        for cell in self.cells():
            line, field = cell.editor.widget, self._field_at(cell.path)
            in_list = bool(field.form_field.row_name)
            if not (self.vocabulary and isinstance(line, QLineEdit)):
                continue
            if self._is_old_reminder(field, line.text()):
                continue
            if problem := self.vocabulary.problem_in(line, in_list):
                self._mark_invalid(field, line, f"{line.accessibleName()}: {problem}")

    def _is_old_reminder(self, field: PlacedField, text: str) -> bool:
        """Return whether the text was stored already, and is a name with a colon, such as "Grappled: escape DC 13"."""
        if ":" not in text or read_condition_text(text).head != text:
            return False
        rows = field.value_in(self._initial)
        return isinstance(rows, list) and any(text in row.values() for row in rows if isinstance(row, dict))

    def _check_words(self) -> None:
        if self.word_prompt:
            for line in self.word_prompt.check(line for line in self._line_edits() if line not in self._invalid):
                self._mark_invalid(next(field for field in self._shown if field.box.isAncestorOf(line)), line, "")

    def _respell(self, word: str, spelling: str) -> None:
        assert self.word_prompt is not None
        self.word_prompt.respell(self._line_edits(), word, spelling)
        self._clear_errors()
        self.spelling_chosen.emit()

    @property
    def first_message(self) -> QLabel | None:
        return next(iter(self._messages_in_use), None)

    def show_refusal(self, refusal: Refusal) -> bool:
        """Show a refusal beside the field that it names. Return False if that field is not shown."""
        named = (field for field in self._shown if field.path[-1] == refusal.field)
        field = min(named, key=lambda field: len(field.path), default=None)
        if field:
            self._mark_invalid(field, field.editor.widget, str(refusal))
            field.editor.widget.setFocus()
        return field is not None

    def in_tab_order(self) -> list[QWidget]:
        before: list[QWidget] = []
        after: list[QWidget] = []
        for field in self._in_view:
            widget, widgets = field.editor.widget, before if field.section() < Section.LINKS else after
            widgets += widget.in_tab_order() if isinstance(widget, RowsEditor) else [widget]
        return [*before, *self._links_in_view(), *after]

    def _field_at(self, path: tuple[str | int, ...]) -> PlacedField:
        return next((field for field in self._shown if path[: len(field.path)] == field.path), self._in_view[-1])

    def _show_error(self, error: ValidationMessage) -> None:
        field = self._field_at(error.path)
        widget, name = field.editor.widget, field.form_field.label
        if isinstance(widget, RowsEditor):
            if found := widget.reveal(error.path[len(field.path) :]):
                widget, column_label = found
                name = f"{name}: {column_label}"
            elif any(widget.isAncestorOf(marked) for marked in self._invalid):
                return  # the model can only name the list, and the cell is already marked
        if widget not in self._invalid:
            self._mark_invalid(field, widget, f"{name} {error.text.rstrip('.')}.")

    def _mark_invalid(self, field: PlacedField, widget: QWidget, text: str) -> None:
        if field.link_text in self._links:
            self._unfold(field.link_text)
        set_style_property(widget, "wrong", True)
        self._invalid.append(widget)
        if not text:
            return
        rows = field.editor.widget
        message = (rows.message_under(widget) if isinstance(rows, RowsEditor) else None) or field.message
        if message and text not in message.text():
            set_text_or_hide(message, f"{message.text()} {text}".strip())
            self._messages_in_use.append(message)

    def _clear_errors(self) -> None:
        if self.word_prompt:
            self.word_prompt.dismiss()
        while self._messages_in_use:
            set_text_or_hide(self._messages_in_use.pop(), "")
        while self._invalid:
            set_style_property(self._invalid.pop(), "wrong", False)

    def _on_edited(self) -> None:
        self._clear_errors()
        self._update_shown_fields()
        self.changed.emit()

    def _on_link_clicked(self, link_text: str) -> None:
        self._unfold(link_text)
        widget = next(field.editor.widget for field in self._in_view if field.link_text == link_text)
        (widget.in_tab_order()[0] if isinstance(widget, RowsEditor) else widget).setFocus()

    def _unfold(self, link_text: str) -> None:
        self._links.pop(link_text).hide()
        self._update_shown_fields()
        self.unfolded.emit()

    def _on_unfolded(self) -> None:
        set_tab_order(self.in_tab_order())
        self.unfolded.emit()

    def _links_in_view(self) -> list[QPushButton]:
        return [link for text, link in self._links.items() if any(field.link_text == text for field in self._shown)]

    def meets(self, path: str, wanted: object) -> bool:
        """Return whether the field at this dotted path has the value that an `only_if` or an `unless` names."""
        value = self._fixed_values[path] if path in self._fixed_values else self.editor(*path.split(".")).read()
        return bool(value == wanted)

    def _applies(self, form_field: FormField) -> bool:
        return form_field.only_if is None or self.meets(*form_field.only_if)

    def _is_ruled_out(self, form_field: FormField) -> bool:
        return form_field.unless is not None and self.meets(*form_field.unless)

    def _should_show(self, form_field: FormField) -> bool:
        return self._applies(form_field) and not self._is_ruled_out(form_field)

    def _update_shown_fields(self) -> None:
        shown = [field for field in self._fields if self._should_show(field.form_field)]
        for field in shown:
            if isinstance(field.editor.widget, RowsEditor):
                field.editor.widget.show_columns(self._should_show)
            if field.link_text in self._links and field.editor.read() != field.blank:
                self._links.pop(field.link_text).hide()
        in_view = [field for field in shown if field.link_text not in self._links]
        if (shown, in_view) != (self._shown, self._in_view):
            self._shown, self._in_view = shown, in_view
            self._fill_grid()
        set_tab_order(self.in_tab_order())

    def _fill_grid(self) -> None:
        for field in self._fields:
            self._grid.removeWidget(field.box)
            field.box.setVisible(field in self._in_view)
        links = self._links_in_view()
        for link in self._links.values():
            link.setVisible(link in links)
        self._grid.removeWidget(self._link_row)
        self._link_row.setVisible(bool(links))
        self._link_row.arrange()
        self._grid.place(self._in_view, self._link_row if links else None)
