"""The window reports damaged records and unexpected exceptions, and stays usable."""

import sys
from pathlib import Path

import pytest
from PySide6.QtTest import QTest

from gritkeeper.ui.recovery.exception_hook import ExceptionHook
from gritkeeper.ui.widgets.timers import call_soon
from tests.table import run_sql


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
    bestiary = gm.app.current_screen
    bestiary.select_and_show([gm.key("Drone")])
    bestiary.open_selected()
    assert "This statblock is damaged" in gm.shown_text(bestiary)
    gm.click(gm.app.status_corner.damage_warning)
    assert gm.dialog.text().count("is damaged:") == 4


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_exception_is_logged_and_shown_once_and_the_fight_continues(demo, tmp_path, monkeypatch):
    def raise_in_event_loop():
        call_soon(demo.window, lambda: {}[object()])  # each KeyError has a different message
        QTest.qWait(20)

    monkeypatch.setattr(sys, "excepthook", ExceptionHook(demo.window, tmp_path, demo.app.report_storage_error))
    raise_in_event_loop()
    assert str(tmp_path / "errors.log") in demo.dialog.text()
    demo.press("Return")
    for _ in range(2):
        raise_in_event_loop()
        assert demo.dialog is None
    logged = (tmp_path / "errors.log").read_text()
    assert logged.count("Traceback") == 1
    assert "KeyError" in logged
    assert Path(__file__).name in logged
    demo.press("9", "Return")
    assert demo.pools("Hive Queen").hits == 29
