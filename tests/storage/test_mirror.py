"""Whatever is done to the open file, the steps that were saved can still be read and copied."""

import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from gritkeeper.campaign.files.backups import Backups
from gritkeeper.campaign.files.open import open_campaign
from gritkeeper.storage.errors import StorageError
from tests.table import Table, child_environment, grit_profile, integrity_faults_of

not_on_windows = pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let an open file be moved")


def copy_over_keeping_our_time(old_copy, path):
    before = path.stat()
    shutil.copyfile(old_copy, path)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


WAYS_TO_DISTURB = [
    pytest.param(shutil.copyfile, id="overwritten"),
    pytest.param(shutil.copy2, id="overwritten with the old time"),
    pytest.param(copy_over_keeping_our_time, id="overwritten with the same time"),
    pytest.param(lambda old_copy, path: path.write_bytes(old_copy.read_bytes()[:9000]), id="half overwritten"),
    pytest.param(lambda old_copy, path: path.write_bytes(b""), id="emptied"),
    pytest.param(os.replace, id="replaced", marks=not_on_windows),
    pytest.param(lambda old_copy, path: path.unlink(), id="deleted", marks=not_on_windows),
]


@pytest.fixture
def old_copy(table, tmp_path):
    """Return the path of a copy of the campaign, from before the hits."""
    table.add("Warden", hits=100, grit=0)
    return shutil.copy2(table.campaign.path, tmp_path / "old")


def hit(table, times):
    for _ in range(times):
        table.hit("Warden", 1)


def hits_in(path):
    assert integrity_faults_of(path) == []
    with closing(open_campaign(path)) as campaign:
        return Table(campaign).pools("Warden").hits


def hits_in_a_copy(table, tmp_path):
    table.campaign.save_copy(tmp_path / "copy")
    return hits_in(tmp_path / "copy")


def reopen_large(table, tmp_path):
    table.campaign.statblocks.add_portrait(bytes(30_000_000))
    table.campaign.close()
    table.campaign = open_campaign(table.campaign.path, tmp_path)


@pytest.mark.parametrize("disturb", WAYS_TO_DISTURB)
def test_a_copy_has_every_step_and_the_other_version_is_left_alone(table, old_copy, tmp_path, disturb):
    hit(table, 40)
    path = table.campaign.path
    disturb(old_copy, path)
    theirs = path.exists() and path.read_bytes()
    assert (hits_in_a_copy(table, tmp_path), len(table.encounter.log.entries(1))) == (60, 41)
    for change in (lambda: hit(table, 1), table.encounter.undo):
        with pytest.raises(StorageError) as raised:
            change()
        assert "copy" in raised.value.remedies
    assert (hits_in_a_copy(table, tmp_path), path.exists() and path.read_bytes()) == (60, theirs)


def test_a_file_overwritten_in_the_middle_of_a_backup_does_not_get_into_it(table, old_copy, tmp_path):
    table.campaign.statblocks.add_portrait(bytes(3_000_000))
    hit(table, 3)
    backups = Backups.of(table.campaign.path, tmp_path)
    backups.take(table.campaign.connection, "play", lambda fraction: shutil.copyfile(old_copy, table.campaign.path))
    assert hits_in(backups.latest_first()[0].path) == 97


def test_steps_made_while_a_large_campaign_is_being_mirrored_are_in_the_mirror(table, old_copy, tmp_path):
    reopen_large(table, tmp_path)
    for _ in range(6000):
        if table.campaign.connection.is_mirrored:
            break
        if table.encounter.done < 50:
            hit(table, 1)
        time.sleep(0.01)
    hit(table, 2)
    shutil.copyfile(old_copy, table.campaign.path)
    assert hits_in_a_copy(table, tmp_path) == table.pools("Warden").hits < 99


def test_closing_leaves_no_mirror_even_in_the_middle_of_making_one(table, tmp_path):
    reopen_large(table, tmp_path)
    table.campaign.close()
    assert list(tmp_path.rglob("*.mirror*")) == []


def test_a_step_that_fails_is_not_in_the_mirror(table, old_copy, tmp_path):
    connection = table.campaign.connection
    connection.pragma(f"max_page_count={connection.pragma('page_count')}")
    with pytest.raises(StorageError, match="full"):
        table.add_statblocks(grit_profile("Rat", notes="x" * 20_000))
    connection.pragma("max_page_count=99999")
    hit(table, 1)
    table.campaign.save_copy(tmp_path / "copy")
    with closing(sqlite3.connect(tmp_path / "copy")) as ours, closing(sqlite3.connect(connection.path)) as file:
        assert list(ours.iterdump()) == list(file.iterdump())


def test_play_goes_on_when_the_mirror_fails_and_the_other_version_is_never_taken_for_ours(table, old_copy, tmp_path):
    table.campaign.connection._mirror.database.execute("PRAGMA max_page_count=1")
    hit(table, 20)
    assert (table.campaign.connection.is_mirrored, hits_in_a_copy(table, tmp_path)) == (False, 80)
    shutil.copy2(old_copy, table.campaign.path)
    with pytest.raises(StorageError, match="changed by another program"):
        table.campaign.save_copy(tmp_path / "copy")
    assert hits_in(tmp_path / "copy") == 80


def test_a_campaign_is_mirrored_even_if_its_backup_folder_cannot_be_written(table, old_copy, tmp_path):
    table.campaign.close()
    table.campaign = open_campaign(table.campaign.path, backups_in=old_copy)  # a file, where a folder should be
    hit(table, 2)
    shutil.copyfile(old_copy, table.campaign.path)
    assert hits_in_a_copy(table, tmp_path) == 98


CRASH = """
import os, sys
from pathlib import Path
from gritkeeper.campaign.files.open import open_campaign
from tests.table import Table
table = Table(open_campaign(Path(sys.argv[1]), Path(sys.argv[2])))
for _ in range(5):
    table.hit("Warden", 1)
os._exit(0)
"""


def test_the_mirror_that_a_crash_leaves_becomes_a_backup_and_one_in_use_does_not(table, old_copy, tmp_path):
    table.campaign.close()
    path = table.campaign.path
    subprocess.run([sys.executable, "-c", CRASH, path, tmp_path], env=child_environment(), check=True)
    shutil.copyfile(old_copy, path)
    table.campaign = open_campaign(path, tmp_path)
    backups = Backups.of(path, tmp_path)
    (backups.folder / "torn.mirror").write_bytes(old_copy.read_bytes()[:9000])
    backups.recover_mirrors()
    assert [(backup.occasion, hits_in(backup.path)) for backup in backups.latest_first()] == [("crash", 95)]
    hit(table, 1)
    assert (table.campaign.connection.is_mirrored, len(list(backups.folder.glob("*.mirror")))) == (True, 1)
