"""Files that are damaged or odd. Each is read, or refused with its cause."""

import io
import json
import re
import struct
import zipfile
from time import process_time

import pytest
import xlsxwriter

from gritkeeper.exchange.readers import grids
from tests.exchange.test_limits import RAT, note
from tests.exchange.test_spreadsheets import ROWS, ods, xlsx

PLAIN = {"name": "Rat", "hp": 3}


def rewritten(book, old, new):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(book)) as source, zipfile.ZipFile(file, "w") as archive:
        for name in source.namelist():
            archive.writestr(name, source.read(name).replace(old, new, 1))
    return file.getvalue()


def listed_with(offset, number):
    """That field is changed for each part in the zip's directory."""
    book = bytearray(xlsx(S=ROWS))
    for entry in re.finditer(b"PK\x01\x02", bytes(book)):
        struct.pack_into("<H", book, entry.start() + offset, number)
    return bytes(book)


def formatted(number, shown):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        book.add_worksheet().write(0, 0, number, book.add_format({"num_format": shown}))
    return file.getvalue()


def repeated(rows, cell):
    run = f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row></table:table>'
    return rewritten(ods(ROWS), b"</table:table>", run.encode())


def actor(*items, name="Hag"):
    return {"name": name, "system": {"attributes": {"hp": {"max": 5}}}, "items": items}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: listed_with(6, 245), "zip file version 24.5"),
        (lambda: listed_with(8, 1), "password required"),
        (lambda: listed_with(10, 12), "compressed as no spreadsheet is"),
        (lambda: listed_with(8, 0x800).replace(b"docProps", b"doc\xffrops"), "can't decode"),
        (lambda: formatted(1e10, "[h]:mm"), "formatted as a time"),
        (lambda: formatted(-1e20, "yyyy-mm-dd"), "a cell is out of range"),
        (lambda: rewritten(xlsx(S=[["Q"] * 100] * 60), b">Q<", b">" + b"x" * 100_000 + b"<"), "over 500 MB"),
        (
            lambda: repeated(10**6, '<table:table-cell office:value-type="float" office:value="1"/>' * 15),
            "over 500 MB",
        ),
    ],
)
def test_a_workbook_that_cannot_be_read_says_why(imported, content, cause):
    result = imported(content(), "book.xlsx")
    assert result.status == 2
    assert cause in result.report


def test_the_empty_cells_that_fill_a_sheet_to_its_edge_weigh_nothing(imported):
    book = repeated(1_048_000, '<table:table-cell table:number-columns-repeated="1024"/>')
    assert imported(book, "book.ods").names == ["Rust Müller", "Bilge Rat"]


def test_the_limit_on_cells_is_for_all_sheets_together(imported, monkeypatch):
    monkeypatch.setattr(grids, "MAX_CELLS", 47)
    assert "With the sheet B, it spans more than 47 cells" in imported(xlsx(A=ROWS, B=ROWS), "book.xlsx").report


def test_rows_past_the_limit_are_not_dropped_in_silence(imported, monkeypatch):
    monkeypatch.setattr(grids, "MAX_STATBLOCKS", 10)
    result = imported("Name,HITS\nRat,3\n" * 506)
    assert result.names == []
    assert "the most that a campaign holds" in result.report


def test_half_an_emoji_becomes_the_replacement_character(imported):
    state = {"pools": {"hits": 1, "dr": []}, "conditions": [{"name": "Hexed \ud83d"}]}
    inner = json.dumps([{"name": "Cut \ud83d", "desc": "🐀 C:\\ud83d"}])
    result = imported([RAT | {"state": state}, {"name": "Bat", "hp": 3, "traits_json": inner}], "a.json")
    assert result("Rat")["state"]["conditions"] == [{"name": "Hexed \ufffd"}]
    assert result("Bat")["traits"] == [{"name": "Cut \ufffd", "text": "🐀 C:\\ud83d"}]


