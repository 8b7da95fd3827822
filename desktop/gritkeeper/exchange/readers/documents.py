"""A JSON file: finds its records, and gives each to the reader that knows its shape."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any

from gritkeeper.domain.fight.records import Json
from gritkeeper.domain.statblock import MAX_STATBLOCKS
from gritkeeper.exchange.parsing.loose_record import LooseRecord, whole_characters
from gritkeeper.exchange.parsing.read_result import (
    DEEPEST,
    TOO_DEEP,
    TOO_MANY,
    Ours,
    ReadResult,
    Unreadable,
    passed_over,
)
from gritkeeper.exchange.readers import foundry, improved_initiative, srd

FORMAT, VERSION = "gritkeeper-statblocks", 1
_LISTS = ("statblocks", "results", "monsters", "creatures", "actors", "combatants", "data")


def _number(text: str) -> int | float:
    return int(value) if (value := float(text)).is_integer() else value


def loaded(text: str) -> Any:
    try:
        data = json.loads(whole_characters(text), parse_float=_number)
    except json.JSONDecodeError as error:
        raise Unreadable(f"Line {error.lineno}, column {error.colno} is not valid JSON: {error.msg}.") from None
    except ValueError:
        raise Unreadable("It holds a number that is thousands of digits long.") from None
    except RecursionError:
        raise Unreadable(TOO_DEEP) from None
    if isinstance(data, list) and len(data) > MAX_STATBLOCKS:
        raise Unreadable(TOO_MANY)
    level = [data]
    for _ in range(DEEPEST + 1):
        inside = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        level = [each for values in inside for each in values if isinstance(each, dict | list)]
    if level:
        raise Unreadable(TOO_DEEP)
    return data


def _records(data: Any) -> list[Any]:
    if not isinstance(data, dict):
        return data if isinstance(data, list) else []
    if data.get("format") == FORMAT and data.get("version") != VERSION:
        raise Unreadable("It was exported by a newer Gritkeeper. Update this one to import it.")
    if exported := [value for key, value in data.items() if improved_initiative.is_exported(key)]:
        return [loaded(each) if isinstance(each, str) and each.startswith("{") else each for each in exported]
    record = LooseRecord(data)
    if isinstance(listed := record.take(*_LISTS), list) and isinstance(listed[0], dict):
        return listed
    return [data] if record.take("name", "fields", "StatBlock", *srd.HEALTH) else []


def finds(text: str) -> Iterator[ReadResult]:
    for number, data in enumerate(_records(loaded(text))[: MAX_STATBLOCKS + 1], 1):
        if isinstance(data, dict):
            yield _find(f"record {number}", data["fields"] if isinstance(data.get("fields"), dict) else data)
        else:
            yield passed_over(f"record {number}", "", "It has no fields, such as a name.")


def _find(where: str, data: Json) -> ReadResult:
    name = found if isinstance(found := data.get("name") or data.get("Name"), str) else ""
    if "ruleset" in data:
        return ReadResult(where, name, partial(Ours, data, {}))
    if foundry.is_one(data):
        return ReadResult(where, name, partial(foundry.read, data))
    return ReadResult(
        where, name, partial(improved_initiative.read if improved_initiative.is_one(data) else srd.read, data)
    )
