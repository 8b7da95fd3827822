"""The full-text index, in a temporary database of SQLite's that has no name and that even a crash deletes.

Each kind of document has an FTS5 table. A document's rank is in the high bits of its row id, so SQLite meets the best
matches first, and a query can stop after a few however many there are.
"""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import count
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.search.terms import index_terms, spaced_terms

RANK_BITS, _SERIAL_BITS = 34, 28
# A document with a name has two rows: one for the name, and one with this bit for all its text.
_WHOLE_TEXT = 1 << (RANK_BITS + _SERIAL_BITS)
_SETUP = """
    PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA cache_size=-16000;
    CREATE TABLE document (id INTEGER PRIMARY KEY, kind TEXT, source INTEGER, data BLOB);
    CREATE INDEX by_source ON document (kind, source);
    CREATE TABLE vocabulary (kind TEXT, term TEXT, PRIMARY KEY (kind, term)) WITHOUT ROWID;
"""
_INDEXED_PREFIX, _MAX_COMPLETIONS = 2, 24
_MERGED_PAGES = 12
_BATCH_SIZE, _SIZE_OF_EMPTY = 20_000, 60  # in bytes
_FTS_OPTIONS = "content='', columnsize=0, detail=none, tokenize=ascii, prefix='1 2'"


class SearchIndexError(StorageError):
    """The index has failed, and must be made again. The campaign is not affected."""


class Document(NamedTuple):
    source: int  # the id of what it was made from. A source's documents are removed together.
    rank: int  # lower is better, and it must fit in RANK_BITS. Of two with one rank, the first added comes first.
    name: str
    texts: Sequence[tuple[str, str]]  # each is a label, which is not searched, and a text
    facts: Sequence[Any] = ()  # kept for the result, and not searched


class Match(NamedTuple):
    id: int
    is_in_name: bool

    @property
    def rank(self) -> int:
        return self.id >> _SERIAL_BITS


@contextmanager
def _translate_errors() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        is_full = getattr(error, "sqlite_errorname", "") == "SQLITE_FULL"
        cause = "the disk that holds temporary files is full" if is_full else f"SQLite reports “{error}”"
        raise SearchIndexError(f"Could not search: {cause}.") from error


def _rows(documents: Iterable[tuple[int, Document]]) -> list[tuple[int, str]]:
    """Return the FTS5 rows in the order of their ids. SQLite starts a new segment at each that is out of order."""
    rows = []
    for id_, (_, _, name, texts, _) in documents:
        if name:
            rows.append((id_, index_terms(name)))
        rows.append((id_ | _WHOLE_TEXT, index_terms(" ".join([name, *[text for _, text in texts]]))))
    rows.sort()
    return rows


def in_batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Yield lists that each take a few milliseconds to add or remove, however long their texts are."""
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        size += _SIZE_OF_EMPTY + sum([len(text.encode()) for _, text in document.texts])
        if size >= _BATCH_SIZE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class FullTextIndex:
    def __init__(self, kinds: Iterable[str]) -> None:
        self._serials = count()
        with _translate_errors():
            self._database = sqlite3.connect("", check_same_thread=False)  # any thread may collect it as garbage
            self._database.executescript(_SETUP)
            for kind in kinds:
                self._database.execute(f"CREATE VIRTUAL TABLE {kind} USING fts5(terms, {_FTS_OPTIONS})")

    def add(self, kind: str, documents: Sequence[Document]) -> None:
        numbered = [(each.rank << _SERIAL_BITS | next(self._serials) % (1 << _SERIAL_BITS), each) for each in documents]
        stored = [(id_, kind, each.source, to_json(tuple(each))) for id_, each in numbered]
        rows = _rows(numbered)
        terms = spaced_terms(" ".join([text for _, text in rows]))
        with _translate_errors(), self._database as database:
            database.executemany("INSERT OR IGNORE INTO vocabulary VALUES (?, ?)", [(kind, term) for term in terms])
            database.executemany("INSERT INTO document VALUES (?, ?, ?, ?)", stored)
            database.executemany(f"INSERT INTO {kind} (rowid, terms) VALUES (?, ?)", rows)
            self._merge_a_little(kind)

    def remove_some(self, kind: str, sources: Collection[int]) -> bool:
        """Remove one batch of these sources' documents. Return False if there were none left."""
        query = "SELECT id, data FROM document WHERE kind = ? AND source IN (SELECT value FROM json_each(?))"
        ids = []

        def documents(stored: sqlite3.Cursor) -> Iterator[Document]:
            for id_, data in stored:
                ids.append(id_)
                yield Document(*from_json(data))

        with _translate_errors(), self._database as database:
            with closing(database.execute(query, (kind, json.dumps(list(sources))))) as stored:
                batch = next(in_batches(documents(stored)), [])
            if batch:
                # A table that keeps no content must be told the terms that it is to forget.
                rows = _rows(zip(ids, batch, strict=True))
                database.executemany(f"INSERT INTO {kind} ({kind}, rowid, terms) VALUES ('delete', ?, ?)", rows)
                database.executemany("DELETE FROM document WHERE id = ?", [(id_,) for id_ in ids])
                self._merge_a_little(kind)
        return bool(batch)

    def _merge_a_little(self, kind: str) -> None:
        """Left to itself, SQLite would let the segments of small transactions pile up, and merge them in one stall."""
        self._database.execute(f"INSERT INTO {kind} ({kind}, rank) VALUES ('merge', {_MERGED_PAGES})")

    def find(self, kind: str, terms: Sequence[str], limit: int) -> list[Match]:
        """Return the best documents that have a term starting with each of these. Matches in a name come first."""
        query = f"SELECT rowid FROM {kind} WHERE {kind} MATCH ? ORDER BY rowid LIMIT ?"
        is_in_name: dict[int, bool] = {}
        with _translate_errors():
            expressions = [self._expression(kind, term) for term in terms]
            if not all(expressions):
                return []
            for (row,) in self._database.execute(query, (" AND ".join(expressions), 2 * limit)):
                is_in_name.setdefault(row & ~_WHOLE_TEXT, row < _WHOLE_TEXT)
                if len(is_in_name) == limit:
                    break
        return list(map(Match._make, is_in_name.items()))

    def _expression(self, kind: str, start: str) -> str:
        """Return the FTS5 expression for the terms that start so, or "" if there is none. No term has a quotation mark.

        For a prefix that has no index of its own, SQLite gathers every match before it returns the first. So where
        only a few terms start so, they are named instead.
        """
        if len(start) > _INDEXED_PREFIX and spaced_terms(start):
            query = "SELECT term FROM vocabulary WHERE kind = ? AND term BETWEEN ? AND ? LIMIT ?"
            found = self._database.execute(query, (kind, start, f"{start}\U0010ffff", _MAX_COMPLETIONS + 1)).fetchall()
            if len(found) <= _MAX_COMPLETIONS:
                either = " OR ".join(f'"{term}"' for (term,) in found)
                return either and f"({either})"
        return f'"{start}"*'

    def document(self, match: Match) -> Document:
        with _translate_errors():
            (data,) = self._database.execute("SELECT data FROM document WHERE id = ?", (match.id,)).fetchone()
        return Document(*from_json(data))

    def close(self) -> None:
        self._database.close()
