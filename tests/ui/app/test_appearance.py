"""The theme, the text size and the window's layout, and how they are remembered."""

import json
import subprocess
import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from gritkeeper.ui.widgets.theme import apply_theme
from tests.table import child_environment

PRINT_SCALE_THEN_CHOOSE_150 = """
import os
from gritkeeper.ui.app.launch import start

app = start(None, False)
print(app.window.devicePixelRatioF(), os.environ.get("QT_SCALE_FACTOR"))
app.window.preferences.text_size = 150
app.close()
"""


def test_the_theme_changes_at_once_follows_the_system_and_is_remembered(start, monkeypatch):
    def is_light():
        picture = gm.window.grab().toImage()
        points = (700, 10), (900, 135), (5, 690), (1430, 500)
        answers = {picture.pixelColor(*point).lightness() > 128 for point in points}
        assert len(answers) == 1, "only part of the window has changed"
        return answers.pop()

    gm, hints = start(), QGuiApplication.styleHints()
    try:
        assert not is_light()
        # The offscreen platform has no colour scheme, so the system's change is simulated.
        monkeypatch.setattr(type(hints), "colorScheme", lambda _: Qt.ColorScheme.Light)
        hints.colorSchemeChanged.emit(Qt.ColorScheme.Light)
        assert is_light()
        gm.press("Ctrl+,", "Down", "Return")
        assert not is_light()
        assert start().window.preferences.theme == "dark"
    finally:
        apply_theme("dark")


def test_the_text_size_applies_from_the_next_start_and_is_limited_by_the_monitors_size(tmp_path):
    def start_on_monitor(width, height):
        (tmp_path / "screens.json").write_text(json.dumps({"screens": [{"width": width, "height": height}]}))
        env = child_environment(QT_QPA_PLATFORM="offscreen:configfile=screens.json")
        command = [sys.executable, "-c", PRINT_SCALE_THEN_CHOOSE_150]
        return subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True).stdout

    assert start_on_monitor(1920, 1080) == "1.0 None\n"
    assert start_on_monitor(1920, 1080) == "1.5 None\n"
    assert start_on_monitor(1280, 720) == "1.1 None\n"
    assert start_on_monitor(1120, 630) == "1.0 None\n"


def test_the_layout_is_remembered(start):
    gm = start()
    gm.app.restore_layout()
    gm.press("L", "Shift+C", "Ctrl+3")
    folded = gm.screen.log.folded
    gm.control("Sort by").setCurrentIndex(1)
    gm = start()
    gm.app.restore_layout()
    assert (gm.app.current_screen.name, gm.control("Sort by").currentIndex()) == ("bestiary", 1)
    gm.press("Ctrl+1")
    assert (gm.screen.log.folded, gm.tray.conditions.isVisible()) == (folded, True)
