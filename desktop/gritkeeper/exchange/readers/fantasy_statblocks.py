"""Reads notes for Obsidian's Fantasy Statblocks plugin: YAML in a `statblock` code fence, or in the front matter."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

import yaml

from gritkeeper.domain.statblock import MAX_STATBLOCKS
from gritkeeper.exchange.parsing.loose_record import LooseRecord
from gritkeeper.exchange.parsing.read_result import MAX_DEPTH, TOO_DEEP, TOO_MANY, ReadResult, Unreadable, failed_result
from gritkeeper.exchange.readers import records

_MAX_BLOCK_SIZE = 1_000_000  # in characters, with every alias written out
_MAX_GROWTH = 100  # of a block by its aliases, or a small file of many blocks could stand for gigabytes
_TAG_PREFIX = "tag:yaml.org,2002:"
_SIMPLER_TAGS = dict.fromkeys(("int", "float", "bool", "timestamp", "binary"), "str")
_SIMPLER_TAGS |= {"set": "map", "omap": "seq", "pairs": "seq"}
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?P<yaml>.*?)^---", re.DOTALL | re.MULTILINE)  # between two `---` lines
_STATBLOCK_KEY = re.compile("^(statblock|hp) ?:", re.MULTILINE | re.IGNORECASE)  # `statblock: true`, `hp: 45`
_FENCE_OPENING = re.compile(r"(?P<indent>[ \t>]{0,40})(?P<fence>```+|~~~+) ?statblock\s*", re.I)  # `> ~~~statblock`

_FieldsOrError = dict[str, Any] | str


class _Loader(yaml.CSafeLoader):
    """This loader keeps `015`, `!!int 015` and `No` as text, where YAML would make them 13 and false."""

    yaml_implicit_resolvers = {
        first_character: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first_character, resolvers in yaml.CSafeLoader.yaml_implicit_resolvers.items()
    }
    yaml_constructors = yaml.CSafeLoader.yaml_constructors | {
        _TAG_PREFIX + tag: yaml.CSafeLoader.yaml_constructors[_TAG_PREFIX + simpler]
        for tag, simpler in _SIMPLER_TAGS.items()
    }


def _fenced_blocks(text: str) -> Iterator[tuple[int, str]]:
    """Yield the line number and the YAML of each `statblock` fence."""
    lines = enumerate(text.split("\n"), 1)
    for number, line in lines:
        if opening := _FENCE_OPENING.fullmatch(line):
            block = []
            for _, inner_line in lines:  # the same iterator, so the outer loop goes on after the fence
                if inner_line.strip(" \t>").startswith(opening["fence"]):
                    break
                block.append(inner_line.removeprefix(opening["indent"]) if inner_line.strip(" \t>") else "")
            yield number, "\n".join(block)


def _check_expanded_size(block: str) -> None:
    """Refuse YAML that is too deep or too large, before anything is built. A few aliases can stand for gigabytes."""
    anchor_sizes: dict[str | None, int] = {}
    open_collections: list[tuple[str | None, int]] = []  # the anchor of each, and the size when it began
    size, max_size = 0, min(_MAX_BLOCK_SIZE, _MAX_GROWTH * len(block))
    for event in yaml.parse(block, yaml.CSafeLoader):
        if isinstance(event, yaml.AliasEvent):
            size += anchor_sizes.get(event.anchor, 0)
        elif isinstance(event, yaml.ScalarEvent):
            anchor_sizes[event.anchor] = len(event.value) + 1
            size += len(event.value) + 1
        elif isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, size))
            anchor_sizes[event.anchor] = _MAX_BLOCK_SIZE + 1  # so that a collection that holds itself is too large
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, size_before = open_collections.pop()
            anchor_sizes[anchor] = size - size_before
        if len(open_collections) > MAX_DEPTH:
            raise Unreadable(TOO_DEEP)
        if size > max_size:
            raise Unreadable(f"With its YAML aliases written out, a statblock is over {max_size:,} characters.")


def _load_block(block: str, opening_line: int) -> _FieldsOrError:
    try:
        _check_expanded_size(block)
        fields = yaml.load(block, _Loader)
    except yaml.MarkedYAMLError as error:
        line = opening_line + 1 + (error.problem_mark.line if error.problem_mark else 0)
        return f"Line {line} is not valid YAML: {error.problem}."
    except yaml.YAMLError as error:
        return f"It is not valid YAML: {error}."
    return fields if isinstance(fields, dict) else "It has no fields, such as name and hp."


def _has_health(fields: _FieldsOrError) -> bool:
    return LooseRecord(fields).take(*records.HEALTH_FIELDS) is not None


def read_note(text: str, title: str) -> list[ReadResult]:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    fenced = list(islice(_fenced_blocks(text), MAX_STATBLOCKS + 1))
    if len(fenced) > MAX_STATBLOCKS:
        raise Unreadable(TOO_MANY)
    blocks = [(line, _load_block(block, line)) for line, block in fenced]
    if (front_matter := _FRONT_MATTER.match(text)) and _STATBLOCK_KEY.search(front_matter["yaml"]):
        front_fields = _load_block(front_matter["yaml"], 1)
        if not blocks or _has_health(front_fields):
            # A fence that has no stats only displays the creature in the front matter.
            others = [(line, fields) for line, fields in blocks if isinstance(fields, str) or _has_health(fields)]
            blocks = [(1, front_fields), *others]
    return [_read_block(f"line {line}", fields, title) for line, fields in blocks]


def _read_block(location: str, fields: _FieldsOrError, title: str) -> ReadResult:
    if isinstance(fields, str):
        return failed_result(location, "", fields)
    record = LooseRecord(fields)
    name = record.take_text("name")
    if not name and record.take_text("hp").lower() == "number":  # the plugin's template says `hp: Number`
        return failed_result(location, "", "It is a blank template.")
    name = name or record.take_text("monster", "creature") or title
    return ReadResult(location, name, partial(records.read, {**fields, "name": name}))
