"""A spreadsheet's cell takes the spellings of dice that the tray takes."""

from contextlib import closing

import pytest

from gritkeeper.campaign.files.open import unsaved_campaign
from gritkeeper.domain.damage.formula import format_formula
from gritkeeper.domain.damage.notation import parse_formula
from gritkeeper.domain.statblock import Statblock
from gritkeeper.exchange.writers.json_file import write_json
from gritkeeper.exchange.writers.spreadsheet import write_csv, write_xlsx
from tests.table import grit_profile


@pytest.mark.parametrize(
    ("cell", "type_", "meaning"),
    [
        ("2d6 x 2", "", "2d6*2"),
        ("2d8kh", "cold", "2d8kh1 cold"),
        ("(2d6+3)/2", "fire", "(2d6+3)/2 fire"),
        ("8d6 half", "fire", "8d6/2 fire"),
        ("2W6+3 (10)", "", "2d6+3"),
        ("2d6[fire]+1d4[cold]", "", "2d6 fire + 1d4 cold"),
        ("7 (2d6) fire damage plus 3 (1d6) cold damage", "", "2d6 fire + 1d6 cold"),
        ("+25%", "", "25%"),
    ],
)
@pytest.mark.parametrize("sheet", ["Attack,Damage,Damage type\nImp,5,Slam", "Damage,Damage type\nImp,5"])
def test_a_cell_means_what_it_means_in_the_tray(importer, sheet, cell, type_, meaning):
    [attack] = importer.run(f"Name,HP,{sheet},{cell},{type_}\n").statblock("Imp")["attacks"]
    assert format_formula(parse_formula(attack["damage"])) == meaning


@pytest.mark.parametrize(("write", "name"), [(write_csv, "a.csv"), (write_xlsx, "a.xlsx"), (write_json, "a.json")])
def test_our_own_exports_come_back_with_the_same_meaning(importer, tmp_path, write, name):
    texts = ["(2d6+3)/2 fire", "2d6 x 2", "7 (2d6) fire and 3 cold", "8d6, halved", "2d6r<3", "+1d4+25%", '3 "half"']
    profile = grit_profile("Imp", attacks=[{"name": f"Blow {at}", "damage": text} for at, text in enumerate(texts)])
    with closing(unsaved_campaign("Old", statblocks=[Statblock(profile)])) as campaign:
        list(write(campaign, [1], tmp_path / name))
    attacks = importer.run_on_paths([tmp_path / name]).statblock("Imp")["attacks"]
    assert [parse_formula(attack["damage"]) for attack in attacks] == list(map(parse_formula, texts))
