"""A spreadsheet's cell takes the spellings of dice that the tray takes."""

import pytest

from gritkeeper.domain.damage.formula import format_formula
from gritkeeper.domain.damage.notation import parse_formula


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
