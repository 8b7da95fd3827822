"""Importing CSV files and workbooks."""

import io

import pytest
import xlsxwriter

from gritkeeper.exchange.parsing.columns import identify_columns
from gritkeeper.rulesets import built_in_rulesets
from tests.exchange.sample_sheets import SAVED_SHEETS, csv_text


def test_a_clean_sheet_is_imported_with_its_guesses_reported(importer):
    result = importer.run(csv_text())
    rust = result.statblock("Rust Müller")
    assert (result.status, result.names) == (0, ["Rust Müller", "Bilge Rat"])
    assert [rust["stats"][stat] for stat in ("hits", "grit", "dr")] == [12, 3, [{"value": 2}]]
    assert (rust["attacks"][0]["damage"], rust["tags"]) == ("1d6+1 kinetic", ["crew", "deck 2"])
    assert rust["notes"].startswith("Owes €5 – twice")
    assert "Guessed: Bilge Rat: Grit 1" in result.report
    assert "Guessed on import: Grit 1" in result.statblock("Bilge Rat")["notes"]


def test_a_sheet_gives_the_same_statblocks_however_it_is_saved(importer):
    expected = importer.run(csv_text()).statblocks
    for name, content in SAVED_SHEETS.items():
        assert importer.run(content, name).statblocks == expected, name


def test_one_bad_row_is_reported_and_the_others_are_imported(importer):
    rows = [[f"Rat {number}", "lots" if number == 4 else number] for number in range(1, 11)]
    result = importer.run(csv_text([["Name", "HITS"], *rows]))
    assert (result.status, len(result.names)) == (0, 9)
    assert "row 5 (Rat 4): HITS is “lots”, which is not a number." in result.report


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Name,HITS\nRat,lots\n", "HITS is “lots”"),
        ("Name,HITS\nRat,0\n", "HITS is 0, and must be at least 1"),
        ("Name,HITS\nRat,\n", "HITS is missing"),
        ("Name,HITS\nRat,2.5\n", "not a whole number"),
        ("Name,HITS\nRat,12-20\n", "“12-20”"),
        ("Name,HITS\nRat,3\n".encode("utf-16-le"), "save it as UTF-8"),
        ("Name,HITS\nRat,1.000\n", "may or may not be thousands"),
        ("Name,HITS\nRat,9999999\n", "HITS must be at most 1,000,000"),
        ("Name,HITS\n,3\n", "It has no name"),
        ("Who,HITS\nRat,3\n", "No column is headed Name. It has: Who, HITS"),
        ("Name,Stamina\nRat,3\n", "No column is headed HITS"),
        ('Name,HITS\n"Rat,3\nCat,4\n', "line 2 has a quotation mark"),
        ("Name,HITS\n", "no statblocks"),
        ("", "no statblocks"),
        (b"PK\x03\x04 cut short", "cannot be opened as a workbook"),
    ],
)
def test_an_import_of_nothing_names_its_cause_and_makes_no_campaign(importer, content, cause):
    result = importer.run(content)
    assert (result.status, importer.campaign.exists()) == (2, False)
    assert cause in result.report


@pytest.mark.parametrize(
    ("cell", "hits"),
    [
        ("12 (3d8)", 12),
        ("3d8+2", 15),
        ('"1,200"', 1200),
        ("1.2E+01", 12),
        ("\uff11\uff12", 12),
        ("12 hp", 12),
        ("7/12", 12),
        ("3d8 (12)", 12),
    ],
)
def test_health_may_be_written_in_many_ways(importer, cell, hits):
    assert importer.run(f"Name,HP\nRat,{cell}\n").statblock("Rat")["stats"]["hits"] == hits


def test_what_is_not_understood_is_kept_in_the_notes_and_reported(importer):
    result = importer.run("Name,HP,Morale,Attack,Damage\nRat,3 (1d6),craven,Gnaw,a lot,stray\n")
    for kept in ("HP: 3 (1d6)", "Morale: craven", "Attack: Gnaw a lot", "Column 6: stray"):
        assert kept in result.statblock("Rat")["notes"]
    assert "Morale (1)" in result.report


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("Attack,Damage,Attack 2,Damage 2", "Bite,1d6 fire,Claw,2"),
        ("Attack,Damage,Attack,Damage", "Bite,1d6 fire,Claw,2"),
        ("Attacks,Damage", "Bite; Claw,1d6 fire; 2"),
        ("Attacks", "Bite 1d6 fire; Claw: 2"),
        ("Attack,Damage", '"Bite, Claw","1d6 fire, 2"'),
        ("Attack,Damage,Damage type,Attack 2,Damage 2", "Bite,3 (1d6),fire,Claw,2 damage"),
    ],
)
def test_two_attacks_may_be_written_in_many_ways(importer, headings, cells):
    attacks = importer.run(f"Name,HP,{headings}\nRat,3,{cells}\n").statblock("Rat")["attacks"]
    assert [(attack["name"], attack["damage"]) for attack in attacks] == [("Bite", "1d6 fire"), ("Claw", "2")]


