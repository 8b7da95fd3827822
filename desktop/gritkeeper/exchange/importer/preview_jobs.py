"""What the import's preview runs in a worker process. Only the worker imports the readers, which are slow to load."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from gritkeeper.campaign.bestiary.statblocks import portrait_hash
from gritkeeper.campaign.long_work import keep_from_collector
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.values import Refusal
from gritkeeper.exchange.importer.games import ruleset_choices
from gritkeeper.exchange.importer.messages import ImportBatch, ImportedRow, ImportRequest
from gritkeeper.exchange.importer.source_marks import Mark, find_marks
from gritkeeper.exchange.importer.source_text import edited_source
from gritkeeper.exchange.parsing.imported_creature import Unread
from gritkeeper.exchange.parsing.read_result import Source

_BATCHES_IN_A_LONG_FILE = 5


class MendRequest(NamedTuple):
    """Asks for one record to be read again."""

    request: ImportRequest  # the import's, with the games that the record's file carries
    original: ImportedRow
    text: str  # its source as the editor has it
    edits: Mapping[int, JsonObject] = {}  # statblocks from the form, by the index of the row that each replaces


class Marks(NamedTuple):
    marks: list[Mark]


def read_all(request: ImportRequest) -> Iterator[ImportBatch]:
    from gritkeeper.exchange.importer.read_files import read_sources

    for number, batch in enumerate(read_sources(request)):
        if number == _BATCHES_IN_A_LONG_FILE:  # or the collector would look at the whole file again and again
            keep_from_collector()
        yield batch


def read_mended(mend: MendRequest) -> Iterator[ImportBatch | Marks]:
    """Yield the rows that the text gives, which are at least one, and then the marks in that text."""
    original, edits, count = mend.original, dict(mend.edits), 0
    portrait, understood, unread = _portrait_of(mend), list[str](), list[Unread]()
    for batch in _read_text(mend.request, edited_source(original.source, mend.text)):
        rows = []
        for row in batch.rows:
            understood += row.understood
            unread += row.unread
            if (statblock := edits.pop(count, None)) is not None:
                row, games = _edited_row(mend.request, statblock, row, batch)
                batch = batch._replace(games={**batch.games, **games})
            if portrait and row.record and not row.portrait:
                row, portrait = _with_portrait(row, portrait), b""
            rows.append(row._replace(location=original.location, understood=()))
            count += 1
        yield batch._replace(rows=rows)
    for statblock in edits.values():  # in another game, the text gives fewer rows than when these were edited
        row, games = _edited_row(mend.request, statblock, ImportedRow("", ""), ImportBatch(1))
        yield ImportBatch(1, [row._replace(location=original.location)], games=games)
    yield Marks(find_marks(mend.text, understood, unread))


def _read_text(request: ImportRequest, source: Source) -> Iterator[ImportBatch]:
    for batch in read_all(request._replace(sources=[source])):
        yield ImportBatch(1, [ImportedRow("", "", error=batch.refusal)]) if batch.refusal else batch


def _edited_row(
    request: ImportRequest, statblock: JsonObject, unedited: ImportedRow, batch: ImportBatch
) -> tuple[ImportedRow, Mapping[str, JsonObject]]:
    """Return the statblock's row, converted if the unedited row is now of another game, and the games that it needs."""
    games: Sequence[JsonObject] = [*batch.games.values(), *request.games]
    game = unedited.record.summary.ruleset if unedited.record else request.ruleset
    is_known = statblock["ruleset"] in ruleset_choices(request.rules, games).values()
    if not is_known:  # it is the separate copy of a game, which the GM no longer wants
        statblock = statblock | {"ruleset": game}
    request = request._replace(ruleset=game, convert=True, games=games)
    result = next(_read_text(request, Source(json.dumps(statblock), ".json")))
    row = result.rows[0]
    noted_fields = row.noted_fields or unedited.noted_fields
    return row._replace(unread=unedited.unread, noted_fields=noted_fields, how_many=unedited.how_many), result.games


def _portrait_of(mend: MendRequest) -> bytes:
    picture = mend.original.portrait
    if picture and not mend.original.record:  # that of a row that was left out has not been checked or scaled
        with suppress(Refusal):
            return mend.request.scale_portrait(picture)
        return b""
    return picture


def _with_portrait(row: ImportedRow, picture: bytes) -> ImportedRow:
    assert row.record
    data = json.dumps(json.loads(row.record.data) | {"portrait": portrait_hash(picture)}, ensure_ascii=False)
    return row._replace(record=row.record._replace(data=data), portrait=picture)
