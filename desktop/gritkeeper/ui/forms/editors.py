"""One widget for one field. Each gives back what was typed, and leaves judging it to the model."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import EnumType
from typing import Any, Literal, NamedTuple, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from PySide6.QtCore import Qt, SignalInstance
from PySide6.QtGui import QIcon, QKeyEvent
from PySide6.QtWidgets import QButtonGroup, QCheckBox, QCompleter, QLineEdit, QPlainTextEdit, QWidget

from gritkeeper.bundled import resource
from gritkeeper.dice.rolling import roll_total
from gritkeeper.domain.damage.hit import fold_case
from gritkeeper.domain.damage.notation import NotationError, parse_formula, types_and_tags_in
from gritkeeper.domain.ruleset.campaign_rules import unrecognized_words
from gritkeeper.domain.values import FormField, unwrap_type
from gritkeeper.ui.forms.vocabulary import Vocabulary
from gritkeeper.ui.widgets.basic import Choice, container, hbox, literal, tooltip


@dataclass(frozen=True)
class Editor:
    widget: QWidget
    read: Callable[[], Any]  # None when left empty
    write: Callable[[Any], None]
    changed: SignalInstance
    width: int
    captioned: bool = True


Overrides = Mapping[QWidget, Any]  # values to use in place of what some editors' widgets hold
AS_TYPED: Overrides = {}


class Cell(NamedTuple):
    """An editor, with the place of its value in the form's model."""

    editor: Editor
    path: tuple[str | int, ...]
    label: str
    is_list: bool = False  # then its rows' editors are cells too


def value_of(editor: Editor, overrides: Overrides) -> Any:
    return overrides[editor.widget] if editor.widget in overrides else editor.read()


def typed_number(text: str) -> int | str | None:
    """Return the total of a whole number or a sum such as 7+5. Other text stays text, for the model to refuse."""
    text = text.strip().replace("−", "-")
    if re.fullmatch(r"[-+]?\d{1,30}(\s*[-+]\s*\d{1,30})*", text):
        return sum(int(term) for term in re.findall(r"[-+]?\d+", "".join(text.split())))
    return text or None


def is_model(kind: Any) -> bool:
    return get_origin(kind) is None and issubclass(kind, BaseModel)


def editor_for(field: FieldInfo, ask: FormField, vocabulary: Vocabulary | None) -> Editor:
    kind = unwrap_type(field.annotation)
    item = unwrap_type(get_args(kind)[0]) if get_origin(kind) is tuple else None
    if get_origin(kind) is Literal:
        editor = _choice(get_args(kind), ask)
    elif isinstance(kind, EnumType):
        editor = _choice(tuple(map(str, kind)), ask)
    elif get_origin(item) is Literal:
        editor = _ticks(get_args(item))
    elif kind is bool:
        box = QCheckBox(literal(ask.label, 600))
        editor = Editor(box, box.isChecked, lambda value: box.setChecked(bool(value)), box.toggled, 6, captioned=False)
    elif ask.lines > 1:
        editor = _paragraphs(ask)
    else:
        editor = _line(ask, kind, vocabulary)
    editor.widget.setAccessibleName(ask.label)
    editor.widget.setToolTip(tooltip(ask.help))
    # Where the placeholder says what empty means, the field starts empty.
    if not field.is_required() and not ask.placeholder:
        editor.write(field.default)
    return editor


def choice_of(options: Mapping[str, Any]) -> Editor:
    return _choice(tuple(options.values()), FormField("", choices=tuple(options)))


def _choice(values: tuple[Any, ...], ask: FormField) -> Editor:
    box = Choice()
    box.addItems([*[ask.placeholder] * bool(ask.placeholder), *(ask.choices or map(str, values))])
    values = (None, *values) if ask.placeholder else values
    box.setMinimumWidth(100 if 88 < box.fontMetrics().horizontalAdvance(box.itemText(0)) + 36 <= 100 else 88)
    return Editor(
        box,
        lambda: values[box.currentIndex()],
        lambda value: box.setCurrentIndex(values.index(value)),
        box.currentIndexChanged,
        1,
    )


