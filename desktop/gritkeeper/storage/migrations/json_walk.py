"""Finds each kind of value wherever a campaign file holds it as JSON, so that a migration can change them all.

A profile, for one, is in six columns: `statblock.data`, `record.data`, and an entry's `command`, `changes`, `followed`
and `handed`. An undo or a correction would bring back any copy that a migration had missed.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, Literal

from sqlalchemy import Connection as Transaction

Kind = Literal["profile", "state", "pools", "condition", "seat", "command", "line", "rules"]
Found = Iterator[tuple[Kind, Any]]
_PAGE = 500
MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError)


def rewrite(db: Transaction, kind: Kind, change: Callable[[Any], None], containing: str = "") -> None:
    """Call `change` on every stored value of that kind, and save what it changes in place.

    Only rows whose JSON has the text `containing` are read, which keeps the upgrade of a large campaign quick.
    A damaged row is left as it is, to be flagged when it is met.
    """
    for table, column, kinds, walk in _COLUMNS:
        if kind not in kinds:
            continue
        for row, text, record_kind in _rows(db, table, column, containing):
            with suppress(*MISSHAPEN):
                data = json.loads(text)
                before = _dumped(data)
                for found, value in walk((record_kind, data) if table == "record" else data):
                    if found == kind:
                        change(value)
                if (after := _dumped(data)) != before:
                    db.exec_driver_sql(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", (after, row))


def _dumped(data: Any) -> str:
    return json.dumps(data, separators=(",", ":"), ensure_ascii=False)


def _rows(db: Transaction, table: str, column: str, containing: str) -> Iterator[Any]:
    record_kind = "kind" if table == "record" else "NULL"
    query = (
        f"SELECT rowid, {column}, {record_kind} FROM {table} "
        f"WHERE rowid > ? AND instr({column}, ?) ORDER BY rowid LIMIT {_PAGE}"
    )
    last = 0
    while page := db.exec_driver_sql(query, (last, containing)).all():
        yield from page
        last = page[-1][0]


def _state(state: Any) -> Found:
    if state:
        yield "state", state
        yield "pools", state["pools"]
        yield from (("condition", condition) for condition in state.get("conditions", ()))


def _statblock(statblock: Any) -> Found:
    """A statblock is a profile with its state beside the profile's own fields."""
    if statblock:
        yield "profile", statblock
        yield from _state(statblock.get("state"))


def _record(record: Any) -> Found:
    match record:
        case [_, None]:
            pass
        case ["profiles", profile]:
            yield "profile", profile
        case ["pools", pools]:
            yield "pools", pools
        case ["seats", seat]:
            yield "seat", seat
        case ["borne", borne]:
            yield from (("condition", condition) for condition in borne["conditions"])
        case ["origins", origin]:
            yield from _state(origin["state"])


def _command(command: Any) -> Found:
    for fields in list(command.values()):  # a correction's summary has none
        yield "command", command
        for holder in (fields, *fields.get("edits", ())):
            if "profile" in holder:
                yield "profile", holder["profile"]
        if origin := fields.get("origin"):
            yield from _state(origin["state"])
        for settlement in fields.get("settlements", ()):
            yield from _state(settlement["theirs"])
            yield from _state(settlement["fitted"])
            if settlement.get("profile"):
                yield "profile", settlement["profile"]


def _changes(changes: Any) -> Found:
    for kind, _who, before, after in changes:
        yield from _record((kind, before))
        yield from _record((kind, after))


def _followed(followed: Any) -> Found:
    for _last_id, statblocks in followed:
        for _key, statblock in statblocks:
            yield from _statblock(statblock)


def _handed(handed: Any) -> Found:
    for _key, before, after, *_ in handed:
        yield from _statblock(before)
        yield from _statblock(after)


_IN_STATBLOCKS = ("profile", "state", "pools", "condition")
_COLUMNS: tuple[tuple[str, str, tuple[str, ...], Callable[[Any], Found]], ...] = (
    ("rules_revision", "data", ("rules",), lambda rules: iter([("rules", rules)])),
    ("statblock", "data", _IN_STATBLOCKS, _statblock),
    ("record", "data", (*_IN_STATBLOCKS, "seat"), _record),
    ("entry", "command", (*_IN_STATBLOCKS, "command"), _command),
    ("entry", "changes", (*_IN_STATBLOCKS, "seat"), _changes),
    ("entry", "followed", _IN_STATBLOCKS, _followed),
    ("entry", "handed", _IN_STATBLOCKS, _handed),
    ("entry", "lines", ("line",), lambda lines: (("line", line) for line in lines)),
)
