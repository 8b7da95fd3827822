"""Tracks the statblocks that fights have read or written back, which belong to two undo histories at once.

A tracked statblock's current version does not depend on how far the campaign's history is undone. Instead, each step of
either history that wrote it has a row in `statblock_change`. The applied rows that changed one statblock's state form a
*stack*, in the order of their ids. Undo can pop only the top row, and redo can push a row only onto its own `parent`.

A fight also adds a *read marker* when it takes in a party member. That row is not in the stack. Its parent is the row
that was then on top, so the fight can tell later whether anything has written the member, even with equal values.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from sqlalchemy import ColumnElement
from sqlalchemy import Connection as Transaction
from sqlmodel import col, func, insert, or_, select, update

from gritkeeper.storage import tables
from gritkeeper.storage.connection import Connection
from gritkeeper.storage.long_values import LongValues, move_old_versions, plain_query
from gritkeeper.storage.tables import EncounterRow, StatblockChangeRow, StatblockRow
from gritkeeper.storage.values import (
    FightSpan,
    StatblockChange,
    StatblockEdit,
    StatblockEffects,
    StatblockRecord,
    UndoRedoPlan,
    Writer,
)

_ID, _KEY, _STEP = col(StatblockChangeRow.id), col(StatblockChangeRow.key), col(StatblockChangeRow.step)
_ENCOUNTER, _REREAD_AT = col(StatblockChangeRow.encounter), col(StatblockChangeRow.reread_at)
_IS_APPLIED = col(StatblockChangeRow.applied)
_IS_IN_STACK = _IS_APPLIED & ~col(StatblockChangeRow.edit_only)
_IS_READ_MARKER = col(StatblockChangeRow.edit_only) & _ENCOUNTER.is_not(None)
_KEPT_COLUMNS = ", ".join((*tables.SUMMARY_COLUMNS, "in_party", "added", "retired"))
_NEVER_READ = -1  # as the parent of a read marker, it matches no stack


class StatblockChangeStore:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def of_step(self, encounter: int | None, step: int) -> list[StatblockChange]:
        """Return the changes of that log entry or, with no encounter, of that campaign edit."""
        query = select(StatblockChangeRow).where(_made_by(encounter), step == _STEP, ~_IS_READ_MARKER)
        with self._connection.reading() as session:
            db = session.connection()
            return [
                StatblockChange(
                    row.id,
                    row.key,
                    row.edit_only,
                    can_undo=row.applied and (row.edit_only or _stack_top(db, row.key) == row.id),
                    can_redo=not row.applied and (row.edit_only or _stack_top(db, row.key) == row.parent),
                    has_later_fight=encounter is not None and _has_later_fight(db, encounter, row.key, row.id),
                    before=_version_data(db, row.old_version),
                    after=_version_data(db, row.new_version),
                )
                for row in session.exec(query).all()
            ]

    def outstanding_write_backs(self, encounter: int, done: int) -> set[int]:
        """Return the keys that this encounter has written back, and has neither restored nor read again since."""
        query = select(_KEY).where(_made_by(encounter), _IS_IN_STACK, func.coalesce(_REREAD_AT, done + 1) > done)
        return set(self._connection.fetch_all(query))

    def last_written_by(self, encounter: int) -> set[int]:
        """Return the keys that this encounter has written, and that nothing has written or read since."""
        with self._connection.reading() as session:
            db = session.connection()
            return {
                key
                for id_, key in session.exec(select(_ID, _KEY).where(_made_by(encounter), _IS_IN_STACK)).all()
                if _stack_top(db, key) == id_ and not _has_later_fight(db, encounter, key, id_)
            }

    def has_later_fight(self, encounter: int) -> bool:
        """Return whether another fight has read or written any statblock since this one wrote it back."""
        latest = select(_KEY, func.max(_ID)).where(_made_by(encounter), _IS_IN_STACK).group_by(_KEY)
        with self._connection.reading() as session:
            db = session.connection()
            return any(_has_later_fight(db, encounter, key, id_) for key, id_ in session.exec(latest).all())

    def writers_since_read(self, encounter: int, done: int) -> dict[int, Writer]:
        """Return, by key, who has written each statblock's state since this encounter last read it."""
        markers = select(_KEY, StatblockChangeRow.parent).where(_made_by(encounter), _IS_READ_MARKER, done >= _STEP)
        with self._connection.reading() as session:
            db = session.connection()
            tops_when_read = dict(session.exec(markers.order_by(_ID)).all())
            tops = _stack_tops(db, tops_when_read)
            latest_by_other_fights = _stack_tops(db, tops_when_read, _made_by_another_fight(encounter))
        writers: dict[int, Writer] = {}
        for key, top_when_read in tops_when_read.items():
            if tops[key] == top_when_read:
                writers[key] = "nobody"
            else:
                writers[key] = "another fight" if latest_by_other_fights[key] > top_when_read else "the GM"
        return writers

    def edits_and_fights(self, key: int) -> tuple[list[StatblockEdit], dict[int, FightSpan]]:
        """Return that statblock's edits in order and, by encounter, where among its changes it joined and left."""
        edits = """SELECT c.id, a.label, c.old_version, c.new_version FROM statblock_change AS c
            LEFT JOIN amendment AS a ON a.number = c.step
            WHERE c.key = :key AND c.encounter IS NULL AND c.applied AND c.old_version AND c.new_version
            ORDER BY c.id"""
        # An upgrade from format 1 numbers a read marker before the changes that it follows, and so `parent` counts too.
        fights = """SELECT encounter, min(max(id, parent)), max(id * applied * (NOT edit_only))
            FROM statblock_change WHERE key = :key AND encounter IS NOT NULL AND step IS NOT NULL GROUP BY encounter"""
        fetch = self._connection.fetch_plain
        spans = {encounter: FightSpan(*span) for encounter, *span in fetch(fights, {"key": key})}
        return [StatblockEdit(*row) for row in fetch(edits, {"key": key})], spans

    def version(self, id_: int) -> Any:
        """Return the decoded data of that version of a statblock."""
        with self._connection.reading() as session:
            return _version_data(session.connection(), id_)

    def original_names(self, keys: Collection[int]) -> dict[int, str]:
        """Return the name under which each of these statblocks was first stored."""
        query = select(StatblockRow.key, StatblockRow.name).where(col(StatblockRow.key).in_(keys))
        return dict(self._connection.fetch_rows(query.order_by(col(StatblockRow.id).desc())))


