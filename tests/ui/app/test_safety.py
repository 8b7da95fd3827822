import shutil
import sys

import pytest
from PySide6.QtTest import QTest

from gritkeeper.campaign.files.backups import Backups
from gritkeeper.campaign.files.restore import read_contents
from gritkeeper.ui.recovery import backup_scheduler
from gritkeeper.ui.recovery.exception_hook import ExceptionHook
from gritkeeper.ui.widgets.timers import call_soon
from tests.table import grit_profile, run_sql

not_on_windows = pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let an open file be moved")


def backups(gm):
    return Backups.of(gm.campaign.path, gm.app.files.data_folder).latest_first()


def poll(gm):
    gm.app.backup_scheduler.poll()
    if task := gm.app.backup_scheduler.task:
        task.future.exception()
        gm.app.backup_scheduler.poll()
    gm.settle()


def take(gm, way):
    gm.settle()
    next(button for button in gm.dialog.buttons() if button.text() == way).click()
    QTest.qWait(20)
    gm.settle()


def test_backups_come_by_themselves_on_opening_and_after_a_quarter_hour_of_change(start, qtbot, monkeypatch):
    gm, clock = start(), [0]
    monkeypatch.setattr(backup_scheduler, "monotonic", lambda: clock[0])
    assert backups(gm) == []
    qtbot.waitUntil(lambda: bool(backups(gm)), timeout=60_000)
    for minute, hits in ((20, False), (21, True), (30, True), (36, False), (60, False)):
        clock[0] = 60 * minute
        if hits:
            gm.press("1", "Return")
        poll(gm)
        assert len(backups(gm)) == {20: 1, 21: 2, 30: 2}.get(minute, 3)
    assert [each.occasion for each in backups(gm)] == ["play", "play", "opening"]


def test_an_import_is_preceded_by_one(start, tmp_path):
    gm = start()
    poll(gm)
    gm.press("7", "Return")
    (tmp_path / "rats.csv").write_text("Name,HP\nSewer rat,3\n")
    gm.drop_files(tmp_path / "rats.csv")
    gm.preview().confirm.click()
    latest, opening = map(read_contents, backups(gm))
    assert ("Sewer rat" in gm.bestiary, backups(gm)[0].occasion, latest.counts) == (True, "import", opening.counts)


def test_restore_lists_by_date_and_content_and_leaves_the_present_file(start, qtbot):
    gm = start()
    poll(gm)
    gm.press("7", "Return")
    present, content = gm.campaign.path, gm.campaign.path.read_bytes()
    gm.menu("restore")
    qtbot.waitUntil(lambda: not gm.dialog.read_timer.isActive())
    [[_, made, holds, table]] = gm.rows(gm.dialog.list)
    assert (made, holds.endswith("5 encounters"), "round 3, after next turn (Orla)" in table) == (
        "On opening",
        True,
        True,
    )
    gm.press("Return")
    assert (gm.campaign.path != present, gm.pools("Hive Queen").hits, present.read_bytes()) == (True, 33, content)


def test_a_truncated_file_offers_its_last_good_backup_and_is_left_as_it_is(start):
    gm = start()
    gm.app.files.open(shutil.copy(gm.campaign.path, path := gm.campaign.path.with_name("Mine.gritkeeper")))
    gm.press("7", "Return")
    poll(gm)
    [good], fight = backups(gm), gm.fight
    good.path.with_name(f"0099{good.path.name[4:]}").write_bytes(good.path.read_bytes()[:9000])
    gm.app.files.open_demo()
    path.write_bytes(stump := path.read_bytes()[:30_000])
    gm = start(path)
    assert "Mine.gritkeeper: it is damaged.\n\nThe last good backup is from" in gm.dialog.text()
    take(gm, "Restore that backup")
    assert (gm.fight, gm.campaign.name.startswith("Derelict Nine (from"), path.read_bytes()) == (fight, True, stump)


@not_on_windows
def test_a_deleted_file_is_noticed_unasked_and_put_back(gm):
    gm.add("Warden")
    (path := gm.campaign.path).unlink()
    poll(gm)
    gm.press("Return")
    assert "saved" not in gm.shown_text(gm.window)
    gm.click(gm.app.status_corner.save_warning)
    assert "was moved or deleted while open" in gm.dialog.text()
    take(gm, "Continue in a copy…")
    gm.dialog.accept()
    gm.hit("Warden", 9)
    assert (gm.campaign.path, gm.pools("Warden").hits, gm.settle()) == (path, 3, gm.screen.table)


@not_on_windows
@pytest.mark.parametrize("step", ["hit", "statblock", "party"])
def test_the_warning_goes_with_the_first_step_saved_once_the_file_is_back(gm, tmp_path, step):
    gm.add("Warden")
    gm.add_statblocks(grit_profile("Vex", side="party"))
    path, warning = gm.campaign.path, gm.app.status_corner.save_warning
    for _ in range(2):
        poll(gm)
        path.rename(tmp_path / "away")
        poll(gm)
        gm.dialog.reject()
        assert warning.isVisible()
        (tmp_path / "away").rename(path)
        if step == "hit":
            gm.hit("Warden", 1)
        elif step == "statblock":
            gm.add_statblocks(grit_profile("Rat"))
        else:
            gm.press("Ctrl+4", "1", "Return")
        assert (warning.isVisible(), "· saved" in gm.shown_text(gm.app.status_corner)) == (False, True)


