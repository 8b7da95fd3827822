"""The statblocks that fights have written, which belong to two histories at once.

Such a statblock is tracked: its present version stands wherever the campaign's history is, and each step of either
history that wrote it has a row in `statblock_change`. The applied rows of one key form a stack, in the order of their
ids. Undo can take back only the top one, and redo can put one back only on the one that it was made on.

A fight also adds a row, a reading, when it takes a party member as they are. That is not in the stack. Its parent is
what was then on top, so the fight can tell later whether anything has written the member since, whatever the values.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from sqlalchemy import ColumnElement
from sqlalchemy import Connection as Transaction
from sqlmodel import col, delete, func, insert, or_, select, update

from gritkeeper.storage.connection import Connection, json_or_text
from gritkeeper.storage.rows import Handing, Rewinding, StatblockRecord, StepChange, Writer
from gritkeeper.storage.tables import (
    CampaignHistoryRow,
    CampaignMetaRow,
    EncounterRow,
    StatblockChangeRow,
    StatblockRow,
)

_ID, _KEY, _STEP = col(StatblockChangeRow.id), col(StatblockChangeRow.key), col(StatblockChangeRow.step)
_ENCOUNTER, _SETTLED = col(StatblockChangeRow.encounter), col(StatblockChangeRow.settled)
_IN_STACK = col(StatblockChangeRow.applied) & ~col(StatblockChangeRow.edit_only)
_IS_READING = col(StatblockChangeRow.edit_only) & _ENCOUNTER.is_not(None)
_NEVER_READ = -1  # as the parent of a reading, it matches no stack


class StatblockChanges:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def of_step(self, encounter: int | None, step: int) -> list[StepChange]:
        """Return the changes of that entry, or with no encounter, of that amendment."""
        with self._connection.reading() as session:
            db = session.connection()
            rows = session.exec(select(StatblockChangeRow).where(_of(encounter), step == _STEP, ~_IS_READING)).all()
            return [
                StepChange(
                    row.id,
                    row.key,
                    row.edit_only,
                    can_undo=row.applied and (row.edit_only or _top(db, row.key) == row.id),
                    can_redo=not row.applied and (row.edit_only or _top(db, row.key) == row.parent),
                    is_overtaken=encounter is not None and _is_overtaken(db, encounter, row.key, row.id),
                    before=_data(db, row.old_version),
                    after=_data(db, row.new_version),
                )
                for row in rows
            ]

    def unsettled(self, encounter: int, done: int) -> set[int]:
        """Return the keys that this encounter has handed back, and has neither taken back nor read again since."""
        query = select(_KEY).where(_of(encounter), _IN_STACK, func.coalesce(_SETTLED, done + 1) > done)
        with self._connection.reading() as session:
            return set(session.exec(query))

    def last_written_by(self, encounter: int) -> set[int]:
        """Return the keys that this encounter has written, and that nothing has written or read since."""
        with self._connection.reading() as session:
            db, rows = session.connection(), session.exec(select(_ID, _KEY).where(_of(encounter), _IN_STACK)).all()
            return {key for id_, key in rows if _top(db, key) == id_ and not _is_overtaken(db, encounter, key, id_)}

    def is_overtaken(self, encounter: int) -> bool:
        """Return whether another fight has begun or ended since this one handed somebody back."""
        with self._connection.reading() as session:
            rows = session.exec(select(_KEY, func.max(_ID)).where(_of(encounter), _IN_STACK).group_by(_KEY)).all()
            return any(_is_overtaken(session.connection(), encounter, key, id_) for key, id_ in rows)

    def writers_since(self, encounter: int, done: int) -> dict[int, Writer]:
        """Return, by key, who has written each statblock's hurts since this encounter last read it."""
        readings = select(_KEY, StatblockChangeRow.parent).where(_of(encounter), _IS_READING, done >= _STEP)
        with self._connection.reading() as session:
            db, read = session.connection(), dict(session.exec(readings.order_by(_ID)).all())
            tops, by_fights = _tops(db, read), _tops(db, read, _of_another(encounter))
        writers: dict[int, Writer] = {}
        for key, parent in read.items():
            if tops[key] == parent:
                writers[key] = "nobody"
            else:
                writers[key] = "another fight" if by_fights[key] > parent else "the GM"
        return writers

    def first_names(self, keys: Collection[int]) -> dict[int, str]:
        """Return the name under which each of these statblocks was first stored."""
        query = select(StatblockRow.key, StatblockRow.name).where(col(StatblockRow.key).in_(keys))
        with self._connection.reading() as session:
            return dict(session.exec(query.order_by(col(StatblockRow.id).desc())).all())


def hand_over(db: Transaction, encounter: int, step: int, handing: Handing) -> None:
    """Write what a new entry stores in the campaign."""
    _track(db, handing.keys)
    _settle(db, encounter, step, handing.read)
    for key in handing.keys:
        settled = step if key in handing.staying else None
        values = {"key": key, "encounter": encounter, "step": step, "parent": _top(db, key), "settled": settled}
        db.execute(insert(StatblockChangeRow).values(applied=True, **values))
    _replace(db, handing.put, ())
    note_readings(db, encounter, step, handing.noted)
    _add_readings(db, encounter, step, dict.fromkeys(handing.unread, _NEVER_READ))


