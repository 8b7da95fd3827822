"""Writes statblocks as rows of a CSV or XLSX file. An import gives back all but portraits and spaces around texts."""

import csv
import json
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from pydantic.fields import FieldInfo
from xlsxwriter import Workbook  # type: ignore[import-untyped]
from xlsxwriter.exceptions import FileCreateError  # type: ignore[import-untyped]

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.abilities import Ability
from gritkeeper.domain.characters.details import CharacterDetails
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.ruleset.stats import BaseStats
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import Refusal
from gritkeeper.exchange.parsing.cells import escape_formula, format_cell
from gritkeeper.exchange.parsing.columns import PROFILE_FIELDS, common_label, stat_heading
from gritkeeper.exchange.parsing.game_cells import GAME_HEADING, pack_game
from gritkeeper.exchange.writers.atomic import atomic_write

Cell = str | int
_FIRST, _STATS, _PROFILE, _ATTACKS, _TRAITS, _LAST, _GAME = range(7)  # the sections of a row, from left to right
_SortKey = tuple[int, int, int]  # of a column: its section, which ruleset, attack or trait, and which field of that
_DETAIL_FIELDS = CharacterDetails.model_fields


def _stat_fields(profile: Profile) -> list[tuple[str, FieldInfo]]:
    """Return the game's own stats, and then the shared lists. A hazard's placeholders are left out."""
    if profile.side.is_hazard:
        bare = type(profile).model_validate(profile.model_dump(include={"ruleset", "name", "side"}))
        if bare.stats == profile.stats:
            return []
    return sorted(type(profile.stats).model_fields.items(), key=lambda item: item[0] in BaseStats.model_fields)


def _ability_cells(profile: Profile) -> Iterator[tuple[_SortKey, str, Cell]]:
    for number, attack in enumerate(profile.attacks, 1):
        headings = {"name": f"Attack {number}", "damage": f"Damage {number}"}
        in_order = sorted(type(attack).model_fields.items(), key=lambda item: item[0] not in headings)
        for index, (name, field) in enumerate(in_order):
            if (value := getattr(attack, name)) != field.default:
                heading = headings.get(name, f"Attack {number} {name.replace('_', ' ')}")
                yield (_ATTACKS, number, index), heading, format_cell(value, field.annotation)
    for number, trait in enumerate(profile.traits, 1):
        yield (_TRAITS, number, 0), f"Trait {number}", trait.name
        yield (_TRAITS, number, 1), f"Trait {number} text", trait.text
        for index, (name, field) in enumerate(Ability.model_fields.items(), 1):
            if name != "name" and (value := getattr(trait, name)) != field.default:
                yield (_TRAITS, number, index), f"Trait {number} {name}", format_cell(value, field.annotation)


def _cells(statblock: Statblock, rulesets: RulesetRegistry) -> Iterator[tuple[_SortKey, str, Cell]]:
    """Yield each cell's sort key, heading and value. Stats and attacks omit their defaults, but for the first stat."""
    profile, ruleset = statblock.profile, rulesets[statblock.profile.ruleset]
    first = {"name": profile.name, "ruleset": ruleset.name, "side": profile.side, "role": profile.role}
    for index, (meaning, cell) in enumerate(first.items()):
        yield (_FIRST, 0, index), common_label(meaning), cell
    ruleset_index = list(rulesets).index(profile.ruleset)
    for index, (name, field) in enumerate(_stat_fields(profile)):
        value = getattr(profile.stats, name)
        if index == 0 or field.is_required() or value != field.default:
            written = format_cell(value, field.annotation)
            is_emptied = written == "" and value != field.default and name in ruleset.conversion.empty_values
            yield (_STATS, ruleset_index, index), stat_heading(ruleset, name), "none" if is_emptied else written
    for index, (name, heading) in enumerate(PROFILE_FIELDS.items()):
        field = type(profile).model_fields[name]
        if (value := getattr(profile, name)) != field.default:
            yield (_PROFILE, 0, index), heading, format_cell(value, field.annotation)
    yield from _ability_cells(profile)
    last: dict[str, Cell] = {
        "initiative": profile.initiative_bonus or "",
        "tags": ", ".join(profile.tags),
        "notes": profile.notes,
        "rolls_own": "" if profile.rolls_own else "no",
        "absent": "yes" if statblock.absent else "",
        "state": statblock.state.model_dump_json(exclude_defaults=True) if statblock.state else "",
    }
    if details := statblock.character:
        last |= {name: format_cell(getattr(details, name), field.annotation) for name, field in _DETAIL_FIELDS.items()}
    yield from (((_LAST, 0, index), common_label(meaning), cell) for index, (meaning, cell) in enumerate(last.items()))


def _game_cells(definition: JsonObject | None) -> Iterator[tuple[_SortKey, str, Cell]]:
    for number, cell in enumerate(pack_game(json.dumps(definition)) if definition else (), 1):
        yield (_GAME, 0, number), f"{GAME_HEADING} {number}" if number > 1 else GAME_HEADING, cell


def _build_table(campaign: Campaign, keys: Sequence[int]) -> Generator[int, None, Iterator[Sequence[Cell]]]:
    """Return the header and the rows. Meanwhile yield progress, of which this is the first half."""
    sort_keys, rows = dict[str, _SortKey](), list[dict[str, Cell]]()
    games = {game.id: game.to_json() for game in campaign.games.used_by(keys)}
    for statblock in campaign.statblocks.iterate(keys):
        rows.append({})
        game_cells = _game_cells(games.pop(statblock.profile.ruleset, None))  # only its first row has a game
        for sort_key, heading, cell in chain(_cells(statblock, campaign.rulesets), game_cells):
            if cell != "":
                rows[-1][heading] = cell
                sort_keys[heading] = min(sort_key, sort_keys.get(heading, sort_key))
        yield len(rows) // 2
    headings = sorted(sort_keys, key=lambda heading: sort_keys[heading])
    return chain([headings], ([row.get(heading, "") for heading in headings] for row in rows))


def write_csv_rows(rows: Iterable[Sequence[Cell | float]], path: Path) -> Iterator[int]:
    # Without the byte-order mark, Excel reads UTF-8 as Windows-1252.
    with atomic_write(path) as temporary, temporary.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        for done, row in enumerate(rows):
            writer.writerow(escape_formula(cell) if isinstance(cell, str) else cell for cell in row)
            yield done


def write_csv(campaign: Campaign, keys: Sequence[int], path: Path) -> Iterator[int]:
    rows = yield from _build_table(campaign, keys)
    yield from ((len(keys) + done) // 2 for done in write_csv_rows(rows, path))


def write_xlsx(campaign: Campaign, keys: Sequence[int], path: Path) -> Iterator[int]:
    rows = yield from _build_table(campaign, keys)
    with atomic_write(path) as temporary:
        book = Workbook(temporary, {"in_memory": True})
        sheet = book.add_worksheet("Statblocks")
        bold, as_text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        sheet.freeze_panes(1, 1)
        sheet.set_column(0, 0, width=28)
        for row_index, row in enumerate(rows):
            for column, cell in enumerate(row):
                if isinstance(cell, int):
                    sheet.write_number(row_index, column, cell)
                elif cell:
                    error_code = sheet.write_string(row_index, column, cell, bold if row_index == 0 else as_text)
                    if error_code:
                        raise Refusal(f"{row[0]} has a list that is too long for a cell. Export it as JSON.")
            yield (len(keys) + row_index) // 2
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError inside it, which `atomic_write` explains to the GM