def apply_effects(db: Transaction, encounter: int, step: int, effects: StatblockEffects) -> None:
    _track(db, dict.fromkeys((*effects.stored_keys, *(record.summary.key for record in effects.put))))
    if effects.synced_keys:
        is_outstanding = _made_by(encounter) & ~_IS_READ_MARKER & _KEY.in_(effects.synced_keys) & _REREAD_AT.is_(None)
        db.execute(update(StatblockChangeRow).where(is_outstanding).values(reread_at=step))
    for key in effects.stored_keys:
        reread_at = step if key in effects.still_fighting else None
        row = {"key": key, "encounter": encounter, "step": step, "parent": _stack_top(db, key), "reread_at": reread_at}
        db.execute(insert(StatblockChangeRow).values(applied=True, **row))
    _replace_current_versions(db, effects.put, ())
    mark_read(db, encounter, step, effects.mark_read)
    _insert_read_markers(db, encounter, step, dict.fromkeys(effects.mark_unread, _NEVER_READ))


def mark_read(db: Transaction, encounter: int, step: int, keys: Collection[int]) -> None:
    """Record that, from that step on, the encounter knows the current versions of these statblocks."""
    if keys:
        read, query = plain_query(db), "SELECT 1 FROM statblock_change WHERE key = ? LIMIT 1"
        _track(db, [key for key in sorted(keys) if not read(query, (key,))])
        _insert_read_markers(db, encounter, step, {key: _stack_top(db, key) for key in keys})


def apply_plan(db: Transaction, plan: UndoRedoPlan) -> None:
    if plan.toggled:
        db.execute(update(StatblockChangeRow).where(_ID.in_(plan.toggled)).values(applied=~_IS_APPLIED))
    if plan.abandoned:
        db.execute(update(StatblockChangeRow).where(_ID.in_(plan.abandoned)).values(step=None))
    _replace_current_versions(db, plan.put, plan.dropped)


def detach_undone_changes(db: Transaction, encounter: int | None, done: int) -> None:
    """Clear the references to steps that can no longer be redone, since their numbers will be used again."""
    db.execute(update(StatblockChangeRow).where(_made_by(encounter), done < _STEP).values(step=None))
    db.execute(update(StatblockChangeRow).where(_made_by(encounter), done < _REREAD_AT).values(reread_at=None))


def track_edit(db: Transaction, number: int) -> None:
    """Record what a new campaign edit did to the statblocks that are tracked."""
    edited = select(StatblockRow.key).where(or_(StatblockRow.added == number, StatblockRow.retired == number))
    _track(db, db.scalars(select(_KEY).where(_KEY.in_(edited)).distinct()).all())


def shorten_old_statblocks(db: Transaction, keys: Collection[int]) -> None:
    """Call this for statblocks that are about to be given a new version."""
    key = col(StatblockRow.key)
    changed_before = select(key).where(key.in_(keys)).group_by(key).having(func.count() > 1)
    if references := move_old_versions(db, "statblock", db.scalars(changed_before).all()):
        # The rows are deleted and added again, since SQLite frees no page for a row that an update makes shorter.
        read, rows = plain_query(db), list[Any]()
        for id_, reference in sorted(references.items()):
            rows += read(f"SELECT id, {_KEPT_COLUMNS}, ? FROM statblock WHERE id = ?", (reference, id_))
        db.exec_driver_sql("DELETE FROM statblock WHERE id = ?", [(id_,) for id_ in references])
        marks = ", ".join("?" * len(rows[0]))
        db.exec_driver_sql(f"INSERT INTO statblock (id, {_KEPT_COLUMNS}, data) VALUES ({marks})", rows)