def _ticks(values: tuple[Any, ...]) -> Editor:
    boxes = {value: QCheckBox(str(value)) for value in values}
    row = container(hbox(*boxes.values(), None, gap=16, margins=(0, 6)))
    group = QButtonGroup(row, exclusive=False)
    for box in boxes.values():
        group.addButton(box)
    row.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    row.setFocusProxy(boxes[values[0]])

    def write(ticked: Sequence[Any]) -> None:
        for value, box in boxes.items():
            box.setChecked(value in ticked)

    return Editor(row, lambda: [value for value, box in boxes.items() if box.isChecked()], write, group.idToggled, 3)


def _paragraphs(ask: FormField) -> Editor:
    box = QPlainTextEdit()
    box.setTabChangesFocus(True)
    box.setFixedHeight(ask.lines * box.fontMetrics().lineSpacing() + 24)
    return Editor(box, lambda: box.toPlainText() or None, lambda text: box.setPlainText(text or ""), box.textChanged, 6)


class _Suggesting(QLineEdit):
    def __init__(self, suggested: Sequence[str]) -> None:
        super().__init__()
        completer = QCompleter(list(suggested), self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        completer.setCompletionMode(QCompleter.CompletionMode.InlineCompletion)
        self.setCompleter(completer)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # One Enter takes the suggestion and confirms the dialog; Qt would want one for each.
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.deselect()
        super().keyPressEvent(event)


class RollingLine(QLineEdit):
    """A number that the app will roll, at a click on its die or on R."""

    def __init__(self, roll: Callable[[], object], what: str) -> None:
        super().__init__()
        self._roll = roll
        die = self.addAction(QIcon(str(resource("icons", "die.svg"))), QLineEdit.ActionPosition.TrailingPosition)
        die.setToolTip(tooltip(f"Roll {what} (R)"))
        die.triggered.connect(lambda: roll())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_R:
            self._roll()
        else:
            super().keyPressEvent(event)


def _listed(text: str) -> list[str]:
    return re.findall(r"[^,;\s]+", text)


def _between_commas(text: str) -> list[str]:
    return [each.strip() for each in text.split(",") if each.strip()]


def type_words(line: QLineEdit) -> list[str]:
    """The damage types in a field. Text that cannot be read has none."""
    holds, words = line.property("types"), list[str | None]()
    with suppress(NotationError):
        if holds == "damage":
            words += types_and_tags_in(parse_formula(line.text()))
        elif holds:
            words += _listed(line.text())
    return [fold_case(word) for word in words if word]


def doubtful_words_in(line: QLineEdit, known: Collection[str]) -> list[str]:
    """Return the words of a field that the GM should be asked about."""
    words = type_words(line)
    if words and line.property("types") == "damage":
        return unrecognized_words(parse_formula(line.text()), known)
    return [word for word in words if word not in known]


def _write(line: QLineEdit, value: object) -> None:
    line.setText("" if value is None else str(value))
    line.setCursorPosition(0)  # or a long text shows only its end


def _line(ask: FormField, kind: Any, vocabulary: Vocabulary | None) -> Editor:
    names_types = ask.suggest == "damage types"
    line = QLineEdit()
    if vocabulary and ask.suggest:
        line = _Suggesting(vocabulary.types() if names_types else vocabulary.conditions)
    elif ask.dice:
        line = RollingLine(lambda: line.setText(str(roll_total(ask.dice))), ask.dice)
    line.setProperty("condition", ask.suggest == "conditions")
    line.setProperty("types", "damage" if ask.is_damage else "listed" * names_types)
    line.setPlaceholderText(ask.placeholder)
    line.setMinimumWidth(40)
    if get_origin(kind) is tuple:
        split = _listed if names_types else _between_commas
        return Editor(
            line, lambda: split(line.text()), lambda words: line.setText(", ".join(words)), line.textChanged, 2
        )
    return Editor(
        line,
        lambda: typed_number(line.text()) if kind is int else line.text().strip() or None,
        lambda value: _write(line, value),
        line.textChanged,
        1 if kind is int else 2,
    )
