"""The card that previews a hit's receipt beside its target's row, and short forms of a receipt."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gritkeeper.domain.damage.receipt import LogEvent, LogLine, Phrase, ReceiptStep, Span
from gritkeeper.domain.names import join_nonempty
from gritkeeper.ui.widgets.painting import ANTIALIASING, draw_box, draw_phrase, draw_text, pen, phrase_width, text_width
from gritkeeper.ui.widgets.theme import COLOUR, STRONG

_ROW_HEIGHT, _PADDING, _MAX_WIDTH = 23, 14, 640
_MAX_RECEIPT_TARGETS, _MAX_SUMMARY_TARGETS = 7, 8


class CardRow(NamedTuple):
    heading: str  # a rule, or a combatant's name
    phrase: Phrase
    heading_colour: str = "muted"
    points: str = ""


def note_row(heading: str, text: str) -> CardRow:
    return CardRow(heading, (Span(text, "muted"),))


def brief_result(event: LogEvent, steps: Iterable[ReceiptStep]) -> Phrase:
    """Return the steps' briefs and call-outs in one line. A hit that has none reads "no effect"."""
    spans: list[Span] = []
    for step in steps:
        separator = ", " if spans else ""
        if step.brief:
            spans.append(Span(separator + step.brief))
        if step.call_out:
            spans.append(Span((" " if step.brief else separator) + step.call_out, "alert"))
    return (Span("no effect", "muted"),) if event == "hit" and not spans else tuple(spans)


def result_with_effects(lines: Sequence[LogLine]) -> Phrase:
    """Return in one line the result of a hit on one target, and what followed from it, such as a condition."""
    first, *others = lines
    return with_effects(brief_result(first.event, first.receipt), first, others)


def with_effects(phrase: Phrase, first: LogLine, others: Iterable[LogLine]) -> Phrase:
    """Return the phrase for a hit's line, followed by what the lines after it say."""
    spans = list(phrase)
    for line in others:
        if line.landed and line.event != "reminder":
            text = line.summary if line.who == first.who else f"{line.name}: {line.summary}"
            spans.append(Span(f"; {text}" if spans else text))
    return tuple(spans)


def _step_row(step: ReceiptStep) -> CardRow:
    text = Span(f"{step.text}: " if step.call_out else step.text, "muted" if step.points == 0 else "plain")
    phrase = (text, Span(step.call_out, "alert"), Span("  our ruling" if step.ruling else "", "muted"))
    return CardRow(step.rule, phrase, step.layer or "muted", step.points_text)


def receipt_rows(lines: Sequence[LogLine], targets: Sequence[int], unknown: dict[int, CardRow]) -> list[CardRow]:
    """Return the first target's receipt, and a row each for the next few. `unknown` has rows for those with none."""
    rows = [unknown[targets[0]]] if targets[0] in unknown else []
    for line in (line for line in lines if line.who == targets[0]):
        if line.rolled:
            rows.append(note_row("Rolled", line.rolled))
        rows += [_step_row(step) for step in line.receipt] or [CardRow("And", (Span(line.summary),))]
    paid = (line for line in lines if line.ability and line.who not in targets)
    rows += [_step_row(step) for line in paid for step in line.receipt]
    for who in targets[1:_MAX_RECEIPT_TARGETS]:
        line = next((line for line in lines if line.who == who), LogLine(round=0, summary=""))
        # Steps that change no gauge are left out, so that the end of the row shows on a narrow card.
        steps = [step for step in line.receipt if step.before != step.after] or line.receipt
        result = brief_result(line.event, steps) or (Span(line.summary),)
        rows.append(unknown.get(who) or CardRow(line.name, result, "text"))
    return rows + _overflow_rows(len(targets) - _MAX_RECEIPT_TARGETS)


def rows_per_combatant(lines: Sequence[LogLine]) -> list[CardRow]:
    """Return a row for each run of lines about one combatant. Past the first few, the rest are only counted."""
    groups = [list(group) for _, group in groupby(lines, lambda line: line.who)]
    no_change = (Span("no change", "muted"),)
    rows = [CardRow(group[0].name, result_with_effects(group) or no_change, "text") for group in groups]
    return rows[:_MAX_SUMMARY_TARGETS] + _overflow_rows(len(rows) - _MAX_SUMMARY_TARGETS)


def _overflow_rows(count: int) -> list[CardRow]:
    return [CardRow(f"and {count} more", ())] if count > 0 else []


class ReceiptCard(QWidget):
    def __init__(self, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.title = ""
        self._rows: list[CardRow] = []
        self._heading_width = self._points_width = 0
        self.hide()

    def fill(self, title: str, rows: list[CardRow]) -> None:
        self.title, self._rows = title, rows
        self._heading_width = min(130, max(text_width(row.heading) for row in rows)) + _PADDING
        points_width = max(text_width(row.points, 14, STRONG) for row in rows)
        self._points_width = points_width + _PADDING if points_width else 0
        self.setAccessibleName(self.text())
        self.update()

    def text(self) -> str:
        rows = ((row.heading, row.points, "".join(span.text for span in row.phrase)) for row in self._rows)
        return "\n".join([self.title, *(join_nonempty(" ", *cells) for cells in rows)])

    def sizeHint(self) -> QSize:
        widest_phrase = max((phrase_width(row.phrase, 14) for row in self._rows), default=0)
        width = max(self._heading_width + self._points_width + widest_phrase, text_width(self.title, 14, STRONG))
        return QSize(min(_MAX_WIDTH, width + 2 * _PADDING + 2), (len(self._rows) + 1) * _ROW_HEIGHT + 18)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(ANTIALIASING)
            draw_box(painter, self.rect(), COLOUR["deep"], 9, pen("guard"))
            points_x, right, middle = _PADDING + self._heading_width, self.width() - _PADDING, 9 + _ROW_HEIGHT // 2
            draw_text(painter, _PADDING, middle, right, self.title, weight=STRONG)
            for row in self._rows:
                middle += _ROW_HEIGHT
                draw_text(painter, _PADDING, middle, points_x - 10, row.heading, row.heading_colour)
                draw_text(painter, points_x, middle, right, row.points, weight=STRONG)
                draw_phrase(painter, points_x + self._points_width, middle, right, row.phrase, 14)
