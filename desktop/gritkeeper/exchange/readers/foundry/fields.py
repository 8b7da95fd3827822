"""Reads Foundry's nested data by dotted paths. Any field may be missing or of any type, and YAML gives only strings."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.exchange.parsing.loose_record import as_list, as_text

_NUMBER = re.compile(r"[-+]?[0-9]{1,9}(?:\.[0-9]{1,9})?")
_NULLS = ("null", "~")
_UNSET = ("", "0", "false", "False")


def get(data: Any, path: str) -> Any:
    for key in path.split("."):
        data = data.get(key) if isinstance(data, dict) else None
    return None if data in _NULLS else data


def text(data: Any, path: str) -> str:
    """Return the field if it is one value, and "" if it is a list or an object."""
    value = get(data, path)
    return "" if isinstance(value, list | dict) else as_text(value)


def as_number(written: str) -> Fraction | None:
    return Fraction(written) if _NUMBER.fullmatch(written) else None


def whole(data: Any, path: str) -> int | None:
    value = as_number(text(data, path))
    return None if value is None else int(value)


def is_set(data: Any, path: str) -> bool:
    return text(data, path) not in _UNSET


def words(data: Any, path: str) -> list[str]:
    return [word for each in as_list(get(data, path)) if (word := as_text(each))]


def table(data: Any, path: str) -> JsonObject:
    value = get(data, path)
    return {str(key): each for key, each in value.items()} if isinstance(value, dict) else {}


def members(data: Any, path: str) -> list[JsonObject]:
    """Return the objects of a collection, which Foundry stores as a list in one version and by id in another."""
    value = get(data, path)
    return [each for each in (value.values() if isinstance(value, dict) else as_list(value)) if isinstance(each, dict)]


def slug(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", re.sub("['’]", "", name.lower())))


def spaced(name: str) -> str:
    """Return `cold-iron` or `coldIron` as `cold iron`."""
    return re.sub("[-_]|(?<=[a-z])(?=[A-Z])", " ", name).lower()


def other_fields(data: Any, known: Container[str], path: str = "") -> Iterator[tuple[str, str]]:
    """Yield the path and the text of each field that is set, except those at or below a `known` path."""
    if isinstance(data, dict):
        has_amount = is_set(data, "value")
        for key, value in data.items():
            if key in ("units", "denomination") and not has_amount:
                continue
            if (below := f"{path}.{key}" if path else str(key)) not in known:
                yield from other_fields(value, known, below[:200])
    elif (written := as_text(data)) not in (*_UNSET, *_NULLS):
        yield path, written


@dataclass
class Document:
    """An actor or an item. Its rules data is `system`, which Foundry called `data` before its version 10."""

    name: str
    kind: str
    id: str
    system: JsonObject
    flags: JsonObject
    effects: list[JsonObject]
    items: list["Document"]

    @classmethod
    def of(cls, data: JsonObject) -> "Document":
        return cls(
            text(data, "name"),
            text(data, "type"),
            text(data, "_id"),
            table(data, "system") or table(data, "data"),
            table(data, "flags"),
            members(data, "effects"),
            [cls.of(item) for item in members(data, "items")],
        )

    def items_of(self, *kinds: str) -> list["Document"]:
        return [item for item in self.items if item.kind in kinds]
