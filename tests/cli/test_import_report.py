"""`gritkeeper import --encoding`, and the report's lines on encodings and on what was not read."""

import pytest

from gritkeeper.exchange.importer import commit
from gritkeeper.exchange.importer.commit import ImportCommit
from gritkeeper.exchange.importer.messages import ImportedRow
from gritkeeper.exchange.parsing.imported_creature import Unread
from gritkeeper.storage.values import StatblockRecord, StatblockSummary
from tests.exchange.importing import Importer

RUSSIAN_SHEET = "Name,HP\n" + "Болотная крыса,4\n"


@pytest.fixture
def importer(tmp_path, capsys):
    return Importer(tmp_path, capsys)


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("Windows-1250", "Skřet"), ("ISO-8859-2", "Skřet"), ("SJIS", "竜"), ("UTF-16LE", "Ærø"), ("utf-8-sig", "Ærø")],
)
def test_a_file_is_read_in_the_chosen_encoding_by_any_of_its_names(importer, encoding, name):
    result = importer.run(f"Name,HP\n{name},4\n".encode(encoding), "sheet.csv", "grit", "--encoding", encoding)
    assert result.names == [name]
    assert "which is a guess" not in result.report


def test_the_report_names_a_guessed_encoding_and_says_how_to_choose_another(importer):
    report = importer.run(RUSSIAN_SHEET.encode("cp1251")).report
    assert "sheet.csv is not UTF-8, and was read as Cyrillic (Windows-1251), which is a guess.\n" in report
    assert "add --encoding" in report
    assert "encoding" not in importer.run(RUSSIAN_SHEET).report


@pytest.mark.parametrize("encoding", ["klingon", "base64", "rot13", "idna", "a\0b"])
def test_what_is_no_encoding_of_text_is_refused_before_anything_is_made(importer, capsys, encoding):
    with pytest.raises(SystemExit, match="2"):
        importer.run("Name,HP\nRat,4\n", "sheet.csv", "grit", "--encoding", encoding)
    assert repr(encoding) in capsys.readouterr().err
    assert not importer.campaign.exists()


def test_each_thing_that_was_not_read_has_a_line_up_to_a_stated_limit(table, monkeypatch):
    monkeypatch.setattr(commit, "_MAX_UNREAD_LISTED", 3)
    record = StatblockRecord(StatblockSummary(0, "Rat", "grit", "", "", 1, ""), False, "{}")
    rows = [ImportedRow(f"row {number}", "Rat", record, unread=(Unread("AC", "fur"),)) for number in range(5)]
    assert ImportCommit(table.campaign, rows).report("skip")[:4] == [
        *(f"Not read: row {number} (Rat): AC: “fur”." for number in range(3)),
        "Not read: 2 more. A report lists the first 3, and the window shows all.",
    ]
