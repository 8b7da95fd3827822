"""Takes what fights stored out of the campaign's history, and into `statblock_change`.

In format 1, a step of a fight that wrote a statblock also added an amendment, which named the fight but not the entry.
Each statblock stays as it stands. An entry is matched with its amendment by the hurts before and after.
Format 1 did not record when a fight read the party, so that is judged by when each fight was last played.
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

_FIGHT_LABEL = re.compile(r"(taking back )?(?:the party's hurts|what was saved) from (.*)", re.DOTALL)
# Only the last entry of a step is undone and redone: the others are a correction's replay.
_HANDED = """
    SELECT entry.encounter, number, number <= done, handed, record.data FROM entry
    JOIN encounter ON encounter.id = entry.encounter
    LEFT JOIN record ON record.encounter = entry.encounter AND kind = 'heading'
    WHERE handed != '[]' AND NOT EXISTS (
        SELECT 1 FROM entry AS next
        WHERE next.encounter = entry.encounter AND next.number = entry.number + 1 AND next.follows = entry.follows
    )
    ORDER BY played DESC, entry.encounter DESC, number DESC
"""
_BEGUN = """
    SELECT encounter.id, record.data, (
        SELECT coalesce(min(number), 0) FROM entry WHERE entry.encounter = encounter.id AND label = 'begin the fight'
    ) FROM encounter JOIN record ON record.encounter = encounter.id AND kind = 'turn'
    ORDER BY played, encounter.id
"""
_INSERT = text("""
    INSERT INTO statblock_change
        (id, key, encounter, step, parent, applied, edit_only, old_version, new_version, settled)
    VALUES (:id, :key, :encounter, :step, :parent, :applied, :edit_only, :old_version, :new_version, :settled)
""")


class _Handed(NamedTuple):
    encounter: int
    number: int
    is_done: bool
    fight_name: object
    before: Any
    after: Any


@dataclass(eq=False)
class _Change:
    before: Any
    after: Any
    applied: bool
    parent: "_Change | None"
    fight_name: str | None = None  # None for an amendment that the GM made
    encounter: int | None = None
    step: int | None = None
    edit_only: bool = False
    old_version: int | None = None
    new_version: int | None = None


def move_out_of_amendments(db: Transaction) -> None:
    labels = {row.number: row.label for row in db.execute(text("SELECT number, label FROM amendment ORDER BY number"))}
    of_fights = {number: found for number, label in labels.items() if (found := _FIGHT_LABEL.fullmatch(str(label)))}
    done, last = db.scalar(text("SELECT done FROM cover")), max(labels, default=0)
    renumbered = dict(zip((number for number in labels if number not in of_fights), count()))
    handed, ids = _handed_by_key(db), count(1)
    touched = text("SELECT key FROM statblock WHERE added = :number OR retired = :number")
    written = {*handed, *(key for each in of_fights for key in db.scalars(touched, {"number": each}))}
    begun = _begun(db)
    party = set(db.scalars(text("SELECT key FROM statblock WHERE in_party"))) if begun else set()
    for key in sorted(written | party):
        changes = _changes_of(db, key, done, last, of_fights, renumbered)
        _match(changes, handed[key])
        if key in party:
            changes = _with_readings(changes, begun)
        numbers: dict[_Change | None, int] = {None: 0, **{change: next(ids) for change in changes}}
        for change in changes:
            place = {"id": numbers[change], "key": key, "parent": numbers[change.parent]}
            db.execute(
                _INSERT, vars(change) | place | {"settled": None if change.edit_only else _settled(db, key, change)}
            )
    if of_fights:
        db.execute(text("DELETE FROM amendment WHERE number = :number"), [{"number": each} for each in of_fights])
        db.execute(text("UPDATE cover SET done = :done"), {"done": done - sum(each <= done for each in of_fights)})
        _renumber(db, renumbered | {last + 1: len(renumbered)})  # an unfinished import has the number after the last


def _renumber(db: Transaction, renumbered: dict[int, int]) -> None:
    moves = [{"old": old, "new": new} for old, new in renumbered.items() if old != new]
    db.execute(text("UPDATE amendment SET number = :new WHERE number = :old"), moves)
    for table, column in product(("statblock", "encounter"), ("added", "retired")):
        db.execute(text(f"UPDATE {table} SET {column} = :new WHERE {column} = :old"), moves)


def _parsed(stored: Any) -> Any:
    try:
        return json.loads(stored)
    except (ValueError, TypeError):
        return None


def _hurts(statblock: Any) -> object:
    """Return a value that differs between a statblock that is whole and one that is not there."""
    return statblock.get("state") if isinstance(statblock, dict) else "missing"


def _handed_by_key(db: Transaction) -> defaultdict[int, list[_Handed]]:
    """The latest comes first. A damaged entry is left out."""
    found = defaultdict[int, list[_Handed]](list)
    for encounter, number, is_done, handed, heading in db.execute(text(_HANDED)):
        name = heading.get("name") if isinstance(heading := _parsed(heading), dict) else None
        for each in listed if isinstance(listed := _parsed(handed), list) else ():
            if isinstance(each, list) and len(each) == 3 and isinstance(each[0], int):
                found[each[0]].append(_Handed(encounter, number, bool(is_done), name, each[1], each[2]))
    return found


def _changes_of(
    db: Transaction, key: int, done: int, last: int, of_fights: dict[int, re.Match[str]], renumbered: dict[int, int]
) -> list[_Change]:
    """List the changes of one statblock in order, and make its present version stand whatever is undone."""
    old, new, present = {}, {}, None
    versions = text("SELECT id, added, retired, data FROM statblock WHERE key = :key AND added IS NOT retired")
    for id_, added, retired, data in db.execute(versions, {"key": key}).all():
        new[added] = old[retired] = id_, _parsed(data)
        if added <= done and (retired is None or retired > done):
            present = id_
    pinned = text(
        "UPDATE statblock SET added = 0, retired = CASE id WHEN :present THEN NULL ELSE 0 END WHERE key = :key"
    )
    db.execute(pinned, {"key": key, "present": present})
    changes: list[_Change] = []
    top = None
    for number in sorted(each for each in {*old, *new} if each and each <= last):
        (old_id, before), (new_id, after) = old.get(number, (None, None)), new.get(number, (None, None))
        change, label = _Change(before, after, number <= done, top), of_fights.get(number)
        if label is None:
            change.step, change.old_version, change.new_version = renumbered.get(number), old_id, new_id
            change.edit_only = bool(before and after) and _hurts(before) == _hurts(after)
        elif label[1] and change.applied and top and top.fight_name and _hurts(top.before) == _hurts(after):
            top.applied, top = False, top.parent
            continue
        elif not label[1]:
            change.fight_name = label[2]
        changes.append(change)
        if not change.edit_only and (change.applied or label is None):
            top = change
    return changes


def _match(changes: list[_Change], entries: list[_Handed]) -> None:
    """Give each entry the latest change that it could have made, preferring one that has its fight's name."""
    for entry in (each for each in entries if each.before != each.after):
        candidates = [
            change
            for change in reversed(changes)
            if change.fight_name is not None
            and change.encounter is None
            and (_hurts(change.before), _hurts(change.after)) == (_hurts(entry.before), _hurts(entry.after))
        ]
        if candidates:
            change = max(candidates, key=lambda each: (each.fight_name == entry.fight_name, each.after == entry.after))
            change.encounter, change.step = entry.encounter, entry.number
    last_played = list(dict.fromkeys(each.encounter for each in entries))
    for entry in reversed(entries):
        if entry.before == entry.after and entry.is_done:
            _add_unchanged(changes, entry, last_played)