def _made_by(encounter: int | None) -> ColumnElement[bool]:
    """Match the rows of that encounter or, given None, those of campaign edits."""
    return _ENCOUNTER.is_not_distinct_from(encounter)


def _made_by_another_fight(encounter: int) -> ColumnElement[bool]:
    return _ENCOUNTER.is_not(None) & ~_made_by(encounter)


def _stack_top(db: Transaction, key: int) -> int:
    """Return the id of the change on top of that statblock's stack, or 0 if the stack is empty."""
    query = "SELECT id FROM statblock_change WHERE key = ? AND applied AND NOT edit_only ORDER BY id DESC LIMIT 1"
    return next((id_ for (id_,) in plain_query(db)(query, (key,))), 0)


def _stack_tops(db: Transaction, keys: Collection[int], *conditions: ColumnElement[bool]) -> dict[int, int]:
    query = select(_KEY, func.max(_ID)).where(_KEY.in_(list(keys)), _IS_IN_STACK, *conditions).group_by(_KEY)
    return dict.fromkeys(keys, 0) | dict(db.execute(query).all())


def _has_later_fight(db: Transaction, encounter: int, key: int, change_id: int) -> bool:
    """Return whether another fight has read or written that statblock, in a later step that is not undone."""
    later = select(_ID).join(EncounterRow, col(EncounterRow.id) == _ENCOUNTER)
    later = later.where(key == _KEY, change_id < _ID, _made_by_another_fight(encounter))
    return db.scalar(later.where(col(EncounterRow.done) >= _STEP, _IS_APPLIED).limit(1)) is not None


def _insert_read_markers(db: Transaction, encounter: int, step: int, parents: Mapping[int, int]) -> None:
    shared = {"encounter": encounter, "step": step, "applied": True, "edit_only": True}
    if rows := [{"key": key, "parent": parents[key], **shared} for key in sorted(parents)]:
        db.execute(insert(StatblockChangeRow), rows)


def _version_data(db: Transaction, version_id: int | None) -> Any:
    data = version_id and db.scalar(select(StatblockRow.data).where(StatblockRow.id == version_id))
    return LongValues.within(db).decode(data) if data else None


def _track(db: Transaction, keys: Iterable[int]) -> None:
    """Turn the campaign edits that added and retired versions of these statblocks into rows of `statblock_change`.

    The current version then gets `added = 0`, and the others `retired = 0` too, so that no undo switches between them.
    """
    # This is plain SQL because SQLAlchemy would take 20 ms to compile it, as the evening's first fight begins.
    read, is_its_version = plain_query(db), "key = ? AND retired IS NOT 0"
    for key in keys:
        [(done, last_edit)] = read("SELECT done, (SELECT max(number) FROM amendment) FROM cover", ())
        # An import in format 1 may have left such versions.
        db.exec_driver_sql(f"DELETE FROM statblock WHERE {is_its_version} AND added > ?", (key, last_edit))
        versions_by_step = defaultdict[int, dict[str, int]](dict)
        current_version = None
        for id_, since, until in read(f"SELECT id, added, retired FROM statblock WHERE {is_its_version}", (key,)):
            if since == until:
                continue
            versions_by_step[since]["new_version"] = id_
            if until is not None and until <= last_edit:
                versions_by_step[until]["old_version"] = id_
            if since <= done and (until is None or until > done):
                current_version = id_
        parent = _stack_top(db, key)
        for step in sorted(versions_by_step.keys() - {0}):
            versions = versions_by_step[step]
            old = _version_data(db, versions.get("old_version"))
            new = old and _version_data(db, versions.get("new_version"))
            edit_only = isinstance(old, dict) and isinstance(new, dict) and old.get("state") == new.get("state")
            row = {"key": key, "step": step, "parent": parent, "applied": step <= done, "edit_only": edit_only}
            change_id = db.execute(insert(StatblockChangeRow).values(**row, **versions)).lastrowid
            if not edit_only:
                parent = change_id
        db.exec_driver_sql(f"UPDATE statblock SET added = 0, retired = 0 WHERE {is_its_version}", (key,))
        db.exec_driver_sql("UPDATE statblock SET retired = NULL WHERE id = ?", (current_version,))


def _replace_current_versions(db: Transaction, put: Collection[StatblockRecord], dropped: Collection[int]) -> None:
    if keys := [*(record.summary.key for record in put), *dropped]:
        db.execute(update(StatblockRow).where(col(StatblockRow.key).in_(keys)).values(added=0, retired=0))
        db.execute(update(tables.CampaignMetaRow).values(last_key=func.max(tables.CampaignMetaRow.last_key, max(keys))))
    if put:
        shorten_old_statblocks(db, [record.summary.key for record in put])
        db.execute(insert(StatblockRow), [record.as_row(added=0) for record in put])
