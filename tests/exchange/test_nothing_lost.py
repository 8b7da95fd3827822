"""What an import does not understand is kept in the notes, or is named in the report."""

import io

import pytest
import xlsxwriter

from gritkeeper.domain.damage.hit import MAX_TYPES
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.statblock import Statblock
from gritkeeper.exchange.importer import read_files
from gritkeeper.rulesets import built_in_rulesets
from tests.exchange.sample_tool_files import IMPROVED_INITIATIVE, TOOL_FILES
from tests.table import grit_profile

BITE = "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) piercing damage."


def import_rat(importer, **fields):
    return importer.run([{"name": "Rat", "hp": 3, **fields}], "rat.json", "armor-points").statblock("Rat")


@pytest.mark.parametrize("saves", ["Dex +4, Con +2", ["Dexterity: 4", "CON +2"], [{"dex": 4}, "Con +2"]])
def test_saves_may_be_text(importer, saves):
    stats = import_rat(importer, saves=saves)["stats"]
    assert (stats["dex_save"], stats["con_save"]) == (4, 2)


@pytest.mark.parametrize(
    ("saves", "note"),
    [
        ([{"dex": 4}, {"luck": 3}], "Saves: DEX +4; luck 3"),
        ("Dex +4, Will +1, +2 against fear", "Saves: DEX +4, WIS +1; +2 against fear"),
        (14, "Saves: 14"),
    ],
)
def test_unknown_saves_are_noted_beside_the_known_ones(importer, saves, note):
    assert note in import_rat(importer, saves=saves)["notes"].splitlines()


def test_notes_with_the_same_label_are_all_kept(importer):
    notes = import_rat(importer, str=8, abilities="Swims", skillsaves="Hide", skills="Climb", more_tags="wet")["notes"]
    for note in ("Abilities: STR 8; Swims", "Skills: Hide, Climb", "More tags: wet"):
        assert note in notes
    sheet = "Name,HP,AC,Attack,To hit,Attack 2,To hit 2\nRat,3,12 (hide),Bite 1d4,high,Claw 1d4,low\n"
    assert {"AC: 12 (hide)", "To hit: high, low"} <= set(importer.run(sheet).statblock("Rat")["notes"].splitlines())


@pytest.mark.parametrize(
    ("field", "entry", "notes"),
    [
        ("actions", {"desc": BITE, "range": 5, "recharge": "5-6"}, ["Range: Bite: 5", "Recharge: Bite: 5-6"]),
        ("actions", {"desc": "It holds on.", "attack_bonus": 4}, ["Attack bonus: Bite: 4"]),
        ("actions", {"damage": "1d6", "dc": 13}, ["DC: Bite: 13"]),
        ("traits", {"desc": "It holds on.", "uses": 2}, ["Uses: Bite: 2"]),
        ("actions", {"desc": BITE, "id": 7, "url": "/bite", "reach": "5 ft.", "attack_bonus": 4}, []),
        ("actions", {"desc": "It bites twice.", "multiattack_type": "actions", "actions": [{"count": 2}]}, []),
    ],
)
def test_an_actions_other_fields_are_noted_unless_they_add_nothing(importer, field, entry, notes):
    lines = import_rat(importer, **{field: [{"name": "Bite", **entry}]})["notes"].splitlines()
    assert [line for line in lines if not line.startswith("Guessed")] == notes


def test_an_improved_initiative_actions_other_fields_are_noted(importer):
    hag = IMPROVED_INITIATIVE | {"Actions": [{"Name": "Bite", "Content": BITE, "Recharge": "5-6"}]}
    assert "Recharge: Bite: 5-6" in importer.run([hag], "hag.json").statblocks[0]["notes"]


@pytest.mark.parametrize("body", ["Cat,4\n", ""])
def test_rows_above_the_headings_are_reported_but_a_title_is_not(importer, body):
    report = importer.run(f"Vermin\nRat,3\nName,HP\n{body}").report
    assert "Left out: sheet.csv, row 2 (Rat): It is above the headings." in report
    assert "Vermin" not in report


def test_a_hidden_sheet_is_reported(importer):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for name in ("Rat", "Boss"):
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, ["Name", "HP"])
            sheet.write_row(1, 0, [name, 3])
        sheet.hide()
    result = importer.run(file.getvalue(), "book.xlsx")
    assert result.names == ["Rat"]
    assert "Left out: book.xlsx, Boss: The sheet is hidden." in result.report


