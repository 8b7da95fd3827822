"""Times the start of the app that PyInstaller builds.

It cannot report its own first paint, so this watches the screen for the amber of the Hive Queen's Grit gauge.
"""

import sys
import time
from contextlib import closing
from statistics import median

from PySide6.QtGui import QColor, QGuiApplication

from gritkeeper.campaign.files.open import save_new_in
from gritkeeper.scenario.demo import demo_campaign
from gritkeeper.ui.widgets.colours import HEX
from tests.benchmarks.measuring import print_row
from tests.display import running, wait_until
from tests.table import ROOT, child_environment

PROGRAM = ROOT / "build" / "gritkeeper" / "gritkeeper"
AMBER = QColor(HEX["guard_fill"][0]).rgb().to_bytes(4, sys.byteorder)[:3]


def is_amber_showing():
    """Return whether any pixel is amber in a strip of the screen that crosses the gauge."""
    strip = QGuiApplication.primaryScreen().grabWindow(0, 330, 200, 40, 400).toImage()
    return AMBER in bytes(strip.constBits())


def time_until_amber(home, *command):
    env = child_environment(XDG_DATA_HOME=str(home), XDG_CONFIG_HOME=str(home), PYTHONDONTWRITEBYTECODE=None)
    wait_until(lambda: not is_amber_showing())
    began = time.perf_counter()
    with running(command, env=env) as process:
        while not is_amber_showing():
            assert process.poll() is None
            time.sleep(0.005)
        return (time.perf_counter() - began) * 1000


def measure(folder, runs):
    if not PROGRAM.exists():
        print("The frozen app is not measured: run python3 packaging/dev.py build first.")
        return
    with closing(save_new_in(folder, demo_campaign(), "Frozen")) as campaign:
        path = campaign.path
    floor = sys.executable, "-m", "tests.benchmarks.startup_child", "amber_floor", path
    rounds = [(time_until_amber(folder, PROGRAM, path), time_until_amber(folder, *floor)) for _ in range(runs + 1)][1:]
    print_row("The frozen app's start, median", *map(median, zip(*rounds, strict=True)), "ms", "target 1.30×")
    print_row("The fastest of them", *map(min, zip(*rounds, strict=True)), "ms")
