import shutil
import sqlite3
import sys
from contextlib import closing

import pytest

from gritkeeper.campaign.opening import kept_in, open_campaign, unsaved_campaign
from gritkeeper.domain.commands.roster import Add, Newcomer
from gritkeeper.storage.errors import StorageError
from tests.table import Table, profile


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def test_a_plain_copy_of_the_open_file_holds_every_change(table, tmp_path):
    table.add("Warden", grit=0)
    table.hit("Warden", 4)
    with closing(open_campaign(shutil.copy(table.campaign.path, tmp_path / "synced"))) as copy:
        assert copy.encounter.fight == table.fight


def test_a_save_that_fails_half_way_changes_nothing(table):
    table.add("Warden", grit=0)
    run_sql(table.campaign.path, "CREATE TRIGGER no BEFORE INSERT ON record BEGIN SELECT RAISE(ABORT, 'no room'); END")
    table.reopen()
    heard = []
    table.encounter.listeners.append(heard.append)
    with pytest.raises(StorageError, match="no room"):
        table.hit("Warden", 4)
    assert (table.pools("Warden").hits, table.encounter.undo_label, heard) == (10, "add Warden", [])
    table.reopen()
    assert (table.pools("Warden").hits, table.encounter.done, table.encounter.redo_label) == (10, 1, None)


def test_a_second_window_cannot_overwrite_the_first_ones_changes(table):
    table.add("Warden", grit=0)
    with closing(open_campaign(table.campaign.path)) as second:
        table.hit("Warden", 4)
        with pytest.raises(StorageError, match="another window has changed it"):
            Table(second).hit("Warden", 1)
    table.hit("Warden", 1)
    assert table.pools("Warden").hits == 5


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let an open file be deleted")
def test_a_file_deleted_while_open_says_so_and_a_copy_rescues_it(table, tmp_path):
    table.add("Warden")
    table.campaign.path.unlink()
    with pytest.raises(StorageError, match="moved or deleted"):
        table.hit("Warden", 4)
    table.campaign.save_copy(tmp_path / "rescued")
    with closing(open_campaign(tmp_path / "rescued")) as copy:
        assert copy.encounter.fight == table.fight


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_text("Dear diary, " * 50), "not a Gritkeeper campaign"),
        (lambda path: path.write_bytes(b""), "not a Gritkeeper campaign"),
        (lambda path: run_sql(path, "PRAGMA application_id=7"), "not a Gritkeeper campaign"),
        (lambda path: run_sql(path, "PRAGMA user_version=99"), "newer Gritkeeper"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
        (lambda path: run_sql(path, "UPDATE record SET data='{}' WHERE kind='pools'"), "hits is needed"),
        (lambda path: run_sql(path, "UPDATE record SET data='{' WHERE kind='pools'"), "damaged"),
        (lambda path: run_sql(path, "DELETE FROM rules_revision"), "damaged"),
    ],
)
def test_a_file_that_cannot_be_opened_names_the_cause_and_is_left_alone(table, spoil, cause):
    table.add("Warden")
    path = table.campaign.path
    table.campaign.close()
    spoil(path)
    spoiled = path.read_bytes()
    with pytest.raises(StorageError, match=cause):
        open_campaign(path)
    assert path.read_bytes() == spoiled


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
        with closing(kept_in(tmp_path, unsaved_campaign(name), name)) as campaign:
            assert (campaign.name, campaign.path) == (name, tmp_path / expected)


def test_a_hit_adds_under_2_kb_in_a_fight_of_200(table):
    table.do(Add(profile=profile("Rat", 99, 5), newcomers=tuple(Newcomer(who=who) for who in range(1, 201))))
    before = table.campaign.path.stat().st_size
    for number in range(1, 61):
        table.hit(f"Rat {number}", "2d6+20 fire", by="Rat 200")
    assert table.campaign.path.stat().st_size - before < 60 * 2000
