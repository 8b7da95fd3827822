"""Statblocks as rows that import again. Only portraits are left behind."""

import csv
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from xlsxwriter import Workbook  # type: ignore[import-untyped]
from xlsxwriter.exceptions import FileCreateError  # type: ignore[import-untyped]

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import Refusal
from gritkeeper.exchange.parsing.cells import cell_of, guarded, label_of
from gritkeeper.exchange.parsing.columns import common_label
from gritkeeper.exchange.writers.atomic import replacing
from gritkeeper.rulesets import built_in_rulesets

Cell = str | int
_Place = tuple[int, int, int]  # sorts the columns: their part of the row, which attack or trait, which field of it


def _cells(statblock: Statblock) -> Iterator[tuple[_Place, str, Cell]]:
    profile = statblock.profile
    first = {
        "name": profile.name,
        "ruleset": built_in_rulesets()[profile.ruleset].name,
        "side": profile.side,
        "role": profile.role,
    }
    yield from (((0, 0, at), common_label(meaning), cell) for at, (meaning, cell) in enumerate(first.items()))
    for at, (name, field) in enumerate(type(profile.stats).model_fields.items()):
        if field.is_required() or getattr(profile.stats, name) != field.default or not at:
            place = (1, list(built_in_rulesets()).index(profile.ruleset), at)
            yield place, label_of(name, field), cell_of(getattr(profile.stats, name), field.annotation)
    for number, attack in enumerate(profile.attacks, 1):
        for at, (name, field) in enumerate(type(attack).model_fields.items()):
            if getattr(attack, name) != field.default:
                heading = f"Damage {number}" if name == "damage" else f"Attack {number} {name.replace('_', ' ')}"
                yield (2, number, at), heading.removesuffix(" name"), cell_of(getattr(attack, name), field.annotation)
    for number, trait in enumerate(profile.traits, 1):
        yield (3, number, 0), f"Trait {number}", trait.name
        yield (3, number, 1), f"Trait {number} text", trait.text
    last: dict[str, Cell] = {
        "initiative": profile.initiative_bonus or "",
        "tags": ", ".join(profile.tags),
        "notes": profile.notes,
        "rolls_own": "" if profile.rolls_own else "no",
        "absent": "yes" * statblock.absent,
        "state": statblock.state.model_dump_json(exclude_defaults=True) if statblock.state else "",
    }
    yield from (((4, 0, at), common_label(meaning), cell) for at, (meaning, cell) in enumerate(last.items()))


def _table(campaign: Campaign, keys: Sequence[int]) -> Generator[int, None, Iterator[Sequence[Cell]]]:
    places, rows = dict[str, _Place](), list[dict[str, Cell]]()
    for statblock in campaign.statblocks.each(keys):
        rows.append({})
        for place, heading, cell in _cells(statblock):
            if cell != "":
                rows[-1][heading] = cell
                places[heading] = min(place, places.get(heading, place))
        yield len(rows) // 2
    headings = sorted(places, key=places.__getitem__)
    return chain([headings], ([row.get(heading, "") for heading in headings] for row in rows))


def csv_rows(rows: Iterable[Sequence[Cell | float]], path: Path) -> Iterator[int]:
    # Without the byte-order mark, Excel reads UTF-8 as Windows-1252.
    with replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        for done, row in enumerate(rows):
            writer.writerow(guarded(cell) if isinstance(cell, str) else cell for cell in row)
            yield done


def write_csv(campaign: Campaign, keys: Sequence[int], path: Path) -> Iterator[int]:
    rows = yield from _table(campaign, keys)
    yield from ((len(keys) + done) // 2 for done in csv_rows(rows, path))


def write_xlsx(campaign: Campaign, keys: Sequence[int], path: Path) -> Iterator[int]:
    rows = yield from _table(campaign, keys)
    with replacing(path) as draft:
        book = Workbook(draft, {"in_memory": True})
        sheet, bold, text = (
            book.add_worksheet("Statblocks"),
            book.add_format({"bold": True}),
            book.add_format({"num_format": "@"}),
        )
        sheet.freeze_panes(1, 1)
        sheet.set_column(0, 0, 28)
        for number, row in enumerate(rows):
            for at, cell in enumerate(row):
                if isinstance(cell, int):
                    sheet.write_number(number, at, cell)
                elif cell and sheet.write_string(number, at, cell, text if number else bold):
                    raise Refusal(f"{row[0]} has a list that is too long for a cell. Export it as JSON.")
            yield (len(keys) + number) // 2
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
