"""`gritkeeper --self-test`, and other things that a packaged build relies on."""

import re
import shutil
import subprocess
import sys

from gritkeeper.bundled import resource
from tests.table import GRITKEEPER_COMMAND, ROOT, child_environment, run_gritkeeper


def test_it_passes_with_no_display_and_touches_no_user_data(temporary_home):
    result = run_gritkeeper("--self-test", DISPLAY=None, QT_QPA_PLATFORM=None)
    assert (result.returncode, result.stderr, result.stdout.splitlines()[-1]) == (0, "", "All 16 passed.")
    assert not [path for path in temporary_home.rglob("*") if "gritkeeper" in path.name.lower()]


def test_it_names_what_a_build_has_left_out(tmp_path):
    shutil.copytree(ROOT / "desktop" / "gritkeeper", tmp_path / "gritkeeper")
    shutil.copytree(
        resource(), tmp_path / "gritkeeper" / "resources", ignore=shutil.ignore_patterns("row.html", "paper.md")
    )
    result = subprocess.run(
        [*GRITKEEPER_COMMAND, "--self-test"],
        env=child_environment(PYTHONPATH=None),
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert (result.returncode, re.findall("FAIL (.*)", result.stdout)) == (1, ["a PDF is printed", "the manual opens"])


def test_every_package_that_ships_has_its_licence_listed():
    pinned = re.findall(r"^[\w-]+", (ROOT / "packaging" / "requirements.txt").read_text(encoding="utf-8"), re.MULTILINE)
    listed = resource("licences", "README.md").read_text(encoding="utf-8").lower()
    assert len(pinned) > 10
    assert [name for name in pinned if not re.search(rf" {name}[, ]", listed)] == []


def test_the_open_file_event_of_macos_opens_a_campaign(table):
    table.campaign.close()
    script = """
import sys
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication
from gritkeeper.ui.app.launch import start

controller = start(None, demo=False)
print(controller.campaign.name)
QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(sys.argv[1]))
print(controller.campaign.name)
controller.close()
"""
    result = subprocess.run(
        [sys.executable, "-c", script, table.campaign.path], env=child_environment(), capture_output=True, text=True
    )
    assert result.stdout.splitlines() == ["Derelict Nine", "Test"]
