"""What a text finds, in what order, and how the match is shown."""

from contextlib import closing
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gritkeeper.campaign.files.open import open_campaign, read_campaign, unsaved_campaign
from gritkeeper.campaign.search.documents import Kind
from gritkeeper.campaign.search.shared import has_been_searched, search_of
from gritkeeper.campaign.search.snippets import snippet_of
from gritkeeper.domain.characters.details import CharacterDetails
from gritkeeper.domain.commands.encounter import EndFight, RenameFight, WriteNotes
from gritkeeper.domain.commands.log_only import WriteLogNote
from gritkeeper.domain.statblock import Statblock
from gritkeeper.scenario.demo import demo_campaign
from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.search import index
from gritkeeper.storage.search.index import Document, FullTextIndex
from gritkeeper.storage.search.terms import TermFinder, query_terms
from tests.search.finding import EVERYTHING, find, marked, titles
from tests.table import grit_profile, run_sql

NAMES = (
    *(
        "Éowyn of Ærø",
        "Straße",
        "Ёлка Большая",
        "港口之战的首领",
        "東京ドラゴン2",
        "Red🐉Wyrm",
        "Star * Child",
        "한국어",
    ),
    *('The "Knife"', "Near and Far", "Half-Orc", "Captain: Vex", "Nul\0Byte", "Cafe\u0301 Ghost", "İzmir"),
)


@pytest.fixture(scope="module")
def names():
    with closing(unsaved_campaign("Names", statblocks=[Statblock(grit_profile(name)) for name in NAMES])) as campaign:
        yield campaign


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("eow", "[Éow]yn of Ærø"),
        ("AERO éo", "[Éo]wyn of [Ærø]"),
        ("strass", "[Straß]e"),
        ("елка бол", "[Ёлка] [Бол]ьшая"),
        ("之战", "港口[之战]的首领"),
        ("口之战的首", "港[口之战的首]领"),
        ("领", "港口之战的首[领]"),
        ("どらごん 2", "東京[ドラゴン][2]"),
        ("한구", "[한국]어"),
        ("🐉", "Red[🐉]Wyrm"),
        ("wyrm", "Red🐉[Wyrm]"),
        ("*", "Star [*] Child"),
        ("chi*", "Star * [Chi]ld"),
        ('"', 'The ["]Knife["]'),
        ('"knife', 'The "[Knife]"'),
        ("NEAR(far AND", "[Near] [and] [Far]"),
        ("-orc", "Half-[Orc]"),
        ("captain:vex", "[Captain]: [Vex]"),
        ("byte\0nul\ud800", "[Nul] [Byte]"),
        ("café", "[Cafe\u0301] Ghost"),
        ("izm", "[İzm]ir"),
        ("orcs", "Half-[Orc]"),
        ("owyn", None),
        ("战之", None),
        ("knife OR vex", None),
        ("near NOT far", None),
        ("terms:vex", None),
        (" \0", None),
    ],
)
def test_any_text_is_taken_as_text(names, query, expected):
    found = [marked(result.title) for group in find(names, query) for result in group.results]
    assert found == ([expected] if expected else [])


@given(st.text(st.characters() | st.sampled_from('"*-:^() \0港口ガ🐉\u0301'), max_size=30))
def test_any_text_finds_and_marks_itself(text):
    terms, full_text = query_terms(text), FullTextIndex(["kind"])
    storable = text.encode(errors="replace").decode()
    with closing(full_text):
        full_text.add("kind", [Document(1, 0, "", [("", storable)])])
        if terms:
            assert len(full_text.find("kind", terms, 5)) == 1
            assert TermFinder(terms).terms_in(storable) == set(terms)
            assert snippet_of(storable, TermFinder(terms)).marks


def test_a_start_that_many_words_share_finds_them_all(table):
    table.add_statblocks(*(grit_profile(f"Zorn{number}") for number in range(60)))
    assert [len(find(table.campaign, start, EVERYTHING)[0].results) for start in ("zorn", "zorn5")] == [60, 11]


def test_the_dock_fight_comes_first_and_its_lines_do_not_crowd_out_the_rest(table):
    table.add_statblocks(grit_profile("Dock Rat"), grit_profile("Smuggler", notes="Works the docks."))
    table.do(WriteLogNote(text="They hear of the dock"))
    table.open_new_encounter("Ambush at the docks")
    table.add_from_statblock("Dock Rat", count=3)
    table.begin()
    table.next_turns(12)
    table.hit("Dock Rat 2", 30)
    encounters, creatures, lines = find(table.campaign, "dock")
    assert [marked(each.title) for each in encounters.results] == ["Ambush at the [dock]s"]
    assert encounters.results[0].detail.text == "Running · round 5 · Dock Rat × 3"
    assert encounters.results[0].date == table.campaign.journal.today()
    assert [marked(each.detail) for each in creatures.results] == ["", "Notes: Works the [dock]s."]
    assert (len(lines.results), lines.total) == (4, 18)
    note, fall, *_ = lines.results
    assert (note.title.text, note.detail.text) == ("Note · They hear of the dock", "First encounter · before the fight")
    assert ("down" in fall.title.text, fall.detail.text) == (True, "Ambush at the docks · round 5")


