"""Line edits that complete what the GM types."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit


class CompletingLineEdit(QLineEdit):
    """Completes its whole text from a fixed list."""

    def __init__(self, suggestions: Sequence[str]) -> None:
        super().__init__()
        completer = QCompleter(list(suggestions), self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        completer.setCompletionMode(QCompleter.CompletionMode.InlineCompletion)
        self.setCompleter(completer)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # One Enter takes the suggestion and confirms the dialog; Qt would want one for each.
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.deselect()
        super().keyPressEvent(event)


class ClauseLineEdit(QLineEdit):
    """Completes the text after the last comma, from suggestions that it asks for at each key.

    Typing one of the characters in `accepted_by` takes the suggestion, unless the suggestion goes on with it.
    """

    def __init__(self, suggestions: Callable[[], Iterable[str]], accepted_by: str = ",") -> None:
        super().__init__()
        self._suggestions, self._accepted_by = suggestions, accepted_by
        self._offered = ""  # the selected end of a suggestion

    def keyPressEvent(self, event: QKeyEvent) -> None:
        typed, offered, self._offered = event.text(), self._offered, ""
        is_character = bool(typed) and typed.isprintable()
        is_on_offer = bool(offered) and offered == self.selectedText()
        if is_on_offer and is_character and typed in self._accepted_by and not offered.startswith(typed):
            self.end(False)
        super().keyPressEvent(event)
        if is_character and not self.hasSelectedText() and self.cursorPosition() == len(self.text()):
            self._complete()

    def _complete(self) -> None:
        text = self.text()
        clause = text.rpartition(",")[2].lstrip()
        matches = [each for each in self._suggestions() if clause and each.lower().startswith(clause.lower())]
        if matches and (rest := min(matches, key=len)[len(clause) :]):
            self.insert(rest)
            self.setSelection(len(text), len(self.text()))
            self._offered = rest
