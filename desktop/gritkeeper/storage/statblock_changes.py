"""The statblocks that fights have written, which belong to two histories at once.

Such a statblock is tracked: its present version stands wherever the campaign's history is, and each step of either
history that wrote it has a row in `statblock_change`. The applied rows of one key form a stack, in the order of their
ids. Undo can take back only the top one, and redo can put one back only on the one that it was made on.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from sqlalchemy import ColumnElement
from sqlalchemy import Connection as Transaction
from sqlmodel import col, delete, func, insert, or_, select, update

from gritkeeper.storage.connection import Connection, json_or_text
from gritkeeper.storage.filing import Filed, Handing, Rewinding, StepChange
from gritkeeper.storage.tables import Amendment, Cover, StatblockChange, StoredStatblock

_ID, _KEY, _STEP = col(StatblockChange.id), col(StatblockChange.key), col(StatblockChange.step)
_ENCOUNTER, _SETTLED = col(StatblockChange.encounter), col(StatblockChange.settled)
_IN_STACK = col(StatblockChange.applied) & ~col(StatblockChange.edit_only)


class StatblockChanges:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def of_step(self, encounter: int | None, step: int) -> list[StepChange]:
        """Return the changes of that entry, or with no encounter, of that amendment."""
        with self._connection.reading() as session:
            db = session.connection()
            return [
                StepChange(
                    row.id,
                    row.key,
                    row.edit_only,
                    can_undo=row.applied and (row.edit_only or _top(db, row.key) == row.id),
                    can_redo=not row.applied and (row.edit_only or _top(db, row.key) == row.parent),
                    before=_data(db, row.old_version),
                    after=_data(db, row.new_version),
                )
                for row in session.exec(select(StatblockChange).where(_of(encounter), step == _STEP)).all()
            ]

    def unsettled(self, encounter: int, done: int) -> set[int]:
        """Return the keys that this encounter has handed back, and has neither taken back nor read again since."""
        query = select(_KEY).where(_of(encounter), _IN_STACK, func.coalesce(_SETTLED, done + 1) > done)
        with self._connection.reading() as session:
            return set(session.exec(query))

    def last_written_by(self, encounter: int) -> set[int]:
        """Return the keys whose hurts nothing has written since this encounter did."""
        with self._connection.reading() as session:
            rows = session.exec(select(_ID, _KEY).where(_of(encounter), _IN_STACK)).all()
            return {key for id_, key in rows if _top(session.connection(), key) == id_}


def hand_over(db: Transaction, encounter: int, step: int, handing: Handing) -> None:
    """Write what a new entry stores in the campaign."""
    _track(db, handing.keys)
    _settle(db, encounter, step, handing.read)
    for key in handing.keys:
        settled = step if key in handing.staying else None
        values = {"key": key, "encounter": encounter, "step": step, "parent": _top(db, key), "settled": settled}
        db.execute(insert(StatblockChange).values(applied=True, **values))
    _replace(db, handing.put, ())


def rewind(db: Transaction, rewinding: Rewinding) -> None:
    if rewinding.toggled:
        toggled = update(StatblockChange).where(_ID.in_(rewinding.toggled))
        db.execute(toggled.values(applied=~col(StatblockChange.applied)))
    if rewinding.abandoned:
        db.execute(update(StatblockChange).where(_ID.in_(rewinding.abandoned)).values(step=None))
    _replace(db, rewinding.put, rewinding.dropped)


def forget_undone(db: Transaction, encounter: int | None, done: int) -> None:
    """Detach the changes of steps that can no longer be redone, whose numbers will be used again."""
    db.execute(update(StatblockChange).where(_of(encounter), done < _STEP).values(step=None))
    db.execute(update(StatblockChange).where(_of(encounter), done < _SETTLED).values(settled=None))


def follow_amendment(db: Transaction, number: int) -> None:
    """Record what a new amendment did to statblocks that are tracked."""
    touched = select(StoredStatblock.key).where(or_(StoredStatblock.added == number, StoredStatblock.retired == number))
    _track(db, db.scalars(select(_KEY).where(_KEY.in_(touched)).distinct()).all())


def _of(encounter: int | None) -> ColumnElement[bool]:
    return _ENCOUNTER.is_not_distinct_from(encounter)


def _top(db: Transaction, key: int) -> int:
    return db.scalar(select(_ID).where(key == _KEY, _IN_STACK).order_by(_ID.desc()).limit(1)) or 0


def _data(db: Transaction, version: int | None) -> Any:
    data = version and db.scalar(select(StoredStatblock.data).where(StoredStatblock.id == version))
    return json_or_text(data) if data else None


def _settle(db: Transaction, encounter: int, step: int, keys: Collection[int]) -> None:
    if keys:
        unsettled = update(StatblockChange).where(_of(encounter), _KEY.in_(keys), _SETTLED.is_(None))
        db.execute(unsettled.values(settled=step))


def _track(db: Transaction, keys: Iterable[int]) -> None:
    """Turn the amendments that added and retired versions of these statblocks into changes."""
    added, retired = col(StoredStatblock.added), col(StoredStatblock.retired)
    for key in keys:
        done, last = db.scalars(select(Cover.done)).one(), db.scalars(select(func.max(Amendment.number))).one()
        its = (col(StoredStatblock.key) == key) & retired.is_distinct_from(0)
        db.execute(delete(StoredStatblock).where(its, added > last))  # an import that was left unfinished
        steps = defaultdict[int, dict[str, int]](dict)
        present = None
        for id_, since, until in db.execute(select(StoredStatblock.id, added, retired).where(its)).all():
            if since == until:
                continue
            steps[since]["new_version"] = id_
            if until is not None and until <= last:
                steps[until]["old_version"] = id_
            if since <= done and (until is None or until > done):
                present = id_
        parent = _top(db, key)
        for step in sorted(steps.keys() - {0}):
            edit_only = _is_edit_only(*(_data(db, steps[step].get(each)) for each in ("old_version", "new_version")))
            values = {"key": key, "step": step, "parent": parent, "applied": step <= done, "edit_only": edit_only}
            id_ = db.execute(insert(StatblockChange).values(**values, **steps[step])).lastrowid
            if not edit_only:
                parent = id_
        db.execute(update(StoredStatblock).where(its).values(added=0, retired=0))
        db.execute(update(StoredStatblock).where(col(StoredStatblock.id) == present).values(retired=None))


def _is_edit_only(before: object, after: object) -> bool:
    return isinstance(before, dict) and isinstance(after, dict) and before.get("state") == after.get("state")


def _replace(db: Transaction, put: Collection[Filed], dropped: Collection[int]) -> None:
    if keys := [*(each.card.key for each in put), *dropped]:
        db.execute(update(StoredStatblock).where(col(StoredStatblock.key).in_(keys)).values(added=0, retired=0))
        db.execute(update(Cover).values(last_key=func.max(Cover.last_key, max(keys))))
    if put:
        db.execute(insert(StoredStatblock), [each.as_row(added=0) for each in put])
