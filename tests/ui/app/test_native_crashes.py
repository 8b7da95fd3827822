"""Native crashes are prevented or error_log. The app runs in a child process, since a crash would end the test run."""

import re
import shutil
import subprocess
import sys
import textwrap

import pytest

from gritkeeper.campaign.files.user_folders import data_folder
from tests.table import ROOT, child_environment

PREAMBLE = """
import sys
from pathlib import Path

from gritkeeper.ui.app.launch import start
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

app = start(Path(sys.argv[1]), False)

def wait_until_idle():
    QTest.qWait(1)
    while app.forecast_task.is_busy:
        QTest.qWait(5)
    QTest.qWait(1)

def print_messages():
    wait_until_idle()
    for box in app.window.findChildren(QMessageBox):
        print(box.text().splitlines()[0])
"""


@pytest.fixture
def run_in_app(tmp_path):
    """A function that starts the app on a copy of a Stress & Wounds campaign, and runs some Python code in it."""
    campaign = shutil.copyfile(ROOT / "tests/storage/campaigns/forecast-crash.gritkeeper", tmp_path / "c.gritkeeper")

    def run_in_app(code):
        command = [sys.executable, "-c", f"{PREAMBLE}\n{textwrap.dedent(code)}\napp.close()", campaign]
        return subprocess.run(
            command, env=child_environment(), cwd=tmp_path, capture_output=True, text=True, timeout=300
        )

    return run_in_app


def error_log():
    path = data_folder() / "errors.log"
    return path.read_text("utf-8") if path.exists() else ""


def test_switching_a_forecast_to_the_start_of_the_fight_and_back_does_not_crash(run_in_app):
    result = run_in_app("""
        from gritkeeper.ui.forecast import simulation_page

        simulation_page.FIGHTS = 3000  # two batches, so that the progress bar moves more than once
        app.show_screen("forecast")
        screen = app.screens["forecast"]
        # The progress bar repaints the window when it moves. This makes sure that the table is due to be painted then.
        screen.simulation_page.progress.valueChanged.connect(lambda: screen.simulation_page.combatants.grab())
        for choice in ("From the start", "From the current turn"):
            wait_until_idle()
            screen.start_menu.click()
            next(item for item in screen.start_menu.popup_menu.actions() if item.text() == choice).trigger()
            screen.start_menu.popup_menu.close()
            wait_until_idle()
            print(screen.simulation_page.result.first_round > 1, screen.simulation_page.result.fights)
    """)
    assert (result.returncode, error_log()) == (0, ""), result.stderr
    assert result.stdout.splitlines() == ["False 3000", "True 3000"]


def test_an_error_that_c_code_raises_in_a_qt_override_is_logged_and_does_not_crash(run_in_app):
    result = run_in_app("""
        import math
        from PySide6.QtWidgets import QWidget
        from gritkeeper.ui.forecast.charts import pg
        from gritkeeper.ui.widgets.text_table import ItemTableModel, TextTable
        from gritkeeper.ui.widgets.timers import call_soon

        class Painted(QWidget):
            def paintEvent(self, event):
                1 / 0

        class Mixin:
            def resizeEvent(self, event):
                [][0]

        class Mixed(Mixin, QWidget):
            pass

        table = TextTable(ItemTableModel(["Root"], lambda item: [str(math.sqrt(item))]), "Roots")
        table.rows.fill([-1])
        plot = pg.PlotWidget()
        plot.addItem(text := pg.TextItem("text"))
        text.updateTransform = lambda *_: 1 + ""  # pyqtgraph's own `paint` calls it
        text._lastScene = None
        for widget in (Painted(), Mixed(), table, plot):
            call_soon(widget, widget.grab)
            wait_until_idle()
    """)
    assert result.returncode == 0, result.stderr
    for pattern in (
        "division by zero",
        "list index out of range",
        "math domain error|nonnegative",
        "unsupported operand",
    ):
        assert re.search(pattern, error_log())


def test_a_guarded_override_is_given_only_as_many_of_a_signals_arguments_as_it_takes(qtbot):
    from PySide6.QtWidgets import QDialog, QSpinBox

    import gritkeeper.ui  # noqa: F401 (importing it installs the guard)

    class Form(QDialog):
        def accept(self):
            self.setResult(7)

    form, box = Form(), QSpinBox()
    box.valueChanged.connect(form.accept)
    box.setValue(3)
    assert form.result() == 7


def test_a_crash_is_logged_and_is_reported_at_the_next_start_only(run_in_app):
    crashed = run_in_app("""
        import faulthandler

        def crash_here():
            faulthandler._sigsegv()

        crash_here()
    """)
    assert crashed.returncode != 0
    assert "Segmentation fault" in error_log()
    assert "in crash_here" in error_log()
    messages = [run_in_app("print_messages()").stdout for _ in range(2)]
    assert messages == ["Gritkeeper crashed the last time it ran. Every step in the log was saved.\n", ""]


def test_a_worker_that_crashes_or_raises_is_logged_but_is_not_reported_at_the_next_start(run_in_app):
    result = run_in_app("""
        import faulthandler
        from functools import partial
        from gritkeeper.forecast import jobs

        for job in (partial(jobs.simulate, None, 1), faulthandler._sigsegv):
            app.forecast_task.start(job, print, lambda completed: print("completed:", completed))
            wait_until_idle()
    """)
    assert (result.returncode, result.stdout.splitlines()) == (0, ["completed: False"] * 2)
    assert "AttributeError" in error_log()
    assert "Segmentation fault" in error_log()
    assert run_in_app("print_messages()").stdout == ""


def test_a_side_pane_that_is_shorter_when_narrower_does_not_overflow_the_stack(run_in_app):
    result = run_in_app("""
        from PySide6.QtWidgets import QScrollArea, QWidget
        from gritkeeper.ui.widgets.layouts import fix_height, vbox

        class Page(QWidget):
            def resizeEvent(self, event):
                fix_height(self, 130 if self.width() >= 297 else 90)

        areas = app.window.findChildren(QScrollArea, "inspector")
        for area in areas:
            page = QWidget()
            page.setLayout(vbox(Page(), None, gap=0))
            area.setWidget(page)
            area.setParent(None)
            area.setMinimumSize(0, 0)
            area.show()
            for height in (80, 100, 80, 140, 110):
                area.resize(300, height)
                QTest.qWait(5)
        print(len(areas))
    """)
    assert (result.returncode, result.stdout.strip()) == (0, "2")
