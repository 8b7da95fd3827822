"""Runs a private X display with a window manager, for the tests that drive the app as a separate process."""

import os
import subprocess
import time
from contextlib import contextmanager


@contextmanager
def running(command, **options):
    """Run a command in the background, and end it when the block is left."""
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def wait_until(condition, seconds=60):
    """Wait until `condition` returns something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)
    return result


@contextmanager
def x_display():
    """Start the display, and yield its name, such as ":1"."""
    quiet = {"stderr": subprocess.DEVNULL}
    server = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-noreset"]
    with running(server, stdout=subprocess.PIPE, text=True, **quiet) as xvfb:
        display = f":{int(xvfb.stdout.readline())}"
        options = {"env": {**os.environ, "DISPLAY": display}, "stdout": subprocess.DEVNULL, **quiet}
        with running(["openbox"], **options):
            wait_until(lambda: subprocess.run(["xdotool", "get_num_desktops"], **options).returncode == 0)
            yield display
