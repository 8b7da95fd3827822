"""The rows of the encounters' logs. `done` is the number of the last entry that is not undone."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Row, bindparam
from sqlalchemy import Connection as Transaction
from sqlalchemy import select as select_columns
from sqlmodel import and_, col, delete, func, insert, select, update

from gritkeeper.domain.fight.records import Json
from gritkeeper.storage.connection import Connection
from gritkeeper.storage.statblock_changes import forget_undone
from gritkeeper.storage.tables import EntryRow

_FIGHT, _NUMBER, _SUPERSEDED = col(EntryRow.encounter), col(EntryRow.number), col(EntryRow.superseded)
_ITS = bindparam("fight") == _FIGHT
# Every hit runs these two, so they are built once.
_ADD = insert(EntryRow)
_DROP_UNDONE = delete(EntryRow).where(_ITS, bindparam("done") < _NUMBER)


def _of(encounter: int) -> ColumnElement[bool]:
    return col(EntryRow.encounter) == encounter


def _standing(encounter: int, done: int) -> ColumnElement[bool]:
    return and_(_of(encounter), done >= _NUMBER, func.coalesce(_SUPERSEDED, done + 1) > done)


class Entries:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def numbered(self, encounter: int, number: int) -> EntryRow | None:
        with self._connection.reading() as session:
            return session.get(EntryRow, (encounter, number))

    def after(self, encounter: int, number: int, most: int) -> Sequence[Row[Any]]:
        """Whether they stand or not."""
        query = select_columns(EntryRow).where(_of(encounter), number < _NUMBER).order_by(_NUMBER).limit(most)
        with self._connection.reading() as session:
            return session.connection().execute(query).all()

    def undone(self, encounter: int, done: int) -> EntryRow | None:
        """The one that a redo would do."""
        query = select(EntryRow).where(_of(encounter), done < _NUMBER, EntryRow.follows == done)
        with self._connection.reading() as session:
            return session.exec(query.order_by(_NUMBER.desc()).limit(1)).first()

    def steps_undone(self, encounter: int, done: int) -> int:
        """Return how many steps could be redone. The entries of one correction count as one."""
        query = select(func.count(col(EntryRow.follows).distinct())).where(_of(encounter), done < _NUMBER)
        with self._connection.reading() as session:
            return session.exec(query).one()

    def standing(
        self,
        encounter: int,
        done: int,
        columns: Sequence[str],
        numbers: range,
        most: int | None = None,
        only_wear: bool = False,
    ) -> Sequence[Row[Any]]:
        """Their numbers and those columns, in the order of `numbers`, which may run backwards."""
        if not numbers:
            return ()
        query = select_columns(_NUMBER, *(getattr(EntryRow, name) for name in columns))
        query = query.where(
            _standing(encounter, done), _NUMBER.between(min(ends := (numbers[0], numbers[-1])), max(ends))
        )
        query = query.where(col(EntryRow.wears)) if only_wear else query
        with self._connection.reading() as session:
            ordered = query.order_by(_NUMBER if numbers.step > 0 else _NUMBER.desc())
            return session.connection().execute(ordered.limit(most)).all()


def log(db: Transaction, encounter: int, done: int, entries: Sequence[Json], superseding: int | None) -> None:
    """As one undo step. `superseding` is the first entry that these take the place of, with all after it."""
    its, last = {"fight": encounter, "done": done}, done + len(entries)
    if db.execute(_DROP_UNDONE, its).rowcount:
        db.execute(update(EntryRow).where(_of(encounter), done < _SUPERSEDED).values(superseded=None))
        forget_undone(db, encounter, done)
    place = {"encounter": encounter, "follows": done}
    db.execute(_ADD, [{**entry, **place, "number": number} for number, entry in enumerate(entries, done + 1)])
    if superseding is not None:
        gone = _standing(encounter, done) & (superseding <= _NUMBER) | _of(encounter) & (last == _NUMBER)
        db.execute(update(EntryRow).where(gone).values(superseded=last))
