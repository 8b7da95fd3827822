"""One field as a form holds it: its editor, its place in the layout, and its path in the form's values."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Any

from PySide6.QtWidgets import QLabel, QWidget

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.values import FormField
from gritkeeper.ui.forms.editors import Editor, Overrides
from gritkeeper.ui.forms.rows import RowsEditor, value_of


class Section(IntEnum):
    """The parts of a form, in their order. Each starts a new row."""

    SHORT_FIELDS = auto()
    GROUPS = auto()  # of advanced fields, such as a game's saves
    LISTS = auto()
    ADVANCED_LISTS = auto()
    ADVANCED_FIELDS = auto()
    LINKS = auto()  # to the advanced parts that are folded away
    AFTER_LISTS = auto()
    LONG_TEXT = auto()


@dataclass(eq=False)
class PlacedField:
    path: tuple[str, ...]
    form_field: FormField
    editor: Editor
    box: QWidget  # holds the caption and the editor
    blank: Any  # what the editor holds before anything is written in it
    link_text: str = ""  # for an advanced field, the text of the link that unfolds it
    message: QLabel | None = None  # the label for errors, shared by the fields of one row

    def section(self) -> Section:
        is_list = isinstance(self.editor.widget, RowsEditor)
        if self.form_field.group:
            return Section.GROUPS
        if self.form_field.advanced:
            return Section.ADVANCED_LISTS if is_list else Section.ADVANCED_FIELDS
        if self.form_field.lines > 1:
            return Section.LONG_TEXT
        if self.form_field.after_lists:
            return Section.AFTER_LISTS
        return Section.LISTS if is_list else Section.SHORT_FIELDS

    def value_in(self, values: JsonObject) -> Any:
        value: Any = values
        for key in self.path:
            value = value.get(key) if isinstance(value, dict) else None
        return value


def read_fields(fields: Iterable[PlacedField], overrides: Overrides, initial: JsonObject) -> JsonObject:
    values: JsonObject = {}
    for field in fields:
        parent = values
        for key in field.path[:-1]:
            parent = parent.setdefault(key, {})
        value = value_of(field.editor, overrides)
        if field.form_field.follows_default and field.blank is not None:  # its editor starts with the default
            if value is None:
                value = ""  # the GM has cleared a text
            elif value == field.blank != field.value_in(initial):
                continue
        if value is not None:
            parent[field.path[-1]] = value
    return values
