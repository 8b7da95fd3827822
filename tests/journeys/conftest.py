"""These tests run the real app in a process of its own, and work it with a real X pointer and keyboard."""

import json
import subprocess
import sys
from contextlib import contextmanager
from itertools import cycle
from types import SimpleNamespace

import pytest

from tests.display import running, wait_until, x_display
from tests.table import child_environment


class AppProcess:
    """Sends input with xdotool, and reads the window's state from the file that `reporting_app.py` writes."""

    def __init__(self, state_file, env):
        self._state_file, self.env = state_file, env

    @contextmanager
    def started(self, *arguments):
        """Run the app until the block ends, and then kill it. Fail if it printed a traceback."""
        self._state_file.unlink(missing_ok=True)
        command = [sys.executable, "-m", "tests.journeys.reporting_app", self._state_file, *arguments]
        with running(command, env=self.env, stderr=subprocess.PIPE) as process:
            wait_until(lambda: self._state_file.exists() or process.poll() is not None)
            assert process.poll() is None, process.stderr.read().decode()
            self.wait_for(lambda state: state.is_active)
            yield
            process.kill()
            assert b"Traceback" not in process.stderr.read()

    def state(self):
        """Return the latest report. `reporting_app.window_state` lists its attributes."""
        return SimpleNamespace(**json.loads(self._state_file.read_text()))

    def wait_for(self, condition):
        """Wait for a state that meets the condition, and return it."""

        def matching_state():
            state = self.state()
            return state if condition(state) else None

        try:
            return wait_until(matching_state)
        except AssertionError as error:
            error.add_note(f"The last state was {self.state()}")
            raise

    def xdotool(self, commands):
        subprocess.run(["xdotool", *commands.split()], env=self.env, check=True)

    def press(self, *keys):
        """Press keys by their X names, such as "ctrl+z" and "Return"."""
        self.xdotool(f"key {' '.join(keys)}")

    def type(self, text):
        """Type the text, in which ⏎ stands for Enter."""
        for index, part in enumerate(text.split("⏎")):
            if index:
                self.press("Return")
            if part:
                subprocess.run(["xdotool", "type", "--", part], env=self.env, check=True)

    def drag(self, source, target, pixels_above=0):
        """Drag a chip or a row to a row, and keep the button down."""
        positions = self.state().positions
        (x, y), (target_x, target_y) = positions[source], positions[target]
        offsets = cycle((15, 30))

        def move_and_see_if_dragging():
            self.xdotool(f"mousemove {x + next(offsets)} {y}")
            return self.state().is_dragging

        self.xdotool(f"mousemove {x} {y} mousedown 1")
        wait_until(move_and_see_if_dragging)
        target_y -= pixels_above
        halfway = f"{(x + target_x) // 2} {(y + target_y) // 2}"
        self.xdotool(f"mousemove {halfway} sleep 0.05 mousemove {target_x} {target_y} sleep 0.05")

    def drop(self):
        self.xdotool("mouseup 1")


@pytest.fixture
def app(tmp_path):
    if sys.platform != "linux":
        pytest.skip("needs Xvfb and xdotool")
    with x_display() as display:
        yield AppProcess(tmp_path / "state.json", child_environment(DISPLAY=display, QT_QPA_PLATFORM="xcb"))
