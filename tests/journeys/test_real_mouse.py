"""The real app in its own process, worked by a real X pointer and keyboard."""

import json
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.display import running, until, x_display
from tests.table import environment

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Xvfb and xdotool")

WHOLE = ["Grit 0 of 10", "DR 5 of 5", "HITS 6 of 6"]
HIT = ["Grit 10 of 10, broken", "DR 4 of 5", "HITS 1 of 6"]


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

    def carry(self, start, end, lift=0):
        places = self.shows(bool)["places"]
        (x0, y0), (x1, y1) = places[start], places[end]
        steps = (
            f"mousemove {x0 + (x1 - x0) * n // 8} {y0 + (y1 - lift - y0) * n // 8} sleep 0.05" for n in range(1, 9)
        )
        self.xdotool(f"mousemove {x0} {y0} sleep 0.1 mousedown 1 sleep 0.1 {' '.join(steps)}")


@pytest.fixture
def app(table, tmp_path):
    table.add("Warden", grit=10, dr=5, hits=6)
    table.add("Bystander", "Straggler")
    table.begin()
    table.campaign.close()
    with x_display() as display:
        yield App(tmp_path / "seen.json", environment(DISPLAY=display, QT_QPA_PLATFORM="xcb"))


def test_drag_20_onto_the_warden_then_kill_restart_and_undo(app, table):
    with app.started(table.campaign.path):
        app.xdotool("type 20")
        app.shows(lambda seen: seen["chip"] == "20")
        app.carry("chip", "Warden")
        seen = app.shows(lambda seen: seen["receipt"].startswith("20 → Warden"))
        assert seen["rows"]["Warden"] == WHOLE
        app.xdotool("mouseup 1")
        app.shows(lambda seen: seen["rows"]["Warden"] == HIT)
    with app.started():
        seen = app.shows(bool)
        assert (seen["rows"]["Warden"], seen["undo"]) == (HIT, "Undo 20 to Warden")
        app.xdotool("key ctrl+z")
        app.shows(lambda seen: seen["rows"]["Warden"] == WHOLE)


def test_escape_abandons_a_drag_and_a_row_drags_to_a_new_place(app, table):
    with app.started(table.campaign.path):
        app.xdotool("type 20")
        app.shows(lambda seen: seen["chip"] == "20")
        app.carry("chip", "Bystander")
        app.shows(lambda seen: seen["receipt"].startswith("20 → Bystander"))
        app.xdotool("key Escape sleep 0.2 mouseup 1")
        assert app.shows(lambda seen: not seen["receipt"])["undo"] == "Undo begin the fight"
        app.carry("Straggler", "Warden", lift=12)
        app.xdotool("mouseup 1")
        seen = app.shows(lambda seen: seen["order"] == ["Straggler", "Warden", "Bystander"])
        assert seen["rows"]["Bystander"][-1] == "HITS 10 of 10"
