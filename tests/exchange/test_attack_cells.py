"""What a spreadsheet's Damage cell becomes, now that damage may have tags and a leading + heals."""

from contextlib import closing

import pytest

from gritkeeper.campaign.opening import unsaved_campaign
from gritkeeper.domain.statblock import Statblock
from gritkeeper.exchange.writers.spreadsheet import write_csv
from tests.importing import Importer
from tests.table import profile


@pytest.mark.parametrize(
    ("cell", "type_", "damage"),
    [
        ("4 magical fire", "", "4 magical fire"),
        ("4 magical", "fire", "4 magical fire"),
        ("1d6 fire", "cold", "1d6 fire"),
        ("2d6", "cold", "2d6 cold"),
        ("1d6 fire on a hit", "", None),
        ("+2d6", "", "2d6"),
    ],
)
def test_a_cell_from_elsewhere(tmp_path, capsys, cell, type_, damage):
    imported = Importer(tmp_path, capsys)(f"Name,HP,Attack,Damage,Damage type\nImp,5,Spark,{cell},{type_}\n")
    assert [attack["damage"] for attack in imported("Imp").get("attacks", [])] == ([damage] if damage else [])


def test_our_own_sheet_keeps_healing_and_tags(tmp_path, capsys):
    attacks = [{"name": "Medkit", "damage": "+1d6+2"}, {"name": "Knife", "damage": "2d6 slashing silver"}]
    with closing(unsaved_campaign("Old", statblocks=[Statblock(profile("Medic", attacks=attacks))])) as campaign:
        list(write_csv(campaign, [1], tmp_path / "ours.csv"))
    imported = Importer(tmp_path, capsys).paths([tmp_path / "ours.csv"])
    assert [attack["damage"] for attack in imported("Medic")["attacks"]] == ["+1d6+2", "2d6 slashing silver"]
    assert "silver" in imported.report
