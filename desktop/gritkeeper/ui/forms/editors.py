"""One widget for one field. Each gives back what was typed, and leaves judging it to the model."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic.fields import FieldInfo
from PySide6.QtCore import Qt, SignalInstance
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QCompleter, QLineEdit, QPlainTextEdit, QWidget

from gritkeeper.domain.values import Ask
from gritkeeper.ui.widgets import literal, tooltip

Suggestions = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Editor:
    widget: QWidget
    read: Callable[[], Any]  # None when left empty
    write: Callable[[Any], None]
    changed: SignalInstance
    width: int
    captioned: bool = True


def bare(annotation: Any) -> Any:
    """The type itself, without `| None` or notes."""
    if get_origin(annotation) in (Annotated, Union, UnionType):
        return bare(next(inner for inner in get_args(annotation) if inner is not NoneType))
    return annotation


def typed_number(text: str) -> int | str | None:
    """Text that is no whole number stays text, so that the model says what is wrong with it."""
    text = text.strip().replace("−", "-")
    return int(text) if re.fullmatch(r"[-+]?\d{1,30}", text) else text or None


def editor_for(field: FieldInfo, ask: Ask, suggestions: Suggestions) -> Editor:
    kind = bare(field.annotation)
    if get_origin(kind) is Literal:
        editor = _choice(get_args(kind), ask)
    elif kind is bool:
        box = QCheckBox(literal(ask.label, 600))
        editor = Editor(box, box.isChecked, lambda value: box.setChecked(bool(value)), box.toggled, 6, captioned=False)
    elif ask.lines > 1:
        editor = _paragraphs(ask)
    else:
        editor = _line(ask, kind is int, suggestions.get(ask.suggest or "", ()))
    editor.widget.setAccessibleName(ask.label)
    editor.widget.setToolTip(tooltip(ask.help))
    # Where the placeholder says what empty means, the field starts empty.
    if not field.is_required() and not ask.blank:
        editor.write(field.default)
    return editor


def _choice(values: tuple[Any, ...], ask: Ask) -> Editor:
    box = QComboBox()
    box.addItems(ask.choices or [str(value) for value in values])
    box.setMinimumWidth(60)
    return Editor(
        box,
        lambda: values[box.currentIndex()],
        lambda value: box.setCurrentIndex(values.index(value)),
        box.currentIndexChanged,
        1,
    )


def _paragraphs(ask: Ask) -> Editor:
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


def _line(ask: Ask, is_number: bool, suggested: Sequence[str]) -> Editor:
    line = _Suggesting(suggested) if suggested else QLineEdit()
    line.setPlaceholderText(ask.blank)
    line.setMinimumWidth(40)
    return Editor(
        line,
        lambda: typed_number(line.text()) if is_number else line.text().strip() or None,
        lambda value: line.setText("" if value is None else str(value)),
        line.textChanged,
        1 if is_number else 2,
    )
