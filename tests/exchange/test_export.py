"""Exporting statblocks and logs, and importing the statblocks again."""

import csv
from contextlib import ExitStack, closing
from dataclasses import replace
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtGui import QTextDocument
from python_calamine import CalamineWorkbook

from gritkeeper.campaign.bestiary.starters import starter_statblocks
from gritkeeper.campaign.files.open import unsaved_campaign
from gritkeeper.domain.commands.placement import SetPlacement
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import Refusal
from gritkeeper.exchange.importer.commit import ImportCommit
from gritkeeper.exchange.importer.messages import ImportRequest
from gritkeeper.exchange.importer.read_files import read_sources
from gritkeeper.exchange.writers.json_file import write_json
from gritkeeper.exchange.writers.log import write_log_csv, write_log_markdown
from gritkeeper.exchange.writers.markdown import write_notes
from gritkeeper.exchange.writers.spreadsheet import write_csv, write_xlsx
from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.scenario.demo import demo_campaign
from tests.strategies import STATS, dict_of, sampled
from tests.table import grit_profile

AWKWARD_NAMES = [
    '<b>Ogre</b> & "Co"',
    "=1+1",
    "Ærøskøbing 竜",
    "'=quoted",
    "-",
    "None",
    "Total",
    "@a;b",
    "*[x](y)* | #1",
]
WRITERS = {"all.json": write_json, "all.csv": write_csv, "all.xlsx": write_xlsx}


def all_keys(campaign):
    return sorted((*campaign.statblocks.bestiary, *campaign.statblocks.party))


def all_statblocks(campaign):
    return list(campaign.statblocks.iterate(all_keys(campaign)))


def export(campaign, name, folder, write=None):
    list((write or WRITERS[name])(campaign, all_keys(campaign), folder / name))
    return folder / name


def import_into(campaign, path, ruleset="grit", convert=False):
    rows = [
        row for batch in read_sources(ImportRequest([path], ruleset, campaign.rules, convert)) for row in batch.rows
    ]
    assert [row.error for row in rows if row.error] == []
    campaign.history.apply_edit(ImportCommit(campaign, rows).build_edit("skip"))


@pytest.fixture(scope="module")
def round_trip(tmp_path_factory):
    """Export statblocks from one campaign, import them into another, and return what arrived.

    Making a campaign takes longer than all the rest, so the same two are used each time, and emptied by an undo.
    """
    folder = tmp_path_factory.mktemp("round_trip")

    def round_trip(statblocks, name):
        assert all_keys(source) == all_keys(destination) == []
        with ExitStack() as cleanup:
            source.statblocks.add("add", statblocks)
            cleanup.callback(source.history.undo)
            import_into(destination, export(source, name, folder))
            cleanup.callback(destination.history.undo)
            return all_statblocks(destination)

    with closing(unsaved_campaign("Old")) as source, closing(unsaved_campaign("New")) as destination:
        yield round_trip


def statblock_lists(text):
    names = (sampled(*AWKWARD_NAMES) | text).map(lambda name: " ".join(name.split())).filter(bool)

    def statblocks_of(ruleset):
        fields = dict_of(
            name=names,
            side=sampled("enemy", "party", "ally"),
            role=st.just("") | names,
            stats=STATS[ruleset],
            initiative_bonus=st.integers(-3, 3),
            tags=st.lists(names.filter(lambda tag: "," not in tag), max_size=2),
            attacks=st.lists(
                dict_of(name=names, damage=sampled("3", "2d6+1 fire + 2"), condition=st.just("") | names), max_size=2
            ),
            traits=st.lists(dict_of(name=names, text=text), max_size=2),
            rolls_own=st.booleans(),
            notes=text,
        )
        return fields.map(lambda drawn: Statblock.from_json({"ruleset": ruleset, **drawn}, built_in_rulesets()))

    return st.lists(st.one_of(*map(statblocks_of, built_in_rulesets())), min_size=1, max_size=4)


