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
from tests.exchange.sample_sheets import ROWS, ods, xlsx
from tests.exchange.sample_tool_files import statblock_note

SRD_RAT = {"name": "Rat", "hp": 3}
NATIVE_RAT = {"name": "Rat", "ruleset": "grit", "stats": {"hits": 10}}
ZIP_VERSION, ZIP_FLAGS, ZIP_COMPRESSION = 6, 8, 10  # the offsets of these fields in an entry of a zip's directory


def with_xml_replaced(book, old, new):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(book)) as source, zipfile.ZipFile(file, "w") as archive:
        for name in source.namelist():
            archive.writestr(name, source.read(name).replace(old, new, 1))
    return file.getvalue()


def xlsx_with_zip_field(offset, number):
    """Return a workbook in which this field of every entry in the zip's directory is set to the number."""
    book = bytearray(xlsx(S=ROWS))
    for entry in re.finditer(b"PK\x01\x02", bytes(book)):
        struct.pack_into("<H", book, entry.start() + offset, number)
    return bytes(book)


def xlsx_with_number(number, number_format):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        book.add_worksheet().write(0, 0, number, book.add_format({"num_format": number_format}))
    return file.getvalue()


def ods_with_repeated_row(rows, cell):
    run = f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row></table:table>'
    return with_xml_replaced(ods(ROWS), b"</table:table>", run.encode())


def foundry_actor(*items, name="Hag"):
    return {"name": name, "system": {"attributes": {"hp": {"max": 5}}}, "items": items}


@pytest.mark.parametrize(
    ("make_content", "cause"),
    [
        (lambda: xlsx_with_zip_field(ZIP_VERSION, 245), "zip file version 24.5"),
        (lambda: xlsx_with_zip_field(ZIP_FLAGS, 1), "password required"),
        (lambda: xlsx_with_zip_field(ZIP_COMPRESSION, 12), "compressed as no spreadsheet is"),
        (lambda: xlsx_with_zip_field(ZIP_FLAGS, 0x800).replace(b"docProps", b"doc\xffrops"), "can't decode"),
        (lambda: xlsx_with_number(1e10, "[h]:mm"), "formatted as a time"),
        (lambda: xlsx_with_number(-1e20, "yyyy-mm-dd"), "a cell is out of range"),
        (lambda: with_xml_replaced(xlsx(S=[["Q"] * 100] * 60), b">Q<", b">" + b"x" * 100_000 + b"<"), "over 500 MB"),
        (
            lambda: ods_with_repeated_row(10**6, '<table:table-cell office:value-type="float" office:value="1"/>' * 15),
            "over 500 MB",
        ),
    ],
)
def test_a_workbook_that_cannot_be_read_says_why(importer, make_content, cause):
    result = importer.run(make_content(), "book.xlsx")
    assert result.status == 2
    assert cause in result.report


def test_the_empty_cells_that_fill_a_sheet_do_not_count_towards_its_size(importer):
    book = ods_with_repeated_row(1_048_000, '<table:table-cell table:number-columns-repeated="1024"/>')
    assert importer.run(book, "book.ods").names == ["Rust Müller", "Bilge Rat"]


def test_the_limit_on_cells_is_for_all_sheets_together(importer, monkeypatch):
    monkeypatch.setattr(grids, "MAX_CELLS", 47)
    assert "With the sheet B, it spans more than 47 cells" in importer.run(xlsx(A=ROWS, B=ROWS), "book.xlsx").report


def test_rows_past_the_limit_are_not_dropped_in_silence(importer, monkeypatch):
    monkeypatch.setattr(grids, "MAX_STATBLOCKS", 10)
    result = importer.run("Name,HITS\nRat,3\n" * 506)
    assert result.names == []
    assert "the most that a campaign holds" in result.report


def test_half_an_emoji_becomes_the_replacement_character(importer):
    state = {"pools": {"hits": 1, "dr": []}, "conditions": [{"name": "Hexed \ud83d"}]}
    inner = json.dumps([{"name": "Cut \ud83d", "desc": "🐀 C:\\ud83d"}])
    result = importer.run([NATIVE_RAT | {"state": state}, {"name": "Bat", "hp": 3, "traits_json": inner}], "a.json")
    assert result.statblock("Rat")["state"]["conditions"] == [{"name": "Hexed \ufffd"}]
    assert result.statblock("Bat")["traits"] == [{"name": "Cut \ufffd", "text": "🐀 C:\\ud83d"}]


