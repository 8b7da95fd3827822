"""A column of labelled rows of fields. Each row shows the problems of its own fields."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QLabel, QLineEdit, QPushButton, QWidget

from gritkeeper.definitions.checking import Problem
from gritkeeper.definitions.editing.draft import GameDraft
from gritkeeper.definitions.names import Path
from gritkeeper.domain.values import Refusal
from gritkeeper.ui.game_editor.fields import Field, Option, key_option
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.dialogs import show_message_box
from gritkeeper.ui.widgets.labels import caption, label, set_style_property, set_text_or_hide, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox, vbox
from gritkeeper.ui.widgets.theme import font

_TITLE_WIDTH, _ROW_HEIGHT = 112, 32


def first_within(problems: Iterable[Problem], path: Path) -> Problem | None:
    return next((problem for problem in problems if problem.path[: len(path)] == path), None)


def as_sentence(problem: Problem, subject: str = "This") -> str:
    text = f"{subject} {problem.text}" if problem.path else problem.text
    return text if text.endswith((".", "?")) else f"{text}."


def attempt(parent: QWidget, draft: GameDraft, change: Callable[[], object]) -> None:
    """Make one edit, or tell the GM why it is refused."""
    try:
        with draft.edit():
            change()
    except Refusal as refusal:
        show_message_box(parent.window(), str(refusal))


class _Row(NamedTuple):
    fields: list[Any]  # widgets that are each a `Field`
    message: QLabel


class Panel(QWidget):
    def __init__(self, draft: GameDraft) -> None:
        super().__init__()
        self.draft = draft
        self._rows: list[_Row] = []
        self._sometimes_shown: list[tuple[QWidget, Callable[[], object]]] = []
        self._layout = vbox(gap=7)
        self.setLayout(self._layout)

    def key(self, *path: str | int, default: Any = None) -> Option:
        return key_option(self.draft, path, default)

    def option(self, get: Callable[[], Any], put: Callable[[Any], object], path: Path | None = None) -> Option:
        return Option(self.draft, get, put, path)

    def button(self, text: str, change: Callable[[], object], name: str = "") -> QPushButton:
        """Return a small button that makes an edit. A text of one character needs a name."""
        widget = button(text, partial(attempt, self, self.draft, change), "step" if name else "small", name)
        widget.setAccessibleName(name or text)
        return widget

    def only_while(self, is_shown: Callable[[], object], item: QWidget | str) -> QWidget:
        widget = label(item, "muted") if isinstance(item, str) else item
        self._sometimes_shown.append((widget, is_shown))
        return widget

    def heading(self, text: str) -> None:
        self._layout.addSpacing(8 if self._layout.count() else 0)
        self._layout.addWidget(caption(text))

    def note(self, text: str) -> None:
        self._layout.addWidget(shrinkable(label(text, "muted", font(13))))

    def row(self, title: str, *items: QWidget | str, only_while: Callable[[], object] | None = None) -> None:
        """Add a row. A string among the items is a few words between fields."""
        widgets = [label(item, "muted") if isinstance(item, str) else item for item in items]
        wide = [w for w in widgets if not isinstance(w, QLabel | QPushButton | QCheckBox) and w.maximumWidth() > 500]
        line = hbox(*(Stretch(widget, 100) if widget in wide else widget for widget in widgets), None)
        if wide:
            line.takeAt(line.count() - 1)
        heading, message = label(title, "muted", wrap=True), shrinkable(label("", "harm", font(13)))
        heading.setFixedWidth(_TITLE_WIDTH)
        heading.setMinimumHeight(22 if all(isinstance(w, QCheckBox | QPushButton) for w in widgets) else _ROW_HEIGHT)
        whole = hbox(Stretch(vbox(line, message, gap=3)))
        whole.insertWidget(0, heading, 0, Qt.AlignmentFlag.AlignTop)
        row = container(whole)
        self._layout.addWidget(row)
        self._rows.append(_Row([widget for widget in widgets if isinstance(widget, Field)], message))
        if only_while:
            self.only_while(only_while, row)

    def refresh(self) -> None:
        for widget, is_shown in self._sometimes_shown:
            widget.setVisible(bool(is_shown()))
        for fields, message in self._rows:
            errors, advice = [], []
            for field in fields:
                field.refresh()
                path = self.draft.by_keys(field.option.path) if field.option.path else None
                problem = first_within(self.draft.problems, path) if path else None
                error = field.refusal or (as_sentence(problem) if problem else "")
                errors += [error] if error else []
                advice += [each.text for each in self.draft.advice if path and each.path == path]
                for part in (field, *field.findChildren(QLineEdit)):
                    if isinstance(part, QLineEdit | QComboBox):
                        set_style_property(part, "wrong", bool(error))
                field.setAccessibleDescription(error)
            set_text_or_hide(message, next(iter(errors + advice), ""))
            set_style_property(message, "tint", "harm" if errors else "guard")

    def field_for(self, path: Path) -> QWidget | None:
        """Return the visible field that shows a problem at this path, if there is one."""
        for field in (field for row in self._rows for field in row.fields if field.option.path):
            own = self.draft.by_keys(field.option.path)
            if path[: len(own)] == own and field.isVisibleTo(self):
                widget: QWidget = field
                return widget
        return None
