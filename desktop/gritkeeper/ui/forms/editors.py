"""The widget that edits each type of field. An editor returns what was typed, and the model validates it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import EnumType
from functools import cache
from typing import Any, Literal, NamedTuple, get_args, get_origin

from pydantic.fields import FieldInfo
from PySide6.QtCore import Qt, SignalInstance
from PySide6.QtGui import QFont, QIcon, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QButtonGroup, QCheckBox, QLabel, QLineEdit, QPlainTextEdit, QWidget

from gritkeeper.bundled import resource
from gritkeeper.dice.rolling import roll_for_field
from gritkeeper.domain.damage.notation import arithmetic_value, has_dice_notation
from gritkeeper.domain.ruleset.stats import modifiers_as_text
from gritkeeper.domain.values import FormField, unwrap_type
from gritkeeper.ui.forms.completion import ClauseLineEdit, CompletingLineEdit
from gritkeeper.ui.forms.vocabulary import CONTENT_PROPERTY, Vocabulary, split_words
from gritkeeper.ui.widgets.controls import ComboBox, button_text
from gritkeeper.ui.widgets.labels import ElidedLabel, label, tooltip
from gritkeeper.ui.widgets.layouts import container, hbox

COLUMNS = 6  # of a form
_LETTERS_PER_COLUMN = 20  # a longer label might not fit its columns


@dataclass(frozen=True)
class Editor:
    widget: QWidget
    read: Callable[[], Any]  # returns None if the field is empty, or [] if it is an empty list
    write: Callable[[Any], None]
    changed: SignalInstance
    width: int  # in columns of the form, unless the FormField gives a width
    captioned: bool = True  # False if the widget shows its own label


Overrides = Mapping[QWidget, Any]  # values to use in place of what some editors' widgets hold
NO_OVERRIDES: Overrides = {}


class Cell(NamedTuple):
    """An editor, with the path of its value in the form's model, such as ("attacks", 0, "name")."""

    editor: Editor
    path: tuple[str | int, ...]
    label: str
    is_list: bool = False  # it is a whole RowsEditor; each editor in its rows is also a cell
    opened_with: Any = None  # for an editor that is built late, the value that it started with


def typed_number(text: str) -> int | str | None:
    """Return the value of a whole number or a sum such as 7+5 or 15/2. Other text stays, for the model to refuse."""
    value = arithmetic_value(text)
    return (text.strip() or None) if value is None else value


def editor_for(
    field: FieldInfo, form_field: FormField, vocabulary: Vocabulary | None, line: QLineEdit | None = None
) -> Editor:
    """`line` is the widget to use for a field of one line, if not the usual one."""
    type_ = unwrap_type(field.annotation)
    item_type = unwrap_type(get_args(type_)[0]) if get_origin(type_) is tuple else None
    if get_origin(type_) is Literal:
        editor = _choice_editor(get_args(type_), form_field)
    elif isinstance(type_, EnumType):
        editor = _choice_editor(tuple(map(str, type_)), form_field)
    elif get_origin(item_type) is Literal:
        editor = _checkboxes_editor(get_args(item_type))
    elif type_ is bool:
        box = QCheckBox(button_text(form_field.label, 600))
        if len(form_field.label) > _LETTERS_PER_COLUMN * (form_field.width or COLUMNS):
            box.setMinimumWidth(60)  # it is cut short, and does not widen the form
        editor = Editor(box, box.isChecked, lambda value: box.setChecked(bool(value)), box.toggled, 6, captioned=False)
    elif form_field.lines > 1:
        editor = _multiline_editor(form_field.lines)
    else:
        editor = _line_editor(line or _line_for(field, form_field, vocabulary), form_field, type_)
    editor.widget.setAccessibleName(form_field.label)
    editor.widget.setToolTip(tooltip(form_field.help))
    # A field with a placeholder starts empty, even if it has a default, so that the placeholder shows.
    if not (field.is_required() or form_field.placeholder or form_field.is_needed):
        editor.write(field.default)
    return editor


def field_caption(form_field: FormField, colour: str, face: QFont) -> QLabel:
    """Return the label for above a field. One that is too long is elided, and does not widen the form."""
    if len(form_field.label) <= _LETTERS_PER_COLUMN * (form_field.width or 2):
        return label(form_field.label, colour, face)
    elided = ElidedLabel(colour, face.pixelSize())
    elided.setFont(face)
    elided.setText(form_field.label)
    elided.setToolTip(tooltip(form_field.label))
    return elided


def choice_editor(accessible_name: str, values_by_label: Mapping[str, Any]) -> Editor:
    return _choice_editor(tuple(values_by_label.values()), FormField(accessible_name, choices=tuple(values_by_label)))


