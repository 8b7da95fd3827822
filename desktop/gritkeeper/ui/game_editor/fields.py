"""The plain fields of the editor. Each shows one option of the draft, and writes to it at once."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit

from gritkeeper.definitions.editing.draft import GameDraft
from gritkeeper.definitions.names import Path
from gritkeeper.domain.values import MAX_NAME_LENGTH, Refusal
from gritkeeper.ui.widgets.controls import ComboBox, button_text
from gritkeeper.ui.widgets.theme import COLOUR, caption_font

Items = Mapping[Any, str] | Callable[[], Mapping[Any, str]]  # the words for each value
_NUMBER_WIDTH = 64
_FLAGS_ROLE = Qt.ItemDataRole.UserRole - 1  # a combo box's model keeps an item's flags under this role


class Option(NamedTuple):
    draft: GameDraft
    get: Callable[[], Any]
    put: Callable[[Any], object]
    path: Path | None = None  # the problems at this path, or within it, are shown at the field


def key_option(draft: GameDraft, path: Path, default: Any = None) -> Option:
    """Return the option for one key of the definition. The key is left out while it has its default."""

    def put(value: Any) -> None:
        draft.put(path, None if value == default and type(value) is type(default) else value)

    return Option(draft, partial(draft.get, path, default), put, path)


def label_option(draft: GameDraft, path: Path) -> Option:
    return Option(draft, partial(draft.label, path), lambda text: draft.relabel(path, text or ""), (*path, "label"))


def is_undo_or_redo(event: QKeyEvent) -> bool:
    return event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo)


class Field:
    """A mixin for a widget that edits an option."""

    option: Option
    refusal = ""  # why the draft did not take what the field holds
    _is_writing = False

    def show_value(self, value: Any) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        if not self._is_writing:
            self.refusal = ""
            self.show_value(self.option.get())

    def write(self, value: Any, is_typed: bool = False) -> None:
        """Typing in one field is one undo step. A value that is a function is called, to give the real one."""
        draft, self.refusal, self._is_writing = self.option.draft, "", is_typed
        try:
            with draft.edit(self if is_typed else None):
                self.option.put(value() if callable(value) else value)
        except Refusal as refusal:
            self.refusal, self._is_writing = str(refusal), True
            draft.on_change(False)
        finally:
            self._is_writing = False


class TextField(QLineEdit, Field):
    """Holds `empty` while it has no text."""

    def __init__(
        self, name: str, option: Option, placeholder: str = "", empty: Any = None, length: int = MAX_NAME_LENGTH
    ) -> None:
        super().__init__()
        self.option, self._empty = option, empty
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder)
        self.setMaxLength(length)
        self.textEdited.connect(self.write_text)

    def write_text(self) -> None:
        text = self.text().strip()
        self.write(self.parse(text) if text else self._empty, is_typed=True)

    def parse(self, text: str) -> Any:
        return text

    def to_text(self, value: Any) -> str:
        return str(value)

    def show_value(self, value: Any) -> None:
        text = "" if value is None or value == self._empty else self.to_text(value)
        if text != self.text().strip():
            self.setText(text)
            self.setCursorPosition(0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_undo_or_redo(event):
            event.ignore()  # the editor has one history for all its fields
        else:
            super().keyPressEvent(event)


class NumberField(TextField):
    """Text that is no number goes to the draft as it is, which then says what is wrong with it."""

    def __init__(self, name: str, option: Option, placeholder: str = "", empty: Any = None) -> None:
        super().__init__(name, option, placeholder, empty, length=8)
        self.setFixedWidth(_NUMBER_WIDTH)

    def parse(self, text: str) -> Any:
        return int(text) if re.fullmatch("[-+]?[0-9]+", text) else text


class ListField(TextField):
    def __init__(self, name: str, option: Option, placeholder: str = "", separator: str = ",") -> None:
        super().__init__(name, option, placeholder, length=20_000)
        self._separator = separator

    def parse(self, text: str) -> Any:
        return [word for word in map(str.strip, text.split(self._separator)) if word]

    def to_text(self, value: Any) -> str:
        return value if isinstance(value, str) else f"{self._separator} ".join(value)


class TickField(QCheckBox, Field):
    def __init__(self, text: str, option: Option) -> None:
        super().__init__(button_text(text))
        self.option = option
        self.setAccessibleName(text)
        self.clicked.connect(lambda: self.write(self.isChecked()))

    def show_value(self, value: Any) -> None:
        self.setChecked(bool(value))


class GroupHeading(NamedTuple):
    """As the value of an item, it makes that a heading, which cannot be chosen."""

    title: str


class ChoiceField(ComboBox, Field):
    """A value that is not among the items is shown as one more, so that nothing is lost by looking at it."""

    def __init__(self, name: str, option: Option, items: Items) -> None:
        super().__init__(name)
        self.option, self._items = option, items
        self._listed: list[tuple[Any, str]] = []
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.setMaxVisibleItems(16)
        self.activated.connect(lambda index: self.write(self._listed[index][0]))

    def show_value(self, value: Any) -> None:
        items = dict(self._items() if callable(self._items) else self._items)
        items.setdefault(value, "" if value is None else str(value))
        listed = list(items.items())
        if [text for _, text in listed] != [text for _, text in self._listed]:
            self.clear()
            self.addItems(list(items.values()))
            self._style_headings(list(items))
        self._listed = listed
        self.setCurrentIndex(list(items).index(value))

    def _style_headings(self, values: list[Any]) -> None:
        """This avoids `model().item()`: PySide keeps its wrapper of a deleted item, and gives it to a later object."""
        for row in (row for row, value in enumerate(values) if isinstance(value, GroupHeading)):
            self.setItemData(row, 0, _FLAGS_ROLE)
            self.setItemData(row, caption_font(), Qt.ItemDataRole.FontRole)
            self.setItemData(row, COLOUR["guard"], Qt.ItemDataRole.ForegroundRole)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(520, self.view().sizeHintForColumn(0) + 30))
        super().showPopup()
