"""Finds unknown damage types and misspelled conditions in a form's fields, and asks the GM about them."""

from collections.abc import Iterable

from PySide6.QtWidgets import QLineEdit

from gritkeeper.domain.damage.hit import NONMAGICAL_PREFIX, replace_word
from gritkeeper.ui.forms.vocabulary import (
    CONTENT_PROPERTY,
    UnknownWordPrompt,
    Vocabulary,
    damage_types_in,
)


class WordCheck(UnknownWordPrompt):
    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__(vocabulary)
        self._accepted_spellings: set[str] = set()
        self.asked_line: QLineEdit | None = None  # the field whose word it is asking about

    def check(self, lines: Iterable[QLineEdit]) -> list[QLineEdit]:
        """Return the fields that have such a word, and ask about the first."""
        found = []
        for line in lines:
            unknown_types = self._vocabulary.unknown_types_in(line)
            condition = line.text().strip() if line.property(CONTENT_PROPERTY) == "conditions" else ""
            may_be_typo = condition and condition not in self._accepted_spellings
            suggestion = self._vocabulary.likely_condition(condition) if may_be_typo else None
            if not (unknown_types or suggestion):
                continue
            found.append(line)
            if self.asked_line is None:
                self.asked_line = line
                if suggestion:
                    self.ask_about_condition(condition, suggestion)
                else:
                    self.ask(unknown_types[0])
                self.show()
        return found

    def respell(self, lines: Iterable[QLineEdit], word: str, spelling: str) -> None:
        self._accepted_spellings.add(spelling)
        for line in lines:
            if line.property(CONTENT_PROPERTY) == "conditions" and line.text().strip() == word:
                line.setText(spelling)
            for prefix in ("", NONMAGICAL_PREFIX):
                if prefix + word in damage_types_in(line):
                    line.setText(replace_word(line.text(), prefix + word, prefix + spelling))

    def dismiss(self) -> None:
        self.hide()
        self.asked_line = None
