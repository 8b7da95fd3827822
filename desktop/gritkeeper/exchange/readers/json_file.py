"""Finds the records in a JSON file, and picks the reader that knows the shape of each."""

import json
import re
from collections.abc import Callable, Iterator
from copy import copy
from functools import partial
from itertools import islice
from typing import Any

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.names import join_names
from gritkeeper.domain.ruleset.campaign_rules import MAX_GAMES
from gritkeeper.domain.ruleset.creature import Creature
from gritkeeper.domain.statblock import MAX_STATBLOCKS
from gritkeeper.exchange.parsing.json_text import is_json_lines, load_json
from gritkeeper.exchange.parsing.labels import label_key
from gritkeeper.exchange.parsing.loose_record import LooseRecord, as_text
from gritkeeper.exchange.parsing.read_result import (
    TOO_MANY,
    CarriedGame,
    NativeStatblock,
    NoStatblocks,
    ReadResult,
    Source,
    Unreadable,
    failed_result,
)
from gritkeeper.exchange.readers import records
from gritkeeper.exchange.readers.apps import critterdb, improved_initiative, open5e, other_json, tetra_cube
from gritkeeper.exchange.readers.apps.fifth_edition import as_dict
from gritkeeper.exchange.readers.apps.fivetools import monster as fivetools
from gritkeeper.exchange.readers.apps.fivetools.copies import whole_monsters
from gritkeeper.exchange.readers.apps.related_files import LoadRelated, nothing_related
from gritkeeper.exchange.readers.foundry import documents as foundry
from gritkeeper.exchange.readers.record_fields import STAT_GROUPS

FORMAT, VERSION = "gritkeeper-statblocks", 1  # of Gritkeeper's own export
_APPS = (improved_initiative, tetra_cube, critterdb, open5e, fivetools)
_LINE = re.compile(r"\S[^\n]*")
_LIST_FIELDS = ("statblocks", "results", "monsters", "creatures", "actors", "combatants", "data")


def read_json(text: str, load_related: LoadRelated = nothing_related) -> Iterator[ReadResult | CarriedGame]:
    if is_json_lines(text):
        return _read_lines(text)
    return read_document(load_json(text), load_related)


def read_document(document: Any, load_related: LoadRelated = nothing_related) -> Iterator[ReadResult | CarriedGame]:
    """Read data that was loaded from JSON or from YAML. In YAML's, numbers and booleans are strings."""
    if message := other_json.known_document(document):
        raise NoStatblocks(message)
    is_export = isinstance(document, dict) and document.get("format") == FORMAT
    if is_export and str(document.get("version")) != str(VERSION):
        raise Unreadable("It was exported by a newer Gritkeeper. Update this one to import it.")
    if is_export and "games" in document:
        if not isinstance(games := document["games"], list) or len(games) > MAX_GAMES:
            raise Unreadable(f"Its games must be a list of {MAX_GAMES} at most.")
        yield from (CarriedGame(f"game {number}", partial(copy, game)) for number, game in enumerate(games, 1))
    found = _records(document)
    if len(found) > MAX_STATBLOCKS:
        raise Unreadable(TOO_MANY)
    if not found and not is_export:
        raise NoStatblocks(other_json.describe_contents(document))
    found = whole_monsters(as_dict(document), open5e.joined_creatures(found, load_related), load_related)
    yield from _read_records({f"record {number}": data for number, data in enumerate(found, 1)})


def _read_lines(text: str) -> Iterator[ReadResult]:
    """Read a record from each line. In a database of this kind, such as Foundry's, a later line replaces its `_id`."""
    found: dict[str, Any] = {}  # by location
    locations: dict[str, str] = {}  # by id
    for count, (number, line) in enumerate(_numbered_lines(text), 1):
        try:
            data = load_json(line, number)
        except Unreadable as error:
            if count == 1:
                raise
            data = failed_result(f"line {number}", "", str(error), partial(Source, line, ".json"))
        if id_ := as_text(as_dict(data).get("_id")):
            found.pop(locations.get(id_, ""), None)
            locations[id_] = f"line {number}"
        if not any(key.startswith("$$") for key in as_dict(data)):  # such a line deletes a record or makes an index
            found[f"line {number}"] = data
    yield from _read_records(dict(zip(found, whole_monsters({}, list(found.values()), nothing_related), strict=True)))


