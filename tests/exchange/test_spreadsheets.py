import io
import zipfile

import pytest
import xlsxwriter

from gritkeeper.exchange.parsing.columns import columns
from gritkeeper.rulesets import built_in_rulesets

ROWS = [
    ["Name", "HITS", "Grit", "DR", "Attack", "Damage", "Tags", "Notes"],
    ["Rust Müller", 12, 3, 2, "Wrench", "1d6+1 kinetic", "crew, deck 2", "Owes €5 – twice"],
    ["Bilge Rat", 4, "", 0, "Bite", "2", "vermin", ""],
]


def text(rows=ROWS, separator=",", end="\n", quote=lambda cell: "," in cell):
    return "".join(separator.join(f'"{cell}"' if quote(cell) else cell for cell in map(str, row)) + end for row in rows)


def xlsx(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    return file.getvalue()


def ods(rows):
    def cell(value):
        kind = f'"float" office:value="{value}"' if isinstance(value, int) else '"string"'
        return f"<table:table-cell office:value-type={kind}><text:p>{value}</text:p></table:table-cell>"

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml", f'<office:spreadsheet><table:table table:name="S">{body}</table:table></office:spreadsheet>'
        )
    return file.getvalue()


def with_header(*header):
    return text([list(header), *ROWS[1:]])


AS_SAVED = {
    "semicolons.csv": text(separator=";", quote=lambda cell: False),
    "tabs.tsv": text(separator="\t", end="\r\n"),
    "all quoted, spaced.CSV": text(separator=", ", quote=lambda cell: True),
    "told.csv": "sep=;\n" + text(separator=";"),
    "mac.csv": text(end="\r"),
    "utf-16.txt": text(separator="\t").encode("utf-16"),
    "windows.csv": text().encode("cp1252"),
    "marked.csv": text().encode("utf-8-sig"),
    "decomposed.csv": text().replace("ü", "u\u0308"),
    "title.csv": text([["Creatures, year 2"], [], ["Name of the GM", "me"], ROWS[0], [""] * 8, *ROWS[1:], [" "]]),
    "total.csv": text([*ROWS, ["Total", 16]]),
    "header again.csv": text([*ROWS[:2], ROWS[0], ROWS[2]]),
    "other words.csv": with_header("MONSTER ", "Hit Points", "grit", "dr", "Weapon", "Dmg", "tag", "Description"),
    "units.csv": with_header("Name", "HP (avg)", *ROWS[0][2:]),
    "reversed.csv": text([row[::-1] for row in ROWS]),
    "points.csv": text([[f"{cell}.0" if isinstance(cell, int) else cell for cell in row] for row in ROWS]),
    "short.csv": text([*ROWS[:2], ["Bilge Rat", 4, "None", "-", "Bite", "2", "vermin"]]),
    "book.xlsx": xlsx(Cover=[], Creatures=[["My creatures"], [], *ROWS]),
    "book.ods": ods(ROWS),
}


def test_a_clean_sheet(imported):
    result = imported(text())
    rust = result("Rust Müller")
    assert (result.status, result.names) == (0, ["Rust Müller", "Bilge Rat"])
    assert [rust["stats"][stat] for stat in ("hits", "grit", "dr")] == [12, 3, [{"value": 2}]]
    assert (rust["attacks"][0]["damage"], rust["tags"]) == ("1d6+1 kinetic", ["crew", "deck 2"])
    assert rust["notes"].startswith("Owes €5 – twice")
    assert "Guessed: Bilge Rat: Grit 1" in result.report
    assert "Guessed on import: Grit 1" in result("Bilge Rat")["notes"]


@pytest.mark.parametrize("name", AS_SAVED)
def test_a_sheet_as_people_save_it_gives_the_same(imported, name):
    assert imported(AS_SAVED[name], name).statblocks == imported(text()).statblocks


def test_of_ten_rows_one_with_hits_lots_nine_come_in_and_the_report_names_it(imported):
    result = imported(text([["Name", "HITS"], *([f"Rat {at}", "lots" if at == 4 else at] for at in range(1, 11))]))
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
        ("Name,HITS\nRat,3\n".encode("utf-16-le"), "UTF-16 with a byte-order mark"),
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
def test_importing_none_is_an_error_that_names_its_cause_and_makes_no_campaign(imported, content, cause):
    result = imported(content)
    assert (result.status, imported.campaign.exists()) == (2, False)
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
def test_ways_to_write_health(imported, cell, hits):
    assert imported(f"Name,HP\nRat,{cell}\n")("Rat")["stats"]["hits"] == hits


def test_what_is_not_understood_is_kept_in_the_notes_and_reported(imported):
    result = imported("Name,HP,Morale,Attack,Damage\nRat,3 (1d6),craven,Gnaw,a lot,stray\n")
    for kept in ("HP: 3 (1d6)", "Morale: craven", "Attack: Gnaw a lot", "Column 6: stray"):
        assert kept in result("Rat")["notes"]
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
def test_ways_to_write_two_attacks(imported, headings, cells):
    attacks = imported(f"Name,HP,{headings}\nRat,3,{cells}\n")("Rat")["attacks"]
    assert [(each["name"], each["damage"]) for each in attacks] == [("Bite", "1d6 fire"), ("Claw", "2")]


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
def test_a_games_own_stats_are_read_by_their_labels(imported, ruleset, headings, cells, stats):
    read = imported(f"Name,{headings}\nBrute,{cells}\n", ruleset=ruleset)("Brute")["stats"]
    assert {stat: read[stat] for stat in stats} == stats


