"""One blank of a prompt: its label, its widget, and its dice."""

from collections.abc import Callable, Sequence

from pydantic import JsonValue
from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from gritkeeper.domain.ruleset.prompts import PromptField
from gritkeeper.ui.forms.editors import Editor, RollingLine, choice_of, typed_number
from gritkeeper.ui.widgets.basic import hbox, label, literal
from gritkeeper.ui.widgets.theme import font

Roller = Callable[[], tuple[int, str]]  # the result, and the faces


class RollField(QWidget):
    changed = Signal()
    stepped = Signal(int)

    def __init__(self, blank: PromptField, conditions: Sequence[str] = (), roller: Roller | None = None) -> None:
        super().__init__()
        self.blank, self.roller = blank, roller
        self.faces = ""  # while it holds what the app rolled
        self._editor = self._editor_for(blank, conditions)
        self.widget = self._editor.widget
        self.widget.setAccessibleName(blank.label)
        self.widget.installEventFilter(self)
        if blank.initial is not None:
            self._editor.write(blank.initial)
        self._editor.changed.connect(self._edited)
        self.caption = label(blank.label, "muted", font(13))
        self.setLayout(hbox(*[self.caption] * self._editor.captioned, self.widget, gap=6))

    def _editor_for(self, blank: PromptField, conditions: Sequence[str]) -> Editor:
        if blank.kind == "tick":
            box = QCheckBox(literal(blank.label, 160))
            return Editor(box, box.isChecked, box.setChecked, box.toggled, 0, captioned=False)
        if blank.kind != "number":
            return choice_of(blank.choices or {name: name for name in conditions or [""]})
        is_pool = blank.roll and blank.roll.success_on  # its dice can change while the prompt is open
        line = (
            RollingLine(self.roll, "the pool" if is_pool else str(blank.roll or "it")) if self.roller else QLineEdit()
        )
        line.setFixedWidth(84 if self.roller or len(blank.if_empty) > 4 else 54)
        line.setPlaceholderText(blank.if_empty)
        return Editor(
            line, lambda: typed_number(line.text()), lambda value: line.setText(str(value)), line.textChanged, 0
        )

    @property
    def fault(self) -> str:
        blank, value = self.blank, self._editor.read()
        if (
            blank.kind != "number"
            or value is None
            or (isinstance(value, int) and blank.minimum <= value <= blank.maximum)
        ):
            return ""
        return f"{blank.label}: a whole number from {blank.minimum:,} to {blank.maximum:,}."

    @property
    def doubt(self) -> str:
        """It stands, since the table may know of dice that the app does not."""
        throw, value = self.blank.roll, self.value
        is_over = throw and throw.success_on and isinstance(value, int) and value > throw.dice
        return f"That is more than the {throw.dice} in the pool." if throw and is_over else ""

    @property
    def value(self) -> JsonValue:
        value: JsonValue = self._editor.read()
        return None if self.fault else value

    @property
    def is_wanting(self) -> bool:
        return bool(self.fault) or (self.value is None and not self.blank.if_empty)

    def write(self, value: int) -> None:
        self._editor.write(value)

    def copy(self, other: "RollField") -> None:
        if other.value is not None:
            self._editor.write(other.value)
            self.faces = other.faces
            self.changed.emit()

    def roll(self) -> None:
        if self.roller:
            value, faces = self.roller()
            self._editor.write(min(self.blank.maximum, max(self.blank.minimum, value)))
            self.faces = faces
            self.changed.emit()

    def change_dice(self, blank: PromptField, roller: Roller) -> None:
        """Take the dice that the other answers now give. A result that the app rolled is rolled again, silently."""
        self.blank, self.roller = blank, roller
        if self.faces:
            with QSignalBlocker(self):
                self.roll()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Undo here means the fight's last step, and not the digit.
        overriding = event.type() == QEvent.Type.ShortcutOverride
        return overriding and isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Undo)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.stepped.emit(1 if event.key() == Qt.Key.Key_Down else -1)
        else:
            super().keyPressEvent(event)

    def _edited(self) -> None:
        self.faces = ""
        self.changed.emit()