@pytest.mark.parametrize(
    ("ruleset", "cell", "is_guess"),
    [("grit", "3 (holy)", True), ("grit", "3 (fire)", False), ("armor-points", "3 (fire)", True)],
)
def test_ignoring_words_in_brackets_is_a_guess(importer, ruleset, cell, is_guess):
    report = importer.run(f"Name,HP,DR\nRat,3,{cell}\n", ruleset=ruleset).report
    assert (f"DR “{cell}” is read as “3”" in report) == is_guess


@pytest.mark.parametrize(("existing", "outcome"), [("replace", "replaced"), ("both", "kept, beside the new")])
def test_a_statblock_that_two_rows_match_is_counted_once(importer, existing, outcome):
    importer.run("Name,HP\nRat,3\n")
    result = importer.run(
        "Name,HP\nRat,4\nRat,5\n", "a.csv", "grit", "--existing", existing, campaign=importer.campaign
    )
    assert f"{outcome}: 1 statblock." in result.report


def test_damage_types_that_the_campaign_has_no_room_for_are_reported(importer):
    types = [f"rot{first}{second}" for first in "abcdefghijklmno" for second in "abcdefghijklmno"][: MAX_TYPES + 1]
    report = importer.run("Name,HP,Damage\n" + "".join(f"{type_},3,1d4 {type_}\n" for type_ in types)).report
    [line] = [line for line in report.splitlines() if line.startswith("Damage types not added")]
    assert line.endswith(f"{types[-1]}.")


def test_converting_notes_the_damage_and_conditions_that_it_drops(importer):
    rat = Statblock(grit_profile("Rat", hits=9))
    pools = rat.target(built_in_rulesets()["grit"]).pools.model_dump(mode="json") | {"hits": 3}
    state = {"pools": pools, "conditions": [Condition(name="Prone").model_dump(mode="json")]}
    result = importer.run([rat.to_json() | {"state": state}], "rat.json", "armor-points", "--convert")
    assert "HITS 3 of 9 · Prone" in result.statblock("Rat")["notes"]
    assert "damage and conditions are not converted" in result.report


def test_a_folders_notes_may_end_in_markdown(importer):
    importer.write_file("vault/Hag.markdown", TOOL_FILES["fence.md"])
    assert importer.run_on_paths([importer.folder / "vault"]).names == ["Weir Hag"]


@pytest.mark.parametrize(("text", "cause"), [("9" * 9000, "thousands of digits"), ("x", "invalid literal")], ids=len)
def test_a_value_error_is_reported_with_its_own_cause(importer, monkeypatch, text, cause):
    monkeypatch.setattr(read_files, "convert_creature", lambda *_: int(text))
    assert cause in importer.run("Name,HP\nRat,3\n").report


@pytest.mark.parametrize("ruleset", built_in_rulesets())
def test_a_bonus_to_hit_with_no_attack_is_noted(importer, ruleset):
    assert "Attack: +4" in importer.run("Name,HP,To hit\nRat,3,+4\n", ruleset=ruleset).statblock("Rat")["notes"]


@pytest.mark.parametrize(
    ("ruleset", "heading", "cell", "note"),
    [("grit", "TL", "2", "TL 2"), ("grit", "Attack", "Howl TL 2", "Howl TL 2"), ("armor-points", "DC", "13", "DC 13")],
)
def test_a_games_own_field_with_no_attack_is_noted(importer, ruleset, heading, cell, note):
    result = importer.run(f"Name,HP,{heading}\nRat,3,{cell}\n", ruleset=ruleset)
    assert note in result.statblock("Rat")["notes"]
    assert "Attack (1)" in result.report


@pytest.mark.parametrize(
    ("cell", "name", "damage"),
    [
        ("Bite +4, 1d6+2 fire", "Bite", "1d6+2 fire"),
        ("Bite, +4 to hit, 1d6+2 fire", "Bite", "1d6+2 fire"),
        ("Bite (+4): 1d6+2 fire", "Bite", "1d6+2 fire"),
        ("Off-hand +4, 1d4", "Off-hand", "1d4"),
    ],
)
def test_punctuation_may_surround_a_bonus_to_hit(importer, cell, name, damage):
    [attack] = importer.run(f'Name,HP,Attack\nRat,3,"{cell}"\n', ruleset="armor-points").statblock("Rat")["attacks"]
    assert (attack["name"], attack["to_hit"], attack["damage"]) == (name, 4, damage)