def _numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    if len(list(islice(_LINE.finditer(text), MAX_STATBLOCKS + 1))) > MAX_STATBLOCKS:
        raise Unreadable(TOO_MANY)
    number, position = 1, 0
    for match in _LINE.finditer(text):
        number, position = number + text.count("\n", position, match.start()), match.start()
        yield number, match[0]


def _records(data: Any) -> list[Any]:
    if not isinstance(data, dict):
        return data if isinstance(data, list) and any(isinstance(each, dict) for each in data) else []
    if creatures := [value for key, value in data.items() if improved_initiative.is_creature_key(str(key))]:
        return [load_json(value) if isinstance(value, str) and value.startswith("{") else value for value in creatures]
    for own_list in ("statblocks", "monster"):  # beside these are games, or 5etools' objects and vehicles
        if isinstance(listed := data.get(own_list), list) and any(isinstance(each, dict) for each in listed):
            return listed
    if _is_creature(data) or foundry.is_document(data):
        return [data]
    document = LooseRecord(data)
    if isinstance(listed := document.take(*_LIST_FIELDS), list) and isinstance(listed[0], dict):
        return [*listed, *_nested_creatures(document.remaining_values())]
    has_name = document.take("name", "fields", "StatBlock")
    has_own_stats = has_name and any(label_key(str(key)) in STAT_GROUPS for key in data)
    if not has_own_stats and (nested := list(_nested_creatures(data))):
        return nested
    return [data] if has_name and not other_json.is_package(data) else []


def _nested_creatures(data: JsonObject) -> Iterator[Any]:
    """Yield the creatures of an object that has them by name or by id, or in lists under keys of its own."""
    has_creatures = any(map(_is_creature, data.values()))
    for key, value in data.items():
        if isinstance(value, list) and any(map(_is_creature, value)):
            yield from value
        elif isinstance(value, dict):
            is_named = LooseRecord(value).take("name", "StatBlock") is not None
            inner = [] if _is_creature(value) else list(_nested_creatures(value))
            if inner:
                yield from inner
            elif has_creatures and value and key not in ("_meta", "meta"):  # it is reported if it is no creature
                yield value if is_named else value | {"name": str(key)}


def _is_creature(data: object) -> bool:
    """Return whether this has a creature's health, or is in the shape of an app whose files are read."""
    if not isinstance(data, dict) or foundry.describe_non_actor(data):
        return False
    if "ruleset" in data:
        return "stats" in data
    return LooseRecord(data).take(*records.HEALTH_FIELDS) is not None or _reader_for(data) is not records.read


def _read_records(found: dict[str, Any]) -> Iterator[ReadResult]:
    if found and all(foundry.describe_non_actor(as_dict(data)) for data in found.values()):
        several = "It holds documents from Foundry, but no actors. In Foundry, export from the Actors tab."
        raise NoStatblocks(several if len(found) > 1 else foundry.describe_non_actor(*found.values()))
    if found and all(other_json.record_kind(data) and not _is_creature(data) for data in found.values()):
        kinds = list(dict.fromkeys(map(other_json.record_kind, found.values())))
        raise NoStatblocks(f"It holds no statblocks, only {join_names(kinds[:6])}.")
    for location, data in found.items():
        if isinstance(data, ReadResult):
            yield data
        elif not isinstance(data, dict):
            yield failed_result(location, "", "It has no fields, such as a name.")
        else:
            fields = data["fields"] if isinstance(data.get("fields"), dict) else data  # as Open5e's repository has it
            yield ReadResult(
                location, _name_of(fields), partial(_reader_for(fields), fields), partial(_source_of, fields)
            )


def _name_of(data: JsonObject) -> str:
    name = data.get("name") or data.get("Name")
    return name if isinstance(name, str) else ""


def _source_of(data: JsonObject) -> Source:
    return Source(json.dumps({key: data[key] for key in data if key != "portrait"}, ensure_ascii=False), ".json")


def _reader_for(data: JsonObject) -> Callable[[JsonObject], Creature | NativeStatblock]:
    if "ruleset" in data:
        return partial(NativeStatblock, unmapped_fields={})
    if foundry.is_document(data):
        return foundry.read
    return next((app.read for app in _APPS if app.is_creature(data)), records.read)