@pytest.mark.parametrize(
    ("ruleset", "headings", "cells", "stats"),
    [
        (
            "grit",
            "HITS,DR,Phases",
            "40,6; 2 fire,50% 5",
            {"dr": [{"value": 6}, {"value": 2, "type": "fire"}], "phases": [{"below_percent": 50, "grit": 5}]},
        ),
        (
            "armor-thresholds",
            "HP,Light,Heavy,Immune to",
            "6,3,7,fire",
            {"hp": 6, "light": 3, "heavy": 7, "immune": ["fire"]},
        ),
        (
            "armor-points",
            "HP,AC,Armor AP,Size,DEX",
            "20,15 (mail),8,LARGE,14",
            {"ac": 15, "ap": 8, "size": "large", "dex_save": 2},
        ),
        (
            "stress-wounds",
            "Vitality,Shield,Skills",
            "3,yes,Dodge 2",
            {"vitality": 3, "shield": True, "skills": [{"name": "Dodge", "dice": 2}]},
        ),
        (
            "typed-damage",
            "HP,Deflection %,Ablative armor",
            "50,25%,10 Hide",
            {"deflection": 25, "ablative": [{"value": 10, "name": "Hide", "recharges": True}]},
        ),
    ],
)
def test_a_games_own_stats_are_read_by_their_labels(importer, ruleset, headings, cells, stats):
    actual = importer.run(f"Name,{headings}\nBrute,{cells}\n", ruleset=ruleset).statblock("Brute")["stats"]
    assert {stat: actual[stat] for stat in stats} == stats


@pytest.mark.parametrize(
    ("existing", "status", "expected"),
    [("skip", 2, [("Rat", 3)]), ("replace", 0, [("RAT", 9)]), ("both", 0, [("Rat", 3), ("RAT (2)", 9)])],
)
def test_importing_again_skips_replaces_or_keeps_both(importer, existing, status, expected):
    importer.run("Name,HITS\nRat,3\n")
    result = importer.run("Name,HITS\nRAT,9\n", "again.csv", "grit", "--existing", existing, campaign=importer.campaign)
    assert (result.status, [(rat["name"], rat["stats"]["hits"]) for rat in result.statblocks]) == (status, expected)
    assert "Already in the campaign" in result.report


def test_each_header_starts_a_table_of_its_own(importer):
    result = importer.run("Name,HP,AC\nOrc,15,13\n\nName,AC,HP,Notes\nOgre,11,59,big\n", ruleset="armor-points")
    assert [(row["stats"]["hp"], row["stats"]["ac"]) for row in result.statblocks] == [(15, 13), (59, 11)]


@pytest.mark.parametrize(
    ("cell", "damage", "noted"),
    [
        ("5 (1d6+2) piercing plus 3 (1d6) fire", "1d6+2 piercing + 1d6 fire", False),
        ("1d6 fire damage + 1d4 cold damage", "1d6 fire + 1d4 cold", False),
        ("1d8+3 (1d10+3)", "1d8+3", True),
        ("1d8 or 1d10", "1d8", True),
        ("2-8", "2d4", True),
        ("2025-01-06", None, True),
    ],
)
def test_a_damage_cell_is_read_whole_or_else_is_also_in_the_notes(importer, cell, damage, noted):
    rat = importer.run(f"Name,HP,Damage\nRat,3,{cell}\n").statblock("Rat")
    assert (next((attack["damage"] for attack in rat["attacks"]), None), cell in rat["notes"]) == (damage, noted)


