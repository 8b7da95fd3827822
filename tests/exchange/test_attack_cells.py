"""What an attack's damage becomes when it is imported or exported. It may have tags, and a leading + heals."""

from contextlib import closing

import pytest

from gritkeeper.campaign.files.open import unsaved_campaign
from gritkeeper.domain.statblock import Statblock
from gritkeeper.exchange.importer.typed_line import parse_typed_line
from gritkeeper.exchange.writers.json_file import write_json
from gritkeeper.exchange.writers.markdown import write_notes
from gritkeeper.exchange.writers.spreadsheet import write_csv, write_xlsx
from gritkeeper.rulesets import built_in_rulesets
from tests.table import grit_profile


@pytest.mark.parametrize(
    ("cell", "type_", "damage"),
    [
        ("4 magical fire", "", "4 magical fire"),
        ("4 magical", "fire", "4 magical fire"),
        ("1d6 fire", "cold", "1d6 fire"),
        ("2d6", "cold", "2d6 cold"),
        ("1d6 fire on a hit", "", "1d6 fire"),
        ("1d6 fire DC 12", "", "1d6 fire"),
        ("2-8", "", "2d4"),
        ("2025-01-06", "", None),
        ("2d6 slashing silver + 1d4 fire", "", "2d6 slashing silver + 1d4 fire"),
        ("2d6 fire magical", "fire", "2d6 fire magical"),
        ("+1d6+2", "", "+1d6+2"),
    ],
)
def test_a_damage_cell_is_combined_with_its_type_and_prose_is_no_tag(importer, cell, type_, damage):
    result = importer.run(f"Name,HP,Attack,Damage,Damage type\nImp,5,Spark,{cell},{type_}\n")
    assert [attack["damage"] for attack in result.statblock("Imp").get("attacks", [])] == ([damage] if damage else [])


@pytest.mark.parametrize("ruleset", built_in_rulesets())
@pytest.mark.parametrize("sheet", ["Attack,Damage\nMedic,5,Medkit,+1d6+2", "Attack\nMedic,5,Medkit +1d6+2"])
def test_a_cell_that_begins_with_plus_heals_in_every_game(importer, ruleset, sheet):
    result = importer.run(f"Name,HP,{sheet}\n", ruleset=ruleset)
    assert [(attack["name"], attack["damage"]) for attack in result.statblock("Medic")["attacks"]] == [
        ("Medkit", "+1d6+2")
    ]
    assert "“+1d6+2” heals" in result.report


@pytest.mark.parametrize("ruleset", built_in_rulesets())
def test_a_typed_line_keeps_healing_and_tags(ruleset):
    medic = parse_typed_line("Medic, 3, Medkit +1d6+2, Knife 4 slashing silver", built_in_rulesets()[ruleset])
    attacks = [(attack.name, attack.damage, attack.heals) for attack in medic.statblock.profile.attacks]
    assert attacks == [("Medkit", "+1d6+2", True), ("Knife", "4 slashing silver", False)]


def test_a_d20_sources_bonus_is_never_healing(importer):
    action = {"name": "Nip", "attack_bonus": 2, "damage": [{"damage_dice": "+1", "damage_type": {"name": "Cold"}}]}
    result = importer.run([{"name": "Rat", "hit_points": 3, "actions": [action]}], "rat.json")
    assert result.statblock("Rat")["attacks"][0]["damage"] == "1 cold"


def export_a_medic(write, path):
    attacks = [{"name": "Medkit", "damage": "+1d6+2"}, {"name": "Knife", "damage": "2d6 slashing silver"}]
    with closing(unsaved_campaign("Old", statblocks=[Statblock(grit_profile("Medic", attacks=attacks))])) as campaign:
        list(write(campaign, [1], path))
    return path


@pytest.mark.parametrize(("write", "name"), [(write_csv, "a.csv"), (write_xlsx, "a.xlsx"), (write_json, "a.json")])
def test_our_own_exports_keep_healing_and_tags(importer, tmp_path, write, name):
    result = importer.run_on_paths([export_a_medic(write, tmp_path / name)])
    assert [attack["damage"] for attack in result.statblock("Medic")["attacks"]] == ["+1d6+2", "2d6 slashing silver"]
    assert "silver" in result.report


def test_a_markdown_note_shows_healing_and_tags(tmp_path):
    note = (export_a_medic(write_notes, tmp_path / "notes") / "Medic.md").read_text("utf-8").replace("\\", "")
    assert "2d6 slashing silver" in note
    assert "heals 1d6+2" in note


@pytest.mark.parametrize("ruleset", built_in_rulesets())
def test_converting_to_another_game_keeps_healing_and_tags(importer, tmp_path, ruleset):
    result = importer.run_on_paths([export_a_medic(write_json, tmp_path / "a.json")], ruleset, "--convert")
    medkit, knife = (attack["damage"] for attack in result.statblock("Medic")["attacks"])
    assert (medkit, knife.endswith(" slashing silver")) == ("+1d6+2", True)
