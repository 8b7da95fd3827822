import csv
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtGui import QTextDocument
from python_calamine import CalamineWorkbook

from gritkeeper.campaign.bestiary.starters import starters
from gritkeeper.campaign.files.open import unsaved_campaign
from gritkeeper.domain.commands.placement import SetPlacement
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import Refusal
from gritkeeper.exchange.importer.commit import ImportCommit
from gritkeeper.exchange.importer.messages import Request
from gritkeeper.exchange.importer.read_files import intake
from gritkeeper.exchange.writers.document import write_json
from gritkeeper.exchange.writers.log import write_log_csv, write_log_markdown
from gritkeeper.exchange.writers.markdown import write_notes
from gritkeeper.exchange.writers.spreadsheet import write_csv, write_xlsx
from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.scenario.demo import demo_campaign
from tests.strategies import STATS, every, one_of
from tests.table import profile

ODD = ['<b>Ogre</b> & "Co"', "=1+1", "Ærøskøbing 竜", "'=quoted", "-", "None", "Total", "@a;b", "*[x](y)* | #1"]
WRITERS = {"all.json": write_json, "all.csv": write_csv, "all.xlsx": write_xlsx}


def everything(campaign):
    return list(campaign.statblocks.each(sorted((*campaign.statblocks.bestiary, *campaign.statblocks.party))))


def export(campaign, name, folder, write=None):
    keys = sorted((*campaign.statblocks.bestiary, *campaign.statblocks.party))
    list((write or WRITERS[name])(campaign, keys, folder / name))
    return folder / name


def brought_in(path, **request):
    campaign = unsaved_campaign("New")
    arrivals = [
        each
        for batch in intake(Request([path], request.pop("ruleset", "grit"), campaign.rules, **request))
        for each in batch.arrivals
    ]
    assert [each.fault for each in arrivals if each.fault] == []
    campaign.history.amend(ImportCommit(campaign, arrivals).amending("skip"))
    return closing(campaign)


def round_trip(statblocks, name):
    old = unsaved_campaign("Old", statblocks=statblocks)
    with TemporaryDirectory() as folder, closing(old), brought_in(export(old, name, Path(folder))) as new:
        return everything(new)


def statblocks(text):
    names = (one_of(*ODD) | text).map(lambda name: " ".join(name.split())).filter(bool)

    def of(ruleset):
        fields = every(
            name=names,
            side=one_of("enemy", "party", "ally"),
            role=st.just("") | names,
            stats=STATS[ruleset],
            initiative_bonus=st.integers(-3, 3),
            tags=st.lists(names.filter(lambda tag: "," not in tag), max_size=2),
            attacks=st.lists(
                every(name=names, damage=one_of("3", "2d6+1 fire + 2"), condition=st.just("") | names), max_size=2
            ),
            traits=st.lists(every(name=names, text=text), max_size=2),
            rolls_own=st.booleans(),
            notes=text,
        )
        return fields.map(lambda drawn: Statblock.from_json({"ruleset": ruleset, **drawn}, built_in_rulesets()))

    return st.lists(st.one_of(*map(of, built_in_rulesets())), min_size=1, max_size=4)


@given(statblocks(st.text(max_size=30)))
def test_json_loses_nothing(kept):
    assert round_trip(kept, "all.json") == kept


# A cell is read without its outer spaces, and with its accents composed.
in_a_cell = st.text(st.characters(exclude_categories=("Cc", "Cs", "Cn")) | one_of(*'\n",;'), max_size=30)


@pytest.mark.parametrize("name", ["all.csv", "all.xlsx"])
@given(statblocks(in_a_cell.map(lambda text: normalize("NFC", text).strip())))
def test_a_spreadsheet_imports_again(name, kept):
    assert round_trip(kept, name) == kept


@pytest.mark.parametrize("name", WRITERS)
def test_every_mechanic_and_every_hurt_comes_back(name):
    kept = [each for ruleset in built_in_rulesets() for each in starters(ruleset)]
    with closing(demo_campaign()) as demo:
        for encounter in map(demo.look_at, demo.outlines()):
            for who, each in encounter.fight.profiles.items():
                hurt = Statblock(each).left_as(encounter.ruleset_of(who), encounter.fight.target(who))
                kept.append(replace(hurt, absent=hurt.in_party))
    assert sum(each.state is not None for each in kept) > 15
    assert round_trip(kept, name) == kept


def test_a_portrait_travels_in_json_and_through_a_conversion(table, tmp_path):
    picture = table.campaign.statblocks.keep_portrait(b"\x89PNG a picture")
    table.stock(profile("Queen", hits=36, dr=6).model_copy(update={"portrait": picture}))
    with brought_in(export(table.campaign, "all.json", tmp_path), ruleset="stress-wounds", convert=True) as new:
        [queen] = everything(new)
        assert (queen.profile.stats.vitality, new.statblocks.portrait(queen.profile.portrait)) == (
            3,
            b"\x89PNG a picture",
        )
        assert "In Grit: hits 36, dr value 6" in queen.profile.notes


def test_text_stays_text_in_every_format(table, tmp_path, qapp):
    table.stock(*(profile(name, notes=name) for name in ODD))
    with export(table.campaign, "all.csv", tmp_path).open(encoding="utf-8-sig") as file:
        assert not [cell for row in csv.reader(file) for cell in row if cell.startswith(("=", "+", "-", "@"))]
    rows = CalamineWorkbook.from_path(export(table.campaign, "all.xlsx", tmp_path)).get_sheet_by_index(0).to_python()
    assert [row[0] for row in rows[1:]] == ODD
    shown = []
    for note in export(table.campaign, "notes", tmp_path, write_notes).iterdir():
        document = QTextDocument()
        document.setMarkdown(note.read_text("utf-8").split("\n---\n")[1])
        shown.append(document.toPlainText().splitlines()[0])
    assert sorted(shown) == sorted(ODD)


@pytest.mark.parametrize("name", WRITERS)
def test_an_export_that_is_cancelled_or_fails_leaves_what_was_there(table, tmp_path, name):
    keys = table.stock(profile("Rat"), profile("Cat"))
    (folder := tmp_path / "out").mkdir()
    (folder / name).write_text("last week's")
    steps = WRITERS[name](table.campaign, keys, folder / name)
    for _ in range(3):
        next(steps)
    steps.close()
    assert [each.read_text() for each in folder.iterdir()] == ["last week's"]
    with pytest.raises(Refusal, match="Could not write"):
        list(WRITERS[name](table.campaign, keys, folder / "nowhere" / name))


def test_the_log_exports_with_the_reason_for_every_point(table, tmp_path):
    table.add("=1+1", side="party")
    table.add("Warden", grit=10, dr=5, hits=6)
    table.do(SetPlacement(targets=(1,), hidden=True))
    table.begin()
    table.hit("Warden", 20, by="=1+1")
    list(write_log_csv(table.encounter, tmp_path / "log.csv"))
    with (tmp_path / "log.csv").open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["Points"]]
    assert [(row["From"], row["Rule"], row["Points"]) for row in rows] == [
        ("'=1+1", "Grit", "10"),
        ("'=1+1", "DR", "5"),
        ("'=1+1", "HITS", "5"),
    ]
    list(write_log_markdown(table.encounter, tmp_path / "log.md"))
    written = (tmp_path / "log.md").read_text("utf-8")
    assert "| \\=1+1 | 1 | 20 | 1 | 1 | 5 |" in written
    assert written.index("## Round 1") < written.index("→ Warden · 20")
