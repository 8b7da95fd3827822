"""Finds, in a record's source, the words that a reader understood and those that it could not read.

A reader gives runs of the source's words, and not positions, since it may have parsed JSON or removed markup. A run
is found word by word, whatever the case and the punctuation, and a few other words may lie between two of its own.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gritkeeper.exchange.parsing.imported_creature import Unread

# An escape in a JSON string is no word. Letters and digits are separate words, so that `6HP` is found by `6 HP`.
_WORD = re.compile(r"\\(?:[nrt]|u[0-9a-f]{4})|(\d+|[^\W\d_]+)", re.IGNORECASE)
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")
_MAX_GAP = 10  # words, which is enough for the last score of a row of abilities under its heading
_MAX_JOINING_CHARACTERS = 8
_LEADING_WORDS = 6  # these stand for a text that is not found whole
_MIN_TRIES, _STEPS_PER_WORD, _MIN_STEPS = 8, 3, 50_000


class Mark(NamedTuple):
    start: int  # in UTF-16 units, as an editor counts
    end: int
    is_understood: bool


def _words_in(text: str) -> list[re.Match[str]]:
    return [match for match in _WORD.finditer(_TWO_UNITS.sub("  ", text)) if match[1]]


def _run_of(text: str) -> tuple[str, ...]:
    return tuple(match[1].casefold() for match in _words_in(text))


class _Finder:
    """Each run is tried at only so many places, which keeps the time in proportion to the source and the runs."""

    def __init__(self, text: str, wanted_words: int) -> None:
        self.words = _words_in(text)
        self.marked: dict[int, bool] = {}  # whether it is understood, by the index of a word
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        for index, match in enumerate(self.words):
            self._places[match[1].casefold()].append(index)
        self._tries = _MIN_TRIES + (_MIN_STEPS + _STEPS_PER_WORD * len(self.words)) // max(1, wanted_words)
        self._last_found = 0

    def mark(self, run: Sequence[str], is_understood: bool) -> bool:
        """Mark the best place for the run, which is not marked yet and has the fewest gaps. Return if there is any."""
        if not run or any(word not in self._places for word in run):
            return False
        anchor = min(range(len(run)), key=lambda index: len(self._places[run[index]]))
        places = self._places[run[anchor]]
        first = bisect_left(places, self._last_found) if len(places) > self._tries else 0  # runs tend to be in order
        best: tuple[tuple[bool, int], list[int]] | None = None
        for turn in range(first, first + min(self._tries, len(places))):
            if found := self._around(run, anchor, places[turn % len(places)]):
                cost = all(index in self.marked for index in found), found[-1] - found[0] + 1 - len(run)
                if best is None or cost < best[0]:
                    best = cost, found
                if cost == (False, 0):
                    break
        if best:
            self._last_found = best[1][-1]
            for index in best[1]:
                self.marked.setdefault(index, is_understood)
        return best is not None

    def _around(self, run: Sequence[str], anchor: int, place: int) -> list[int]:
        """Return the place of each word of the run if its word `anchor` is at `place`, or nothing."""
        found = [place]
        for word in reversed(run[:anchor]):
            places = self._places[word]
            at = bisect_left(places, found[-1]) - 1
            if at < 0 or found[-1] - places[at] - 1 > _MAX_GAP:
                return []
            found.append(places[at])
        found.reverse()
        for word in run[anchor + 1 :]:
            places = self._places[word]
            at = bisect_right(places, found[-1])
            if at == len(places) or places[at] - found[-1] - 1 > _MAX_GAP:
                return []
            found.append(places[at])
        return found


def _with_sign_and_bracket(text: str, mark: Mark) -> Mark:
    start, end, is_understood = mark
    if start and text[start - 1] in "+-−" and text[start].isdigit():
        start -= 1
    if text[end : end + 1] == ")" and text.count("(", start, end) > text.count(")", start, end):
        end += 1
    return Mark(start, end, is_understood)


def find_marks(text: str, understood: Iterable[str], unread: Iterable[Unread]) -> list[Mark]:
    """Return the marks in order. None overlaps another, and words that were not read are never marked as understood."""
    runs = [_run_of(each) for each in understood]
    unread_runs = [(_run_of(each.what), _run_of(each.text)) for each in unread]
    finder = _Finder(text, sum(map(len, runs)) + sum(len(what) + 2 * len(words) for what, words in unread_runs))
    for what, words in unread_runs:
        for run in (what + words, words, words[:_LEADING_WORDS]):
            if finder.mark(run, is_understood=False):
                break
    for run in runs:
        finder.mark(run, is_understood=True)
    text, marks = _TWO_UNITS.sub("  ", text), list[Mark]()
    for index, is_understood in sorted(finder.marked.items()):
        start, end = finder.words[index].span()
        follows = finder.marked.get(index - 1) is is_understood and start - marks[-1].end <= _MAX_JOINING_CHARACTERS
        if follows and "\n" not in text[marks[-1].end : start]:
            start = marks.pop().start
        marks.append(Mark(start, end, is_understood))
    return [_with_sign_and_bracket(text, mark) for mark in marks]