def _choice_editor(values: tuple[Any, ...], form_field: FormField) -> Editor:
    labels = list(form_field.choices or map(str, values))
    if form_field.placeholder:
        labels, values = [form_field.placeholder, *labels], (None, *values)
    box = ComboBox(form_field.label, labels)
    # Widen the box a little only if that is enough to show its first choice in full.
    box.setMinimumWidth(100 if 88 < box.fontMetrics().horizontalAdvance(box.itemText(0)) + 36 <= 100 else 88)

    def write(value: object) -> None:
        box.setCurrentIndex(values.index(value))

    return Editor(box, lambda: values[box.currentIndex()], write, box.currentIndexChanged, 1)


def _checkboxes_editor(values: tuple[Any, ...]) -> Editor:
    boxes = {value: QCheckBox(str(value)) for value in values}
    row = container(hbox(*boxes.values(), None, gap=16, margins=(0, 6)))
    group = QButtonGroup(row, exclusive=False)
    for box in boxes.values():
        group.addButton(box)
    row.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    row.setFocusProxy(boxes[values[0]])

    def write(checked: Sequence[Any]) -> None:
        for value, box in boxes.items():
            box.setChecked(value in checked)

    return Editor(row, lambda: [value for value, box in boxes.items() if box.isChecked()], write, group.idToggled, 3)


def _multiline_editor(lines: int) -> Editor:
    box = QPlainTextEdit()
    box.setTabChangesFocus(True)
    box.setFixedHeight(lines * box.fontMetrics().lineSpacing() + 24)
    return Editor(box, lambda: box.toPlainText() or None, lambda text: box.setPlainText(text or ""), box.textChanged, 6)


@cache
def _die_icon() -> QIcon:
    return QIcon(str(resource("icons", "die.svg")))


class RollLineEdit(QLineEdit):
    """A field for a number, which calls `roll` when its die icon is clicked or R is pressed."""

    def __init__(self, roll: Callable[[], object], dice_name: str) -> None:
        super().__init__()
        self._roll, self._dice_name = roll, dice_name

    def showEvent(self, event: QShowEvent) -> None:
        if not self.actions():  # the icon is added late, since most fields of a long grid are never shown
            die = self.addAction(_die_icon(), QLineEdit.ActionPosition.TrailingPosition)
            die.setToolTip(tooltip(f"Roll {self._dice_name} (R)"))
            die.triggered.connect(lambda: self._roll())
        super().showEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_typing_dice = not self.hasSelectedText() and has_dice_notation(self.text())  # as in 2d6r1
        if event.key() == Qt.Key.Key_R and not is_typing_dice:
            self._roll()
        else:
            super().keyPressEvent(event)


def _split_at_commas(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _line_for(field: FieldInfo, form_field: FormField, vocabulary: Vocabulary | None) -> QLineEdit:
    holds_modifiers = any(getattr(each, "func", None) is modifiers_as_text for each in field.metadata)
    line: QLineEdit
    if vocabulary and holds_modifiers:
        line = modifiers_line(vocabulary)
    elif vocabulary and form_field.suggest == "condition names":
        line = ClauseLineEdit(lambda: vocabulary.conditions)
    elif vocabulary and form_field.suggest == "conditions":
        line = CompletingLineEdit(vocabulary.conditions)
    elif vocabulary and form_field.suggest and vocabulary.has_type_wildcards:
        line = ClauseLineEdit(vocabulary.types_and_wildcards, accepted_by=", ")
    elif vocabulary and form_field.suggest:
        line = CompletingLineEdit(vocabulary.types())
    elif form_field.dice:
        line = RollLineEdit(lambda: line.setText(str(roll_for_field(form_field.dice))), form_field.dice)
    else:
        line = QLineEdit()
    if not holds_modifiers:
        line.setProperty(CONTENT_PROPERTY, "damage" if form_field.is_damage else form_field.suggest)
    return line


def modifiers_line(vocabulary: Vocabulary) -> QLineEdit:
    line = ClauseLineEdit(vocabulary.modifier_words, accepted_by=" +-,")
    line.setProperty(CONTENT_PROPERTY, "modifiers")
    return line


def _line_editor(line: QLineEdit, form_field: FormField, type_: Any) -> Editor:
    line.setPlaceholderText(form_field.placeholder)
    line.setMinimumWidth(40)

    def write(value: object) -> None:
        line.setText("" if value is None else str(value))
        line.setCursorPosition(0)  # or a long text shows only its end

    def write_list(items: Sequence[str]) -> None:
        line.setText(", ".join(items or ()))

    if get_origin(type_) is tuple:
        split = split_words if form_field.suggest == "damage types" else _split_at_commas
        return Editor(line, lambda: split(line.text()), write_list, line.textChanged, 2)
    if type_ is int:
        return Editor(line, lambda: typed_number(line.text()), write, line.textChanged, 1)
    return Editor(line, lambda: line.text().strip() or None, write, line.textChanged, 2)
