"""Keeps each long JSON value of the undo histories once, and as a delta from a similar one where there is one.

In the JSON of other tables, a *reference* such as `{"@":"9f3a…"}` stands for the row of `long_value` with that hash.
A delta is made from exact text and checked against the hash, so it depends on no model and on no state of a fight.
"""

import re
from collections import OrderedDict, deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from typing import Any, NamedTuple, Self

from pydantic_core import to_json
from sqlalchemy import Connection as Transaction

from gritkeeper.storage.connection import json_or_text
from gritkeeper.storage.errors import MALFORMED_DATA_ERRORS
from gritkeeper.storage.text_delta import apply_delta, make_delta

Query = Callable[[str, tuple[object, ...]], Sequence[Any]]  # runs SQL with these parameters, and returns the rows

MIN_LENGTH = 400  # a reference and a row would save little on a shorter value
REFERENCE_START = '{"@":'
UNREADABLE = "unreadable"  # stands for JSON that cannot be put together, so that only its own row fails validation
_REFERENCE = re.compile(r'\{"@":"([0-9a-f]{24})"\}')
# Reading a value means applying the chain of deltas that leads to it. Each costs 1, and up to 64 more if it is large.
_MAX_CHAIN_COST, _COST_OF_REWRITE = 256, 64
_CACHE_CHARACTERS = 16_000_000
_RECENT_BASES = 3
_MIN_VERSION_LENGTH = 2000  # most statblocks are shorter, which keeps an edit to a whole bestiary quick


class _Row(NamedTuple):
    base: str | None  # a hash
    data: str  # a delta if there is a base, and otherwise the value


