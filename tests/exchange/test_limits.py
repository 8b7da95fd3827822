"""Files that are past one of the import's limits."""

import io
import zipfile
from contextlib import closing

import pytest
import xlsxwriter

from gritkeeper.campaign.bestiary import statblocks
from gritkeeper.campaign.files.open import save_new_in, unsaved_campaign
from gritkeeper.domain.statblock import Statblock
from tests.exchange.sample_tool_files import statblock_note
from tests.table import grit_profile

RAT = {"name": "Rat", "ruleset": "grit", "stats": {"hits": 10}}


def note_with_nested_aliases():
    levels = [f"a{level}: &a{level} [{f'*a{level - 1}, ' * 9}]" for level in range(1, 30)]
    return statblock_note("\n".join(["a0: &a0 [ha, ha]", *levels]))


def workbook_with_a_far_cell():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Name", "HITS"])
        sheet.write(1_000_000, 16_000, "x")
    return file.getvalue()


def zip_that_claims_a_gigabyte():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("xl/sheet.xml", "")
        archive.getinfo("xl/sheet.xml").file_size = 10**9
    return file.getvalue()


@pytest.fixture(scope="module")
def campaign_bytes(tmp_path_factory):
    """Return the content of a campaign file that holds one statblock."""
    unsaved = unsaved_campaign("Old", statblocks=[Statblock(grit_profile("Cat"))])
    with closing(save_new_in(tmp_path_factory.mktemp("limits"), unsaved, "Old")) as campaign:
        path = campaign.path
    return path.read_bytes()


@pytest.mark.parametrize(
    ("name", "make_content", "cause"),
    [
        ("big.csv", lambda: b"Name,HITS\n" + b" " * 50_000_000, "over 50 MB"),
        ("many.csv", lambda: "Name,HITS\n" + "Rat,3\n" * 100_001, "more than 100,000 statblocks"),
        ("wide.csv", lambda: "Name,HITS\nRat" + ",3" * 3000, "more than 2,000 columns"),
        ("deep.json", lambda: "[" * 100_000, "nested more than 50"),
        ("deepish.json", lambda: '{"name": "Rat", "hp": 3, "x": ' + "[" * 60 + "]" * 60 + "}", "nested more than 50"),
        ("long.json", lambda: '{"name": "Rat", "hp": ' + "9" * 9000 + "}", "thousands of digits"),
        ("newer.json", lambda: '{"format": "gritkeeper-statblocks", "version": 2}', "a newer Gritkeeper"),
        ("deep.md", lambda: statblock_note("x: " + "[" * 100_000), "nest"),
        ("deepish.md", lambda: statblock_note("x: " + "[" * 60 + "]" * 60), "nested more than 50"),
        ("aliases.md", note_with_nested_aliases, "aliases written out"),
        ("circle.md", lambda: statblock_note("x: &x [*x]"), "aliases written out"),
        ("code.md", lambda: statblock_note("x: !!python/name:print"), "not valid YAML"),
        ("inner.json", lambda: [{"name": "Rat", "hp": 3, "actions_json": "[" * 100_000}], "nested more than 50"),
        ("lines.csv", lambda: ",\n" * 2_000_001, "more than 2,000,000 lines"),
        ("zeros.json", lambda: [0] * 100_001, "more than 100,000 statblocks"),
        ("state.json", lambda: [RAT | {"state": {"pools": {"hits": 99, "dr": []}}}], "state does not fit"),
        ("pools.json", lambda: [RAT | {"state": {"pools": {"hits": 1, "dr": [2]}}}], "state does not fit"),
        ("far.xlsx", workbook_with_a_far_cell, "Look for a stray one"),
        ("swollen.xlsx", zip_that_claims_a_gigabyte, "Unpacked, it is over 500 MB"),
    ],
)
def test_a_file_past_a_limit_is_refused_and_nothing_changes(importer, campaign_bytes, name, make_content, cause):
    campaign = importer.write_file("old.gritkeeper", campaign_bytes)
    result = importer.run(make_content(), name, campaign=campaign)
    assert (result.status, campaign.read_bytes()) == (2, campaign_bytes)
    assert cause in result.report


def test_a_few_aliases_are_fine(importer):
    result = importer.run(
        statblock_note("a: &bite {name: Bite, desc: '+1 to hit. Hit: 2 cold damage.'}\nactions: [*bite]"), "a.md"
    )
    assert result.statblock("Bomb")["attacks"][0]["damage"] == "2 cold"


def test_what_the_campaign_holds_already_counts_towards_its_limit(importer, monkeypatch):
    monkeypatch.setattr(statblocks, "MAX_STATBLOCKS", 2)
    importer.run("Name,HITS\nCat,4\n")
    result = importer.run("Name,HITS\nRat,3\nBat,2\n", campaign=importer.campaign)
    assert (result.status, result.names) == (2, ["Cat"])
    assert "2 statblocks at most" in result.report
