"""Turns a log entry into its row of the file, and back.

Two things keep a row small. Its long values, such as a list of conditions, are references (see `long_values.py`).
And if it replaces an entry in a correction, it may have a `base`: each JSON column is then a delta from the base's.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from types import SimpleNamespace
from typing import Any

from pydantic_core import from_json, to_json
from sqlalchemy import inspect

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.storage.errors import MALFORMED_DATA_ERRORS
from gritkeeper.storage.long_values import MIN_LENGTH, UNREADABLE, NewLongValues
from gritkeeper.storage.tables import EntryRow
from gritkeeper.storage.text_delta import apply_delta

Shorten = Callable[[Any], Any]  # returns a reference to a value that is long, and any other value as it is
_LONG_FIELDS = frozenset(("profile", "notes", "state", "theirs", "fitted"))  # in a command, these repeat a record


def _shorten_changes(changes: Any, shorten: Shorten) -> Any:
    return [(kind, who, shorten(before), shorten(after)) for kind, who, before, after in changes]


def _shorten_command(data: Any, shorten: Shorten) -> Any:
    if isinstance(data, list):
        return [_shorten_command(item, shorten) for item in data]
    if isinstance(data, dict):
        return {
            key: shorten(value) if key in _LONG_FIELDS else _shorten_command(value, shorten)
            for key, value in data.items()
        }
    return data


def _shorten_syncs(syncs: Any, shorten: Shorten) -> Any:
    return [(last_id, [(key, shorten(statblock)) for key, statblock in pairs]) for last_id, pairs in syncs]


def _shorten_write_backs(write_backs: Any, shorten: Shorten) -> Any:
    return [(key, shorten(before), shorten(after)) for key, before, after in write_backs]


# The changes go first, since the other columns mostly repeat their values.
JSON_COLUMNS: dict[str, Callable[[Any, Shorten], Any] | None] = {
    "changes": _shorten_changes,
    "command": _shorten_command,
    "syncs": _shorten_syncs,
    "write_backs": _shorten_write_backs,
    "lines": None,
    "turn_change": None,
}


def encode_entry(entry: JsonObject, values: NewLongValues, similar: Iterable[str] = ()) -> JsonObject:
    """Return the entry with its JSON columns as text. `similar` has the hash of a likely base for each long value."""
    row: JsonObject = entry | {"base": None}
    hashes = iter(similar)

    def shorten(value: Any) -> Any:
        text = to_json(value).decode()
        return value if len(text) < MIN_LENGTH else from_json(values.refer_to(text, next(hashes, None)))

    for column, shorten_column in JSON_COLUMNS.items():
        row[column] = to_json(entry[column]).decode()
        if shorten_column and len(row[column]) >= MIN_LENGTH:
            row[column] = to_json(shorten_column(entry[column], shorten)).decode()
    return row


@cache
def name_in_file(attribute: str) -> str:
    return str(inspect(EntryRow).local_table.columns[attribute].name)


@cache
def select_entries(columns: tuple[str, ...]) -> str:
    """Return the start of a query for `decode_entry`, in which the table is called `entry`.

    It is plain SQL because SQLAlchemy would decode the JSON, and would take longer than SQLite takes to read it.
    """
    own = [f"entry.{name_in_file(column)}" for column in columns]
    of_base = [f"base.{name_in_file(column)}" if column in JSON_COLUMNS else "NULL" for column in columns]
    return (
        f"SELECT {', '.join(('entry.base', *own, *of_base))} FROM entry "
        "LEFT JOIN entry AS base ON base.encounter = entry.encounter AND base.number = entry.base"
    )


def decode_entry(row: Sequence[Any], columns: Sequence[str], decode: Callable[[str], Any]) -> SimpleNamespace:
    """Return an object with an attribute for each column. `decode` is given the whole text of each JSON column."""
    entry, has_base, count = SimpleNamespace(), row[0] is not None, len(columns)
    fields = vars(entry)
    for index, column in enumerate(columns, 1):
        if column not in JSON_COLUMNS:
            fields[column] = row[index]
        else:
            fields[column] = decode(_whole_text(row[index + count], row[index]) if has_base else row[index])
    return entry


def _whole_text(base: str, delta: str) -> str:
    try:
        return apply_delta(base, delta) or UNREADABLE  # the base is None if its row is missing
    except MALFORMED_DATA_ERRORS:
        return UNREADABLE
