"""The base class of the prompts that open beside a target's row, and the prompt that offers a choice of answers."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from gritkeeper.domain.damage.receipt import Phrase
from gritkeeper.domain.ruleset.prompts import Answer
from gritkeeper.ui.widgets.controls import button
from gritkeeper.ui.widgets.labels import label
from gritkeeper.ui.widgets.layouts import LayoutItem, hbox, vbox
from gritkeeper.ui.widgets.painting import draw_phrase, draw_text, phrase_width, text_width
from gritkeeper.ui.widgets.theme import STRONG, font


class Prompt(QFrame):
    """A question that holds the keyboard focus until it is answered or cancelled."""

    cancelled = Signal()
    size_changed = Signal()

    def __init__(self, parent: QWidget, title: str, *body: LayoutItem) -> None:
        super().__init__(parent)
        self.setObjectName("prompt")
        self.setAccessibleName(title)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.title = label(title, face=font(14, STRONG), wrap=len(title) > 60)
        close = button("Esc", self.cancelled.emit, "link", "Cancel the hit")
        self._column = vbox(hbox(self.title, None, close), *body, gap=5, margins=(12, 10))
        self.setLayout(self._column)

    def add_under_title(self, widget: QWidget) -> None:
        self._column.insertWidget(1, widget)

    def event(self, event: QEvent) -> bool:
        # Digits and letters are shortcuts on this screen, but not while a prompt is open.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            is_function_key = Qt.Key.Key_F1 <= event.key() <= Qt.Key.Key_F35
            event.setAccepted(not (is_function_key or event.modifiers() & Qt.KeyboardModifier.ControlModifier))
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.cancelled.emit()
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.focusNextPrevChild(event.key() == Qt.Key.Key_Down)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not event.isAutoRepeat():
            if isinstance(focused := self.focusWidget(), QPushButton):
                focused.click()
            else:
                self.on_enter()

    def copy_entries(self, old: "Prompt", focused: QWidget | None, was_selected: bool) -> None:
        """Carry over what was entered in the prompt that this one replaces, with its focus and its text selection."""

    def on_enter(self) -> None:
        """Handle Enter when no button has the focus."""

    def tab_stops(self) -> list[QWidget]:
        return [*self.findChildren(_AnswerButton)]

    def focusNextPrevChild(self, forward: bool) -> bool:
        stops = [widget for widget in self.tab_stops() if widget.isVisible() and widget.isEnabled()]
        if not forward:
            stops.reverse()
        index = stops.index(focused) if (focused := self.focusWidget()) in stops else -1
        stops[(index + 1) % len(stops)].setFocus(Qt.FocusReason.TabFocusReason)
        return True


class PromptAnswer(NamedTuple):
    answer: Answer
    result: Phrase  # what choosing it would do
    choose: Callable[[], None]


class _AnswerButton(QPushButton):
    def __init__(self, number: int, name: str, choice: PromptAnswer, name_width: int) -> None:
        super().__init__()
        self._number, self._name, self.result, self._result_x = number, name, choice.result, 46 + name_width
        self.setAccessibleName(f"{number}: {name}: {''.join(span.text for span in self.result)}")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumSize(min(640, self._result_x + phrase_width(self.result, 13) + 14), 32)
        self.setEnabled(choice.answer.allowed)
        self.clicked.connect(lambda: choice.choose())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setOpacity(1 if self.isEnabled() else 0.5)
            middle, right = self.height() // 2, self.width() - 8
            draw_text(painter, 12, middle, right, str(self._number), "guard", weight=STRONG)
            draw_text(painter, 32, middle, right, self._name, weight=STRONG)
            draw_phrase(painter, self._result_x, middle, right, self.result, 13)


class ChoicePrompt(Prompt):
    """A numbered button for each answer. Enter picks the default answer, if there is one."""

    def __init__(self, parent: QWidget, title: str, hit_caption: str, choices: Mapping[str, PromptAnswer]) -> None:
        width = max(text_width(name, 14, STRONG) for name in choices)
        self.answers = [_AnswerButton(number, name, choices[name], width) for number, name in enumerate(choices, 1)]
        super().__init__(parent, title, label(hit_caption[:90], "guard", font(13)), *self.answers)
        for answer_button, choice in zip(self.answers, choices.values(), strict=True):
            if choice.answer.is_default:
                self.setFocusProxy(answer_button)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text().isdecimal() and 1 <= int(event.text()) <= len(self.answers) and not event.isAutoRepeat():
            self.answers[int(event.text()) - 1].click()
        else:
            super().keyPressEvent(event)