class _Loaded(NamedTuple):
    text: str
    chain_cost: int = 0

    def followed_by(self, delta: str, text: str) -> "_Loaded":
        return _Loaded(text, self.chain_cost + 1 + _COST_OF_REWRITE * len(delta) // len(text))


def _hash_of(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:24]


def plain_query(db: Transaction) -> Query:
    """Read without SQLAlchemy, which would take most of the time of an edit to thousands of statblocks."""
    database: Any = db.connection.driver_connection
    return lambda sql, parameters: database.execute(sql, parameters).fetchall()


def hashes_in(text: str) -> list[str]:
    return _REFERENCE.findall(text)


class LongValues:
    def __init__(self, query: Query) -> None:
        self._query = query
        self._cache, self._cached_characters = OrderedDict[str, _Loaded](), 0

    @classmethod
    def within(cls, db: Transaction) -> Self:
        """Return a reader that also sees what this transaction has written."""
        return cls(plain_query(db))

    def expand(self, text: str) -> str:
        """Return the JSON with each reference replaced by its value, or UNREADABLE if one of those is damaged."""
        try:
            return _REFERENCE.sub(lambda found: self.load(found[1]).text, text) if REFERENCE_START in text else text
        except MALFORMED_DATA_ERRORS:
            return UNREADABLE

    def decode(self, text: str) -> Any:
        return json_or_text(self.expand(text))

    def value_of(self, data: Any) -> Any:
        """Return the value that this decoded JSON refers to. If it is no reference, return it as it is."""
        return self.decode(to_json(data).decode()) if isinstance(data, dict) and "@" in data else data

    def has(self, hash_: str) -> bool:
        return bool(self._query("SELECT 1 FROM long_value WHERE hash = ?", (hash_,)))

    def load(self, hash_: str, unsaved: Mapping[str, _Row] = {}) -> _Loaded:
        """Raise one of MALFORMED_DATA_ERRORS if the value, or one that it is made from, is missing or damaged."""
        chain: dict[str, str] = {}  # the data of each row, from this value back to one that is whole or in the cache
        wanted: str | None = hash_
        loaded = None
        while wanted is not None and (loaded := self._cache.get(wanted)) is None:
            if wanted in chain:
                raise ValueError("a long value is its own base")
            row = unsaved.get(wanted) or self._query("SELECT base, data FROM long_value WHERE hash = ?", (wanted,))[0]
            chain[wanted], wanted = row[1], row[0]
        for expected, data in reversed(chain.items()):
            text = apply_delta(loaded.text, data) if loaded else data
            if _hash_of(text) != expected:
                raise ValueError("a long value is not the one that was stored")
            loaded = loaded.followed_by(data, text) if loaded else _Loaded(text)
            self.remember(expected, loaded)
        assert loaded is not None
        return loaded

    def remember(self, hash_: str, loaded: _Loaded) -> None:
        """Cache a value. Its hash cannot come to mean another, so it stays valid even if it is never saved."""
        if hash_ not in self._cache:
            self._cache[hash_] = loaded
            self._cached_characters += len(loaded.text)
        while self._cached_characters > _CACHE_CHARACTERS and len(self._cache) > 1:
            self._cached_characters -= len(self._cache.popitem(last=False)[1].text)


class NewLongValues:
    """Collects the long values that one step adds. It writes nothing until `save`."""

    def __init__(self, stored: LongValues) -> None:
        self._stored = stored
        self._rows: dict[str, _Row] = {}
        self._recent = deque[str](maxlen=_RECENT_BASES)  # the hashes that were last referred to, the latest first

    def refer_to(self, text: str, similar: str | None = None) -> str:
        """Return the reference for this JSON. Its base is the hash `similar`, or else a value just referred to.

        A text that is itself a reference is returned as it is, and may then be the base of the next.
        """
        known = _REFERENCE.fullmatch(text)
        hash_ = known[1] if known else _hash_of(text)
        if not known and self._find(hash_) is None:
            if self._stored.has(hash_):
                # It is damaged. Its new row is whole, since a base might be made from it. It is not cached, or the
                # damage would go unseen if this step were never saved.
                self._rows[hash_] = _Row(None, text)
            else:
                self._add(hash_, text, [similar, *self._recent] if similar else self._recent)
        if hash_ in self._recent:
            self._recent.remove(hash_)
        self._recent.appendleft(hash_)
        return f'{REFERENCE_START}"{hash_}"}}'

    def forget_recent(self) -> None:
        """Say that the next value has nothing to do with those before it."""
        self._recent.clear()

    def _find(self, hash_: str) -> _Loaded | None:
        new_row = self._rows.get(hash_)
        if new_row and new_row.base is None:
            return _Loaded(new_row.data)
        if new_row or self._stored.has(hash_):
            with suppress(*MALFORMED_DATA_ERRORS):
                return self._stored.load(hash_, self._rows)
        return None

    def _add(self, hash_: str, text: str, bases: Sequence[str]) -> None:
        row, loaded = _Row(None, text), _Loaded(text)
        for base_hash in bases:
            base = self._find(base_hash)
            if base and base.chain_cost < _MAX_CHAIN_COST:
                delta = make_delta(base.text, text)
                if len(delta) < min(len(row.data), len(text) * 3 // 4):
                    row, loaded = _Row(base_hash, delta), base.followed_by(delta, text)
                if len(delta) < len(text) // 4:
                    break
        self._rows[hash_] = row
        self._stored.remember(hash_, loaded)

    def save(self, db: Transaction) -> None:
        if rows := [(hash_, *row) for hash_, row in self._rows.items()]:
            db.exec_driver_sql("INSERT OR REPLACE INTO long_value (hash, base, data) VALUES (?, ?, ?)", rows)


def move_old_versions(db: Transaction, table: str, keys: Sequence[int] | None = None) -> dict[int, str]:
    """Store the `data` of the latest two versions as long values, for each of these keys or for the whole table.

    Return the reference that is to replace each, by the row's id. Call this just before a version is added, which then
    stays whole and depends on no other row. One version alone is not moved, since that would save nothing.
    """
    query = f"SELECT id, data FROM {table} {'' if keys is None else 'WHERE key = ?'} ORDER BY id DESC LIMIT 2"
    read, values, references = plain_query(db), NewLongValues(LongValues.within(db)), {}
    for parameters in [()] if keys is None else [(key,) for key in keys]:
        texts = {id_: data for id_, data in reversed(read(query, parameters)) if isinstance(data, str)}
        if len(texts) == 2 and max(map(len, texts.values())) >= _MIN_VERSION_LENGTH:
            values.forget_recent()
            for id_, text in texts.items():
                if (reference := values.refer_to(text)) != text:
                    references[id_] = reference
    values.save(db)
    return references
