"""Reads a Markdown note. For Obsidian's Fantasy Statblocks plugin, it has YAML in a fence or in its front matter."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.statblock import MAX_STATBLOCKS
from gritkeeper.exchange.parsing.imported_creature import ImportedCreature
from gritkeeper.exchange.parsing.loose_record import LooseRecord
from gritkeeper.exchange.parsing.markup import readable_text, without_wiki_links
from gritkeeper.exchange.parsing.read_result import TOO_MANY, ReadResult, Source, Unreadable, failed_result
from gritkeeper.exchange.parsing.text import lookup_key
from gritkeeper.exchange.parsing.yaml_text import InvalidYaml, load_yaml
from gritkeeper.exchange.readers import records
from gritkeeper.exchange.readers.grids import Grid
from gritkeeper.exchange.readers.record_fields import IGNORED_KEYS
from gritkeeper.exchange.readers.text.document import read_text

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?P<yaml>(?:[\w\"'#-].*\n|[ \t].*\n|\n)*?)---[ \t]*$", re.MULTILINE)
_STATBLOCK_KEY = re.compile("^(statblock|hp) ?:", re.MULTILINE | re.IGNORECASE)  # `statblock: true`, `hp: 45`
_FENCE_OPENING = re.compile(r"(?P<indent>[ \t>]{0,40})(?P<fence>```+|~~~+) ?statblock\s*", re.I)  # `> ~~~statblock`
_NOT_PROSE = re.compile(r"(?m)^[ >]*(```+|~~~+) ?[\w-]+\n(?:[^`~\n].*\n|\n){0,200}?[ >]*\1|^#.*$|^\^[\w-]+$")
_SHORT_TYPES = {"phy": "physical", "mag": "magic"}  # Daggerheart's


class _Block(NamedTuple):
    first: int  # the numbers of the lines that enclose it
    last: int
    yaml: str


class _Note(NamedTuple):
    statblocks: list[tuple[_Block, dict[str, Any] | str]]  # each with its fields, or why it has none
    properties: dict[str, Any]  # its front matter, if that is no statblock
    rest: str


def _fenced_blocks(lines: list[str]) -> Iterator[_Block]:
    numbered = enumerate(lines, 1)
    for number, line in numbered:
        if opening := _FENCE_OPENING.fullmatch(line):
            block = []
            for _, inner_line in numbered:  # the same iterator, so the outer loop goes on after the fence
                if inner_line.strip(" \t>").startswith(opening["fence"]):
                    break
                block.append(inner_line.removeprefix(opening["indent"]) if inner_line.strip(" \t>") else "")
            yield _Block(number, number + len(block) + 1, "\n".join(block))


def _load(block: _Block) -> dict[str, Any] | str:
    """Return the fields, or else why there are none. The plugin replaces links before it parses, and so does this."""
    try:
        fields = load_yaml(without_wiki_links(block.yaml), block.first + 1)
    except InvalidYaml as error:
        return str(error)
    return fields if isinstance(fields, dict) else "It has no fields, such as name and hp."


def _has_health(fields: dict[str, Any] | str) -> bool:
    return LooseRecord(fields).take(*records.HEALTH_FIELDS, "hit_dice", "hd") is not None


def read_note(text: str, title: str, ruleset: AnyRuleset, is_markdown: bool) -> list[ReadResult | Grid]:
    """Read the YAML statblocks, and then any in the rest of the text. `title` names one that has no name."""
    note = _split_note(text)
    title = LooseRecord(note.properties).take_text("name", "title") or title
    names = {lookup_key(_name_of(fields, title)) for _, fields in note.statblocks}
    found = read_text(note.rest, ruleset, title, is_markdown)
    others = [each for each in found if isinstance(each, Grid) or lookup_key(each.name) not in names]
    prose = _prose_of(note.rest) if note.statblocks and not others else ""
    is_single = len(note.statblocks) == 1
    results: list[ReadResult | Grid] = [_result(*each, title, prose if is_single else "") for each in note.statblocks]
    if prose and not is_single:
        source = partial(Source, prose, ".md")
        results.append(failed_result("", prose[:40], "This text is outside its statblocks.", source))
    results += others
    if len(results) == 1 and isinstance(only := results[0], ReadResult) and note.properties:
        return [only._replace(read=partial(_with_properties, only, note.properties))]
    return results


def _split_note(text: str) -> _Note:
    lines = text.split("\n")
    blocks = list(islice(_fenced_blocks(lines), MAX_STATBLOCKS + 1))
    if len(blocks) > MAX_STATBLOCKS:
        raise Unreadable(TOO_MANY)
    statblocks, properties = [(block, _load(block)) for block in blocks], dict[str, Any]()
    if (match := _FRONT_MATTER.match(text)) and re.search(r"(?m)^\w[\w -]*:", match["yaml"]):
        front = _Block(1, match[0].count("\n") + 1, match["yaml"])
        fields = _load(front)
        is_marked = _STATBLOCK_KEY.search(front.yaml) and LooseRecord(fields).take_text("statblock") != "inline"
        if _has_health(fields) or (is_marked and not statblocks):
            # A fence that has no stats only displays the creature in the front matter.
            others = (each for each in statblocks if isinstance(each[1], str) or _has_health(each[1]))
            statblocks, blocks = [(front, fields), *others], [*blocks, front]
        elif isinstance(fields, dict):
            properties, blocks = fields, [*blocks, front]
    for block in blocks:  # the lines are only emptied, so that the others keep their numbers
        lines[block.first - 1 : block.last] = [""] * len(lines[block.first - 1 : block.last])
    return _Note(statblocks, properties, "\n".join(lines))


def _prose_of(text: str) -> str:
    lines = readable_text(_NOT_PROSE.sub("", text)).split("\n")
    return "\n".join(line for line in lines if line.strip())


def _name_of(fields: dict[str, Any] | str, title: str) -> str:
    return LooseRecord(fields).take_text("name", "nom", "nombre", "monster", "creature") or title


def _result(block: _Block, fields: dict[str, Any] | str, title: str, prose: str) -> ReadResult:
    location, name, yaml = f"line {block.first}", _name_of(fields, title) or "Unnamed", block.yaml.rstrip()
    if isinstance(fields, dict) and not LooseRecord(fields).take("name"):
        fields, yaml = fields | {"name": name}, f"name: {json.dumps(name, ensure_ascii=False)}\n{yaml}"
    source = partial(Source, f"```statblock\n{yaml}\n```\n{prose}".strip(), ".md")
    if isinstance(fields, str):
        return failed_result(location, "", fields, source)
    if LooseRecord(fields).take_text("hp").lower() in ("number", "integer"):  # as the plugin's templates have it
        return failed_result(location, "", "It is a blank template.", source)
    return ReadResult(location, name, partial(_read_fields, fields, prose), source)


def _read_fields(fields: dict[str, Any], prose: str) -> ImportedCreature:
    if "daggerheart" in str(fields.get("layout")).lower() and isinstance(damage := fields.get("damage"), str):
        fields = fields | {"damage": re.sub(r"\b(phy|mag)\b", lambda match: _SHORT_TYPES[match[1]], damage)}
    creature = records.read(fields)
    creature.notes.append(prose)
    return creature


def _with_properties(result: ReadResult, properties: dict[str, Any]) -> ImportedCreature:
    """Keep a note's own properties, except those that its statblock repeats."""
    creature, record = result.read(), LooseRecord(properties)
    assert isinstance(creature, ImportedCreature)
    record.drop(f"name title {' '.join(IGNORED_KEYS)}")
    for label, text in record.remaining_fields().items():
        if text != creature.name and all(label != other for other, _ in creature.other_fields):
            creature.unmapped_fields.setdefault(label, text)
    return creature
