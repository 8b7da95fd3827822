"""The advanced fields of one row of a list, such as an attack's uses. They have no widgets until they are opened."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, get_args

from pydantic import BaseModel
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.values import FormField, unwrap_type
from gritkeeper.ui.forms.editors import COLUMNS, Editor, field_caption
from gritkeeper.ui.widgets.layouts import container, vbox
from gritkeeper.ui.widgets.theme import font


def column_heading(form_field: FormField) -> QWidget:
    return field_caption(form_field, "muted", font(12))


def is_set(model: type[BaseModel], name: str, value: Any) -> bool:
    """Return whether the value is neither empty nor the default of the model's field."""
    return value not in (None, "", [], model.model_fields[name].default)


def summary_of(model: type[BaseModel], fields: Mapping[str, FormField], values: JsonObject) -> str:
    """Return the advanced values on one line, such as "Uses: 2 · Per: Round"."""
    texts = []
    for name, field in fields.items():
        if name not in values:
            continue
        value = values[name]
        if field.choices:
            value = field.choices[get_args(unwrap_type(model.model_fields[name].annotation)).index(value)]
        elif isinstance(value, list | tuple):
            value = ", ".join(value)
        texts.append(field.label if value is True else f"{field.label}: {value}")
    return "  ·  ".join(texts)


class MorePanel(QFrame):
    def __init__(
        self, fields: Mapping[str, FormField], make_editor: Callable[[str], Editor], values: JsonObject
    ) -> None:
        super().__init__()
        self.setObjectName("more_panel")
        self.editors = {name: make_editor(name) for name in fields}
        self._boxes: dict[str, QWidget] = {}
        grid = QGridLayout(self)
        grid.setContentsMargins(10, 2, 0, 4)
        grid.setSpacing(4)
        line = column = 0
        for name, editor in self.editors.items():
            if name in values:
                editor.write(values[name])
            width = fields[name].width or editor.width
            if column + width > COLUMNS:
                line, column = line + 1, 0
            heading = [column_heading(fields[name])] if editor.captioned else []
            self._boxes[name] = container(vbox(*heading, editor.widget, gap=2))
            grid.addWidget(self._boxes[name], line, column, 1, width)
            column += width
        for column in range(COLUMNS):
            grid.setColumnStretch(column, 1)
        self.opened_with = {name: editor.read() for name, editor in self.editors.items()}

    def show_fields(self, names: Collection[str]) -> None:
        for name, box in self._boxes.items():
            box.setVisible(name in names)
