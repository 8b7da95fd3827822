"""A label that wraps text in mixed colours and weights."""

import re

from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gritkeeper.domain.damage.receipt import Phrase, Span
from gritkeeper.ui.widgets.layouts import fix_height
from gritkeeper.ui.widgets.painting import ANTIALIASING, draw_box, draw_phrase, phrase_width
from gritkeeper.ui.widgets.theme import COLOUR

_WORD = re.compile(r"\n| *[^ \n]+(?: → \d+\S*)?| +")  # "3 → 2" counts as one word, so it stays on one line


class RichLabel(QWidget):
    """Paints its own text. Some labels change with every hit, and a rich-text QLabel would redo its page's layout."""

    def __init__(self, phrase: Phrase = (), size: int = 13, boxed: bool = False) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._size, self._line_height = size, size + 5
        self._pad_x, self._pad_y = (12, 9) if boxed else (0, 0)
        self._phrase: Phrase = ()
        self._lines: list[list[Span]] = []
        self.fill(phrase)

    def fill(self, phrase: Phrase) -> None:
        if phrase != self._phrase:
            self._phrase = phrase
            self.setAccessibleName("".join(span.text for span in phrase))
            self._wrap()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._wrap()

    def _wrap(self) -> None:
        self._lines, line_width = [[]], 0
        for word in (Span(text, span.tone) for span in self._phrase for text in _WORD.findall(span.text)):
            if word.text == "\n":
                self._lines.append([])
                line_width = 0
                continue
            if line_width and line_width + phrase_width([word], self._size) > self.width() - 2 * self._pad_x:
                if word.text[0] in ",.:;)" and len(self._lines[-1]) > 1:  # it stays with the word before it
                    text, tone = self._lines[-1].pop()
                    self._lines.append([Span(text.lstrip(), tone)])
                else:
                    word = Span(word.text.lstrip(), word.tone)
                    self._lines.append([])
                line_width = phrase_width(self._lines[-1], self._size)
            self._lines[-1].append(word)
            line_width += phrase_width([word], self._size)
        fix_height(self, len(self._lines) * self._line_height + 2 * self._pad_y)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(ANTIALIASING)
            if self._pad_x:
                draw_box(painter, self.rect(), COLOUR["target"], 7)
            for number, line in enumerate(self._lines):
                middle = self._pad_y + number * self._line_height + self._line_height // 2
                draw_phrase(painter, self._pad_x, middle, self.width(), line, self._size)
