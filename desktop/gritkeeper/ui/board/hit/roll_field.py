"""One field of the roll prompt: a number that can be typed or rolled, a checkbox, or a choice."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from pydantic import JsonValue
from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from gritkeeper.dice.rolling import roll_if_dice
from gritkeeper.domain.ruleset.prompts import PromptField
from gritkeeper.ui.forms.editors import Editor, RollLineEdit, choice_editor, typed_number
from gritkeeper.ui.widgets.controls import button_text
from gritkeeper.ui.widgets.labels import label, tooltip
from gritkeeper.ui.widgets.layouts import hbox
from gritkeeper.ui.widgets.theme import font, metrics

_MAX_CAPTION_WIDTH, _MAX_CHOICE_WIDTH = 200, 240
RollFunction = Callable[[], tuple[int, str]]  # returns the result, and the faces of the dice as text


class RollField(QWidget):
    """It is empty until `widget` is first used, and only holds a value. Most rows of a long grid are never seen."""

    changed = Signal()
    arrow_pressed = Signal(int)  # 1 for Down, -1 for Up

    def __init__(self, spec: PromptField, conditions: Sequence[str] = (), roller: RollFunction | None = None) -> None:
        super().__init__()
        self.spec, self.roll_dice = spec, roller
        self.faces = ""  # empty unless the value is one that the app rolled
        self._roll_typed = lru_cache(1)(roll_if_dice)  # dice that the GM types are rolled once
        self._read_number = lru_cache(1)(self._parse_number)  # a grid reads each of its fields at every key
        self._choices = spec.choices or {name: name for name in conditions or [""]}
        self._editor: Editor | None = None
        self._held = self._default if spec.initial is None else spec.initial  # the value, until there is an editor

    @property
    def _default(self) -> JsonValue:
        if self.spec.kind == "checkbox":
            return False
        return None if self.spec.kind == "number" else next(iter(self._choices.values()))

    @property
    def widget(self) -> QWidget:
        return self.build().widget

    def has_widget(self, widget: QWidget | None) -> bool:
        return self._editor is not None and self._editor.widget is widget

    @property
    def is_focused(self) -> bool:
        return self._editor is not None and self._editor.widget.hasFocus()

    def build(self) -> Editor:
        """Make the editor and its caption, unless that has been done."""
        if self._editor is None:
            spec, editor = self.spec, self._make_editor(self.spec)
            editor.widget.setAccessibleName(spec.label)
            editor.widget.installEventFilter(self)
            if self._held is not None:
                editor.write(self._held)
            editor.changed.connect(self._on_edited)
            caption = metrics(13).elidedText(spec.label, Qt.TextElideMode.ElideRight, _MAX_CAPTION_WIDTH)
            if caption != spec.label:
                self.setToolTip(tooltip(spec.label))
            captions = [label(caption, "muted", font(13))] if editor.captioned else []
            self.setLayout(hbox(*captions, editor.widget, gap=6))
            self._editor = editor
        return self._editor

    def _read(self) -> Any:
        return self._editor.read() if self._editor else self._held

    def write(self, value: JsonValue) -> None:
        if self._editor:
            self._editor.write(value)
        elif value != self._held:
            self._held = value
            self._on_edited()

    @property
    def _typed_text(self) -> str | None:
        widget = self._editor and self._editor.widget
        return widget.text() if isinstance(widget, QLineEdit) else None

    def _make_editor(self, spec: PromptField) -> Editor:
        if spec.kind == "checkbox":
            box = QCheckBox(button_text(spec.label, 160))
            return Editor(box, box.isChecked, box.setChecked, box.toggled, 0, captioned=False)
        if spec.kind != "number":
            editor = choice_editor(spec.label, self._choices)
            editor.widget.setMaximumWidth(_MAX_CHOICE_WIDTH)
            return editor
        # A pool's dice are not named, because they can change while the prompt is open.
        dice = "the pool" if spec.roll and spec.roll.success_on else str(spec.roll or "it")
        line = RollLineEdit(self.roll, dice) if self.roll_dice else QLineEdit()
        line.setFixedWidth(84 if self.roll_dice or len(spec.if_empty) > 4 else 54)
        line.setPlaceholderText(spec.if_empty)
        return Editor(line, lambda: self._read_number(line.text()), lambda n: line.setText(str(n)), line.textChanged, 0)

    def _typed_roll(self, text: str) -> tuple[int, str] | None:
        """A field that the app can roll takes other dice too, unless it counts successes."""
        takes_dice = self.roll_dice and not (self.spec.roll and self.spec.roll.success_on)
        return self._roll_typed(text.strip()) if takes_dice else None

    def _parse_number(self, text: str) -> int | str | None:
        rolled = self._typed_roll(text)
        return rolled[0] if rolled else typed_number(text)

    @property
    def faces_for_log(self) -> str:
        rolled = self._typed_roll(text) if (text := self._typed_text) else None
        return rolled[1] if rolled else self.faces

    @property
    def entry(self) -> tuple[object, ...]:
        """All that the field gives the hit. If this is the same, so is the result."""
        return self.spec, self._typed_text or self._read(), self.faces

    @property
    def error(self) -> str:
        spec, value = self.spec, self._read()
        if spec.kind != "number" or value is None or (isinstance(value, int) and spec.minimum <= value <= spec.maximum):
            return ""
        return f"{spec.label}: a whole number from {spec.minimum:,} to {spec.maximum:,}."

    @property
    def warning(self) -> str:
        """More successes than dice are accepted with a warning, since the players may have dice unknown to the app."""
        pool, value = self.spec.roll, self.value
        most = pool.highest if pool and pool.success_on else None
        if pool and most is not None and isinstance(value, int) and value - pool.bonus > most:
            return f"That is more than the {most} in the pool."
        return ""

    @property
    def value(self) -> JsonValue:
        return None if self.error else self._read()

    @property
    def needs_value(self) -> bool:
        return bool(self.error) or (self.value is None and not self.spec.if_empty)

    @property
    def keys_hint(self) -> str:
        """Say how to answer it from the keyboard."""
        if self.spec.kind == "checkbox":
            return "Space changes it, and Enter goes on."
        return f"Enter: {self.spec.if_empty}." if self.value is None else "Enter goes on."

    def copy_from(self, other: "RollField") -> None:
        if other.value is not None:
            self._set_rolled(other.value, other.faces)

    def roll(self) -> None:
        if self.roll_dice:
            value, faces = self.roll_dice()
            self._set_rolled(min(self.spec.maximum, max(self.spec.minimum, value)), faces)

    def _set_rolled(self, value: JsonValue, faces: str) -> None:
        self.write(value)
        self.faces = faces
        self.changed.emit()

    def change_dice(self, spec: PromptField, roller: RollFunction) -> None:
        """Use the dice that the other answers now give. A value that the app rolled is rolled again, with no signal."""
        self.spec, self.roll_dice = spec, roller
        self._read_number.cache_clear()
        if self.faces:
            with QSignalBlocker(self):
                self.roll()

    def change_default(self, spec: PromptField) -> None:
        """Take the default that another answer now gives, with no signal. A value that the GM chose stays."""
        if self.value == self.spec.initial:
            with QSignalBlocker(self):
                self.write(spec.initial)
        self.spec = spec

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Keep Undo from the text field, so that it undoes the fight's last step and not the last digit.
        is_override = event.type() == QEvent.Type.ShortcutOverride
        return is_override and isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Undo)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.arrow_pressed.emit(1 if event.key() == Qt.Key.Key_Down else -1)
        else:
            super().keyPressEvent(event)

    def _on_edited(self) -> None:
        self.faces = ""
        self.changed.emit()
