"""Loads YAML from a user's file, within the import's limits."""

import re
from collections.abc import Hashable
from contextlib import suppress
from typing import Any

import yaml

from gritkeeper.exchange.parsing.read_result import MAX_BYTES, MAX_DEPTH, TOO_DEEP, Unreadable

_MAX_GROWTH = 100  # of a block by its aliases, or a small file of many blocks could stand for gigabytes
_TAG_PREFIX = "tag:yaml.org,2002:"
_SIMPLER_TAGS = dict.fromkeys(("int", "float", "bool", "timestamp", "binary"), "str")
_SIMPLER_TAGS |= {"set": "map", "omap": "seq", "pairs": "seq"}
# A value that people write without the quotation marks that it needs: `Hit: 5 damage`, `*Large*` or a lone dash.
_NEEDS_QUOTES = re.compile(
    r"^(?P<key>[ -]*[^\W\d][\w ]{0,40}:) +(?P<value>[-?]|[*@%`].*|[^\s\"'\[{|>&#].*?:(?: .*)?"
    r'|\[[^\]\n]*\]\(.*|"(?:[^"\\\n]|\\.)*" *[^\s#].*) *$',  # a link, or words after a quotation
    re.MULTILINE,
)
_LOOSE_PARAGRAPH = re.compile(r"(?<=\S)(?:\n{2,3} ?|\n)(?=[A-Z(])(?![\w+-]+(?: [a-z]+)?:\s)")


class InvalidYaml(Unreadable):
    """One block is not valid, though others in its file may be."""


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

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        """Keep both values of a key that is given twice. The second key gets a mark that lookups ignore."""
        seen = set[str]()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode) and key.value != "<<"):
            key.value += f" {'_' * min(len(seen), 99)}" if key.value in seen else ""
            seen.add(key.value)
        return super().construct_mapping(node, deep)


def _check_expanded_size(block: str) -> None:
    """Refuse YAML that is too deep or too large, before anything is built. A few aliases can stand for gigabytes."""
    anchor_sizes: dict[str | None, int] = {}
    open_collections: list[tuple[str | None, int]] = []  # the anchor of each, and the size when it began
    size, max_size = 0, max(2 * len(block) + 100, min(1_000_000, _MAX_GROWTH * len(block)))
    for event in yaml.parse(block, yaml.CSafeLoader):
        if isinstance(event, yaml.AliasEvent):
            size += anchor_sizes.get(event.anchor, 0)
        elif isinstance(event, yaml.ScalarEvent):
            anchor_sizes[event.anchor] = len(event.value) + 1
            size += len(event.value) + 1
        elif isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, size))
            anchor_sizes[event.anchor] = MAX_BYTES * 3  # so that a collection that holds itself is too large
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, size_before = open_collections.pop()
            anchor_sizes[anchor] = size - size_before
        if len(open_collections) > MAX_DEPTH:
            raise Unreadable(TOO_DEEP)
        if size > max_size:
            raise Unreadable(f"With its YAML aliases written out, a statblock is over {max_size:,} characters.")


def _load(text: str) -> Any:
    _check_expanded_size(text)
    return yaml.load(text, _Loader)


def _repaired(text: str) -> str:
    """Put right the slips that are common in notes: values with no quotation marks, tabs, and unindented paragraphs."""
    return _NEEDS_QUOTES.sub(_quoted, _LOOSE_PARAGRAPH.sub(" ", text)).replace("\t", "    ")


def _quoted(match: re.Match[str]) -> str:
    return "{} '{}'".format(match["key"], match["value"].rstrip().replace("'", "''"))


def load_yaml(text: str, first_line: int = 1) -> Any:
    """Numbers and booleans are loaded as strings. `first_line` is the text's place in its file, for a message."""
    text = text.replace("\xa0", " ")  # which a web page has for its indents
    try:
        return _load(text)
    except yaml.MarkedYAMLError as error:
        with suppress(yaml.YAMLError):
            return _load(_repaired(text))
        line = first_line + (error.problem_mark.line if error.problem_mark else 0)
        raise InvalidYaml(f"Line {line} is not valid YAML: {error.problem}.") from None
    except yaml.YAMLError as error:
        raise InvalidYaml(f"It is not valid YAML: {str(error).splitlines()[0]}.") from None
