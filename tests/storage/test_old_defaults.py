"""A fight that the first release played under defaults that have since changed stays as it was played.

In the file, the Imp's Torch set Kara Burning from under Light, its attack of +6 hurt her, its bare numbers skipped
Brick's band and the Goblin's Evasion, and the Goblin passed two checks by default. The second was then corrected,
which stored it with no result. Wren left the fight hurt, when pools had no fate.
"""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from gritkeeper.campaign.corrections.replay import Correction, Replay
from gritkeeper.campaign.files.open import open_campaign
from tests.table import Table, integrity_faults_of

FIRST_HIT = 7


@pytest.fixture
def old_table(tmp_path):
    path = Path(shutil.copy(Path(__file__).parent / "old_defaults/three-games.gritkeeper", tmp_path))
    with closing(open_campaign(path, tmp_path)) as campaign:
        yield Table(campaign)


def receipts(table):
    return [(line.name, line.summary, line.receipt) for line in table.encounter.log.lines()]


def without_brick(rows):
    return [(name, summary, receipt) for name, summary, receipt in rows if name != "Brick"]


def test_correcting_an_earlier_entry_leaves_the_later_ones_as_they_were_played(old_table):
    before = receipts(old_table)
    replay = Replay(old_table.encounter, Correction(FIRST_HIT, old_table.damage_command("Brick", 5))).run()
    assert (replay.differences, replay.cautions) == (["Brick: HITS 16 → 14"], [])
    old_table.encounter.correct(replay)
    assert without_brick(receipts(old_table)) == without_brick(before)
    assert (old_table.conditions("Kara"), old_table.pools("Kara").hp, old_table.pools("Goblin").hp) == (
        ["Burning"],
        3,
        0,
    )
    checks = [receipt[0].text for _, summary, receipt in receipts(old_table) if summary == "check at 0 HP"]
    assert (checks, integrity_faults_of(old_table.campaign.path)) == (["Fortitude passed", "Fortitude 14 passed"], [])
