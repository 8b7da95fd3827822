"""Moves the fights' write-backs out of the campaign's history, and into `statblock_change`.

In format 1, a fight's step that wrote a statblock also added a campaign edit (a row of `amendment`), whose label named
the fight but not the log entry. So each entry is matched with its edit by the statblock's state before and after.
Format 1 had no read markers either, so they are inferred from when each fight was last played. No statblock changes.
"""

import json
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, product
from typing import Any, NamedTuple

from sqlalchemy import Connection as Transaction
from sqlalchemy import text

_FIGHT_LABEL = re.compile(r"(?P<undo>taking back )?(?:the party's hurts|what was saved) from (?P<fight>.*)", re.DOTALL)
# Only the last entry of a step is undone and redone: the others are a correction's replay.
_SELECT_WRITE_BACKS = """
    SELECT entry.encounter, number, number <= done, handed, record.data FROM entry
    JOIN encounter ON encounter.id = entry.encounter
    LEFT JOIN record ON record.encounter = entry.encounter AND kind = 'heading'
    WHERE handed != '[]' AND NOT EXISTS (
        SELECT 1 FROM entry AS next
        WHERE next.encounter = entry.encounter AND next.number = entry.number + 1 AND next.follows = entry.follows
    )
    ORDER BY played DESC, entry.encounter DESC, number DESC
"""
_SELECT_BEGUN = """
    SELECT encounter.id, record.data, (
        SELECT coalesce(min(number), 0) FROM entry WHERE entry.encounter = encounter.id AND label = 'begin the fight'
    ) FROM encounter JOIN record ON record.encounter = encounter.id AND kind = 'turn'
    ORDER BY played, encounter.id
"""
_INSERT_CHANGE = text("""
    INSERT INTO statblock_change
        (id, key, encounter, step, parent, applied, edit_only, old_version, new_version, settled)
    VALUES (:id, :key, :encounter, :step, :parent, :applied, :edit_only, :old_version, :new_version, :settled)
""")


class _WriteBack(NamedTuple):
    encounter: int
    number: int
    is_done: bool
    fight_name: object
    before: Any
    after: Any


@dataclass(eq=False)
class _Change:
    """Holds a row of `statblock_change` until it has an id."""

    before: Any
    after: Any
    applied: bool
    parent: "_Change | None"
    fight_name: str | None = None  # None for an edit that the GM made
    encounter: int | None = None
    step: int | None = None
    edit_only: bool = False
    old_version: int | None = None
    new_version: int | None = None


def move_write_backs_out_of_history(db: Transaction) -> None:
    labels = {row.number: row.label for row in db.execute(text("SELECT number, label FROM amendment ORDER BY number"))}
    fight_edits = {number: match for number, label in labels.items() if (match := _FIGHT_LABEL.fullmatch(str(label)))}
    done, last_edit = db.scalar(text("SELECT done FROM cover")), max(labels, default=0)
    new_numbers = {old: new for new, old in enumerate(number for number in labels if number not in fight_edits)}
    write_backs, first_steps, next_id = _write_backs_by_key(db), _first_steps(db), count(1)
    select_keys = text("SELECT key FROM statblock WHERE added = :number OR retired = :number")
    edited_keys = {key for number in fight_edits for key in db.scalars(select_keys, {"number": number})}
    party_keys = set(db.scalars(text("SELECT key FROM statblock WHERE in_party"))) if first_steps else set()
    for key in sorted({*write_backs, *edited_keys, *party_keys}):
        changes = _extract_changes(db, key, done, last_edit, fight_edits, new_numbers)
        _match_write_backs(changes, write_backs[key])
        if key in party_keys:
            changes = _with_read_markers(changes, first_steps)
        ids: dict[_Change | None, int] = {None: 0, **{change: next(next_id) for change in changes}}
        for change in changes:
            reread_at = None if change.edit_only else _reread_at(db, key, change)
            links = {"id": ids[change], "key": key, "parent": ids[change.parent], "settled": reread_at}
            db.execute(_INSERT_CHANGE, vars(change) | links)
    if fight_edits:
        db.execute(text("DELETE FROM amendment WHERE number = :number"), [{"number": number} for number in fight_edits])
        db.execute(text("UPDATE cover SET done = :done"), {"done": done - sum(edit <= done for edit in fight_edits)})
        # An unfinished import has the number after the last.
        _renumber_edits(db, new_numbers | {last_edit + 1: len(new_numbers)})


def _renumber_edits(db: Transaction, new_numbers: dict[int, int]) -> None:
    moves = [{"old": old, "new": new} for old, new in new_numbers.items() if old != new]
    db.execute(text("UPDATE amendment SET number = :new WHERE number = :old"), moves)
    for table, column in product(("statblock", "encounter"), ("added", "retired")):
        db.execute(text(f"UPDATE {table} SET {column} = :new WHERE {column} = :old"), moves)


def _json_or_none(stored: Any) -> Any:
    try:
        return json.loads(stored)
    except (ValueError, TypeError):
        return None


def _state(statblock: Any) -> object:
    """Return its damage and conditions. That is None for an unhurt statblock, and "missing" for no statblock."""
    return statblock.get("state") if isinstance(statblock, dict) else "missing"


def _write_backs_by_key(db: Transaction) -> defaultdict[int, list[_WriteBack]]:
    """Return each statblock's write-backs, the latest first. A damaged entry is left out."""
    by_key = defaultdict[int, list[_WriteBack]](list)
    for encounter, number, is_done, write_backs_json, info_json in db.execute(text(_SELECT_WRITE_BACKS)):
        write_backs, info = _json_or_none(write_backs_json), _json_or_none(info_json)
        if not isinstance(write_backs, list):
            continue
        fight_name = info.get("name") if isinstance(info, dict) else None
        for write_back in write_backs:
            match write_back:
                case [int(key), before, after]:
                    by_key[key].append(_WriteBack(encounter, number, bool(is_done), fight_name, before, after))
    return by_key


