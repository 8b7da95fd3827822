"""Finds the records in a JSON file, and picks the reader that knows the shape of each."""

import json
from collections.abc import Callable, Iterator
from copy import copy
from functools import partial
from typing import Any

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.ruleset.campaign_rules import MAX_GAMES
from gritkeeper.domain.ruleset.creature import Creature
from gritkeeper.domain.statblock import MAX_STATBLOCKS
from gritkeeper.exchange.parsing.json_text import load_json
from gritkeeper.exchange.parsing.loose_record import LooseRecord
from gritkeeper.exchange.parsing.read_result import (
    CarriedGame,
    NativeStatblock,
    ReadResult,
    Source,
    Unreadable,
    failed_result,
)
from gritkeeper.exchange.readers import records
from gritkeeper.exchange.readers.apps import improved_initiative
from gritkeeper.exchange.readers.apps.related_files import LoadRelated, nothing_related
from gritkeeper.exchange.readers.foundry import dnd5e

FORMAT, VERSION = "gritkeeper-statblocks", 1  # of Gritkeeper's own export
_LIST_FIELDS = ("statblocks", "results", "monsters", "creatures", "actors", "combatants", "data")


def read_json(text: str, load_related: LoadRelated = nothing_related) -> Iterator[ReadResult | CarriedGame]:
    return read_document(load_json(text), load_related)


def read_document(document: Any, load_related: LoadRelated = nothing_related) -> Iterator[ReadResult | CarriedGame]:
    """Read data that was loaded from JSON or from YAML. In YAML's, numbers and booleans are strings."""
    found = _records(document)
    if isinstance(document, dict) and document.get("format") == FORMAT and "games" in document:
        if not isinstance(games := document["games"], list) or len(games) > MAX_GAMES:
            raise Unreadable(f"Its games must be a list of {MAX_GAMES} at most.")
        yield from (CarriedGame(f"game {number}", partial(copy, game)) for number, game in enumerate(games, 1))
    for number, data in enumerate(found[: MAX_STATBLOCKS + 1], 1):
        if isinstance(data, dict):  # Open5e's repository wraps each record in "fields"
            yield _read_record(f"record {number}", data["fields"] if isinstance(data.get("fields"), dict) else data)
        else:
            yield failed_result(f"record {number}", "", "It has no fields, such as a name.")


def _records(data: Any) -> list[Any]:
    if not isinstance(data, dict):
        return data if isinstance(data, list) else []
    if data.get("format") == FORMAT and str(data.get("version")) != str(VERSION):
        raise Unreadable("It was exported by a newer Gritkeeper. Update this one to import it.")
    if creatures := [value for key, value in data.items() if improved_initiative.is_creature_key(str(key))]:
        return [load_json(value) if isinstance(value, str) and value.startswith("{") else value for value in creatures]
    document = LooseRecord(data)
    if isinstance(listed := document.take(*_LIST_FIELDS), list) and isinstance(listed[0], dict):
        return listed
    return [data] if document.take("name", "fields", "StatBlock", *records.HEALTH_FIELDS) else []


def _read_record(location: str, data: JsonObject) -> ReadResult:
    name = data.get("name") or data.get("Name")
    name = name if isinstance(name, str) else ""
    return ReadResult(location, name, partial(_reader_for(data), data), partial(_source_of, data))


def _source_of(data: JsonObject) -> Source:
    return Source(json.dumps({key: data[key] for key in data if key != "portrait"}, ensure_ascii=False), ".json")


def _reader_for(data: JsonObject) -> Callable[[JsonObject], Creature | NativeStatblock]:
    if "ruleset" in data:
        return partial(NativeStatblock, unmapped_fields={})
    if dnd5e.is_actor(data):
        return dnd5e.read
    if improved_initiative.is_creature(data):
        return improved_initiative.read
    return records.read
