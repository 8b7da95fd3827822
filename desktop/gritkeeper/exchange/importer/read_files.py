"""Reads files into statblocks that are ready to be stored. It needs no campaign, so a worker process can run it."""

from base64 import b64decode
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from gritkeeper.campaign.bestiary.statblocks import portrait_hash
from gritkeeper.campaign.statblock_records import to_record
from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.campaign_rules import MAX_GAMES
from gritkeeper.domain.statblock import MAX_STATBLOCKS
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.exchange.importer.convert import convert_creature, convert_native
from gritkeeper.exchange.importer.damage_types import damage_types_in
from gritkeeper.exchange.importer.games import ImportedGames, checked_definition
from gritkeeper.exchange.importer.messages import ColumnPreview, ImportBatch, ImportedRow, ImportRequest
from gritkeeper.exchange.parsing import read_result
from gritkeeper.exchange.parsing.columns import identify_columns
from gritkeeper.exchange.parsing.game_cells import CELL_PREFIX, GAME_HEADING, unpack_game
from gritkeeper.exchange.parsing.imported_creature import ImportedCreature
from gritkeeper.exchange.parsing.read_result import (
    CarriedGame,
    NativeStatblock,
    NoStatblocks,
    ReadResult,
    Source,
    Unreadable,
    failed_result,
)
from gritkeeper.exchange.parsing.text import lookup_key
from gritkeeper.exchange.readers import grids, rows
from gritkeeper.exchange.readers.apps.related_files import RelatedFiles
from gritkeeper.exchange.readers.formats import FOLDER_SUFFIXES, SourceParser
from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.storage.paths import is_file, is_folder

_BATCH_SIZE = 200


def read_sources(request: ImportRequest) -> Iterator[ImportBatch]:
    games, record_count = ImportedGames(request), 0
    folders = [source for source in request.sources if isinstance(source, Path) and is_folder(source)]
    related = RelatedFiles(request.sources)
    named = [source for source in request.sources if source not in folders and not related.is_supplement(source)]
    sources = [*named, *(file for folder in folders for file in _files_in(folder))]
    for index, source in enumerate(sources):
        parser = SourceParser(source, games.as_in_file[request.ruleset], partial(related.load, source))
        results, headings = _read_source(parser, request, games, is_named=index < len(named))
        record_count += len(results)
        if record_count > MAX_STATBLOCKS:
            yield ImportBatch(1, refusal=read_result.TOO_MANY)
            return
        name = source.name if isinstance(source, Path) else "Pasted"
        encodings = {} if parser.encoding is None or not results else {name: parser.encoding}
        size = max(1, len(results))  # a source with no records still yields a batch, for its progress
        for start in range(0, size, _BATCH_SIZE):
            end = min(size, start + _BATCH_SIZE)
            imported = [_convert_record(name, result, request, games) for result in results[start:end]]
            progress, first_headings = (index + end / size) / len(sources), headings if start == 0 else {}
            batch = ImportBatch(progress, imported, first_headings, "", dict(games.saved), tuple(games.differing))
            yield batch._replace(encodings=encodings, carried_games=tuple(games.brought.values()))
    if not record_count:
        yield ImportBatch(1, refusal="There are no statblocks in that.")


def _files_in(folder: Path) -> Sequence[Path]:
    """Return the files that may hold statblocks, at any depth, except hidden ones such as those in `.obsidian`."""
    files = (file for file in folder.rglob("*") if file.suffix.lower() in FOLDER_SUFFIXES and is_file(file))
    return sorted(file for file in files if not any(part.startswith(".") for part in file.relative_to(folder).parts))


def _read_source(
    parser: SourceParser, request: ImportRequest, games: ImportedGames, is_named: bool
) -> tuple[list[ReadResult], dict[str, ColumnPreview]]:
    """A file that was not named, and only found in a folder, may be about anything. If so, it is not reported."""
    headings = dict[str, ColumnPreview]()
    try:
        if not (parsed := parser.parse(request.encoding)):
            raise NoStatblocks("It holds no statblocks.")
    except Unreadable as error:
        return [failed_result("", "", str(error))] if is_named or not isinstance(error, NoStatblocks) else [], {}
    results = [item for item in parsed if isinstance(item, ReadResult)]
    tables = [item for item in parsed if isinstance(item, grids.Grid)]
    carried = [item for item in parsed if isinstance(item, CarriedGame)]
    tables = [_without_games(grid, carried) for grid in tables]
    definitions = []
    for location, read in carried[:MAX_GAMES]:
        try:
            definitions.append(checked_definition(read()))
        except Unreadable as error:
            results.append(failed_result(location, "Its game", str(error)))
    games.start_file(definitions)
    ruleset, ids = games.as_in_file[request.ruleset], games.nameable_ids()
    rulesets = {id_: games.as_in_file[id_] for id_ in (*built_in_rulesets(), *ids.values())} if tables else {}
    for grid in tables:
        _name_games_by_id(grid, ruleset, ids, rulesets)
        sheet = grid.sheet if len(tables) > 1 else ""  # the report names the sheet only if there are several
        results += rows.read_grid(grid._replace(sheet=sheet), ruleset, rulesets, request.column_meanings)
        for index, column in enumerate(identify_columns(grid.headings, ruleset, request.column_meanings)):
            sample = next((row.cell(index) for row in grid.rows[:50] if row.cell(index)), "")
            headings.setdefault(grid.headings[index], ColumnPreview(column.meaning, sample))
    return results, headings


