"""The inspector's sentence on what the next hit needs to do."""

import re

from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from gritkeeper.domain.receipt import Phrase, Span
from gritkeeper.ui.fight.paint import SMOOTH, box, phrase_width, write_phrase
from gritkeeper.ui.theme import COLOUR

_LINE, _PAD_X, _PAD_Y = 18, 12, 9


class Outlook(QWidget):
    """It changes with every hit, and a rich-text label would lay the whole inspector out again each time."""

    def __init__(self) -> None:
        super().__init__()
        self._phrase: Phrase = ()
        self._lines: list[list[Span]] = []

    def fill(self, phrase: Phrase) -> None:
        if phrase != self._phrase:
            self._phrase = phrase
            self.setAccessibleName("".join(span.text for span in phrase))
            self._wrap()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._wrap()

    def _wrap(self) -> None:
        self._lines, used = [[]], 0
        for word in (Span(text, span.tone) for span in self._phrase for text in re.findall(r"\s*\S+|\s+", span.text)):
            if used and used + phrase_width([word], 14) > self.width() - 2 * _PAD_X:
                word, used = Span(word.text.lstrip(), word.tone), 0
                self._lines.append([])
            self._lines[-1].append(word)
            used += phrase_width([word], 14)
        self.setFixedHeight(len(self._lines) * _LINE + 2 * _PAD_Y)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(SMOOTH)
            box(painter, self.rect(), COLOUR["target"], 7)
            for at, line in enumerate(self._lines):
                write_phrase(painter, _PAD_X, _PAD_Y + at * _LINE + _LINE // 2, self.width(), line, 14)