def _extract_changes(
    db: Transaction, key: int, done: int, last: int, fight_edits: dict[int, re.Match[str]], new_numbers: dict[int, int]
) -> list[_Change]:
    """Return one statblock's changes up to the `last` edit, and make its current version stay so through any undo."""
    retired_by, added_by, current = {}, {}, None
    versions = text("SELECT id, added, retired, data FROM statblock WHERE key = :key AND added IS NOT retired")
    for id_, added, retired, data in db.execute(versions, {"key": key}).all():
        added_by[added] = retired_by[retired] = id_, _json_or_none(data)
        if added <= done and (retired is None or retired > done):
            current = id_
    pin = text("UPDATE statblock SET added = 0, retired = CASE id WHEN :current THEN NULL ELSE 0 END WHERE key = :key")
    db.execute(pin, {"key": key, "current": current})
    changes: list[_Change] = []
    top = None  # of the stack
    for number in sorted(edit for edit in {*retired_by, *added_by} if edit and edit <= last):
        old_id, before = retired_by.get(number, (None, None))
        new_id, after = added_by.get(number, (None, None))
        change, label = _Change(before, after, applied=number <= done, parent=top), fight_edits.get(number)
        if label is None:
            change.step, change.old_version, change.new_version = new_numbers.get(number), old_id, new_id
            change.edit_only = bool(before and after) and _state(before) == _state(after)
        elif not label["undo"]:
            change.fight_name = label["fight"]
        elif change.applied and top and top.fight_name and _state(top.before) == _state(after):
            top.applied = False  # this edit is the undo of that write-back
            top = top.parent
            continue
        changes.append(change)
        if not change.edit_only and (change.applied or label is None):
            top = change
    return changes


def _match_write_backs(changes: list[_Change], write_backs: list[_WriteBack]) -> None:
    """Give each write-back the latest change that it could have made, preferring one that has its fight's name."""
    for entry in write_backs:
        candidates = [
            change
            for change in reversed(changes)
            if change.fight_name is not None
            and change.encounter is None
            and (_state(change.before), _state(change.after)) == (_state(entry.before), _state(entry.after))
        ]
        if candidates and entry.before != entry.after:
            best = max(candidates, key=lambda one: (one.fight_name == entry.fight_name, one.after == entry.after))
            best.encounter, best.step = entry.encounter, entry.number
    latest_first = list(dict.fromkeys(entry.encounter for entry in write_backs))
    for entry in reversed(write_backs):
        if entry.before == entry.after and entry.is_done:
            _add_unchanged(changes, entry, earlier_fights=latest_first[latest_first.index(entry.encounter) + 1 :])


def _add_unchanged(changes: list[_Change], entry: _WriteBack, earlier_fights: list[int]) -> None:
    """Add a write-back that changed nothing, and so left no edit, if an earlier fight last left the same state."""
    top = next((change for change in reversed(changes) if change.applied and not change.edit_only), None)
    if top and top.encounter in earlier_fights and _state(top.after) == _state(entry.after):
        changes.append(_Change(entry.before, entry.after, True, top, "", entry.encounter, entry.number))


def _first_steps(db: Transaction) -> dict[int, int]:
    """Return the entry at which each encounter began, for those that have begun or ended. The last played is last."""
    turns = ((id_, _json_or_none(turn), step) for id_, turn, step in db.execute(text(_SELECT_BEGUN)))
    return {
        id_: step for id_, turn, step in turns if isinstance(turn, dict) and (turn.get("round") or turn.get("ended"))
    }


def _with_read_markers(changes: list[_Change], first_steps: dict[int, int]) -> list[_Change]:
    """Add each fight's read markers. A fight played before the last one to write the member has missed that write."""
    stack = [change for change in changes if change.applied and not change.edit_only]
    play_order: dict[int | None, int] = {encounter: index for index, encounter in enumerate(first_steps)}
    last_in_stack = max((play_order.get(change.encounter, -1) for change in stack), default=-1)
    last_to_write = max((play_order.get(change.encounter, -1) for change in changes), default=-1)
    earlier: list[_Change] = []
    later: list[_Change] = []
    for index, (encounter, first_step) in enumerate(first_steps.items()):
        own = [change for change in stack if change.encounter == encounter]
        if own:
            reads = [(first_step, own[0].parent), *((change.step, change) for change in own)]
        else:
            reads = [(first_step, stack[-1] if stack and index > last_in_stack else None)]
        markers = later if index > last_to_write else earlier
        markers += [_Change(None, None, True, top, None, encounter, step, edit_only=True) for step, top in reads]
    return [*earlier, *changes, *later]


def _reread_at(db: Transaction, key: int, change: _Change) -> int | None:
    """Return the first entry, from the change's own on, that linked a combatant to that statblock."""
    later = "SELECT number, command, changes FROM entry WHERE encounter = ? AND number >= ? ORDER BY number"
    for number, command, record_changes in db.exec_driver_sql(later, (change.encounter, change.step)).all():
        with suppress(LookupError, TypeError, ValueError):  # the entry is damaged
            if number == change.step and "Link" in _json_or_none(command):
                return int(number)
            for kind, _who, _before, origin in _json_or_none(record_changes):
                if kind == "origins" and origin and origin["key"] == key:
                    return int(number)
    return None
