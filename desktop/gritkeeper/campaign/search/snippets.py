"""Cuts the part of a text that a result shows, and marks the matches in it."""

import re
from typing import NamedTuple

from gritkeeper.storage.search.terms import TermFinder

_MAX_LENGTH = 200
_MAX_UNCUT_LEAD, _LEAD = 48, 24  # characters before the first match
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f]+")


class Snippet(NamedTuple):
    text: str
    marks: tuple[range, ...] = ()

    def after(self, prefix: str) -> "Snippet":
        shifted = (range(mark.start + len(prefix), mark.stop + len(prefix)) for mark in self.marks)
        return Snippet(prefix + self.text, tuple(shifted))


def unmarked(text: str) -> Snippet:
    return Snippet(_BLANKS.sub(" ", text[:_MAX_LENGTH]).strip())


def snippet_of(text: str, finder: TermFinder) -> Snippet:
    """Return the text on one line, from shortly before its first match."""
    text = _BLANKS.sub(" ", text).strip()
    marks, start = finder.ranges_in(text, _MAX_LENGTH), 0
    if marks and marks[0].start > _MAX_UNCUT_LEAD:
        earliest = marks[0].start - _LEAD
        start = text.find(" ", earliest, marks[0].start) + 1 or earliest
    stop = start + _MAX_LENGTH
    kept = tuple(range(mark.start - start, min(mark.stop, stop) - start) for mark in marks if mark.start < stop)
    return Snippet(text[start:stop] + ("…" if stop < len(text) else ""), kept).after("…" if start else "")
