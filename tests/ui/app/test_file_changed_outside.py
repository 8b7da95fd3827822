"""Nothing is lost when another program overwrites, replaces, moves or deletes the open campaign's file."""

import shutil
import sys
from contextlib import closing

import pytest

from gritkeeper.campaign.files.backups import Backups
from gritkeeper.campaign.files.open import open_campaign
from gritkeeper.campaign.files.restore import read_contents
from tests.table import Table, grit_profile

not_on_windows = pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let an open file be moved")


def warden_hits_in(path):
    with closing(open_campaign(path)) as campaign:
        return Table(campaign).pools("Warden").hits


@pytest.fixture
def overwritten(gm, tmp_path):
    """The file has been overwritten in place by its own copy from 40 hits ago."""
    gm.add("Warden", hits=100, grit=0)
    gm.poll_backups()
    old = shutil.copy2(gm.campaign.path, tmp_path / "old")
    for _ in range(40):
        gm.hit("Warden", 1)
    shutil.copy2(old, gm.campaign.path)
    return gm


def test_save_a_copy_and_the_closing_backup_hold_our_version_of_an_overwritten_file(overwritten, tmp_path):
    overwritten.menu("save_copy")
    overwritten.name_the_file(tmp_path / "Mine.gritkeeper")
    overwritten.app.close()
    paths = (tmp_path / "Mine.gritkeeper", overwritten.backups()[0].path, overwritten.campaign.path)
    assert list(map(warden_hits_in, paths)) == [60, 60, 100]


def test_an_overwritten_file_is_noticed_and_backed_up_and_play_continues_in_a_copy(overwritten, tmp_path):
    overwritten.poll_backups()
    assert "This window has your version" in overwritten.dialog.text()
    latest = overwritten.backups()[0]
    assert (latest.occasion, warden_hits_in(latest.path)) == ("rescue", 60)
    overwritten.answer_message("Continue in a copy…")
    overwritten.name_the_file(tmp_path / "Mine.gritkeeper")
    overwritten.hit("Warden", 1)
    assert warden_hits_in(tmp_path / "Mine.gritkeeper") == 59


@not_on_windows
def test_our_version_of_a_replaced_file_is_backed_up_before_the_replacement_is_opened(gm, tmp_path):
    gm.add("Warden")
    replacement = shutil.copy(gm.campaign.path, tmp_path / "replacement")
    gm.hit("Warden", 9)
    replacement.replace(gm.campaign.path)
    gm.select("Warden")
    gm.press("1", "Return")
    assert "was replaced while open" in gm.dialog.text()
    gm.answer_message("Open it again")
    assert (gm.pools("Warden").hits, gm.backups()[0].occasion) == (10, "rescue")
    assert read_contents(gm.backups()[0]).open_fight.endswith("after 9 to Warden")


@not_on_windows
def test_a_deleted_file_is_noticed_without_a_save_and_can_be_written_again(gm):
    gm.add("Warden")
    path = gm.campaign.path
    path.unlink()
    gm.poll_backups()
    gm.press("Return")
    assert "saved" not in gm.shown_text(gm.window)
    gm.click_button("Not being saved")
    assert "was moved or deleted while open" in gm.dialog.text()
    gm.answer_message("Continue in a copy…")
    gm.dialog.accept()
    gm.hit("Warden", 9)
    assert (gm.campaign.path, gm.pools("Warden").hits) == (path, 3)
    assert gm.settle() is gm.combatant_table, "the table has the keyboard's focus"


@not_on_windows
def test_a_file_that_disappears_twice_is_backed_up_twice(gm, tmp_path):
    gm.add("Warden", grit=0)
    away = gm.campaign.path.rename(tmp_path / "away")
    gm.poll_backups()
    away.rename(gm.campaign.path)
    gm.hit("Warden", 1)
    gm.campaign.path.unlink()
    gm.app.close()
    assert [warden_hits_in(each.path) for each in gm.backups()] == [9, 10]


@not_on_windows
def test_our_version_of_a_deleted_file_is_backed_up_at_once_or_else_saved_in_the_same_folder(gm):
    gm.add("Warden")
    path = gm.campaign.path
    path.unlink()
    gm.poll_backups()
    assert [each.occasion for each in gm.backups()] == ["rescue"]
    gm.answer_message("Continue in a copy…")
    gm.dialog.accept()
    impossible_folder = gm.backups()[0].path / "inside a file"
    gm.app.backup_scheduler.backups = Backups(impossible_folder)
    path.unlink()
    gm.open_demo()
    assert gm.dialog.text().endswith("Test (rescued).gritkeeper.")


@not_on_windows
@pytest.mark.parametrize("step", ["hit", "statblock", "party"])
def test_the_warning_is_hidden_by_the_first_save_after_the_file_is_back(gm, tmp_path, step):
    gm.add("Warden")
    gm.add_statblocks(grit_profile("Vex", side="party"))
    path = gm.campaign.path
    for _ in range(2):
        gm.poll_backups()
        path.rename(tmp_path / "away")
        gm.poll_backups()
        gm.dialog.reject()
        assert gm.has_save_warning()
        (tmp_path / "away").rename(path)
        if step == "hit":
            gm.hit("Warden", 1)
        elif step == "statblock":
            gm.add_statblocks(grit_profile("Rat"))
        else:
            gm.press("Ctrl+4", "1", "Return")
        assert not gm.has_save_warning()
        assert "· saved" in gm.save_status()
