import io
import zipfile

import pytest
import xlsxwriter

from gritkeeper.campaign.bestiary import statblocks

RAT = {"name": "Rat", "ruleset": "grit", "stats": {"hits": 10}}
FENCE = "`" * 3


def note(yaml):
    return f"{FENCE}statblock\nname: Bomb\nhp: 3\n{yaml}\n{FENCE}\n"


def aliases():
    return note("\n".join(["a0: &a0 [ha, ha]", *(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]" for n in range(1, 30))]))


def far_cell():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Name", "HITS"])
        sheet.write(1_000_000, 16_000, "x")
    return file.getvalue()


def swollen():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("xl/sheet.xml", "")
        archive.getinfo("xl/sheet.xml").file_size = 10**9
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("big.csv", lambda: b"Name,HITS\n" + b" " * 50_000_000, "over 50 MB"),
        ("many.csv", lambda: "Name,HITS\n" + "Rat,3\n" * 100_001, "more than 100,000 statblocks"),
        ("wide.csv", lambda: "Name,HITS\nRat" + ",3" * 3000, "more than 2,000 columns"),
        ("deep.json", lambda: "[" * 100_000, "nested more than 50"),
        ("deepish.json", lambda: '{"name": "Rat", "hp": 3, "x": ' + "[" * 60 + "]" * 60 + "}", "nested more than 50"),
        ("long.json", lambda: '{"name": "Rat", "hp": ' + "9" * 9000 + "}", "thousands of digits"),
        ("newer.json", lambda: '{"format": "gritkeeper-statblocks", "version": 2}', "a newer Gritkeeper"),
        ("deep.md", lambda: note("x: " + "[" * 100_000), "nest"),
        ("deepish.md", lambda: note("x: " + "[" * 60 + "]" * 60), "nested more than 50"),
        ("aliases.md", aliases, "aliases written out"),
        ("circle.md", lambda: note("x: &x [*x]"), "aliases written out"),
        ("code.md", lambda: note("x: !!python/name:print"), "not valid YAML"),
        ("inner.json", lambda: [{"name": "Rat", "hp": 3, "actions_json": "[" * 100_000}], "nested more than 50"),
        ("lines.csv", lambda: ",\n" * 2_000_001, "more than 2,000,000 lines"),
        ("zeros.json", lambda: [0] * 100_001, "more than 100,000 statblocks"),
        ("state.json", lambda: [RAT | {"state": {"pools": {"hits": 99, "dr": []}}}], "state does not fit"),
        ("pools.json", lambda: [RAT | {"state": {"pools": {"hits": 1, "dr": [2]}}}], "state does not fit"),
        ("far.xlsx", far_cell, "Look for a stray one"),
        ("swollen.xlsx", swollen, "Unpacked, it is over 500 MB"),
    ],
)
def test_past_a_limit_is_refused_and_nothing_changes(imported, name, content, cause):
    imported("Name,HITS\nCat,4\n")
    before = imported.campaign.read_bytes()
    result = imported(content(), name, campaign=imported.campaign)
    assert (result.status, imported.campaign.read_bytes()) == (2, before)
    assert cause in result.report


def test_a_few_aliases_are_fine(imported):
    result = imported(note("a: &bite {name: Bite, desc: '+1 to hit. Hit: 2 cold damage.'}\nactions: [*bite]"), "a.md")
    assert result("Bomb")["attacks"][0]["damage"] == "2 cold"


def test_what_the_campaign_holds_already_counts_towards_its_limit(imported, monkeypatch):
    monkeypatch.setattr(statblocks, "MAX_STATBLOCKS", 2)
    imported("Name,HITS\nCat,4\n")
    result = imported("Name,HITS\nRat,3\nBat,2\n", campaign=imported.campaign)
    assert (result.status, result.names) == (2, ["Cat"])
    assert "2 statblocks at most" in result.report