def test_a_whole_name_comes_before_part_of_one_and_a_name_before_a_mention(table):
    table.add_statblocks(grit_profile("Goblin Archer"), grit_profile("Orc", notes="goblin"), grit_profile("Goblin"))
    table.add_statblocks(grit_profile("Kestrel", side="party"))
    table.campaign.new_encounter("Goblin camp")
    assert titles(table.campaign, "goblin") == ["Goblin", "Goblin Archer", "Orc", "Goblin camp"]
    assert titles(table.campaign, "gob")[0] == "Goblin camp"
    assert titles(table.campaign, "kes") == ["Kestrel", "Goblin camp", "First encounter"]


def test_a_prepared_encounter_is_found_by_its_creatures_present_name(table):
    table.add_statblocks(grit_profile("Zorn"))
    table.add_from_statblock("Zorn")
    table.open_new_encounter()
    assert "First encounter" in titles(table.campaign, "zorn")
    table.edit_statblock("Zorn", grit_profile("Quagga"))
    assert titles(table.campaign, "quagga") == ["Quagga", "First encounter"]
    assert "First encounter" not in titles(table.campaign, "zorn")


def test_a_character_is_found_by_their_players_name(table):
    kestrel = Statblock(grit_profile("Kestrel", side="party")).with_details(CharacterDetails(player="Zoë"))
    table.campaign.statblocks.add("add", [kestrel])
    [[result]] = [group.results for group in find(table.campaign, "zoe")]
    assert (result.title.text, marked(result.detail)) == ("Kestrel", "Player: [Zoë]")


def test_the_latest_fight_comes_first_and_follows_its_nights_date(table):
    journal = table.campaign.journal
    for name in ("Raid one", "Raid two"):
        table.open_new_encounter(name)
        table.add("Rat")
        table.begin()
        table.do(EndFight())
    assert titles(table.campaign, "raid") == ["Raid two", "Raid one"]
    journal.set_date(journal.split(journal.tonight().id, table.encounter.id), date(2020, 2, 3))
    assert titles(table.campaign, "raid") == ["Raid one", "Raid two"]
    assert titles(table.campaign, "feb 2020") == ["Monday 3 February 2020"]


def test_a_match_deep_in_long_notes_is_shown_with_the_words_around_it(table):
    table.do(WriteNotes(notes="Nothing here.\n" * 1000 + "The key is under\nthe altar. " + "More. " * 100))
    [result] = find(table.campaign, "first altar")[0].results
    assert marked(result.title) == "[First] encounter"
    assert marked(result.detail).startswith("Notes: …The key is under the [altar]. More.")
    assert len(result.detail.text) < 220


def test_every_statblock_of_every_game_is_found_by_its_attacks_and_traits():
    with closing(demo_campaign()) as campaign:
        for statblock in campaign.statblocks.read(campaign.statblocks.bestiary).values():
            profile = statblock.profile
            words = [profile.role, *(each.name for each in (*profile.attacks[:1], *profile.traits[:1]))]
            groups = {group.kind: group for group in find(campaign, " ".join([profile.name, *words]))}
            assert profile.name in [result.title.text for result in groups[Kind.CREATURE].results]


def test_searching_leaves_a_read_only_file_and_its_folder_alone(table, tmp_path):
    table.do(RenameFight(name="Dock"))
    table.campaign.close()
    before = table.campaign.path.read_bytes(), set(tmp_path.rglob("*"))
    with closing(read_campaign(table.campaign.path)) as campaign:
        assert titles(campaign, "dock")[0] == "Dock"
        assert (campaign.path.read_bytes(), set(tmp_path.rglob("*"))) == before
    assert not has_been_searched(campaign)


@pytest.mark.parametrize("damage", ["'{'", "'[7]'", "'null'", "x'ff00'", """'[{"what": 1, "round": "x"}]'"""])
def test_damaged_rows_do_not_hide_the_rest(table, damage):
    table.add_statblocks(grit_profile("Zorn"))
    table.do(WriteLogNote(text="zorn one"))
    table.do(WriteLogNote(text="zorn two"))
    table.campaign.close()
    damaging = f"UPDATE entry SET lines = {damage} WHERE number = 2; UPDATE statblock SET data = {damage}"
    run_sql(table.campaign.path, damaging)
    table.campaign = open_campaign(table.campaign.path)
    assert titles(table.campaign, "zorn") == ["Zorn", "Note · zorn one"]


def test_an_index_that_fails_says_why_and_is_made_again(table, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(index, "_SETUP", f"{index._SETUP} PRAGMA max_page_count=1;")
        with pytest.raises(StorageError, match="the disk that holds temporary files is full"):
            search_of(table.campaign).catch_up()
    assert titles(table.campaign, "first") == ["First encounter"]
