"""Finds the bold and italic in a trait's text. No other markup is read, and a mark with no partner stays as text."""

import re
from itertools import accumulate
from typing import NamedTuple

_MARK = re.compile(r"\*+|_+|\n")
_MAX_MARK_LENGTH = 3
# Chinese, Japanese and Thai have no spaces between words, so a mark may touch their letters.
_WORD_CHARACTER = re.compile(r"[^\W_\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]")


class Run(NamedTuple):
    text: str
    bold: bool = False
    italic: bool = False


def _can_open(before: str, after: str) -> bool:
    """A mark that follows a word, a number or a bracket is part of it, or multiplies it: `(1d6)*2`."""
    return not (after.isspace() or _WORD_CHARACTER.match(before) or before in ")]%")


def _can_close(before: str, after: str) -> bool:
    """A mark between two operands multiplies them. One that follows a label still closes it: `*Hit:*5`."""
    is_before_operand = bool(_WORD_CHARACTER.match(after)) or after == "("
    return not before.isspace() and (before in ":." or not is_before_operand)


def _pairs(text: str) -> list[tuple[int, int, int]]:
    """Return where each pair of marks opens and closes, and their length, which is 1 for italic and 2 for bold."""
    pairs, unclosed = [], dict[str, list[tuple[int, int]]]()  # the start and end of the open marks, by their character
    for match in _MARK.finditer(text):
        (start, end), character = match.span(), match[0][0]
        if character == "\n":
            unclosed.clear()
        if character == "\n" or end - start > _MAX_MARK_LENGTH:
            continue
        before, after, open_marks = text[start - 1 : start] or " ", text[end : end + 1] or " ", unclosed.get(character)
        while open_marks and start < end and _can_close(before, after):
            open_start, open_end = open_marks.pop()
            length = min(2, open_end - open_start, end - start)
            pairs.append((open_end - length, start, length))
            start += length
            if open_end - length > open_start:
                open_marks.append((open_start, open_end - length))
        if start == match.start() and _can_open(before, after):
            unclosed.setdefault(character, []).append((start, end))
    return pairs


def emphasised_runs(text: str) -> list[Run]:
    """Split the text where its style changes. It reads `*italic*`, `**bold**` and `***both***`, and `_` as `*`."""
    # Each mark, as its start, its length and its change to the depth of its style.
    marks = sorted(mark for start, end, length in _pairs(text) for mark in ((start, length, 1), (end, length, -1)))
    bold = accumulate((change * (length == 2) for _, length, change in marks), initial=0)
    italic = accumulate((change * (length == 1) for _, length, change in marks), initial=0)
    starts, ends = [0, *(start + length for start, length, _ in marks)], [*(mark[0] for mark in marks), len(text)]
    return [
        Run(text[start:end], bold_depth > 0, italic_depth > 0)
        for start, end, bold_depth, italic_depth in zip(starts, ends, bold, italic, strict=True)
        if start < end
    ]


def without_marks(text: str) -> str:
    return "".join(run.text for run in emphasised_runs(text))
