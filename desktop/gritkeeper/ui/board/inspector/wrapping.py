"""Breaks a phrase into lines, for the cards and the rows that paint their own text."""

from gritkeeper.domain.damage.receipt import Phrase, Span
from gritkeeper.ui.widgets.painting import phrase_width

SEPARATOR = " · "


def wrap_phrase(phrase: Phrase, size: int, width: int, first_width: int | None = None) -> list[list[Span]]:
    """Return the lines. A span is kept whole if a line can hold it, and a separator at a break is dropped."""
    lines: list[list[Span]] = [[]]
    room = width if first_width is None else first_width
    for span in phrase:
        is_whole = phrase_width([span], size) <= width
        first, *others = span.text.split(" ")
        pieces = [span.text] if is_whole else [first, *(f" {word}" for word in others)]
        for piece in (Span(text, span.tone) for text in pieces if text):
            if phrase_width([piece], size) > room and room < width:
                if lines[-1] and lines[-1][-1].text == SEPARATOR:
                    lines[-1].pop()
                lines.append([])
                room = width
            if not lines[-1]:
                if piece.text == SEPARATOR:
                    continue
                piece = Span(piece.text.lstrip(), piece.tone)
            lines[-1].append(piece)
            room -= phrase_width([piece], size)
    return lines


def separated(*spans: Span) -> Phrase:
    """Return those of the spans that have text, with a dot between each two."""
    return tuple(each for span in spans if span.text for each in (Span(SEPARATOR, "muted"), span))[1:]
