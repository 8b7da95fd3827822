"""The rows of the campaign's own history: its rules, its statblocks and their portraits."""

import json
from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import ColumnElement
from sqlalchemy import Connection as Transaction
from sqlalchemy import select as select_columns
from sqlmodel import col, delete, func, insert, or_, select, update

from gritkeeper.domain.fight.records import Json
from gritkeeper.storage.connection import Connection, json_or_text
from gritkeeper.storage.rows import CampaignEdit, Rewinding, StatblockRecord, StatblockSummary
from gritkeeper.storage.statblock_changes import follow_amendment, forget_undone, rewind
from gritkeeper.storage.tables import (
    CARD_COLUMNS,
    CampaignHistoryRow,
    CampaignMetaRow,
    EncounterRow,
    PortraitRow,
    RulesRevisionRow,
    StatblockRow,
)

_KEY, _ADDED, _RETIRED = col(StatblockRow.key), col(StatblockRow.added), col(StatblockRow.retired)
_CARD = [getattr(StatblockRow, name) for name in CARD_COLUMNS]


def _standing(done: int) -> ColumnElement[bool]:
    # The + keeps SQLite from choosing the index of `added`, which nearly every row passes.
    return (done >= _ADDED + 0) & (func.coalesce(_RETIRED, done + 1) > done)


def _touched_by(number: int) -> ColumnElement[bool]:
    return or_(number == _ADDED, number == _RETIRED)


def _among(keys: Collection[int]) -> ColumnElement[bool]:
    """Take any number of keys, where SQLite limits the parameters of one statement."""
    return _KEY.in_(select_columns(func.json_each(json.dumps(list(keys))).table_valued("value")))


class Amendments:
    """`done` is how many amendments stand."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def around(self, done: int) -> tuple[CampaignHistoryRow, CampaignHistoryRow | None]:
        with self._connection.reading() as session:
            return session.get_one(CampaignHistoryRow, done), session.get(CampaignHistoryRow, done + 1)

    def rules(self, revision: int) -> Json:
        with self._connection.reading() as session:
            return session.get_one(RulesRevisionRow, revision).data

    def keys_of(self, number: int) -> frozenset[int]:
        with self._connection.reading() as session:
            return frozenset(session.exec(select(_KEY).where(_touched_by(number))))

    def cards(self, done: int, in_party: bool, keys: Collection[int] | None = None) -> list[StatblockSummary]:
        query = select_columns(*_CARD).where(_standing(done))
        if keys is None:
            query = query.where(col(StatblockRow.in_party) == in_party)
        else:
            query = query.where(_among(keys), col(StatblockRow.in_party).is_not(not in_party))
        with self._connection.reading() as session:
            return list(map(StatblockSummary._make, session.connection().execute(query)))

    def statblocks(self, done: int, keys: Collection[int], and_party: bool = False) -> dict[int, Json]:
        wanted = _KEY.in_(keys) | (col(StatblockRow.in_party) == 1) if and_party else _KEY.in_(keys)
        query = select(_KEY, StatblockRow.data).where(wanted, _standing(done))
        with self._connection.reading() as session:
            return {key: json_or_text(data) for key, data in session.exec(query)}

    def versions(self, after: int, most: int) -> list[tuple[int, tuple[str, str, bool], Json]]:
        """Of statblocks, standing or not: each row's id, what it is listed as, and its data."""
        id_ = col(StatblockRow.id)
        with self._connection.reading() as session:
            rows = session.connection().execute(
                select_columns(StatblockRow).where(id_ > after).order_by(id_).limit(most)
            )
            return [(row.id, (row.name, row.ruleset, row.in_party), json_or_text(row.data)) for row in rows]

    def names(self, done: int, keys: Collection[int]) -> dict[int, str]:
        query = select(_KEY, StatblockRow.name).where(_KEY.in_(keys), _standing(done))
        with self._connection.reading() as session:
            return dict(session.exec(query).all())

    def count(self, done: int) -> int:
        with self._connection.reading() as session:
            return session.exec(select(func.count()).where(_standing(done))).one()

    def revisions(self) -> list[int]:
        with self._connection.reading() as session:
            return list(session.exec(select(RulesRevisionRow.id)))

    def portraits(self) -> list[str]:
        with self._connection.reading() as session:
            return list(session.exec(select(PortraitRow.hash)))

    def portrait(self, hash_: str) -> bytes | None:
        with self._connection.reading() as session:
            return session.exec(select(PortraitRow.data).where(PortraitRow.hash == hash_)).first()

    def keep_portraits(self, portraits: Mapping[str, bytes]) -> None:
        with self._connection.writing() as db:
            _keep_portraits(db, portraits)

    def undone(self, done: int) -> int:
        """Return how many amendments could be redone."""
        with self._connection.reading() as session:
            return session.exec(select(func.count()).where(col(CampaignHistoryRow.number) > done)).one()

    def wind_to(self, done: int, rewinding: Rewinding) -> None:
        with self._connection.writing() as db:
            db.execute(update(CampaignMetaRow).values(done=done))
            rewind(db, rewinding)

    def stage(self, done: int, put: Sequence[StatblockRecord], first: bool) -> None:
        """Part of a long amendment. Nothing of it stands until it is sealed."""
        with self._connection.writing() as db:
            if first:
                drop_undone(db, done)
            _put(db, done, put, ())


def drop_undone(db: Transaction, done: int) -> None:
    db.execute(delete(CampaignHistoryRow).where(col(CampaignHistoryRow.number) > done))
    forget_undone(db, None, done)
    db.execute(delete(StatblockRow).where(done < _ADDED))
    db.execute(update(StatblockRow).where(done < _RETIRED).values(retired=None))
    db.execute(update(EncounterRow).where(col(EncounterRow.retired) > done).values(retired=None))
    # What an undone reset made goes, unless it has been played since.
    undone = update(EncounterRow).where(col(EncounterRow.added) > done)
    db.execute(undone.where(col(EncounterRow.done) == 0).values(retired=0))
    db.execute(undone.values(added=0))


def seal(db: Transaction, done: int, amending: CampaignEdit) -> None:
    _put(db, done, amending.put, amending.dropped)
    _keep_portraits(db, amending.portraits)
    if amending.rules is None:
        revision = db.scalar(select(CampaignHistoryRow.rules_revision).where(CampaignHistoryRow.number == done))
    else:
        revision = db.execute(insert(RulesRevisionRow).values(data=amending.rules)).lastrowid
    if amending.retired_encounter:
        db.execute(
            update(EncounterRow).where(col(EncounterRow.id) == amending.retired_encounter).values(retired=done + 1)
        )
    db.execute(insert(CampaignHistoryRow).values(number=done + 1, label=amending.label, rules_revision=revision))
    highest = select(func.coalesce(func.max(_KEY), 0)).scalar_subquery()
    db.execute(update(CampaignMetaRow).values(done=done + 1, last_key=func.max(CampaignMetaRow.last_key, highest)))
    follow_amendment(db, done + 1)


def _put(db: Transaction, done: int, put: Sequence[StatblockRecord], dropped: Sequence[int]) -> None:
    if keys := [*(each.card.key for each in put), *dropped]:
        db.execute(update(StatblockRow).where(_among(keys), _standing(done)).values(retired=done + 1))
    if put:
        db.execute(insert(StatblockRow), [each.as_row(added=done + 1) for each in put])


def _keep_portraits(db: Transaction, portraits: Mapping[str, bytes]) -> None:
    if rows := [{"hash": hash_, "data": data} for hash_, data in portraits.items()]:
        db.execute(insert(PortraitRow).prefix_with("OR IGNORE"), rows)
