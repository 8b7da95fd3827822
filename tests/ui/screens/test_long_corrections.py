from contextlib import closing

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QProgressBar, QProgressDialog

from gritkeeper.campaign.files.open import open_campaign, save_as
from gritkeeper.ui.tasks import progress
from tests.storage.growth import beasts, long_fight

ENTRIES = 620


@pytest.fixture(scope="module")
def long_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("long") / "fight"
    with closing(beasts(10).campaign) as campaign:
        for command in long_fight(ENTRIES):
            campaign.encounter.execute(command)
        save_as(path, campaign)
    return path


@pytest.fixture
def long(gm, long_file, tmp_path, monkeypatch):
    monkeypatch.setattr(progress, "_UPDATE_SECONDS", -1)
    path = tmp_path / "long.gritkeeper"
    path.write_bytes(long_file.read_bytes())
    gm.app.show_campaign(open_campaign(path))
    gm.settle()
    return gm


def cancel_progress_soon(gm):
    """Press Cancel when the window next handles its events. Return a list that then has the dialog's text."""
    texts = []

    def cancel():
        dialog = gm.window.findChildren(QProgressDialog)[-1]
        texts.append(dialog.labelText())
        dialog.cancel()

    timer = QTimer(gm.window, singleShot=True)
    timer.timeout.connect(cancel)
    timer.start(0)
    return texts


def correct_the_first_hit(gm):
    gm.view_past(1)
    QTest.qWait(20)
    gm.settle()
    gm.press("E")
    gm.type("10030 fire")


def test_a_long_preview_says_what_it_is_doing_and_cancel_leaves_the_fight_alone(long):
    correct_the_first_hit(long)
    bar = long.dialog.findChild(QProgressBar)
    assert (bar.isVisible(), "Playing 620 entries again" in long.correction_preview()) == (True, True)
    long.button("Cancel").click()
    QTest.qWait(300)
    assert (long.dialog, long.encounter.done) == (None, ENTRIES)


def test_a_long_correction_is_saved_and_its_undo_can_be_cancelled(long):
    hits = long.pools("Beast 1").hits
    correct_the_first_hit(long)
    long.wait_until(long.dialog.confirm.isEnabled)
    assert not long.dialog.findChild(QProgressBar).isVisible()
    assert f"HITS {hits} → {hits - 20}" in long.correction_preview()
    long.dialog.confirm.click()
    long.settle()
    texts = cancel_progress_soon(long)
    long.menu_action("undo").trigger()
    assert (texts, long.notice) == (["Undoing…"], "Cancelled. Nothing was changed.")
    assert long.pools("Beast 1").hits == hits - 20
    long.menu_action("undo").trigger()
    assert long.pools("Beast 1").hits == hits


def test_looking_far_back_can_be_cancelled(long):
    texts = cancel_progress_soon(long)
    long.view_past(1)
    assert (texts, long.screen.mode) == (["Reading the log…"], "fight")
