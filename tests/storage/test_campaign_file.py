"""Saving to a campaign file, and copying it."""

import shutil
from contextlib import closing

import pytest

from gritkeeper.campaign.files.open import open_campaign, save_new_in, unsaved_campaign
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.storage.errors import StorageError
from tests.table import grit_profile, run_sql


def test_a_plain_copy_of_the_open_file_holds_every_change(table, tmp_path):
    table.add("Warden", grit=0)
    table.hit("Warden", 4)
    with closing(open_campaign(shutil.copy(table.campaign.path, tmp_path / "synced"))) as copy:
        assert copy.encounter.fight == table.fight


def test_a_save_that_fails_half_way_changes_nothing(table):
    table.add("Warden", grit=0)
    run_sql(table.campaign.path, "CREATE TRIGGER no BEFORE INSERT ON record BEGIN SELECT RAISE(ABORT, 'no room'); END")
    table.reopen()
    updates = []
    table.encounter.changed.subscribe(updates.append)
    with pytest.raises(StorageError, match="no room"):
        table.hit("Warden", 4)
    assert (table.pools("Warden").hits, table.encounter.undo_label, updates) == (10, "add Warden", [])
    table.reopen()
    assert (table.pools("Warden").hits, table.encounter.done, table.encounter.redo_label) == (10, 1, None)


def test_opening_a_missing_file_does_not_make_one(tmp_path):
    with pytest.raises(StorageError, match="no such file"):
        open_campaign(tmp_path / "typo.gritkeeper")
    assert not (tmp_path / "typo.gritkeeper").exists()


def test_a_copy_cannot_replace_the_open_file_or_go_nowhere(table, tmp_path):
    with pytest.raises(StorageError, match="the open campaign itself"):
        table.campaign.save_copy(table.campaign.path)
    with pytest.raises(StorageError, match="No such file or directory"):
        table.campaign.save_copy(tmp_path / "nowhere" / "copy")


def test_a_new_campaign_of_any_name_overwrites_nothing(tmp_path):
    name = "../50% #1? Ærø 竜"
    for expected in ("50% #1  Ærø 竜.gritkeeper", "50% #1  Ærø 竜 2.gritkeeper"):
        with closing(save_new_in(tmp_path, unsaved_campaign(name), name)) as campaign:
            assert (campaign.name, campaign.path) == (name, tmp_path / expected)


def test_a_hit_adds_under_2_kb_in_a_fight_of_200(table):
    table.do(
        AddCombatants(profile=grit_profile("Rat", 99, 5), newcomers=tuple(Newcomer(who=who) for who in range(1, 201)))
    )
    before = table.campaign.path.stat().st_size
    for number in range(1, 61):
        table.hit(f"Rat {number}", "2d6+20 fire", by="Rat 200")
    assert table.campaign.path.stat().st_size - before < 60 * 2000


def test_a_volley_survives_a_restart_with_its_own_encounter_and_is_no_undo_step(table):
    table.add("Warden")
    table.encounter.save_volley({"left": [2, 3]})
    content = table.campaign.path.read_bytes()
    table.encounter.save_volley({"left": [2, 3]})
    assert table.campaign.path.read_bytes() == content
    table.reopen()
    assert (table.encounter.volley, table.encounter.undo_label) == ({"left": [2, 3]}, "add Warden")
    assert table.campaign.get_encounter(table.campaign.new_encounter("Other")).volley is None
    table.encounter.save_volley(None)
    table.reopen()
    assert table.encounter.volley is None
