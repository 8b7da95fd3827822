"""The real app in its own process, worked by a real X pointer and keyboard."""

import json
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.display import running, until, x_display
from tests.table import child_environment


class App:
    def __init__(self, report, env):
        self.report, self.env = report, env

    @contextmanager
    def started(self, *arguments):
        self.report.unlink(missing_ok=True)
        command = [sys.executable, "-m", "tests.journeys.watched", self.report, *arguments]
        with running(command, env=self.env, stderr=subprocess.PIPE) as process:
            until(self.report.exists)
            self.shows(lambda seen: seen["focused"])
            yield
            process.kill()
            assert b"Traceback" not in process.stderr.read()

    def shows(self, holds):
        return until(lambda: holds(seen := json.loads(self.report.read_text())) and seen)

    def xdotool(self, line):
        subprocess.run(["xdotool", *line.split()], env=self.env, check=True)

    def type(self, text):
        subprocess.run(["xdotool", "type", "--", text], env=self.env, check=True)

    def carry(self, start, end, lift=0):
        places = self.shows(bool)["places"]
        (x0, y0), (x1, y1) = places[start], places[end]
        steps = (
            f"mousemove {x0 + (x1 - x0) * n // 8} {y0 + (y1 - lift - y0) * n // 8} sleep 0.05" for n in range(1, 9)
        )
        self.xdotool(f"mousemove {x0} {y0} sleep 0.1 mousedown 1 sleep 0.1 {' '.join(steps)}")


@pytest.fixture
def app(tmp_path):
    if sys.platform != "linux":
        pytest.skip("needs Xvfb and xdotool")
    with x_display() as display:
        yield App(tmp_path / "seen.json", child_environment(DISPLAY=display, QT_QPA_PLATFORM="xcb"))