def _add_unchanged(changes: list[_Change], entry: _Handed, last_played: list[int]) -> None:
    """An entry that changed nothing left no amendment. It is taken to follow an earlier fight that left those hurts."""
    top = next((each for each in reversed(changes) if each.applied and not each.edit_only), None)
    earlier = last_played[last_played.index(entry.encounter) + 1 :]
    if top and top.encounter in earlier and _hurts(top.after) == _hurts(entry.after):
        changes.append(_Change(entry.before, entry.after, True, top, "", entry.encounter, entry.number))


def _begun(db: Transaction) -> dict[int, int]:
    """Return the entry at which each encounter began, for those that have begun or ended. The last played is last."""
    turns = ((id_, _parsed(turn), step) for id_, turn, step in db.execute(text(_BEGUN)))
    return {
        id_: step for id_, turn, step in turns if isinstance(turn, dict) and (turn.get("round") or turn.get("ended"))
    }


def _with_readings(changes: list[_Change], begun: dict[int, int]) -> list[_Change]:
    """Add each fight's readings. One played before the last to write the member has missed what that wrote."""
    stack = [each for each in changes if each.applied and not each.edit_only]
    places: dict[int | None, int] = {id_: at for at, id_ in enumerate(begun)}
    last_applied, last_of_all = (
        max((places.get(each.encounter, -1) for each in among), default=-1) for among in (stack, changes)
    )
    earlier: list[_Change] = []
    later: list[_Change] = []
    for at, id_ in enumerate(begun):
        own = [each for each in stack if each.encounter == id_]
        if own:
            parents = [(begun[id_], own[0].parent), *((each.step, each) for each in own)]
        else:
            parents = [(begun[id_], stack[-1] if stack and at > last_applied else None)]
        (later if at > last_of_all else earlier).extend(
            _Change(None, None, True, parent, encounter=id_, step=step, edit_only=True) for step, parent in parents
        )
    return [*earlier, *changes, *later]


def _settled(db: Transaction, key: int, change: _Change) -> int | None:
    """Return the first entry, from the change's own on, that tied a combatant to that statblock."""
    later = "SELECT number, command, changes FROM entry WHERE encounter = ? AND number >= ? ORDER BY number"
    for number, command, changed in db.exec_driver_sql(later, (change.encounter, change.step)).all():
        with suppress(LookupError, TypeError):  # the entry is damaged
            if number == change.step and "Link" in _parsed(command):
                return int(number)
            if any(each[0] == "origins" and each[3] and each[3]["key"] == key for each in _parsed(changed)):
                return int(number)
    return None
