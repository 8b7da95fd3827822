"""What the window keeps when the file is overwritten or moved, when undone steps are dropped, and in an upgrade."""

import shutil
import sys
import time
from contextlib import closing

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressDialog, QPushButton

from gritkeeper.campaign.files.open import open_campaign
from gritkeeper.storage.migrations import runner
from tests.table import ROOT, Table, grit_profile, query_sql
from tests.ui.app.test_safety import backups, poll, take

not_on_windows = pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let an open file be moved")


def hits_in(path):
    with closing(open_campaign(path)) as campaign:
        return Table(campaign).pools("Warden").hits


@pytest.fixture
def overwritten(gm, tmp_path):
    """The file has been overwritten in place by its own copy from 40 hits ago."""
    gm.add("Warden", hits=100, grit=0)
    poll(gm)
    old = shutil.copy2(gm.campaign.path, tmp_path / "old")
    for _ in range(40):
        gm.hit("Warden", 1)
    shutil.copy2(old, gm.campaign.path)
    return gm


def test_save_a_copy_and_the_closing_backup_hold_our_version_of_an_overwritten_file(overwritten, tmp_path):
    overwritten.app.files.ask_copy()
    overwritten.name_the_file(tmp_path / "Mine.gritkeeper")
    overwritten.app.close()
    found = (tmp_path / "Mine.gritkeeper", backups(overwritten)[0].path, overwritten.campaign.path)
    assert list(map(hits_in, found)) == [60, 60, 100]


def test_an_overwritten_file_is_noticed_backed_up_and_played_on_in_a_copy(overwritten, tmp_path):
    poll(overwritten)
    assert "This window has your version" in overwritten.dialog.text()
    assert (backups(overwritten)[0].occasion, hits_in(backups(overwritten)[0].path)) == ("rescue", 60)
    take(overwritten, "Continue in a copy…")
    overwritten.name_the_file(tmp_path / "Mine.gritkeeper")
    overwritten.hit("Warden", 1)
    assert hits_in(tmp_path / "Mine.gritkeeper") == 59


@not_on_windows
def test_a_file_that_is_taken_away_twice_is_backed_up_twice(gm, tmp_path):
    gm.add("Warden", grit=0)
    away = gm.campaign.path.rename(tmp_path / "away")
    poll(gm)
    away.rename(gm.campaign.path)
    gm.hit("Warden", 1)
    gm.campaign.path.unlink()
    gm.app.close()
    assert [hits_in(each.path) for each in backups(gm)] == [9, 10]


@pytest.mark.parametrize(
    ("name", "size"), [("Other", -5000), ("Other", 30_000), ("Mine", 0)], ids=["by id", "by content", "by name"]
)
def test_a_campaign_that_is_moved_and_then_damaged_offers_its_backup(start, tmp_path, name, size):
    gm = start()
    gm.app.files.open(shutil.copy(gm.campaign.path, path := tmp_path / "Mine.gritkeeper"))
    poll(gm)
    gm.press("7", "Return")
    fight = gm.fight
    gm.app.files.open_demo()
    (tmp_path / "moved").mkdir()
    moved = path.rename(tmp_path / "moved" / f"{name}.gritkeeper")
    moved.write_bytes(moved.read_bytes()[:size])
    gm.app.files.open(moved)
    take(gm, "Restore that backup")
    assert gm.fight == fight


def undo_hits(gm, count):
    gm.add("Warden", hits=100, grit=0)
    gm.begin()
    for _ in range(count):
        gm.hit("Warden", 1)
    for _ in range(count):
        gm.encounter.undo()


def test_fifty_undone_steps_can_be_had_back_from_a_backup_and_the_notice_says_so(gm, qtbot):
    undo_hits(gm, 50)
    gm.press("N")
    assert gm.notice == "The 50 undone steps are kept in a backup: see File → Restore a backup."
    assert (gm.round, gm.encounter.redo_label) == (2, None)
    gm.menu("restore")
    qtbot.waitUntil(lambda: not gm.dialog.read_timer.isActive())
    assert gm.rows(gm.dialog.list)[0][1] == "With undone steps"
    gm.press("Return")
    for _ in range(50):
        gm.encounter.redo()
    assert gm.pools("Warden").hits == 50


def test_a_few_undone_steps_go_with_no_backup_and_no_notice(gm):
    undo_hits(gm, 3)
    gm.press("N")
    assert (gm.notice, [each for each in backups(gm) if each.occasion == "redo"]) == ("", [])


def test_play_goes_on_and_the_notice_is_true_if_the_undone_steps_cannot_be_backed_up(gm):
    gm.app.files.data_folder.mkdir(parents=True)
    (gm.app.files.data_folder / "Backups").write_text("in the way")
    undo_hits(gm, 4)
    gm.press("N")
    assert (gm.round, gm.notice.endswith("no backup could be made of them.")) == (2, True)


def test_undone_steps_of_the_bestiary_outlast_an_end_and_are_backed_up_before_an_edit(gm):
    gm.add_statblocks(grit_profile("Juno", side="party"))
    for number in range(5):
        gm.add_statblocks(grit_profile(f"Rat {number}"))
    gm.begin()
    gm.hit("Juno", 9)
    for _ in range(5):
        gm.campaign.history.undo()
    gm.press("Shift+E", "Return")
    assert (gm.fight.turn.ended, gm.campaign.history.redo_label) == (True, "stock")
    gm.add_statblocks(grit_profile("Bat"))
    assert gm.notice.startswith("The 5 undone steps are kept in a backup")
    assert query_sql(backups(gm)[0].path, "SELECT count(*) FROM statblock WHERE name LIKE 'Rat%'") == [(5,)]


@pytest.mark.parametrize("cancels", [False, True])
def test_a_long_upgrade_shows_its_progress_and_can_be_cancelled(gm, tmp_path, monkeypatch, cancels):
    path = shutil.copyfile(ROOT / "tests/storage/formats/1.gritkeeper", tmp_path / "Old.gritkeeper")
    content, seen = path.read_bytes(), []

    def lasts_until_seen(db):
        deadline = time.monotonic() + 20
        while (cancels or not seen) and time.monotonic() < deadline:
            db.exec_driver_sql("WITH c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c LIMIT 99999) SELECT max(n) FROM c")

    def look():
        for dialog in (each for each in gm.window.findChildren(QProgressDialog) if each.isVisible()):
            seen.append(dialog.labelText())
            if cancels:
                dialog.findChild(QPushButton).click()

    monkeypatch.setattr(runner, "MIGRATIONS", [*runner.MIGRATIONS, lasts_until_seen])
    timer = QTimer(gm.window, interval=10)
    timer.timeout.connect(look)
    timer.start()
    is_open = gm.app.files.open(path)
    timer.stop()
    assert (seen[:1], is_open, path.read_bytes() == content) == (["Upgrading the campaign…"], not cancels, cancels)