@given(statblocks=statblock_lists(st.text(max_size=30)))
def test_json_loses_nothing(round_trip, statblocks):
    assert round_trip(statblocks, "all.json") == statblocks


# A cell is read without its outer spaces, and with its accents composed.
cell_text = st.text(st.characters(exclude_categories=("Cc", "Cs", "Cn")) | sampled(*'\n",;'), max_size=30)


@pytest.mark.parametrize("name", ["all.csv", "all.xlsx"])
@given(statblocks=statblock_lists(cell_text.map(lambda text: normalize("NFC", text).strip())))
def test_a_spreadsheet_imports_again(round_trip, name, statblocks):
    assert round_trip(statblocks, name) == statblocks


@pytest.mark.parametrize("name", WRITERS)
def test_every_starter_and_every_damaged_demo_combatant_imports_again(round_trip, name):
    statblocks = [starter for ruleset in built_in_rulesets() for starter in starter_statblocks(ruleset)]
    with closing(demo_campaign()) as demo:
        for encounter in map(demo.get_encounter, demo.encounter_summaries()):
            for who, combatant in encounter.fight.profiles.items():
                damaged = Statblock(combatant).with_state_of(encounter.ruleset_of(who), encounter.fight.target(who))
                statblocks.append(replace(damaged, absent=damaged.in_party))
    assert sum(statblock.state is not None for statblock in statblocks) > 15
    assert round_trip(statblocks, name) == statblocks


def test_a_portrait_travels_in_json_and_through_a_conversion(table, tmp_path):
    picture = table.campaign.statblocks.add_portrait(b"\x89PNG a picture")
    table.add_statblocks(grit_profile("Queen", hits=36, dr=6).model_copy(update={"portrait": picture}))
    with closing(unsaved_campaign("New")) as new:
        import_into(new, export(table.campaign, "all.json", tmp_path), "stress-wounds", convert=True)
        [queen] = all_statblocks(new)
        assert queen.profile.stats.vitality == 3
        assert new.statblocks.portrait(queen.profile.portrait) == b"\x89PNG a picture"
        assert "In Grit: hits 36, dr value 6" in queen.profile.notes


def test_text_stays_text_in_every_format(table, tmp_path, qapp):
    table.add_statblocks(*(grit_profile(name, notes=name) for name in AWKWARD_NAMES))
    with export(table.campaign, "all.csv", tmp_path).open(encoding="utf-8-sig") as file:
        assert not [cell for row in csv.reader(file) for cell in row if cell.startswith(("=", "+", "-", "@"))]
    rows = CalamineWorkbook.from_path(export(table.campaign, "all.xlsx", tmp_path)).get_sheet_by_index(0).to_python()
    assert [row[0] for row in rows[1:]] == AWKWARD_NAMES
    titles = []
    for note in export(table.campaign, "notes", tmp_path, write_notes).iterdir():
        document = QTextDocument()
        document.setMarkdown(note.read_text("utf-8").split("\n---\n")[1])
        titles.append(document.toPlainText().splitlines()[0])
    assert sorted(titles) == sorted(AWKWARD_NAMES)


@pytest.mark.parametrize("name", WRITERS)
def test_an_export_that_is_cancelled_or_fails_leaves_what_was_there(table, tmp_path, name):
    keys = table.add_statblocks(grit_profile("Rat"), grit_profile("Cat"))
    folder = tmp_path / "out"
    folder.mkdir()
    (folder / name).write_text("last week's")
    steps = WRITERS[name](table.campaign, keys, folder / name)
    for _ in range(3):
        next(steps)
    steps.close()
    assert [file.read_text() for file in folder.iterdir()] == ["last week's"]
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
    markdown = (tmp_path / "log.md").read_text("utf-8")
    assert "| \\=1+1 | 1 | 20 | 1 | 1 | 5 |" in markdown
    assert markdown.index("## Round 1") < markdown.index("→ Warden · 20")
