"""Making, opening, copying and upgrading campaigns, and the list of them."""

import shutil
import time
from contextlib import closing
from unittest.mock import Mock

import pytest
from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QProgressDialog, QPushButton

from gritkeeper.campaign.files.open import open_campaign
from gritkeeper.storage.migrations import runner
from gritkeeper.ui.tasks.progress import let_window_paint
from tests.table import ROOT


def test_the_first_start_shows_the_demo_and_the_next_reopens_the_campaign_that_was_made(start, tmp_path):
    gm = start()
    assert (gm.dialog, gm.round, gm.window.windowTitle()) == (None, 3, "Derelict Nine (demo) – Gritkeeper")
    gm.click_button("Start my campaign")
    gm.type("Star Trail")
    gm.press("Return")
    gm.add("Goblin")
    gm = start()
    assert (gm.campaign.path, gm.names) == (tmp_path / "campaigns" / "Star Trail.gritkeeper", ["Goblin"])
    recent = gm.open_recent_menu()
    assert [action.text() for action in recent] == ["Star Trail", "Demo"]
    recent[1].trigger()
    assert gm.campaign.is_demo


def test_a_saved_copy_can_be_opened_and_has_no_later_changes(start, tmp_path):
    gm = start()
    gm.press("Ctrl+Shift+S")
    gm.name_the_file(tmp_path / "copy")
    gm.remove("Drone 1")
    gm.press("Ctrl+O")
    gm.name_the_file(tmp_path / "copy.gritkeeper")
    assert "Drone 1" in gm.names
    assert start().campaign.path == tmp_path / "copy.gritkeeper"


def test_a_file_that_cannot_be_opened_says_why_and_the_last_one_opens(start, tmp_path):
    start().remove("Drone 1")
    (tmp_path / "notes.txt").write_text("not a campaign " * 20)
    gm = start(tmp_path / "notes.txt")
    assert "not a Gritkeeper campaign" in gm.dialog.text()
    assert "Drone 1" not in gm.names


def test_a_hit_that_cannot_be_saved_says_so_and_keeps_what_was_typed(start):
    gm = start()
    before = gm.pools("Hive Queen")
    with closing(open_campaign(gm.campaign.path)) as other_window:
        other_window.encounter.undo()
    gm.press("7", "Return")
    assert "changed by another program or window" in gm.dialog.text()
    assert (gm.pools("Hive Queen"), gm.tray.field.text()) == (before, "7")


def test_a_new_campaign_starts_with_its_games_bestiary_and_the_sample_party_in_its_first_fight(start):
    gm = start()
    gm.press("Ctrl+Shift+N")
    gm.fill(name="Tolls", ruleset="armor-points", party="sample")
    gm.press("Return")
    assert (len(gm.bestiary), len(gm.names)) == (12, 4)
    assert {profile.ruleset for profile in gm.fight.profiles.values()} == {"armor-points"}


def test_the_list_of_campaigns_renames_duplicates_archives_and_opens(start, tmp_path, monkeypatch):
    gm = start()
    gm.press("Ctrl+Shift+N")
    gm.fill(name="Tolls", ruleset="armor-points")
    gm.press("Return")
    (tmp_path / "campaigns" / "Torn.gritkeeper").write_text("not a campaign " * 20)
    gm.press("Ctrl+L")
    assert sorted(gm.rows_of("Campaigns")) == [
        ["Derelict Nine", "Grit", "Today", ""],
        ["Tolls", "Armor Points", "Today", "Open now"],
        ["Torn", "", "Cannot be read", ""],
    ]
    for button, name in (("Rename…", "Gates"), ("Duplicate…", "Gates again")):
        gm.click_button(button)
        gm.fill(name=name)
        gm.press("Return")
    assert gm.window.windowTitle() == "Gates – Gritkeeper"
    open_url = Mock(return_value=True)
    monkeypatch.setattr(QDesktopServices, "openUrl", open_url)
    gm.click_button("Show in folder")
    open_url.assert_called_once_with(QUrl.fromLocalFile(tmp_path / "campaigns"))
    gm.click_button("Archive")
    assert "Gates again" not in [row[0] for row in gm.rows_of("Campaigns")]
    gm.toggle("Show archived")
    states = [row[3] for row in gm.rows_of("Campaigns")]
    gm.click_cell("Campaigns", states.index("Archived"))
    gm.click_button("Open")
    assert (gm.campaign.name, len(gm.bestiary)) == ("Gates again", 12)


def test_a_read_only_file_is_reported_on_opening_and_play_continues_in_a_copy(gm, tmp_path):
    gm.add("Warden", grit=0)
    gm.campaign.path.chmod(0o444)
    gm.open_file(gm.campaign.path)
    gm.settle()
    assert "is read-only" in gm.dialog.text()
    assert "Test · read-only" in gm.save_status()
    gm.answer_message("Continue in a copy…")
    gm.name_the_file(tmp_path / "Mine.gritkeeper")
    gm.press("4", "Return")
    assert (gm.campaign.path.name, gm.pools("Warden").hits) == ("Mine.gritkeeper", 6)


def test_opening_the_open_file_again_saves_what_is_being_typed_first(gm):
    gm.press("Ctrl+2")
    gm.editor("notes").write("A trap")
    gm.open_file(gm.campaign.path)
    gm.add("Warden")
    assert gm.fight.info.notes == "A trap"


@pytest.mark.parametrize("cancels", [False, True])
def test_a_long_upgrade_shows_its_progress_and_can_be_cancelled(gm, tmp_path, monkeypatch, cancels):
    path = shutil.copyfile(ROOT / "tests/storage/formats/1.gritkeeper", tmp_path / "Old.gritkeeper")
    content, labels = path.read_bytes(), []

    def slow_migration(db):
        """Keep the database busy until the progress dialog has been seen, or until the upgrade is cancelled."""
        deadline = time.monotonic() + 20
        while (cancels or not labels) and time.monotonic() < deadline:
            db.exec_driver_sql("WITH c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c LIMIT 99999) SELECT max(n) FROM c")

    def watch_progress():
        for dialog in (each for each in gm.window.findChildren(QProgressDialog) if each.isVisible()):
            labels.append(dialog.labelText())
            if cancels:
                dialog.findChild(QPushButton).click()

    monkeypatch.setattr(runner, "MIGRATIONS", [*runner.MIGRATIONS, slow_migration])
    timer = QTimer(gm.window, interval=10)
    timer.timeout.connect(watch_progress)
    timer.start()
    is_open = gm.open_file(path)
    timer.stop()
    assert labels[:1] == ["Upgrading the campaign…"]
    is_unchanged = path.read_bytes() == content
    assert (is_open, is_unchanged) == (not cancels, cancels)


def test_another_campaign_is_not_opened_in_the_middle_of_a_slow_job(gm, tmp_path):
    first, other = gm.campaign, tmp_path / "Other.gritkeeper"
    first.save_copy(other)
    QTimer.singleShot(0, gm.window, lambda: gm.app.bring_to_front(other))
    let_window_paint()
    assert gm.campaign is first
    gm.wait_until(lambda: gm.campaign.path == other, 10)
