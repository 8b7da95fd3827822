"""What a correction does to an encounter's log. Only the entries that it changes get new rows."""

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.storage.entries import EntryStore
from gritkeeper.storage.entry_rows import JSON_COLUMNS, encode_entry
from gritkeeper.storage.long_values import NewLongValues, hashes_in
from gritkeeper.storage.text_delta import make_delta


class LogRevision:
    """Holds rows that are ready to be written, so that saving them takes no time of Python's.

    Its methods take the places that the entries have now. Call `insert` first, and at most once.
    """

    def __init__(self, entries: EntryStore, encounter: int, done: int) -> None:
        self._entries, self._encounter, self._done = entries, encounter, done
        self.rows: list[JsonObject] = []
        self.long_values = NewLongValues(entries.long_values)
        self.superseded: list[int] = []  # the numbers of the rows that leave the log
        self.inserted_at: int | None = None

    def new_place(self, place: int) -> int:
        return place + 1 if self.inserted_at is not None and place >= self.inserted_at else place

    def insert(self, place: int, entry: JsonObject) -> None:
        self.inserted_at = place
        self.rows.append(encode_entry(entry, self.long_values) | {"place": place})

    def remove(self, place: int) -> None:
        self.superseded.append(self._entries.stored_at(self._encounter, self._done, place).number)

    def replace(self, place: int, entry: JsonObject) -> None:
        old = self._entries.stored_at(self._encounter, self._done, place)
        similar = (hash_ for text in old.base_texts for hash_ in hashes_in(text))
        row = encode_entry(entry, self.long_values, similar)
        texts = [row[column] for column in JSON_COLUMNS]
        deltas = list(map(make_delta, old.base_texts, texts))
        if sum(map(len, deltas)) < sum(map(len, texts)) * 3 // 4:
            row.update(zip(JSON_COLUMNS, deltas, strict=True), base=old.base)
        self.rows.append(row | {"place": self.new_place(place)})
        self.superseded.append(old.number)