def note_readings(db: Transaction, encounter: int, step: int, keys: Collection[int]) -> None:
    """Record that, from that step on, the encounter knows these statblocks as they now stand."""
    if keys:
        tracked = db.scalars(select(_KEY).where(_KEY.in_(keys)).distinct())
        _track(db, sorted(set(keys).difference(tracked)))
        _add_readings(db, encounter, step, _tops(db, keys))


def rewind(db: Transaction, rewinding: Rewinding) -> None:
    if rewinding.toggled:
        toggled = update(StatblockChangeRow).where(_ID.in_(rewinding.toggled))
        db.execute(toggled.values(applied=~col(StatblockChangeRow.applied)))
    if rewinding.abandoned:
        db.execute(update(StatblockChangeRow).where(_ID.in_(rewinding.abandoned)).values(step=None))
    _replace(db, rewinding.put, rewinding.dropped)


def forget_undone(db: Transaction, encounter: int | None, done: int) -> None:
    """Detach the changes of steps that can no longer be redone, whose numbers will be used again."""
    db.execute(update(StatblockChangeRow).where(_of(encounter), done < _STEP).values(step=None))
    db.execute(update(StatblockChangeRow).where(_of(encounter), done < _SETTLED).values(settled=None))


def follow_amendment(db: Transaction, number: int) -> None:
    """Record what a new amendment did to statblocks that are tracked."""
    touched = select(StatblockRow.key).where(or_(StatblockRow.added == number, StatblockRow.retired == number))
    _track(db, db.scalars(select(_KEY).where(_KEY.in_(touched)).distinct()).all())


def _of(encounter: int | None) -> ColumnElement[bool]:
    return _ENCOUNTER.is_not_distinct_from(encounter)


def _of_another(encounter: int) -> ColumnElement[bool]:
    return _ENCOUNTER.is_not(None) & ~_of(encounter)


def _top(db: Transaction, key: int) -> int:
    return db.scalar(select(_ID).where(key == _KEY, _IN_STACK).order_by(_ID.desc()).limit(1)) or 0


def _tops(db: Transaction, keys: Collection[int], *conditions: ColumnElement[bool]) -> dict[int, int]:
    query = select(_KEY, func.max(_ID)).where(_KEY.in_(list(keys)), _IN_STACK, *conditions).group_by(_KEY)
    return dict.fromkeys(keys, 0) | dict(db.execute(query).all())


def _is_overtaken(db: Transaction, encounter: int, key: int, change: int) -> bool:
    """Return whether another fight has read or written that statblock, in a later step that is not undone."""
    later = select(_ID).join(EncounterRow, col(EncounterRow.id) == _ENCOUNTER)
    later = later.where(key == _KEY, change < _ID, _of_another(encounter), col(EncounterRow.done) >= _STEP)
    return db.scalar(later.where(col(StatblockChangeRow.applied)).limit(1)) is not None


def _add_readings(db: Transaction, encounter: int, step: int, parents: Mapping[int, int]) -> None:
    if parents:
        reading = {"encounter": encounter, "step": step, "applied": True, "edit_only": True}
        db.execute(
            insert(StatblockChangeRow), [{"key": key, "parent": parents[key], **reading} for key in sorted(parents)]
        )


def _data(db: Transaction, version: int | None) -> Any:
    data = version and db.scalar(select(StatblockRow.data).where(StatblockRow.id == version))
    return json_or_text(data) if data else None


def _settle(db: Transaction, encounter: int, step: int, keys: Collection[int]) -> None:
    if keys:
        unsettled = update(StatblockChangeRow).where(_of(encounter), ~_IS_READING, _KEY.in_(keys), _SETTLED.is_(None))
        db.execute(unsettled.values(settled=step))


def _track(db: Transaction, keys: Iterable[int]) -> None:
    """Turn the amendments that added and retired versions of these statblocks into changes."""
    added, retired = col(StatblockRow.added), col(StatblockRow.retired)
    for key in keys:
        done, last = (
            db.scalars(select(CampaignMetaRow.done)).one(),
            db.scalars(select(func.max(CampaignHistoryRow.number))).one(),
        )
        its = (col(StatblockRow.key) == key) & retired.is_distinct_from(0)
        db.execute(delete(StatblockRow).where(its, added > last))  # an import that was left unfinished
        steps = defaultdict[int, dict[str, int]](dict)
        present = None
        for id_, since, until in db.execute(select(StatblockRow.id, added, retired).where(its)).all():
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
            id_ = db.execute(insert(StatblockChangeRow).values(**values, **steps[step])).lastrowid
            if not edit_only:
                parent = id_
        db.execute(update(StatblockRow).where(its).values(added=0, retired=0))
        db.execute(update(StatblockRow).where(col(StatblockRow.id) == present).values(retired=None))


def _is_edit_only(before: object, after: object) -> bool:
    return isinstance(before, dict) and isinstance(after, dict) and before.get("state") == after.get("state")


def _replace(db: Transaction, put: Collection[StatblockRecord], dropped: Collection[int]) -> None:
    if keys := [*(each.card.key for each in put), *dropped]:
        db.execute(update(StatblockRow).where(col(StatblockRow.key).in_(keys)).values(added=0, retired=0))
        db.execute(update(CampaignMetaRow).values(last_key=func.max(CampaignMetaRow.last_key, max(keys))))
    if put:
        db.execute(insert(StatblockRow), [each.as_row(added=0) for each in put])
