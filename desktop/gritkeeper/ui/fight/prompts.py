"""Small questions at a row, for a hit that needs one more thing before it can land."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QPushButton, QWidget

from gritkeeper.dice.rolling import Roll, roll
from gritkeeper.domain.hit import Part, merged
from gritkeeper.domain.notation import Formula
from gritkeeper.domain.receipt import Phrase
from gritkeeper.domain.values import LARGEST
from gritkeeper.ui.fight.paint import phrase_width, write, write_phrase
from gritkeeper.ui.forms.editors import typed_number
from gritkeeper.ui.theme import STRONG, font, metrics
from gritkeeper.ui.widgets import Item, across, button, down, label, restyle, say


class Prompt(QFrame):
    cancelled = Signal()

    def __init__(self, parent: QWidget, title: str, *body: Item) -> None:
        super().__init__(parent)
        self.setObjectName("prompt")
        self.setAccessibleName(title)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.title = label(title, face=font(14, STRONG), wrap=len(title) > 60)
        close = button("Esc", self.cancelled.emit, "link", "Cancel the hit")
        self.setLayout(down(across(self.title, None, close), *body, gap=5, margins=(12, 10)))

    def event(self, event: QEvent) -> bool:
        # Digits and letters are commands of the screen's, but not while a question is open.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            event.setAccepted(not event.modifiers() & Qt.KeyboardModifier.ControlModifier)
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.cancelled.emit()


class _Answer(QPushButton):
    def __init__(self, key: int, name: str, result: Phrase, name_width: int) -> None:
        super().__init__()
        self._key, self._name, self.result, self._indent = key, name, result, 46 + name_width
        self.setAccessibleName(f"{key}: {name}: {''.join(span.text for span in result)}")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumSize(min(520, self._indent + phrase_width(result, 13) + 14), 32)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            middle, right = self.height() // 2, self.width() - 8
            write(painter, 12, middle, right, str(self._key), "guard", weight=STRONG)
            write(painter, 32, middle, right, self._name, weight=STRONG)
            write_phrase(painter, self._indent, middle, right, self.result, 13)


class ChoicePrompt(Prompt):
    """Each answer shows what it would do. There is no default: the dice at the table decide."""

    def __init__(
        self, parent: QWidget, title: str, hit: str, results: Mapping[str, Phrase], then: Callable[[str], None]
    ) -> None:
        width = max(map(metrics(14, STRONG).horizontalAdvance, results))
        answers = [_Answer(key, name, result, width) for key, (name, result) in enumerate(results.items(), 1)]
        super().__init__(parent, title, label(hit[:70], "guard", font(13)), *answers)
        self.answers = answers
        for answer, name in zip(answers, results, strict=True):
            answer.clicked.connect(lambda _checked=False, name=name: then(name))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text().isdecimal() and 1 <= int(event.text()) <= len(self.answers) and not event.isAutoRepeat():
            self.answers[int(event.text()) - 1].click()
        else:
            super().keyPressEvent(event)


class TotalPrompt(Prompt):
    """Asks what the player rolled: one total for each part that has dice."""

    def __init__(self, parent: QWidget, title: str, formula: Formula, then: Callable[[Roll], None]) -> None:
        fields = {at: QLineEdit() for at, part in enumerate(formula) if part.has_dice}
        message = label("", "harm", font(13))
        rows = (across(field, label(formula[at].type or "untyped", "muted"), None) for at, field in fields.items())
        roller = button("Roll it for me", lambda: then(roll(formula)))
        buttons = across(button("Apply", self._enter, "primary"), roller, None)
        super().__init__(parent, title, *rows, message, buttons)
        self.fields, self.message, self.roller, self._formula, self._then = fields, message, roller, formula, then
        message.hide()
        for at, field in fields.items():
            field.setFixedWidth(90)
            field.setPlaceholderText("total")
            field.setAccessibleName(f"Total of the {formula[at].type or 'untyped'} damage")
            field.returnPressed.connect(self._enter)
        self.setFocusProxy(next(iter(fields.values())))

    def _enter(self) -> None:
        parts = []
        for at, part in enumerate(self._formula):
            field = self.fields.get(at)
            amount = typed_number(field.text()) if field else roll((part,)).hit[0].amount
            fits = isinstance(amount, int) and 0 <= amount <= LARGEST
            if field:
                restyle(field, "wrong", not fits and amount is not None)
            if field and not fits:
                say(self.message, "" if amount is None else f"A total is a whole number from 0 to {LARGEST:,}.")
                self.adjustSize()
                field.setFocus()
                return
            parts.append(Part(amount=int(amount or 0), type=part.type))
        self._then(Roll(merged(parts), "", 0))