@pytest.mark.parametrize(
    ("existing", "status", "held"),
    [("skip", 2, [("Rat", 3)]), ("replace", 0, [("RAT", 9)]), ("both", 0, [("Rat", 3), ("RAT (2)", 9)])],
)
def test_importing_again_skips_replaces_or_keeps_both(imported, existing, status, held):
    imported("Name,HITS\nRat,3\n")
    result = imported("Name,HITS\nRAT,9\n", "again.csv", "grit", "--existing", existing, campaign=imported.campaign)
    assert (result.status, [(each["name"], each["stats"]["hits"]) for each in result.statblocks]) == (status, held)
    assert "Already in the campaign" in result.report


def test_each_header_starts_a_table_of_its_own(imported):
    result = imported("Name,HP,AC\nOrc,15,13\n\nName,AC,HP,Notes\nOgre,11,59,big\n", ruleset="armor-points")
    assert [(each["stats"]["hp"], each["stats"]["ac"]) for each in result.statblocks] == [(15, 13), (59, 11)]


@pytest.mark.parametrize(
    ("cell", "damage", "noted"),
    [
        ("5 (1d6+2) piercing plus 3 (1d6) fire", "1d6+2 piercing + 1d6 fire", False),
        ("1d6 fire damage + 1d4 cold damage", "1d6 fire + 1d4 cold", False),
        ("1d8+3 (1d10+3)", "1d8+3", True),
        ("1d8 or 1d10", "1d8", True),
        ("2-8", None, True),
        ("2025-01-06", None, True),
    ],
)
def test_a_damage_cell_is_read_whole_or_else_is_also_in_the_notes(imported, cell, damage, noted):
    rat = imported(f"Name,HP,Damage\nRat,3,{cell}\n")("Rat")
    assert (next((each["damage"] for each in rat["attacks"]), None), cell in rat["notes"]) == (damage, noted)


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
def test_a_cell_that_does_not_fit_its_stat_costs_no_row(imported, ruleset, heading, cell, stat, value):
    rat = imported(f"Name,HP,{heading}\nRat,3,{cell}\n", ruleset=ruleset)("Rat")
    assert (rat["stats"][stat], f": {cell}" in rat["notes"]) == (value, True)


def test_what_a_workbook_does_to_signs_percents_errors_and_merged_cells(imported):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([["Name", "HP", "DEX", "Deflection", "AC"], ["Orc", 15, 2, 0.25], ["Ogre", 59, -1]]):
            sheet.write_row(at, 0, row)
        sheet.merge_range("E2:E3", "", book.add_format())
        sheet.write("E2", 13)
        sheet.write_formula("D3", "=1/0", None, "#DIV/0!")
    result = imported(file.getvalue(), "book.xlsx", "typed-damage")
    read = [
        (each["initiative_bonus"], each["stats"]["deflection"], each["stats"]["defence"]) for each in result.statblocks
    ]
    assert read == [(2, 25, 2), (-1, 0, 2)]
    assert "cells D3: They hold an error" in result.report


def test_stray_quotation_marks_and_a_d20_before_a_bonus(imported):
    [jack] = imported('Name,HP,Init\n"Mad" Jack,15,1d20+2\n').statblocks
    assert (jack["name"], jack["initiative_bonus"]) == ("Mad Jack", 2)


@pytest.mark.parametrize(("ruleset", "meaning"), [("grit", "stats.dr"), ("armor-points", "stray")])
def test_armour_is_dr_only_in_a_game_that_has_no_armor_class(ruleset, meaning):
    assert columns(["Name", "Armour"], built_in_rulesets()[ruleset])[1].meaning == meaning


@pytest.mark.parametrize(
    ("cells", "read"),
    [
        ("Bite 1d4 DF TL 1,", ("1d4", "DF", 1)),
        ("Bite 1d6 EMP vs DF TL 2,", ("1d6 emp", "DF", 2)),
        ("Bite 1d4 (EF TL 3),", ("1d4", "EF", 3)),
        ("Bite (1d4 fire) tl3,", ("1d4 fire", "AF", 3)),
        ("Bite (DF),1d4 + 1 against TL 2", ("1d4 + 1", "DF", 2)),
    ],
)
def test_a_grit_attack_may_end_with_the_roll_against_it(imported, cells, read):
    [bite] = imported(f"Name,HP,Attack,Damage\nRat,3,{cells}\n")("Rat")["attacks"]
    assert (bite["name"], bite["damage"].lower(), bite["defence"], bite["tl"]) == ("Bite", *read)


def test_an_attack_that_cannot_be_read_is_reported(imported):
    assert "“Bite 1d4 %% 2” is not understood" in imported("Name,HP,Attack\nRat,3,Bite 1d4 %% 2\n").report


@pytest.mark.parametrize("cell", ["50 6", "50%: 6", "Grit 6 below 50%", "below 50% HITS: Grit 6", "Grit 6 at 50% HITS"])
def test_a_phase_as_people_write_it(imported, cell):
    assert imported(f"Name,HP,Phases\nRat,30,{cell}\n")("Rat")["stats"]["phases"] == [{"below_percent": 50, "grit": 6}]
