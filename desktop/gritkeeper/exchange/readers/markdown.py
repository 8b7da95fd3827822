"""Fantasy Statblocks notes: YAML in a `statblock` code fence, or in the front matter."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

import yaml

from gritkeeper.domain.statblock import MAX_STATBLOCKS
from gritkeeper.exchange.parsing.loose_record import LooseRecord
from gritkeeper.exchange.parsing.read_result import DEEPEST, TOO_DEEP, TOO_MANY, ReadResult, Unreadable, passed_over
from gritkeeper.exchange.readers import srd

LARGEST_BLOCK = 1_000_000  # characters, with every alias written out
_MAX_GROWTH = 100  # by its aliases, or a small file of many blocks could stand for gigabytes
_YAML = "tag:yaml.org,2002:"
_READ_AS = dict.fromkeys(("int", "float", "bool", "timestamp", "binary"), "str")
_READ_AS |= {"set": "map", "omap": "seq", "pairs": "seq"}

_FRONT = re.compile(r"\A\s*---[ \t]*\n(.*?)^---", re.DOTALL | re.MULTILINE)
_OPENING = re.compile(r"([ \t>]{0,40})(```+|~~~+) ?statblock\s*", re.IGNORECASE)


class _Loader(yaml.CSafeLoader):
    """It leaves `015`, `!!int 015` and `No` as they are written, where YAML would make them 13 and false."""

    yaml_implicit_resolvers = {
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.CSafeLoader.yaml_implicit_resolvers.items()
    }
    yaml_constructors = yaml.CSafeLoader.yaml_constructors | {
        _YAML + tag: yaml.CSafeLoader.yaml_constructors[_YAML + plain] for tag, plain in _READ_AS.items()
    }


def _fenced(text: str) -> Iterator[tuple[int, str]]:
    lines = enumerate(text.split("\n"), 1)
    for number, line in lines:
        if opening := _OPENING.fullmatch(line):
            block = []
            for _, inside in lines:
                if inside.strip(" \t>").startswith(opening[2]):
                    break
                block.append(inside.removeprefix(opening[1]) if inside.strip(" \t>") else "")
            yield number, "\n".join(block)


def _weigh(block: str) -> None:
    """A few aliases can stand for gigabytes, so they are added up before anything is built."""
    weights: dict[str | None, int] = {}
    open_: list[tuple[str | None, int]] = []
    total, most = 0, min(LARGEST_BLOCK, _MAX_GROWTH * len(block))
    for event in yaml.parse(block, yaml.CSafeLoader):
        if isinstance(event, yaml.AliasEvent):
            total += weights.get(event.anchor, 0)
        elif isinstance(event, yaml.ScalarEvent):
            weights[event.anchor] = len(event.value) + 1
            total += len(event.value) + 1
        elif isinstance(event, yaml.CollectionStartEvent):
            open_.append((event.anchor, total))
            weights[event.anchor] = LARGEST_BLOCK + 1  # for one that holds itself
            total += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = open_.pop()
            weights[anchor] = total - before
        if len(open_) > DEEPEST:
            raise Unreadable(TOO_DEEP)
        if total > most:
            raise Unreadable(f"With its YAML aliases written out, a statblock is over {most:,} characters.")


def _loaded(block: str, line: int) -> dict[str, Any] | str:
    """Its fields, or what is wrong with it."""
    try:
        _weigh(block)
        fields = yaml.load(block, _Loader)
    except yaml.MarkedYAMLError as error:
        at = line + 1 + (error.problem_mark.line if error.problem_mark else 0)
        return f"Line {at} is not valid YAML: {error.problem}."
    except yaml.YAMLError as error:
        return f"It is not valid YAML: {error}."
    return fields if isinstance(fields, dict) else "It has no fields, such as name and hp."


def finds(text: str, title: str) -> list[ReadResult]:
    text = re.sub(r"\r\n?", "\n", text)
    if len(fenced := list(islice(_fenced(text), MAX_STATBLOCKS + 1))) > MAX_STATBLOCKS:
        raise Unreadable(TOO_MANY)
    blocks = [(line, _loaded(block, line)) for line, block in fenced]
    if (front := _FRONT.match(text)) and re.search("^(statblock|hp) ?:", front[1], re.MULTILINE | re.IGNORECASE):
        fields = _loaded(front[1], 1)
        if not blocks or (isinstance(fields, dict) and LooseRecord(fields).take(*srd.HEALTH) is not None):
            # A fence beside it that has no stats only shows it.
            own = [each for each in blocks if isinstance(each[1], str) or LooseRecord(each[1]).take(*srd.HEALTH)]
            blocks = [(1, fields), *own]
    return [_find(f"line {line}", fields, title) for line, fields in blocks]


def _find(where: str, fields: dict[str, Any] | str, title: str) -> ReadResult:
    if isinstance(fields, str):
        return passed_over(where, "", fields)
    record = LooseRecord(fields)
    name = record.text("name")
    if not name and record.text("hp").lower() == "number":
        return passed_over(where, "", "It is a blank template.")
    name = name or record.text("monster", "creature") or title
    return ReadResult(where, name, partial(srd.read, {**fields, "name": name}))