def test_a_timed_ability_that_its_ruleset_cannot_read_is_refused(imported):
    state = {"pools": {"hp": 1, "ablative": []}, "conditions": [{"name": "Ward", "payload": "{}"}]}
    result = imported([{"name": "Rat", "ruleset": "typed-damage", "stats": {"hp": 9}, "state": state}], "a.json")
    assert result.names == []
    assert "Its state does not fit" in result.report


@pytest.mark.parametrize(
    ("tag", "written"),
    [("int", "015"), ("int", "0x" + "f" * 5000), ("float", "1:" * 200 + "1"), ("bool", "maybe"), ("timestamp", "noon")],
    ids=lambda value: value[:9],
)
def test_a_tagged_value_in_a_note_stays_as_it_is_written(imported, tag, written):
    assert f"Mood: {written}" in imported(note(f"mood: !!{tag} {written}"), "a.md")("Bomb")["notes"]


def test_tagged_pairs_are_a_list_like_any_other(imported):
    assert "Moods: dawn sour" in imported(note("moods: !!pairs [dawn: sour]"), "a.md")("Bomb")["notes"]


def test_long_text_has_its_accents_joined_throughout(imported):
    notes = imported([PLAIN | {"desc": "Mu\u0308ller, " * 999}], "a.json")("Rat")["notes"]
    assert notes.count("Müller") == 999


def test_a_small_note_cannot_stand_for_a_large_one(imported):
    aliases = ["a0: &a0 [ha, ha]", *(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]" for n in range(1, 6))]
    assert "aliases written out" in imported(note("\n".join(aliases)), "a.md").report


def feat(text):
    return {"name": "Boast", "type": "feat", "system": {"description": {"value": text}}}


ACCENTS = "a" + "\u0301\u0316" * 60_000
BLOWS = {at: {"type": "attack", "damage": {"includeBase": True}} for at in range(5000)}
BUSY = {"name": "Oar", "type": "weapon", "system": {"damage": {"base": {"bonus": "1+" * 5000}}, "activities": BLOWS}}
WEAPON = {"name": "Oar", "type": "weapon", "system": {"actionType": "mwak", "attackBonus": "1+a+" * 50_000}}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("unfit.json", lambda: PLAIN | {"actions": [{"name": "a" * 2000, "damage_dice": "x"}] * 12_000}),
        ("carried.json", lambda: actor(*[{"name": "a" * 1000}] * 20_000)),
        ("formula.json", lambda: actor(WEAPON)),
        ("macros.json", lambda: actor(feat("[[/item a]]" * 20_000), {"_id": "a", "name": "x " * 25_000})),
        ("activities.json", lambda: actor(BUSY)),
        ("accents.json", lambda: PLAIN | {"desc": ACCENTS * 5, "ac": ACCENTS * 5}),
        ("accents.csv", lambda: f"Name,HP,Notes,Notes\nRat,3,{ACCENTS},{ACCENTS}"),
        ("attacks.csv", lambda: f"Name,HP,Attack,Damage type\nRat,3,{'a;' * 20_000},{'x' * 20_000}"),
    ],
)
def test_a_long_list_takes_time_in_step_with_its_length(imported, name, content):
    path, start = imported.file(name, content()), process_time()
    assert len(imported.paths([path]).names) == 1
    assert process_time() - start < 10


def test_a_heading_is_not_copied_whole_into_every_row(imported):
    notes = imported(f"Name,HITS,Grit,{'x' * 5000}\nRat,3,1,yes")("Rat")["notes"]
    assert notes == "x" * 300 + ": yes"


def test_a_stray_cell_far_from_the_table_is_refused_before_the_sheet_is_loaded(imported):
    rows = [*ROWS, *[[]] * 5000, [*[None] * 16_000, "x"]]
    assert "Look for a stray one" in imported(xlsx(A=rows), "book.xlsx").report


def test_health_of_0_is_called_that_and_not_missing(imported):
    assert "HITS is 0, and must be at least 1" in imported([{"name": "Husk", "hp": 0}], "husk.json").report
