"""Groups the items of a text into statblocks. Each has stats, and starts at the name above them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gritkeeper.exchange.fields.stat_line import StatLines
from gritkeeper.exchange.readers.text.items import Item

_MAX_TITLE_DISTANCE = 4  # in items, above a type line
RANK_AFTER_NAME = re.compile(r"(?P<name>.+?)[ ,|]+\(?(?P<rank>(?:CR|Creature|CREATURE|Level|Hazard) [-–]?[\d/]+)\)?")


class Block(NamedTuple):
    items: Sequence[Item]
    is_statblock: bool = True  # or else it is the text between two

    @property
    def title(self) -> Item | None:
        return (
            self.items[0]
            if self.items[0].kind == "title" or (self.items[0].kind == "fields" and self.items[0].name)
            else None
        )


def _core_meanings(item: Item, stat_lines: StatLines) -> set[str]:
    return {
        "health" if stat_lines.is_health(each.meaning) else each.meaning
        for each in item.fields
        if stat_lines.is_core(each)
    }


def _title_index(items: Sequence[Item], start: int, end: int) -> int | None:
    """Return which of the items before `end` names the statblock whose stats start there."""
    titles = [index for index in range(start, end) if items[index].kind == "title"]
    if not titles:
        return None
    if types := [index for index in range(titles[0], end) if items[index].kind == "type"]:
        near = [index for index in titles if types[-1] - _MAX_TITLE_DISTANCE <= index < types[-1]]
        marked = [index for index in near if items[index].line.level or RANK_AFTER_NAME.fullmatch(items[index].text)]
        if near and (titles[-1] < types[-1] or not items[titles[-1]].line.level):
            return (marked or near)[-1]
    headings = [index for index in titles if items[index].line.level or RANK_AFTER_NAME.fullmatch(items[index].text)]
    index = titles[-1]
    is_subtitle = not items[index].line.level and not items[index].line.lead and not items[index].fields
    if is_subtitle and headings and all(each.kind != "text" for each in items[headings[-1] : index]):
        return headings[-1]
    return (
        index - 1
        if is_subtitle
        and index - 1 in titles[-2:]
        and not items[index].line.starts_paragraph
        and items[index - 1].line.starts_paragraph
        else index
    )


def _starts(items: Sequence[Item], stat_lines: StatLines) -> Iterator[int]:
    seen: set[str] | None = None  # the stats that the present statblock has
    after_stats = 0
    for index, item in enumerate(items):
        is_named = item.kind == "fields" and bool(item.name or any(each.meaning == "name" for each in item.fields))
        if not (meanings := _core_meanings(item, stat_lines)):
            continue
        has_health = seen is not None and not seen.isdisjoint(("health", "hit_dice"))
        is_repeat = seen is not None and not seen.isdisjoint(meanings)
        if is_named and (seen is None or is_repeat or has_health):
            seen = set()
            yield index
        elif seen is None or is_repeat or (has_health and "armor_class" in meanings):
            title = _title_index(items, after_stats, index)
            is_sure = (
                seen is None
                or is_repeat
                or (title is not None and (items[title].line.level or items[title + 1].kind == "type"))
            )
            if is_sure and (title is not None or seen is None):
                seen = set()
                yield _first_field(items, index) if title is None else title
        seen, after_stats = (seen or set()) | meanings, index + 1


def _first_field(items: Sequence[Item], index: int) -> int:
    while index and items[index - 1].kind in ("fields", "type"):
        index -= 1
    return index


def _end(items: Sequence[Item], start: int, limit: int, stat_lines: StatLines) -> int:
    """A heading as high as the name ends a statblock. So does any new paragraph of text after one on a single line."""
    first, has_stats = items[start], False
    for index in range(start, limit):
        item = items[index]
        is_higher = item.kind == "title" and 0 < item.line.level <= (first.line.level or 6)
        is_apart = (
            first.kind == "fields"
            and first.name
            and item.kind in ("text", "title")
            and item.line.starts_paragraph
            and not item.line.is_bullet
        )
        if has_stats and (is_higher or is_apart):
            return index
        has_stats = has_stats or bool(_core_meanings(item, stat_lines))
    return limit


def split_blocks(items: Sequence[Item], stat_lines: StatLines) -> Iterator[Block]:
    starts, position = list(_starts(items, stat_lines)), 0
    for start, limit in zip(starts, (*starts[1:], len(items)), strict=False):
        if position < start:
            yield Block(items[position:start], is_statblock=False)
        position = _end(items, start, limit, stat_lines)
        yield Block(items[start:position])
    if position < len(items):
        yield Block(items[position:], is_statblock=False)
