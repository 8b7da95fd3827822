"""A phrase that wraps."""

import re

from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gritkeeper.domain.damage.receipt import Phrase, Span
from gritkeeper.ui.widgets.basic import fix_height
from gritkeeper.ui.widgets.painting import SMOOTH, box, phrase_width, write_phrase
from gritkeeper.ui.widgets.theme import COLOUR

_WORD = re.compile(r" *[^ ]+(?: → \d+\S*)?| +")  # 3 → 2 stays on one line


class RichLabel(QWidget):
    """Some change with every hit, and a rich-text label would have its whole page laid out again each time."""

    def __init__(self, phrase: Phrase = (), size: int = 13, boxed: bool = False) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._size, self._pitch = size, size + 5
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
        self._lines, used = [[]], 0
        for word in (Span(text, span.tone) for span in self._phrase for text in _WORD.findall(span.text)):
            if used and used + phrase_width([word], self._size) > self.width() - 2 * self._pad_x:
                word, used = Span(word.text.lstrip(), word.tone), 0
                self._lines.append([])
            self._lines[-1].append(word)
            used += phrase_width([word], self._size)
        fix_height(self, len(self._lines) * self._pitch + 2 * self._pad_y)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(SMOOTH)
            if self._pad_x:
                box(painter, self.rect(), COLOUR["target"], 7)
            for at, line in enumerate(self._lines):
                middle = self._pad_y + at * self._pitch + self._pitch // 2
                write_phrase(painter, self._pad_x, middle, self.width(), line, self._size)
