"""Reads a Markdown note. For Obsidian's Fantasy Statblocks plugin, it has YAML in a fence or in its front matter."""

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
from gritkeeper.exchange.readers.text.document import read_text

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?P<yaml>(?:[\w\"'#-].*\n|[ \t].*\n|\n)*?)---[ \t]*$", re.MULTILINE)
_STATBLOCK_KEY = re.compile("^(statblock|hp) ?:", re.MULTILINE | re.IGNORECASE)  # `statblock: true`, `hp: 45`
_FENCE_OPENING = re.compile(r"(?P<indent>[ \t>]{0,40})(?P<fence>```+|~~~+) ?statblock\s*", re.I)  # `> ~~~statblock`
_OTHER_FENCES = re.compile(r"(?m)^[ >]*(```+|~~~+) ?[\w-]+\n(?:[^`~\n].*\n|\n){0,200}?[ >]*\1|^#.*$|^\^[\w-]+$")
_SHORT_TYPES = {"phy": "physical", "mag": "magic"}  # Daggerheart's


class _Block(NamedTuple):
    first: int  # the numbers of the lines that enclose it
    last: int
    yaml: str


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
    lines = text.split("\n")
    fenced = list(islice(_fenced_blocks(lines), MAX_STATBLOCKS + 1))
    if len(fenced) > MAX_STATBLOCKS:
        raise Unreadable(TOO_MANY)
    blocks, properties = [(block, _load(block)) for block in fenced], dict[str, Any]()
    if (match := _FRONT_MATTER.match(text)) and re.search(r"(?m)^\w[\w -]*:", match["yaml"]):
        fenced.append(front := _Block(1, match[0].count("\n") + 1, match["yaml"]))
        fields = _load(front)
        has_key = bool(_STATBLOCK_KEY.search(front.yaml))
        if _has_health(fields) or (has_key and not blocks and LooseRecord(fields).take_text("statblock") != "inline"):
            # A fence that has no stats only displays the creature in the front matter.
            blocks = [(front, fields), *(each for each in blocks if isinstance(each[1], str) or _has_health(each[1]))]
        elif isinstance(fields, dict):
            properties = fields
        else:
            fenced.pop()
    for block in fenced:
        lines[block.first - 1 : block.last] = [""] * len(lines[block.first - 1 : block.last])
    rest, title = "\n".join(lines), LooseRecord(properties).take_text("name", "title") or title
    names = {lookup_key(_name_of(fields, title)) for _, fields in blocks}
    found = read_text(rest, ruleset, title, is_markdown)
    others = [each for each in found if isinstance(each, Grid) or lookup_key(each.name) not in names]
    prose = "" if found else re.sub(r"\n\s*\n", "\n", readable_text(_OTHER_FENCES.sub("", rest))).strip()
    results = [_result(block, fields, title, prose if len(blocks) == 1 else "") for block, fields in blocks]
    if prose and len(blocks) > 1:
        results.append(
            failed_result("", prose[:40], "This text is outside its statblocks.", partial(Source, prose, ".md"))
        )
    everything: list[ReadResult | Grid] = [*results, *others]
    if len(everything) == 1 and isinstance(only := everything[0], ReadResult) and properties:
        return [only._replace(read=partial(_with_properties, only, properties))]
    return everything


def _name_of(fields: dict[str, Any] | str, title: str) -> str:
    return LooseRecord(fields).take_text("name", "nom", "nombre", "monster", "creature") or title


def _result(block: _Block, fields: dict[str, Any] | str, title: str, prose: str) -> ReadResult:
    location, source = (
        f"line {block.first}",
        partial(Source, f"```statblock\n{block.yaml.rstrip()}\n```\n{prose}".strip(), ".md"),
    )
    if isinstance(fields, str):
        return failed_result(location, "", fields, source)
    if LooseRecord(fields).take_text("hp").lower() in ("number", "integer"):  # as the plugin's templates have it
        return failed_result(location, "", "It is a blank template.", source)
    name = _name_of(fields, title)
    return ReadResult(location, name, partial(_read_fields, fields, name, prose), source)


def _read_fields(fields: dict[str, Any], name: str, prose: str) -> ImportedCreature:
    fields = (
        dict(fields)
        if LooseRecord(fields).take("name")
        else {"name": name or "Unnamed", **fields} | {"name": name or "Unnamed"}
    )
    if "daggerheart" in str(fields.get("layout")).lower() and isinstance(damage := fields.get("damage"), str):
        fields["damage"] = re.sub(r"\b(phy|mag)\b", lambda match: _SHORT_TYPES[match[1]], damage)
    creature = records.read(fields)
    creature.notes.append(prose)
    return creature


def _with_properties(result: ReadResult, properties: dict[str, Any]) -> Any:
    """Keep a note's own properties, except those that its statblock repeats."""
    creature, record = result.read(), LooseRecord(properties)
    assert isinstance(creature, ImportedCreature)
    record.drop(f"name title {' '.join(records.IGNORED_KEYS)}")
    for label, text in record.remaining_fields().items():
        if text != creature.name and all(label != other for other, _ in creature.other_fields):
            creature.unmapped_fields.setdefault(label, text)
    return creature