def test_a_timed_ability_that_its_ruleset_cannot_read_is_refused(importer):
    state = {"pools": {"hp": 1, "ablative": []}, "conditions": [{"name": "Ward", "payload": "{}"}]}
    result = importer.run([{"name": "Rat", "ruleset": "typed-damage", "stats": {"hp": 9}, "state": state}], "a.json")
    assert result.names == []
    assert "Its state does not fit" in result.report


@pytest.mark.parametrize(
    ("tag", "written"),
    [("int", "015"), ("int", "0x" + "f" * 5000), ("float", "1:" * 200 + "1"), ("bool", "maybe"), ("timestamp", "noon")],
    ids=lambda value: value[:9],
)
def test_a_tagged_value_in_a_note_stays_as_it_is_written(importer, tag, written):
    assert (
        f"Mood: {written}"
        in importer.run(statblock_note(f"mood: !!{tag} {written}"), "a.md").statblock("Bomb")["notes"]
    )


def test_tagged_pairs_are_a_list_like_any_other(importer):
    assert (
        "Moods: dawn sour"
        in importer.run(statblock_note("moods: !!pairs [dawn: sour]"), "a.md").statblock("Bomb")["notes"]
    )


def test_long_text_has_its_accents_joined_throughout(importer):
    notes = importer.run([SRD_RAT | {"desc": "Mu\u0308ller, " * 999}], "a.json").statblock("Rat")["notes"]
    assert notes.count("Müller") == 999


def test_aliases_cannot_expand_a_small_note_more_than_a_hundredfold(importer):
    aliases = ["a0: &a0 [ha, ha]", *(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]" for n in range(1, 6))]
    assert "aliases written out" in importer.run(statblock_note("\n".join(aliases)), "a.md").report


def foundry_feat(text):
    return {"name": "Boast", "type": "feat", "system": {"description": {"value": text}}}


ACCENTS = "a" + "\u0301\u0316" * 60_000
MANY_ACTIVITIES = {index: {"type": "attack", "damage": {"includeBase": True}} for index in range(5000)}
BUSY_WEAPON = {
    "name": "Oar",
    "type": "weapon",
    "system": {"damage": {"base": {"bonus": "1+" * 5000}}, "activities": MANY_ACTIVITIES},
}
LONG_FORMULA_WEAPON = {
    "name": "Oar",
    "type": "weapon",
    "system": {"actionType": "mwak", "attackBonus": "1+a+" * 50_000},
}


@pytest.mark.parametrize(
    ("name", "make_content"),
    [
        ("unfit.json", lambda: SRD_RAT | {"actions": [{"name": "a" * 2000, "damage_dice": "x"}] * 12_000}),
        ("carried.json", lambda: foundry_actor(*[{"name": "a" * 1000}] * 20_000)),
        ("formula.json", lambda: foundry_actor(LONG_FORMULA_WEAPON)),
        (
            "macros.json",
            lambda: foundry_actor(foundry_feat("[[/item a]]" * 20_000), {"_id": "a", "name": "x " * 25_000}),
        ),
        ("activities.json", lambda: foundry_actor(BUSY_WEAPON)),
        ("accents.json", lambda: SRD_RAT | {"desc": ACCENTS * 5, "ac": ACCENTS * 5}),
        ("accents.csv", lambda: f"Name,HP,Notes,Notes\nRat,3,{ACCENTS},{ACCENTS}"),
        ("attacks.csv", lambda: f"Name,HP,Attack,Damage type\nRat,3,{'a;' * 20_000},{'x' * 20_000}"),
    ],
)
def test_long_content_does_not_take_quadratic_time(importer, name, make_content):
    path, start = importer.write_file(name, make_content()), process_time()
    assert len(importer.run_on_paths([path]).names) == 1
    assert process_time() - start < 10


def test_a_long_heading_is_cut_short_in_the_notes(importer):
    notes = importer.run(f"Name,HITS,Grit,{'x' * 5000}\nRat,3,1,yes").statblock("Rat")["notes"]
    assert notes == "x" * 300 + ": yes"


def test_a_stray_cell_far_from_the_table_is_refused_before_the_sheet_is_loaded(importer):
    rows = [*ROWS, *[[]] * 5000, [*[None] * 16_000, "x"]]
    assert "Look for a stray one" in importer.run(xlsx(A=rows), "book.xlsx").report


def test_health_of_0_is_reported_as_too_low_and_not_as_missing(importer):
    assert "HITS is 0, and must be at least 1" in importer.run([{"name": "Husk", "hp": 0}], "husk.json").report
