"""When the window takes a backup, and how the GM restores one."""

import pytest

from gritkeeper.campaign.files.restore import read_contents
from gritkeeper.ui.recovery import backup_scheduler


def test_a_backup_is_taken_on_opening_and_then_every_quarter_hour_if_there_were_changes(start, monkeypatch):
    def backup_count_at(minute, with_hit=False):
        monkeypatch.setattr(backup_scheduler, "monotonic", lambda: 60 * minute)
        if with_hit:
            gm.press("1", "Return")
        gm.poll_backups()
        return len(gm.backups())

    monkeypatch.setattr(backup_scheduler, "monotonic", lambda: 0)
    monkeypatch.setattr(backup_scheduler, "_POLL_MS", 100)
    gm = start()
    assert gm.backups() == []
    gm.wait_until(gm.backups)
    assert backup_count_at(20) == 1
    assert backup_count_at(21, with_hit=True) == 2
    assert backup_count_at(30, with_hit=True) == 2
    assert backup_count_at(36) == 3
    assert backup_count_at(60) == 3
    assert [each.occasion for each in gm.backups()] == ["play", "play", "opening"]


def test_a_backup_is_taken_before_an_import(start, tmp_path):
    gm = start()
    gm.poll_backups()
    gm.press("7", "Return")
    (tmp_path / "rats.csv").write_text("Name,HP\nSewer rat,3\n")
    gm.drop_files(tmp_path / "rats.csv")
    gm.preview().confirm.click()
    latest, opening = map(read_contents, gm.backups())
    assert "Sewer rat" in gm.bestiary
    assert (gm.backups()[0].occasion, latest.counts) == ("import", opening.counts)


def test_a_backup_that_fails_is_reported_once(gm):
    gm.add("Warden")
    gm.make_backups_fail()
    gm.poll_backups()
    assert gm.dialog.text().startswith("No backup was made, though the campaign itself is saved.")
    gm.press("Return")
    gm.poll_backups()
    assert gm.dialog is None


def test_the_restore_dialog_describes_each_backup_and_leaves_the_current_file_unchanged(start):
    gm = start()
    gm.poll_backups()
    gm.press("7", "Return")
    path, content = gm.campaign.path, gm.campaign.path.read_bytes()
    [[_, occasion, counts, open_fight]] = gm.open_restore_dialog()
    assert occasion == "On opening"
    assert counts.endswith("5 encounters")
    assert "round 3, after next turn (Hive Queen)" in open_fight
    gm.press("Return")
    assert gm.campaign.path != path
    assert gm.pools("Hive Queen").hits == 28
    assert path.read_bytes() == content


def test_a_truncated_file_offers_its_last_good_backup_and_is_left_unchanged(start):
    gm = start()
    path = gm.open_copy_at(gm.campaign.path.with_name("Mine.gritkeeper"))
    gm.press("7", "Return")
    gm.poll_backups()
    [good_backup], fight = gm.backups(), gm.fight
    later_backup = good_backup.path.with_name(f"0099{good_backup.path.name[4:]}")
    later_backup.write_bytes(good_backup.path.read_bytes()[:9000])
    gm.open_demo()
    truncated = path.read_bytes()[:30_000]
    path.write_bytes(truncated)
    gm = start(path)
    assert "Mine.gritkeeper: it is damaged.\n\nThe last good backup is from" in gm.dialog.text()
    gm.answer_message("Restore that backup")
    assert gm.fight == fight
    assert gm.campaign.name.startswith("Derelict Nine (from")
    assert path.read_bytes() == truncated


@pytest.mark.parametrize(
    ("name", "size"), [("Other", -5000), ("Other", 30_000), ("Mine", 0)], ids=["by id", "by content", "by name"]
)
def test_a_campaign_that_is_moved_and_then_damaged_offers_its_backup(start, tmp_path, name, size):
    gm = start()
    path = gm.open_copy_at(tmp_path / "Mine.gritkeeper")
    gm.poll_backups()
    gm.press("7", "Return")
    fight = gm.fight
    gm.open_demo()
    (tmp_path / "moved").mkdir()
    moved = path.rename(tmp_path / "moved" / f"{name}.gritkeeper")
    moved.write_bytes(moved.read_bytes()[:size])
    gm.open_file(moved)
    gm.answer_message("Restore that backup")
    assert gm.fight == fight


def test_a_backup_is_taken_on_closing_and_is_offered_at_each_start_if_the_file_is_missing(start, tmp_path):
    gm = start()
    path = gm.open_copy_at(tmp_path / "Mine.gritkeeper")
    gm.poll_backups()
    gm.press("7", "Return")
    fight = gm.fight
    gm.app.close()
    path.unlink()
    start()
    gm = start()
    gm.answer_message("Restore that backup")
    assert gm.fight == fight