@pytest.mark.parametrize(
    ("ruleset", "heading", "cell", "stat", "value"),
    [
        ("grit", "DR", "thick", "dr", []),
        ("grit", "DR", "3 (leather)", "dr", [{"value": 3}]),
        ("grit", "Kind", "Beast", "kind", "creature"),
        ("armor-points", "Damage Reduction", "5/magic", "dr", 0),
        ("armor-points", "Resistances", "B/P/S", "resist", []),
        ("stress-wounds", "Skills", "Stealth", "skills", []),
        ("typed-damage", "Abilities", "Pack tactics", "abilities", []),
    ],
)
def test_a_cell_that_does_not_fit_its_stat_goes_to_the_notes(importer, ruleset, heading, cell, stat, value):
    rat = importer.run(f"Name,HP,{heading}\nRat,3,{cell}\n", ruleset=ruleset).statblock("Rat")
    assert (rat["stats"][stat], f": {cell}" in rat["notes"]) == (value, True)


@pytest.mark.parametrize("heading", ["Kind", "Plays as"])
def test_grits_kind_is_read_under_either_heading_that_an_export_may_have(importer, heading):
    assert importer.run(f"Name,HITS,{heading}\nIla,9,player\n").statblock("Ila")["stats"]["kind"] == "player"


def test_a_workbooks_modifiers_percentages_errors_and_merged_cells_are_understood(importer):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        for index, row in enumerate(
            [["Name", "HP", "DEX", "Deflection", "AC"], ["Orc", 15, 2, 0.25], ["Ogre", 59, -1]]
        ):
            sheet.write_row(index, 0, row)
        sheet.merge_range("E2:E3", "", book.add_format())
        sheet.write("E2", 13)
        sheet.write_formula("D3", "=1/0", None, "#DIV/0!")
    result = importer.run(file.getvalue(), "book.xlsx", "typed-damage")
    actual = [
        (row["initiative_bonus"], row["stats"]["deflection"], row["stats"]["defence"]) for row in result.statblocks
    ]
    assert actual == [(2, 25, 2), (-1, 0, 2)]
    assert "cells D3: They hold an error" in result.report


def test_stray_quotation_marks_and_a_d20_before_a_bonus_are_ignored(importer):
    [jack] = importer.run('Name,HP,Init\n"Mad" Jack,15,1d20+2\n').statblocks
    assert (jack["name"], jack["initiative_bonus"]) == ("Mad Jack", 2)


@pytest.mark.parametrize(("ruleset", "meaning"), [("grit", "stats.dr"), ("armor-points", "stray")])
def test_armour_is_dr_only_in_a_game_that_has_no_armor_class(ruleset, meaning):
    assert identify_columns(["Name", "Armour"], built_in_rulesets()[ruleset])[1].meaning == meaning


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("Bite 1d4 DF TL 1,", ("1d4", "DF", 1)),
        ("Bite 1d6 EMP vs DF TL 2,", ("1d6 emp", "DF", 2)),
        ("Bite 1d4 (EF TL 3),", ("1d4", "EF", 3)),
        ("Bite (1d4 fire) tl3,", ("1d4 fire", "AF", 3)),
        ("Bite (DF),1d4 + 1 against TL 2", ("1d4 + 1", "DF", 2)),
    ],
)
def test_a_grit_attack_may_end_with_the_roll_against_it(importer, cells, expected):
    [bite] = importer.run(f"Name,HP,Attack,Damage\nRat,3,{cells}\n").statblock("Rat")["attacks"]
    assert (bite["name"], bite["damage"].lower(), bite["defence"], bite["tl"]) == ("Bite", *expected)


def test_an_attack_that_cannot_be_read_is_reported(importer):
    assert "“1d4 %% 2” is read as 1d4" in importer.run("Name,HP,Attack\nRat,3,Bite 1d4 %% 2\n").report
    assert "An attack: “Bite 1-4”" in importer.run("Name,HP,Attack\nRat,3,Bite 1-4\n").report


@pytest.mark.parametrize("cell", ["50 6", "50%: 6", "Grit 6 below 50%", "below 50% HITS: Grit 6", "Grit 6 at 50% HITS"])
def test_a_phase_may_be_written_in_many_ways(importer, cell):
    assert importer.run(f"Name,HP,Phases\nRat,30,{cell}\n").statblock("Rat")["stats"]["phases"] == [
        {"below_percent": 50, "grit": 6}
    ]


def test_a_damage_type_that_the_games_own_conditions_deal_is_not_new(importer):
    result = importer.run("Name,HITS,Attack,Damage\nImp,4,Claw,1d4 fire + 1 cold\n")
    assert "New damage types: cold." in result.report