@not_on_windows
def test_our_version_of_a_replaced_file_is_backed_up_before_theirs_is_opened(gm, tmp_path):
    gm.add("Warden")
    theirs = shutil.copy(gm.campaign.path, tmp_path / "theirs")
    gm.hit("Warden", 9)
    theirs.replace(gm.campaign.path)
    gm.select("Warden")
    gm.press("1", "Return")
    assert "was replaced while open" in gm.dialog.text()
    take(gm, "Open it again")
    assert (gm.pools("Warden").hits, backups(gm)[0].occasion) == (10, "rescue")
    assert read_contents(backups(gm)[0]).open_fight.endswith("after 9 to Warden")


def test_a_read_only_file_says_so_at_once_and_play_goes_on_in_a_copy(gm, tmp_path):
    gm.add("Warden", grit=0)
    gm.campaign.path.chmod(0o444)
    gm.app.files.open(gm.campaign.path)
    gm.settle()
    assert ("is read-only" in gm.dialog.text(), "Test · read-only" in gm.shown_text(gm.window)) == (True, True)
    take(gm, "Continue in a copy…")
    gm.name_the_file(tmp_path / "Mine.gritkeeper")
    gm.press("4", "Return")
    assert (gm.campaign.path.name, gm.pools("Warden").hits) == ("Mine.gritkeeper", 6)


def test_a_backup_that_cannot_be_made_is_told_once_and_play_goes_on(gm):
    gm.add("Warden")
    gm.app.files.data_folder.mkdir(parents=True)
    (gm.app.files.data_folder / "Backups").write_text("in the way")
    poll(gm)
    assert gm.dialog.text().startswith("No backup was made, though the campaign itself is saved.")
    gm.press("Return")
    poll(gm)
    assert gm.dialog is None


def test_damaged_records_are_flagged_and_every_screen_opens(start):
    gm = start()
    path, queen = gm.campaign.path, gm.who("Hive Queen")
    gm.menu("check")
    assert gm.dialog.text() == f"No damage was found in {path}."
    gm.app.close()
    run_sql(
        path,
        f"UPDATE record SET data = '{{}}' WHERE kind = 'pools' AND who = {queen} AND encounter = 1;"
        "UPDATE statblock SET data = '[]' WHERE name IN ('Drone', 'Vex');"
        "UPDATE entry SET lines = 'x' WHERE number = 2",
    )
    gm = start()
    assert "Hive Queen in The Brood Chamber (Grit) is damaged: hits is needed." in gm.dialog.text()
    gm.press("Return", "N", "3", "Return", "F5", "F5", "Ctrl+2", "Ctrl+4", "Ctrl+6", "Ctrl+3")
    gm.app.screens["bestiary"].select_and_show([gm.key("Drone")])
    gm.app.screens["bestiary"].open_selected()
    assert "This statblock is damaged" in gm.shown_text(gm.app.screens["bestiary"])
    gm.click(gm.app.status_corner.damage_warning)
    assert gm.dialog.text().count("is damaged:") == 4


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_exception_is_logged_and_shown_once_and_the_fight_goes_on(demo, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", ExceptionHook(demo.window, tmp_path, demo.app.report_storage_error))
    for shown in (True, False, False):
        call_soon(demo.window, lambda: {}[object()])
        QTest.qWait(20)
        assert (demo.dialog is not None) == shown
        if shown:
            assert str(tmp_path / "errors.log") in demo.dialog.text()
            demo.press("Return")
    logged = (tmp_path / "errors.log").read_text()
    assert (logged.count("Traceback"), "KeyError" in logged, "test_safety.py" in logged) == (1, True, True)
    demo.press("9", "Return")
    assert demo.pools("Hive Queen").hits == 29


@not_on_windows
def test_a_version_whose_file_has_gone_is_backed_up_at_once_or_else_kept_beside_it(gm):
    gm.add("Warden")
    (path := gm.campaign.path).unlink()
    poll(gm)
    assert [each.occasion for each in backups(gm)] == ["rescue"]
    take(gm, "Continue in a copy…")
    gm.dialog.accept()
    gm.app.backup_scheduler.backups = Backups(backups(gm)[0].path / "no folder can be in a file")
    path.unlink()
    gm.app.files.open_demo()
    assert gm.dialog.text().endswith("Test (rescued).gritkeeper.")


def test_opening_the_open_file_again_saves_what_is_being_typed_first(gm):
    gm.press("Ctrl+2")
    gm.app.screens["encounters"].notes.form.editor("notes").write("A trap")
    gm.app.files.open(gm.campaign.path)
    gm.add("Warden")
    assert gm.fight.info.notes == "A trap"


def test_the_end_of_the_evening_is_backed_up_and_a_missing_file_is_asked_for_at_each_start(start, tmp_path):
    gm = start()
    gm.app.files.open(shutil.copy(gm.campaign.path, path := tmp_path / "Mine.gritkeeper"))
    poll(gm)
    gm.press("7", "Return")
    fight = gm.fight
    gm.app.close()
    path.unlink()
    start()
    take(gm := start(), "Restore that backup")
    assert gm.fight == fight
