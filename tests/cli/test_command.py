"""The command as a shell runs it."""

import sys

import pytest
from PySide6.QtGui import QImage

from gritkeeper import __version__
from tests.table import run_gritkeeper

NO_DISPLAY = {"DISPLAY": None, "WAYLAND_DISPLAY": None, "QT_QPA_PLATFORM": None}


def test_it_prints_its_version_and_its_help():
    assert run_gritkeeper("--version").stdout == f"Gritkeeper {__version__}\n"
    help_text = run_gritkeeper("--help").stdout
    assert all(word in help_text for word in ("resolve", "--demo", "--screenshot"))


def test_a_screenshot_needs_no_display_and_touches_no_user_data(tmp_path, temporary_home):
    result = run_gritkeeper("--demo", "--screenshot", tmp_path / "out.png", "--size", "1280x720", **NO_DISPLAY)
    assert (result.returncode, result.stderr) == (0, "")
    picture = QImage(str(tmp_path / "out.png"))
    assert (picture.width(), picture.height()) == (1280, 720)
    guard_amber = "#f2b138"
    assert guard_amber in {picture.pixelColor(x, y).name() for x in range(200, 400, 3) for y in range(100, 500, 9)}
    assert not [path for path in temporary_home.rglob("*") if "gritkeeper" in path.name.lower()]


def test_a_screenshot_that_cannot_be_written_says_so(tmp_path):
    result = run_gritkeeper("--demo", "--screenshot", tmp_path / "nowhere" / "out.png")
    assert (result.returncode, result.stderr[:15]) == (2, "Could not write")


@pytest.mark.skipif(sys.platform != "linux", reason="only there can a display be missing")
def test_with_no_display_it_says_so_in_one_line():
    result = run_gritkeeper(**NO_DISPLAY)
    assert (result.returncode, result.stderr) == (1, "Gritkeeper cannot open its window: there is no display.\n")
