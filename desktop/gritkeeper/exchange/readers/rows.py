"""Reads each row of a spreadsheet as one creature. `parsing/columns.py` says what a meaning and a native row are."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, partial

from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.creature import ABILITIES, Creature
from gritkeeper.exchange.fields.field_reader import FieldReader
from gritkeeper.exchange.parsing.columns import (
    identify_columns,
    stat_heading,
)
from gritkeeper.exchange.parsing.imported_creature import ImportedCreature
from gritkeeper.exchange.parsing.read_result import NativeStatblock, ReadResult, failed_result
from gritkeeper.exchange.parsing.text import lookup_key
from gritkeeper.exchange.readers.grids import Grid, Row
from gritkeeper.exchange.readers.row_source import row_as_source

_TOTALS = ("total", "totals", "sum", "grandtotal")


def read_grid(
    grid: Grid, ruleset: AnyRuleset, rulesets: Mapping[str, AnyRuleset], chosen: Mapping[str, str]
) -> Iterator[ReadResult]:
    """Read each row for `ruleset`, unless it names one of `rulesets`. `chosen` has the meanings that the GM picked."""
    columns_for = cache(partial(identify_columns, grid.headings, chosen=chosen))
    index_of = {column.meaning: index for index, column in enumerate(columns_for(ruleset))}
    found = f"It has: {', '.join(grid.headings[:12])}."
    if "name" not in index_of:
        yield failed_result(grid.sheet, "", f"No column is headed Name. {found}")
        return
    has_stats = any(
        meaning in ("health", "hit_dice", "ruleset") or meaning.startswith("stats.") for meaning in index_of
    )
    if ruleset.conversion.needs_health and not has_stats:
        own = stat_heading(ruleset, ruleset.health_stat) if ruleset.conversion.named_stats else "HITS"
        expected = ", ".join(dict.fromkeys((own, "HP", "Health")))
        yield failed_result(grid.sheet, "", f"No column is headed {expected} or Hit Points. {found}")
        return
    nameable = rulesets.values() if "ruleset" in index_of else ()
    rulesets_by_key = {lookup_key(name): other for other in nameable for name in (other.id, other.name)}
    # A workbook stores +3 as 3. So abilities are taken for modifiers unless the table has an unsigned 8 or more.
    ability_cells = (row.cell(index_of[ability]) for ability in ABILITIES if ability in index_of for row in grid.rows)
    has_modifiers = not any(re.match(r"[89]|\d\d", cell) for cell in ability_cells)

    def read(row: Row) -> Creature | NativeStatblock:
        named = rulesets_by_key.get(lookup_key(row.cell(index_of["ruleset"]))) if rulesets_by_key else None
        row_ruleset, is_native = named or ruleset, named is not None
        reader = FieldReader(row_ruleset, ImportedCreature("", has_own_types=True), has_modifiers, is_native)
        columns = columns_for(row_ruleset, is_native=is_native)
        for column, heading, text in zip(columns, grid.headings, row.cells, strict=False):
            if text:
                reader.read_cell(column, heading, text)
        return reader.finish_native() if is_native else reader.finish()

    for row in grid.rows:
        name = row.cell(index_of["name"])
        location = row.location(grid.sheet)
        if row is grid.rows[-1] and lookup_key(name) in _TOTALS and "ruleset" not in index_of:
            yield failed_result(location, name, "It is a row of totals.")
        else:
            yield ReadResult(location, name, partial(read, row), partial(row_as_source, grid.headings, row))
