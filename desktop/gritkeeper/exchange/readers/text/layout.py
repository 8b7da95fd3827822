"""Undoes what a page's layout does to a statblock: it puts values below their labels, and wraps lines."""

import re
from collections.abc import Iterator, Sequence

from gritkeeper.exchange.fields.line_labels import LineLabels
from gritkeeper.exchange.fields.stat_line import split_fields
from gritkeeper.exchange.fields.type_line import read_type_line
from gritkeeper.exchange.readers.text.items import section_named
from gritkeeper.exchange.readers.text.lines import Line
from gritkeeper.exchange.readers.text.scores import is_score_line

_NARROWEST, _WIDEST = 25, 160  # of a column of wrapped text, in characters
_NEARBY_LINES, _FULL = 5, 0.8  # letters differ in width, so a full line may be this much shorter than the longest
_BROKEN_NAME = re.compile(r"[^.:()]+\([^().]*")  # `Change Shape (Recharges after a`


def with_wraps_marked(lines: Sequence[Line]) -> Iterator[Line]:
    """Mark each line whose first word would not have fitted on the line above."""
    lengths = [len(line.text) for line in lines]
    for index, line in enumerate(lines):
        if index and not line.starts_paragraph and _NARROWEST <= lengths[index - 1] <= _WIDEST:
            nearby = lengths[max(0, index - _NEARBY_LINES) : index + _NEARBY_LINES]
            width = max(length for length in nearby if length <= _WIDEST)
            line = line._replace(is_wrapped=lengths[index - 1] + len(line.text.partition(" ")[0]) >= _FULL * width)
        yield line


def with_pairs_joined(lines: Sequence[Line], labels: LineLabels) -> Iterator[Line]:
    """Put each value beside its label, and join a name that is broken inside its brackets."""
    index = 0
    while index < len(lines):
        line, index = lines[index], index + 1
        below = lines[index] if index < len(lines) and not (line.level or lines[index].level) else None
        cells = [cell.strip().rstrip(":") for cell in line.text.split("|")]
        has_label = bool(labels.meaning(cells[0])) and not is_score_line(line.text, is_first=True)
        if has_label and below and _holds_values(cells, line, below, labels):
            pairs = (f"{label}: {cell.strip()}" for label, cell in zip(cells, below.text.split("|"), strict=True))
            line, index = line._replace(text=" | ".join(pairs), lead="", last=below.number), index + 1
        elif has_label and len(cells) == 2:
            line = line._replace(text=f"{cells[0]}: {cells[1]}")
        elif below and not below.starts_paragraph and ")" in below.text and _BROKEN_NAME.fullmatch(line.text):
            line, index = line._replace(text=f"{line.text} {below.text}", last=below.number), index + 1
        yield line


def _holds_values(cells: Sequence[str], line: Line, below: Line, labels: LineLabels) -> bool:
    """Return whether the line is all labels, and the one below has a value for each."""
    if len(cells) != below.text.count("|") + 1 or not all(map(labels.meaning, cells)):
        return False
    if len(cells) > 1:
        return True
    is_the_end_of_a_sentence = line.is_wrapped and (line.text[0].islower() or line.text.endswith("."))
    first = split_fields(below.text, labels)[:1]
    is_a_field = labels.meaning(below.text.rstrip(":")) or any(
        field.is_core or ":" in field.text for field in first if field.label
    )
    return not (is_the_end_of_a_sentence or is_a_field or section_named(line.text) or read_type_line(below.text))
