"""Describes a text by how it differs from a similar one, which is called its base.

A *delta* is a JSON list of steps, which read the base from its start:

    12       copies the next 12 characters of the base
    "fire"   writes this text, and passes over as many characters of the base
    [-3]     moves 3 characters back in the base, or forward if the number is positive

The rest of the base is then copied. So `[]` changes nothing, and `[5,"8"]` turns "HITS 9 of 12" into "HITS 8 of 12".

difflib is no use here: its time is quadratic in a text as repetitive as a list of conditions.
"""

import re
from collections.abc import Iterator
from itertools import accumulate, compress, count, islice, pairwise
from operator import ne

from pydantic_core import from_json, to_json

NO_DIFFERENCE = "[]"
_WORD = re.compile(r"\W*\w+|\W+")
_KEY_WORDS = 3  # this many words in a row are looked up to find a part that has moved
_MAX_OVERTYPED = 40  # if more characters than this differ in texts of one length, a part may have moved
_MAX_GAP = 5  # two differences this close are shorter as one
_Steps = list[int | str | list[int]]
_Match = tuple[int, int, int]  # a start in the base, a start in the text, and a length


def apply_delta(base: str, delta: str) -> str:
    """Return the text. A damaged delta raises ValueError or TypeError, or gives a wrong text."""
    if delta == NO_DIFFERENCE:
        return base
    parts, position = [], 0
    for step in from_json(delta):
        if isinstance(step, int):
            parts.append(base[position : position + step])
            position += step
        elif isinstance(step, str):
            parts.append(step)
            position += len(step)
        else:
            [distance] = step
            position += distance
    parts.append(base[position:])
    return "".join(parts)


def make_delta(base: str, text: str) -> str:
    """Return the delta that turns the base into the text. Its time is in proportion to their lengths."""
    if text == base:
        return NO_DIFFERENCE
    return to_json(_overtyping_steps(base, text) or _matching_steps(base, text)).decode()


def _overtyping_steps(base: str, text: str) -> _Steps:
    """Return no steps unless the texts differ in only a few characters, as most do. This is the quicker way."""
    if len(base) != len(text):
        return []
    differing = list(islice(compress(count(), map(ne, base, text)), _MAX_OVERTYPED + 1))
    if len(differing) > _MAX_OVERTYPED:
        return []
    steps: _Steps = []
    for previous, position in pairwise((-1, *differing)):
        if steps and position - previous <= _MAX_GAP:
            steps[-1] = f"{steps[-1]}{text[previous + 1 : position + 1]}"
        else:
            steps += position - previous - 1, text[position]
    return steps


def _matching_steps(base: str, text: str) -> _Steps:
    start = _common_start(base, text)
    end = _common_start(base[start:][::-1], text[start:][::-1])
    base_end, text_end = len(base) - end, len(text) - end
    steps: _Steps = []
    position, written, to_copy = start, start, start  # `to_copy` waits, since the next match may lengthen it
    for in_base, in_text, length in (*_matches(base[:base_end], text[:text_end], start), (base_end, text_end, end)):
        if new := text[written:in_text]:
            same = _common_start(base[position : position + len(new)], new)  # as in two numbers that begin alike
            position, to_copy, new = position + same, to_copy + same, new[same:]
        if to_copy and (new or position != in_base):
            steps.append(to_copy)
            to_copy = 0
        if new:
            steps.append(new)
            position += len(new)
        if position != in_base:
            steps.append([in_base - position])
        position, written, to_copy = in_base + length, in_text + length, to_copy + length
    return steps


def _common_start(one: str, other: str) -> int:
    """Return the length of the start that the two share."""
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        if one.startswith(other[low:middle], low):
            low = middle
        else:
            high = middle - 1
    return low


def _matches(base: str, text: str, start: int) -> Iterator[_Match]:
    """Yield, in the text's order, the runs of whole words from `start` on that it can copy from the base."""
    if start in (len(base), len(text)):
        return
    old, new = _WORD.findall(base, start), _WORD.findall(text, start)
    old_starts, new_starts = (list(accumulate(map(len, words), initial=start)) for words in (old, new))
    keys = list(zip(*(old[offset:] for offset in range(_KEY_WORDS)), strict=False))
    first_index = dict(zip(reversed(keys), reversed(range(len(keys))), strict=True))
    at_old = at_new = 0
    while at_new < len(new):
        length = _run_length(old, at_old, new, at_new)
        if not length:  # either this word takes the place of the base's, or a part that has moved starts here
            length = _run_length(old, at_old + 1, new, at_new + 1)
            moved_from = first_index.get(tuple(new[at_new : at_new + _KEY_WORDS]), len(old))
            moved_length = _run_length(old, moved_from, new, at_new)
            if moved_length > length + _KEY_WORDS:
                at_old, length = moved_from, moved_length
            else:
                at_old, at_new = at_old + 1, at_new + 1
        if length:
            yield old_starts[at_old], new_starts[at_new], new_starts[at_new + length] - new_starts[at_new]
            at_old, at_new = at_old + length, at_new + length


def _run_length(old: list[str], at_old: int, new: list[str], at_new: int) -> int:
    most = min(len(old) - at_old, len(new) - at_new)
    for length in range(most):
        if old[at_old + length] != new[at_new + length]:
            return length
    return max(0, most)
