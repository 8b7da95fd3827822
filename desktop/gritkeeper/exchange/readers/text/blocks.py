"""Groups the items of a text into statblocks. Each has stats, and starts at the name above them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gritkeeper.exchange.fields.line_labels import LineLabels
from gritkeeper.exchange.readers.text.items import Item

_MAX_TITLE_DISTANCE = 4  # in items, above a type line
RANK_AFTER_NAME = re.compile(r"(?P<name>.+?)[ ,|]+\(?(?P<rank>(?:CR|Creature|CREATURE|Level|Hazard) [-–]?[\d/]+)\)?")


class Block(NamedTuple):
    items: Sequence[Item]
    is_statblock: bool = True  # or else it is the text between two

    @property
    def name(self) -> str:
        """The name as it is written, with any remark after it, or ""."""
        first = self.items[0]
        labelled = (each.cell for item in self.items for each in item.fields if each.meaning == "name")
        written = first.text if first.kind == "title" else first.name if first.kind == "fields" else ""
        return next(labelled, "") or written.rstrip(":")


def split_blocks(items: Sequence[Item], labels: LineLabels) -> Iterator[Block]:
    starts, position = list(_starts(items, labels)), 0
    for start, limit in zip(starts, (*starts[1:], len(items)), strict=False):
        if position < start:
            yield Block(items[position:start], is_statblock=False)
        position = _end(items, start, limit)
        yield Block(items[start:position])
    if position < len(items):
        yield Block(items[position:], is_statblock=False)


def _starts(items: Sequence[Item], labels: LineLabels) -> Iterator[int]:
    """A statblock starts where a stat comes for the second time, if a name stands between the two."""
    seen: set[str] = set()  # the stats that the present statblock has
    after_stats = 0
    for index, item in enumerate(items):
        meanings = {
            "health" if labels.is_health(each.meaning) else each.meaning for each in item.fields if each.is_core
        }
        if not meanings:
            continue
        is_repeat, has_health = not seen.isdisjoint(meanings), not seen.isdisjoint(("health", "hit_dice"))
        if item.name or any(each.meaning == "name" for each in item.fields):
            start = index if is_repeat or has_health or not seen else None
        elif not seen:
            start = _title_index(items, after_stats, index)
            start = _first_field(items, index) if start is None else start
        else:
            start = _title_index(items, after_stats, index) if is_repeat or has_health else None
            if start is not None and not (is_repeat or _is_plainly_a_name(items, start, meanings)):
                start = None
        if start is not None:
            seen = set()
            yield start
        seen, after_stats = seen | meanings, index + 1


def _is_marked(title: Item) -> bool:
    return bool(title.line.level or title.fields or RANK_AFTER_NAME.fullmatch(title.text))


def _is_plainly_a_name(items: Sequence[Item], index: int, meanings: set[str]) -> bool:
    """After a statblock with no AC, a name with an AC below it starts another."""
    return "armor_class" in meanings and (_is_marked(items[index]) or items[index + 1].kind == "type")


def _title_index(items: Sequence[Item], start: int, end: int) -> int | None:
    """Return which of the items before `end` names the statblock whose stats start there."""
    if not (titles := [index for index in range(start, end) if items[index].kind == "title"]):
        return None
    last, marked = titles[-1], [index for index in titles if _is_marked(items[index])]
    type_line = max((index for index in range(titles[0], end) if items[index].kind == "type"), default=-1)
    near = [index for index in titles if type_line - _MAX_TITLE_DISTANCE <= index < type_line]
    if near and (last < type_line or not items[last].line.level):
        return ([index for index in near if _is_marked(items[index])] or near)[-1]
    if last in marked[-1:] or items[last].line.lead:
        return last
    # A plain line under a heading, or under the first line of a paragraph, is a subtitle.
    if marked and all(each.kind == "title" for each in items[marked[-1] : last]) and last - marked[-1] == 1:
        return marked[-1] if not items[last].line.starts_paragraph or items[last].text[0].islower() else last
    is_second = (
        last - 1 in titles[-2:] and items[last - 1].line.starts_paragraph and not items[last].line.starts_paragraph
    )
    return last - 1 if is_second else last


def _first_field(items: Sequence[Item], index: int) -> int:
    while index and items[index - 1].kind in ("fields", "type"):
        index -= 1
    return index


def _end(items: Sequence[Item], start: int, limit: int) -> int:
    """A heading as high as the name ends a statblock. So does a new paragraph of text after one on a single line."""
    first, has_stats = items[start], False
    is_one_line = first.kind == "fields" and bool(first.name)
    for index in range(start, limit):
        item = items[index]
        is_higher = item.kind == "title" and 0 < item.line.level <= (first.line.level or 6)
        is_apart = item.kind in ("text", "title") and item.line.starts_paragraph and not item.line.is_bullet
        if has_stats and (is_higher or (is_one_line and is_apart)):
            return index
        has_stats = has_stats or any(each.is_core for each in item.fields)
    return limit
