"""Each test runs the app in a child process, since what it guards against would end the test run."""

import shutil
import subprocess
import sys
import textwrap

import pytest

from gritkeeper.campaign.files.user_folders import data_folder
from tests.table import ROOT, child_environment

START = """
import sys
from pathlib import Path

from gritkeeper.ui.app.launch import start
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

app = start(Path(sys.argv[1]), False)

def wait():
    QTest.qWait(1)
    while app.forecast_task.is_busy:
        QTest.qWait(5)
    QTest.qWait(1)

def print_messages():
    wait()
    for box in app.window.findChildren(QMessageBox):
        print(box.text().splitlines()[0])
"""


@pytest.fixture
def run(tmp_path):
    """Start the app on a copy of a Stress & Wounds campaign, and run some steps in it."""
    campaign = shutil.copyfile(ROOT / "tests/storage/campaigns/forecast-crash.gritkeeper", tmp_path / "c.gritkeeper")

    def run(steps):
        command = [sys.executable, "-c", f"{START}\n{textwrap.dedent(steps)}\napp.close()", campaign]
        return subprocess.run(
            command, env=child_environment(), cwd=tmp_path, capture_output=True, text=True, timeout=300
        )

    return run


def logged():
    path = data_folder() / "errors.log"
    return path.read_text("utf-8") if path.exists() else ""


def test_a_forecast_can_go_from_the_start_and_back_to_now(run):
    done = run("""
        app.show_screen("forecast")
        screen = app.screens["forecast"]
        # The progress bar repaints the window when it moves. This makes sure that the table is due to be painted then.
        screen.simulation_page.progress.valueChanged.connect(lambda: screen.simulation_page.combatants.grab())
        for choice in ("From the start", "From the current turn"):
            wait()
            screen.start_menu.click()
            next(item for item in screen.start_menu.popup_menu.actions() if item.text() == choice).trigger()
            screen.start_menu.popup_menu.close()
            wait()
            print(screen.simulation_page.result.first_round > 1, screen.simulation_page.result.fights)
    """)
    assert (done.returncode, logged()) == (0, ""), done.stderr
    assert done.stdout.splitlines() == ["False 50000", "True 50000"]


def test_an_error_of_c_code_in_any_override_is_logged_and_does_not_crash(run):
    done = run("""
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

        listing = TextTable(ItemTableModel(["Root"], lambda item: [str(math.sqrt(item))]), "Roots")
        listing.rows.fill([-1])
        plot = pg.PlotWidget()
        plot.addItem(text := pg.TextItem("text"))
        text.updateTransform = lambda *_: 1 + ""  # pyqtgraph's own `paint` calls it
        text._lastScene = None
        for widget in (Painted(), Mixed(), listing, plot):
            call_soon(widget, widget.grab)
            wait()
    """)
    assert done.returncode == 0, done.stderr
    for error in (
        "division by zero",
        "list index out of range",
        "math domain error|nonnegative",
        "unsupported operand",
    ):
        assert any(words in logged() for words in error.split("|"))


def test_an_override_still_gets_only_the_arguments_of_a_signal_that_it_takes(qtbot):
    from PySide6.QtWidgets import QDialog, QSpinBox

    import gritkeeper.ui  # noqa: F401

    class Form(QDialog):
        def accept(self):
            self.setResult(7)

    form, box = Form(), QSpinBox()
    box.valueChanged.connect(form.accept)
    box.setValue(3)
    assert form.result() == 7


def test_a_crash_leaves_a_trace_and_the_next_start_says_so_once(run):
    crashed = run("""
        import faulthandler

        def doomed():
            faulthandler._sigsegv()

        doomed()
    """)
    assert (crashed.returncode != 0, "Segmentation fault" in logged(), "in doomed" in logged()) == (True, True, True)
    said = [run("print_messages()").stdout for _ in range(2)]
    assert said == ["Gritkeeper crashed the last time it ran. Every step in the log was saved.\n", ""]


def test_a_worker_that_crashes_or_raises_leaves_a_trace_and_the_next_start_says_nothing(run):
    done = run("""
        import faulthandler
        from functools import partial
        from gritkeeper.forecast import jobs

        for job in (partial(jobs.simulate, None, 1), faulthandler._sigsegv):
            app.forecast_task.start(job, print, lambda completed: print("completed:", completed))
            wait()
    """)
    assert (done.returncode, done.stdout.splitlines()) == (0, ["completed: False"] * 2)
    assert ("AttributeError" in logged(), "Segmentation fault" in logged()) == (True, True)
    assert run("print_messages()").stdout == ""
