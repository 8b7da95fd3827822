"""The frozen app's start and the floor's, seen from outside: from the command to amber on the screen."""

import sys
import time
from contextlib import closing
from statistics import median

from PySide6.QtGui import QColor, QGuiApplication

from gritkeeper.campaign.files.open import save_new_in
from gritkeeper.scenario.demo import demo_campaign
from gritkeeper.ui.widgets.colours import HEX
from tests.benchmarks.measuring import show
from tests.display import running, until
from tests.table import ROOT, child_environment

PROGRAM = ROOT / "build" / "gritkeeper" / "gritkeeper"
AMBER = QColor(HEX["guard_fill"][0]).rgb().to_bytes(4, sys.byteorder)[:3]


def is_amber():
    """Somewhere down a strip that crosses the Queen's pips."""
    strip = QGuiApplication.primaryScreen().grabWindow(0, 330, 200, 40, 400).toImage()
    return AMBER in bytes(strip.constBits())


def one_start(home, *command):
    env = child_environment(XDG_DATA_HOME=str(home), XDG_CONFIG_HOME=str(home), PYTHONDONTWRITEBYTECODE=None)
    until(lambda: not is_amber())
    began = time.perf_counter()
    with running(command, env=env) as process:
        while not is_amber():
            assert process.poll() is None
            time.sleep(0.005)
        return (time.perf_counter() - began) * 1000


def measure(folder, runs):
    if not PROGRAM.exists():
        print("The frozen app is not measured: run python3 packaging/dev.py build first.")
        return
    with closing(save_new_in(folder, demo_campaign(), "Frozen")) as campaign:
        path = campaign.path
    floor = sys.executable, "-m", "tests.benchmarks.started", "amber", path
    rounds = [(one_start(folder, PROGRAM, path), one_start(folder, *floor)) for _ in range(runs + 1)][1:]
    show("The frozen app's start, median", *map(median, zip(*rounds, strict=True)), "ms", "target 1.30×")
    show("The fastest of them", *map(min, zip(*rounds, strict=True)), "ms")
