"""Finds the statblocks and the tables of creatures in a text."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.statblock import MAX_STATBLOCKS
from gritkeeper.exchange.fields.line_labels import is_core, line_labels
from gritkeeper.exchange.parsing.read_result import (
    MAX_LINES,
    TOO_MANY,
    TOO_MANY_LINES,
    ReadResult,
    Source,
    Unreadable,
    failed_result,
)
from gritkeeper.exchange.readers.grids import Grid, Row, is_table_of_creatures
from gritkeeper.exchange.readers.text.block_reader import read_block
from gritkeeper.exchange.readers.text.blocks import Block, split_blocks
from gritkeeper.exchange.readers.text.classifier import classify
from gritkeeper.exchange.readers.text.lines import Line, plain_lines, with_lost_breaks
from gritkeeper.exchange.readers.text.markdown import Table, looks_like_markdown, read_markdown

_WORD = re.compile(r"[^\W\d_]+|\d+|\|")
_HEALTH_LINE = re.compile(r"(?im)^[^\w\n]{0,9}(?:hp|hit points|hits|health)[^\w\n]{1,9}\d")
_NO_STATS = "This text is part of no statblock. If it is one, give it a line such as HP 12."


def may_have_stats(text: str, ruleset: AnyRuleset) -> bool:
    """Return whether a stat's label is beside a number or in a table. This is far quicker than reading the text."""
    words, labels = _WORD.findall(text), line_labels(ruleset)
    for index in (index for index, word in enumerate(words) if not word.isalpha()):
        for length in (1, 2, 3, 4):
            for near in (words[max(0, index - length) : index], words[index + 1 : index + 1 + length]):
                if near and all(map(str.isalpha, near)) and is_core(labels.meaning(" ".join(near))):
                    return True
    return False


def read_text(text: str, ruleset: AnyRuleset, title: str = "", is_markdown: bool = False) -> list[ReadResult | Grid]:
    """`title` names a statblock that has no name. The result is empty if the text has no stats."""
    if text.count("\n") > MAX_LINES:
        raise Unreadable(TOO_MANY_LINES)
    if next(islice(_HEALTH_LINE.finditer(text), MAX_STATBLOCKS, None), None):  # which is quicker than reading them all
        raise Unreadable(TOO_MANY)
    if not may_have_stats(text, ruleset):
        return []
    is_markdown = is_markdown or looks_like_markdown(text)
    lines, grids = _lines_and_grids(text, ruleset) if is_markdown else (list(plain_lines(text)), [])
    labels = line_labels(ruleset)
    blocks = list(split_blocks(classify(list(with_lost_breaks(lines)), labels), labels))
    statblocks = [block for block in blocks if block.is_statblock]
    if len(statblocks) > MAX_STATBLOCKS:
        raise Unreadable(TOO_MANY)
    suffix = ".md" if is_markdown else ".txt"
    if len(statblocks) != 1 or grids:
        return [*_results(blocks, text.split("\n"), suffix, ruleset, title), *grids] if statblocks or grids else []
    [only], name = statblocks, statblocks[0].name or title  # all the rest of the text is about it
    others = [item.whole_text for block in blocks if block is not only for item in block.items]
    read = partial(read_block, only, ruleset, title, [each for each in others if each != name])
    source = partial(Source, (text if only.name or not title else f"# {title}\n{text}").strip(), suffix)
    return [ReadResult(f"line {only.items[0].line.number}", name, read, source)]


def _lines_and_grids(text: str, ruleset: AnyRuleset) -> tuple[list[Line], list[Grid]]:
    lines, grids = list[Line](), list[Grid]()
    for found in read_markdown(text):
        if not isinstance(found, Table):
            lines.append(found)
        elif grid := _as_grid(found, ruleset):
            grids.append(grid)
        else:
            lines += [row for row in found.rows if row.text]
    return lines, grids


def _as_grid(table: Table, ruleset: AnyRuleset) -> Grid | None:
    """Return a table that has a creature in each row, or in each column. One within a statblock has neither."""
    numbers, labels = [line.number for line in table.rows], line_labels(ruleset)
    turned = [list(column) for column in zip(*table.cells, strict=False)]
    is_turned = len(turned) > 2 and not any(map(labels.meaning, turned[1][:1]))
    for cells, places in ((table.cells, numbers), (turned if is_turned else [], numbers[:1] * len(turned))):
        if len(cells) < 2:
            continue
        headings = [cell or f"Column {number}" for number, cell in enumerate(cells[0], 1)]
        has_names = (
            not labels.meaning(headings[0]) and not cells[1][0][:1].isdigit() and not labels.meaning(cells[1][0])
        )
        for tried in (headings, ["Name", *headings[1:]]) if has_names else (headings,):
            if is_table_of_creatures(tried, ruleset):
                return Grid("", tried, [Row(*row) for row in zip(places[1:], cells[1:], strict=True) if any(row[1])])
    return None


def _results(
    blocks: Sequence[Block], lines: Sequence[str], suffix: str, ruleset: AnyRuleset, title: str
) -> Iterator[ReadResult]:
    def source_of(block: Block) -> Source:
        return Source("\n".join(lines[block.items[0].line.number - 1 : block.items[-1].last]), suffix)

    for block in blocks:
        location, source = f"line {block.items[0].line.number}", partial(source_of, block)
        if block.is_statblock:
            yield ReadResult(location, block.name, partial(read_block, block, ruleset, title, ()), source)
        elif any(item.kind not in ("title", "section") for item in block.items):
            yield failed_result(location, block.items[0].whole_text[:40], _NO_STATS, source)
