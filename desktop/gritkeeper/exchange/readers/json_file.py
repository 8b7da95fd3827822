"""Finds the records in a JSON file, and picks the reader that knows the shape of each."""

from collections.abc import Iterator
from copy import copy
from functools import partial
from typing import Any

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.ruleset.campaign_rules import MAX_GAMES
from gritkeeper.domain.statblock import MAX_STATBLOCKS
from gritkeeper.exchange.parsing.json_text import load_json
from gritkeeper.exchange.parsing.loose_record import LooseRecord
from gritkeeper.exchange.parsing.read_result import CarriedGame, NativeStatblock, ReadResult, Unreadable, failed_result
from gritkeeper.exchange.readers import foundry, improved_initiative, srd

FORMAT, VERSION = "gritkeeper-statblocks", 1  # of Gritkeeper's own export
_LIST_FIELDS = ("statblocks", "results", "monsters", "creatures", "actors", "combatants", "data")


def read_json(text: str) -> Iterator[ReadResult | CarriedGame]:
    document = load_json(text)
    records = _records(document)
    if isinstance(document, dict) and document.get("format") == FORMAT and "games" in document:
        if not isinstance(games := document["games"], list) or len(games) > MAX_GAMES:
            raise Unreadable(f"Its games must be a list of {MAX_GAMES} at most.")
        yield from (CarriedGame(f"game {number}", partial(copy, game)) for number, game in enumerate(games, 1))
    for number, data in enumerate(records[: MAX_STATBLOCKS + 1], 1):
        if isinstance(data, dict):  # Open5e's repository wraps each record in "fields"
            yield _read_record(f"record {number}", data["fields"] if isinstance(data.get("fields"), dict) else data)
        else:
            yield failed_result(f"record {number}", "", "It has no fields, such as a name.")


def _records(data: Any) -> list[Any]:
    if not isinstance(data, dict):
        return data if isinstance(data, list) else []
    if data.get("format") == FORMAT and data.get("version") != VERSION:
        raise Unreadable("It was exported by a newer Gritkeeper. Update this one to import it.")
    if creatures := [value for key, value in data.items() if improved_initiative.is_creature_key(key)]:
        return [load_json(value) if isinstance(value, str) and value.startswith("{") else value for value in creatures]
    document = LooseRecord(data)
    if isinstance(records := document.take(*_LIST_FIELDS), list) and isinstance(records[0], dict):
        return records
    return [data] if document.take("name", "fields", "StatBlock", *srd.HEALTH_FIELDS) else []


def _read_record(location: str, data: JsonObject) -> ReadResult:
    name = data.get("name") or data.get("Name")
    name = name if isinstance(name, str) else ""
    if "ruleset" in data:
        return ReadResult(location, name, partial(NativeStatblock, data, {}))
    if foundry.is_actor(data):
        return ReadResult(location, name, partial(foundry.read, data))
    read = improved_initiative.read if improved_initiative.is_creature(data) else srd.read
    return ReadResult(location, name, partial(read, data))
