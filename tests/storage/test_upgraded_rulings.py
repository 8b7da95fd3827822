"""Stress & Wounds and Typed Damage in a campaign that release 0.1.0 saved.

Its fight has Kira, who was hit after she unequipped her Dragon mail, and a Husk of Threat 2, which was attacked with
fire while both of the campaign's tables were empty. Then the GM gave Threat 1 a TN and penetrating a condition,
attacked again, and emptied both tables. test_upgrade.py checks that the whole log replays as it was played.
"""

import shutil
from pathlib import Path

import pytest

from gritkeeper.campaign.corrections.replay import Correction, Replay
from gritkeeper.campaign.files.open import open_campaign
from tests.table import Table, run_sql

FORMAT_1_FILE = Path(__file__).parent / "campaigns/items-and-tags.gritkeeper"


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(FORMAT_1_FILE, tmp_path / "old.gritkeeper"))


@pytest.fixture
def old_table(path, tmp_path):
    old_table = Table(open_campaign(path, tmp_path))
    yield old_table
    old_table.campaign.close()


def test_old_hits_replay_with_the_old_armor_and_tables(old_table):
    number, entry = next(iter(old_table.encounter.log.entries(1).items()))
    old_table.encounter.correct(Replay(old_table.encounter, Correction(number, entry.command)).run())
    assert (old_table.pools("Kira").hp, old_table.pools("Kira").ablative) == (95, (5,))
    assert old_table.pools("Husk").stress == 36
    assert [(condition.name, condition.tick.amount) for condition in old_table.target("Husk").conditions] == [
        ("Bleeding", 1)
    ]


def test_new_hits_take_the_new_rulings(old_table):
    old_table.hit("Kira", "10 fire")
    assert (old_table.pools("Kira").hp, old_table.pools("Kira").ablative) == (85, (5,))
    old_table.hit("Husk", "4 fire", action="attack", successes=2)
    assert (old_table.pools("Husk").stress, old_table.conditions("Husk")) == (32, ["Bleeding", "Burning"])


def test_empty_tables_become_those_of_a_new_campaign(old_table, table):
    assert old_table.campaign.rulesets["stress-wounds"].house == table.campaign.rulesets["stress-wounds"].house


def test_a_table_that_the_gm_filled_stays(path, tmp_path):
    run_sql(
        path, """UPDATE rules_revision SET data = replace(data, '"threats":[]', '"threats":[{"threat":2,"tn":7}]')"""
    )
    campaign = open_campaign(path, tmp_path)
    campaign.close()
    assert campaign.rules.house["stress-wounds"]["threats"] == [{"threat": 2, "tn": 7}]
