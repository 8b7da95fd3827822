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
from tests.table import Table, faults_of

FIRST_HIT = 7


@pytest.fixture
def old(tmp_path):
    path = Path(shutil.copy(Path(__file__).parent / "old_defaults/three-games.gritkeeper", tmp_path))
    with closing(open_campaign(path, tmp_path)) as campaign:
        yield Table(campaign)


def receipts(table):
    return [(line.name, line.what, line.receipt) for line in table.encounter.log.lines()]


def test_correcting_an_earlier_entry_leaves_the_later_ones_as_they_were_played(old):
    before = receipts(old)
    replay = Replay(old.encounter, Correction(FIRST_HIT, old.strike("Brick", 5))).run()
    assert (replay.differences, replay.cautions) == (["Brick: HITS 16 → 14"], [])
    old.encounter.correct(replay)
    assert [each for each in receipts(old) if each[0] != "Brick"] == [each for each in before if each[0] != "Brick"]
    assert (old.conditions("Kara"), old.pools("Kara").hp, old.pools("Goblin").hp) == (["Burning"], 3, 0)
    checks = [receipt[0].text for _, what, receipt in receipts(old) if what == "check at 0 HP"]
    assert (checks, faults_of(old.campaign.path)) == (["Fortitude passed", "Fortitude 14 passed"], [])
