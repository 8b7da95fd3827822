"""The receipt that floats beside a row while a hit is in hand."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gritkeeper.domain.damage.receipt import LogLine, Phrase, ReceiptStep, Span
from gritkeeper.domain.values import copy_with
from gritkeeper.ui.widgets.painting import SMOOTH, box, pen, phrase_width, text_width, write, write_phrase
from gritkeeper.ui.widgets.theme import COLOUR, STRONG

_LINE, _PAD, _WIDEST, _MAX_OTHERS = 23, 14, 640, 6


class Item(NamedTuple):
    rule: str
    colour: str
    points: str
    phrase: Phrase


def in_brief(line: LogLine) -> Phrase:
    spans: list[Span] = []
    for step in line.receipt:
        if step.brief:
            spans.append(Span(", " * bool(spans) + step.brief))
        if step.call_out:
            spans.append(Span((" " if step.brief else ", " * bool(spans)) + step.call_out, "alert"))
    return tuple(spans) or ((Span("no effect", "muted"),) if line.event == "hit" else ())


def in_sum(lines: Sequence[LogLine]) -> Phrase:
    """A hit on one target, and the conditions that came of it."""
    first, *others = lines
    after = (Span(f"; {f'{line.name}: ' * (line.who != first.who)}{line.summary}") for line in others if line.landed)
    spans = [*(brief := in_brief(first)), *after]
    return tuple(spans if brief or not spans else [Span(spans[0].text[2:]), *spans[1:]])


def _item(step: ReceiptStep) -> Item:
    phrase = [Span(step.text + ": " * bool(step.call_out), "muted" if step.points == 0 else "plain")]
    phrase += [Span(step.call_out, "alert"), Span("  our ruling" * step.ruling, "muted")]
    return Item(step.rule, step.layer or "muted", step.points_text, tuple(phrase))


def items_for(lines: Sequence[LogLine], targets: Sequence[int], unknown: dict[int, Item]) -> list[Item]:
    """The first target's receipt in full, and a line for each other. `unknown` stands in where a prompt must come."""
    items = [unknown[targets[0]]] if targets[0] in unknown else []
    for line in (line for line in lines if line.who == targets[0]):
        items += [Item("Rolled", "muted", "", (Span(line.rolled, "muted"),))] * bool(line.rolled)
        items += map(_item, line.receipt) if line.receipt else [Item("And", "muted", "", (Span(line.summary),))]
    for who in targets[1 : 1 + _MAX_OTHERS]:
        line = next((line for line in lines if line.who == who), None) or LogLine(round=0, summary="")
        # Only what moves, so that the end of the line is seen however narrow the card.
        moves = tuple(step for step in line.receipt if step.before != step.after)
        line = copy_with(line, receipt=moves or line.receipt)
        items.append(unknown.get(who) or Item(line.name, "text", "", in_brief(line) or (Span(line.summary),)))
    if (more := len(targets) - 1 - _MAX_OTHERS) > 0:
        items.append(Item(f"and {more} more", "muted", "", ()))
    return items


def one_for_each(lines: Sequence[LogLine]) -> list[Item]:
    each = [list(theirs) for _, theirs in groupby(lines, lambda line: line.who)]
    items = [Item(theirs[0].name, "text", "", in_sum(theirs) or (Span("no change", "muted"),)) for theirs in each]
    more = len(items) - _MAX_OTHERS - 2
    return items if more <= 0 else [*items[: _MAX_OTHERS + 2], Item(f"and {more} more", "muted", "", ())]


class ReceiptCard(QWidget):
    def __init__(self, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.title = ""
        self.items: list[Item] = []
        self._rule_width = self._points_width = 0
        self.hide()

    def fill(self, title: str, items: list[Item]) -> None:
        self.title, self.items = title, items
        self._rule_width = min(130, max(text_width(item.rule) for item in items)) + 14
        self._points_width = max(text_width(item.points, 14, STRONG) for item in items)
        self._points_width += 14 * bool(self._points_width)
        self.setAccessibleName(self.text())
        self.update()

    def text(self) -> str:
        rows = (" ".join(filter(None, (i.rule, i.points, "".join(s.text for s in i.phrase)))) for i in self.items)
        return "\n".join([self.title, *rows])

    def sizeHint(self) -> QSize:
        body = self._rule_width + self._points_width + max((phrase_width(i.phrase, 14) for i in self.items), default=0)
        width = max(body, text_width(self.title, 14, STRONG)) + 2 * _PAD + 2
        return QSize(min(_WIDEST, width), (len(self.items) + 1) * _LINE + 18)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(SMOOTH)
            box(painter, self.rect(), COLOUR["deep"], 9, pen("guard"))
            right, middle = self.width() - _PAD, 9 + _LINE // 2
            write(painter, _PAD, middle, right, self.title, weight=STRONG)
            for item in self.items:
                middle += _LINE
                x = _PAD + self._rule_width
                write(painter, _PAD, middle, x - 10, item.rule, item.colour)
                write(painter, x, middle, right, item.points, weight=STRONG)
                write_phrase(painter, x + self._points_width, middle, right, item.phrase, 14)
