"""Small questions at a row, for a hit that needs one more thing before it can land."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from gritkeeper.domain.damage.receipt import Phrase
from gritkeeper.domain.ruleset.prompts import Answer
from gritkeeper.ui.widgets.basic import Item, button, hbox, label, vbox
from gritkeeper.ui.widgets.painting import phrase_width, text_width, write, write_phrase
from gritkeeper.ui.widgets.theme import STRONG, font


class Prompt(QFrame):
    cancelled = Signal()
    reshaped = Signal()

    def __init__(self, parent: QWidget, title: str, *body: Item) -> None:
        super().__init__(parent)
        self.setObjectName("prompt")
        self.setAccessibleName(title)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.title = label(title, face=font(14, STRONG), wrap=len(title) > 60)
        close = button("Esc", self.cancelled.emit, "link", "Cancel the hit")
        self.setLayout(vbox(hbox(self.title, None, close), *body, gap=5, margins=(12, 10)))

    def event(self, event: QEvent) -> bool:
        # Digits and letters are commands of the screen's, but not while a question is open.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            is_function = Qt.Key.Key_F1 <= event.key() <= Qt.Key.Key_F35
            event.setAccepted(not (is_function or event.modifiers() & Qt.KeyboardModifier.ControlModifier))
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.cancelled.emit()
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.focusNextPrevChild(event.key() == Qt.Key.Key_Down)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not event.isAutoRepeat():
            focused = self.focusWidget()
            focused.click() if isinstance(focused, QPushButton) else self.enter()

    def take_over(self, old: "Prompt", typing: QWidget | None, replaces: bool) -> None:
        """What was typed in the old one, where the keys were, and whether the next would replace that field."""

    def enter(self) -> None:
        """Enter was pressed, and not on a button."""

    def stops(self) -> list[QWidget]:
        return [*self.findChildren(_Answer)]

    def focusNextPrevChild(self, forward: bool) -> bool:
        """The keys stay in the prompt until it is answered or cancelled."""
        stops = [each for each in self.stops() if each.isVisible() and each.isEnabled()]
        at = stops.index(focused) if (focused := self.focusWidget()) in stops else -forward
        stops[(at + (1 if forward else -1)) % len(stops)].setFocus(Qt.FocusReason.TabFocusReason)
        return True


class _Answer(QPushButton):
    def __init__(self, key: int, name: str, result: Phrase, name_width: int) -> None:
        super().__init__()
        self._key, self._name, self.result, self._indent = key, name, result, 46 + name_width
        self.setAccessibleName(f"{key}: {name}: {''.join(span.text for span in result)}")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumSize(min(640, self._indent + phrase_width(result, 13) + 14), 32)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setOpacity(1 if self.isEnabled() else 0.5)
            middle, right = self.height() // 2, self.width() - 8
            write(painter, 12, middle, right, str(self._key), "guard", weight=STRONG)
            write(painter, 32, middle, right, self._name, weight=STRONG)
            write_phrase(painter, self._indent, middle, right, self.result, 13)


class ChoicePrompt(Prompt):
    """Each answer shows what it would do. Where the dice at the table decide, none is ready for Enter."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        hit: str,
        results: Mapping[str, tuple[Answer, Phrase]],
        then: Callable[[str], None],
    ) -> None:
        width = max(text_width(name, 14, STRONG) for name in results)
        buttons = [_Answer(key, name, result, width) for key, (name, (_, result)) in enumerate(results.items(), 1)]
        super().__init__(parent, title, label(hit[:90], "guard", font(13)), *buttons)
        self.answers = buttons
        for made, (name, (answer, _)) in zip(buttons, results.items(), strict=True):
            made.clicked.connect(lambda _checked=False, name=name: then(name))
            made.setEnabled(answer.allowed)
            if answer.is_default:
                self.setFocusProxy(made)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text().isdecimal() and 1 <= int(event.text()) <= len(self.answers) and not event.isAutoRepeat():
            self.answers[int(event.text()) - 1].click()
        else:
            super().keyPressEvent(event)
