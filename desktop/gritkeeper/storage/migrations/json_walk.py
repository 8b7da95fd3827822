"""Finds each kind of value wherever a campaign file holds it as JSON, so that a migration can change them all.

A profile, for one, is in six columns: `statblock.data`, `record.data`, and an entry's `command`, `changes`, `followed`
and `handed`. An undo or a correction would bring back any copy that was missed, so list each new place here.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, Literal

from sqlalchemy import Connection as Transaction

from gritkeeper.storage.entry_rows import JSON_COLUMNS, decode_entry, name_in_file, select_entries
from gritkeeper.storage.errors import MALFORMED_DATA_ERRORS
from gritkeeper.storage.long_values import REFERENCE_START, LongValues

Kind = Literal["profile", "state", "pools", "condition", "participant", "command", "line", "rules"]
Values = Iterator[tuple[Kind, Any]]
_PAGE_SIZE = 500


def rewrite(db: Transaction, kind: Kind, change: Callable[[Any], None], containing: str = "") -> None:
    """Call `change` on every stored value of that kind, and save what it changes in place.

    Only rows whose JSON has the text `containing` are read, which keeps the upgrade of a large campaign quick.
    A damaged row is left as it is, to be flagged when it is read. A row that changes is saved whole, with no reference.
    """
    long_values = LongValues.within(db)
    _make_entries_whole(db)
    for table, column, kinds, walk in _COLUMNS:
        if kind not in kinds:
            continue
        for rowid, text, record_kind in _read_rows(db, table, column, containing):
            with suppress(*MALFORMED_DATA_ERRORS):
                data = json.loads(long_values.expand(text))
                before = compact_json(data)
                for value_kind, value in walk((record_kind, data) if table == "record" else data):
                    if value_kind == kind:
                        change(value)
                after = compact_json(data)
                if after != before:
                    db.exec_driver_sql(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", (after, rowid))


def _make_entries_whole(db: Transaction) -> None:
    """Apply the deltas of each entry that has a base, since they would no longer fit a base that has changed."""
    columns = ("encounter", "number", *JSON_COLUMNS)
    query = f"{select_entries(columns)} WHERE entry.base IS NOT NULL LIMIT {_PAGE_SIZE}"
    assignments = ", ".join(f"{name_in_file(column)} = :{column}" for column in JSON_COLUMNS)
    update = f"UPDATE entry SET base = NULL, {assignments} WHERE encounter = :encounter AND number = :number"
    while page := db.exec_driver_sql(query).all():
        db.exec_driver_sql(update, [vars(decode_entry(row, columns, str)) for row in page])


def compact_json(data: Any) -> str:
    return json.dumps(data, separators=(",", ":"), ensure_ascii=False)


def _read_rows(db: Transaction, table: str, column: str, containing: str) -> Iterator[Any]:
    record_kind = "kind" if table == "record" else "NULL"
    query = (
        f"SELECT rowid, {column}, {record_kind} FROM {table} "
        f"WHERE rowid > ? AND (instr({column}, ?) OR instr({column}, ?)) ORDER BY rowid LIMIT {_PAGE_SIZE}"
    )
    last_rowid = 0
    while page := db.exec_driver_sql(query, (last_rowid, containing, REFERENCE_START)).all():
        yield from page
        last_rowid, *_ = page[-1]


def _walk_state(state: Any) -> Values:
    if state:
        yield "state", state
        yield "pools", state["pools"]
        yield from (("condition", condition) for condition in state.get("conditions", ()))


def _walk_statblock(statblock: Any) -> Values:
    if statblock:  # it is stored as a profile with extra keys, such as "state"
        yield "profile", statblock
        yield from _walk_state(statblock.get("state"))


def _walk_record(record: Any) -> Values:
    match record:
        case [_, None]:
            pass
        case ["profiles", profile]:
            yield "profile", profile
        case ["pools", pools]:
            yield "pools", pools
        case ["seats", participant]:
            yield "participant", participant
        case ["borne", conditions]:
            yield from (("condition", condition) for condition in conditions["conditions"])
        case ["origins", origin]:
            yield from _walk_state(origin["state"])


def _walk_command(command: Any) -> Values:
    for fields in list(command.values()):  # a correction's summary has none
        yield "command", command
        for holder in (fields, *fields.get("edits", ())):
            if "profile" in holder:
                yield "profile", holder["profile"]
        if origin := fields.get("origin"):
            yield from _walk_state(origin["state"])
        for resolution in fields.get("settlements", ()):
            yield from _walk_state(resolution["theirs"])
            yield from _walk_state(resolution["fitted"])
            if resolution.get("profile"):
                yield "profile", resolution["profile"]


def _walk_changes(changes: Any) -> Values:
    for kind, _who, before, after in changes:
        yield from _walk_record((kind, before))
        yield from _walk_record((kind, after))


def _walk_syncs(syncs: Any) -> Values:
    for _last_id, statblocks in syncs:
        for _key, statblock in statblocks:
            yield from _walk_statblock(statblock)


def _walk_write_backs(write_backs: Any) -> Values:
    for _key, before, after, *_ in write_backs:
        yield from _walk_statblock(before)
        yield from _walk_statblock(after)


_IN_STATBLOCKS = ("profile", "state", "pools", "condition")
# Each is a table, a column, the kinds of value that the column can hold, and the function that finds them.
_COLUMNS: tuple[tuple[str, str, tuple[str, ...], Callable[[Any], Values]], ...] = (
    ("rules_revision", "data", ("rules",), lambda rules: iter([("rules", rules)])),
    ("statblock", "data", _IN_STATBLOCKS, _walk_statblock),
    ("record", "data", (*_IN_STATBLOCKS, "participant"), _walk_record),
    ("entry", "command", (*_IN_STATBLOCKS, "command"), _walk_command),
    ("entry", "changes", (*_IN_STATBLOCKS, "participant"), _walk_changes),
    ("entry", "followed", _IN_STATBLOCKS, _walk_syncs),
    ("entry", "handed", _IN_STATBLOCKS, _walk_write_backs),
    ("entry", "lines", ("line",), lambda lines: (("line", line) for line in lines)),
)