def _without_games(grid: grids.Grid, carried: list[CarriedGame]) -> grids.Grid:
    """Return the table without the cells that hold the definitions of games, and add those to `carried`."""
    columns = [index for index, heading in enumerate(grid.headings) if heading.startswith(GAME_HEADING)]
    seen = set()
    for row in grid.rows if columns else ():
        cells = tuple(row.cell(index) for index in columns if row.cell(index).startswith(CELL_PREFIX))
        if cells and cells not in seen:  # a row may have been copied, to make another statblock
            seen.add(cells)
            carried.append(CarriedGame(row.location(grid.sheet), partial(unpack_game, cells)))
    if not seen:
        return grid
    kept = [index for index in range(len(grid.headings)) if index not in columns]
    kept_rows = [grids.Row(row.number, [row.cell(index) for index in kept]) for row in grid.rows]
    return grids.Grid(grid.sheet, [grid.headings[index] for index in kept], kept_rows)


def _name_games_by_id(
    grid: grids.Grid, ruleset: AnyRuleset, ids: Mapping[str, str], rulesets: Mapping[str, AnyRuleset]
) -> None:
    """Put a game's id in place of each name in the Ruleset column that the game no longer has."""
    meanings = [column.meaning for column in identify_columns(grid.headings, ruleset)]
    if "ruleset" in meanings:
        index, present = meanings.index("ruleset"), {lookup_key(each.name) for each in rulesets.values()}
        former = {lookup_key(name): id_ for name, id_ in ids.items() if lookup_key(name) not in present}
        for row in grid.rows:
            if row.cell(index) and (id_ := former.get(lookup_key(row.cell(index)))):
                row.cells[index] = id_


def _portrait_in(record: object) -> bytes:
    """Return the picture of a record that is left out, not yet scaled, so that mending the record keeps it."""
    try:
        return b64decode(record.data.get("portrait") or "") if isinstance(record, NativeStatblock) else b""
    except (ValueError, TypeError):
        return b""


def _convert_record(source_name: str, result: ReadResult, request: ImportRequest, games: ImportedGames) -> ImportedRow:
    location = ", ".join(filter(None, (source_name, result.location)))
    name, source = " ".join(result.name.split())[:100], result.source()
    record = None
    try:
        record = result.read()
        if isinstance(record, NativeStatblock):
            convert_to = request.ruleset if request.convert else None
            converted = convert_native(record, games.as_in_file, convert_to, games.brought)
        else:
            creature = replace(record, side=Side.PARTY) if request.as_party else record
            converted = convert_creature(creature, games.as_in_file[request.ruleset], request.rules.damage_types)
        statblock, losses = games.admit(converted.statblock)
    except Unreadable as error:
        return ImportedRow(location, name, portrait=_portrait_in(record), error=str(error), source=source)
    except RecursionError:
        return ImportedRow(location, name, error=read_result.TOO_DEEP, source=source)
    except ValueError as error:
        is_too_long = "integer string conversion" in str(error)  # Python's limit on digits has no error of its own
        reason = read_result.TOO_MANY_DIGITS if is_too_long else f"Reading it gave an unexpected error: {error}."
        return ImportedRow(location, name, error=reason, source=source)
    guesses, portrait = (*converted.guesses, *losses), b""
    if converted.portrait:
        try:
            portrait = request.scale_portrait(converted.portrait)
            statblock = replace(statblock, profile=copy_with(statblock.profile, portrait=portrait_hash(portrait)))
        except Refusal as refusal:
            guesses += (f"No portrait, since it cannot be read: {refusal}",)
    stored, noted = to_record(0, statblock, games.rulesets), tuple(converted.noted_fields)  # the commit gives it a key
    row = ImportedRow(location, statblock.profile.name, stored, guesses, noted, damage_types_in(statblock), portrait)
    is_marked = isinstance(request.sources[0], Source) and isinstance(record, ImportedCreature)
    understood = tuple(record.understood) if is_marked and isinstance(record, ImportedCreature) else ()
    how_many = record.how_many if isinstance(record, ImportedCreature) else 1
    return row._replace(unread=tuple(converted.unread), source=source, understood=understood, how_many=how_many)
