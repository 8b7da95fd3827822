"""A private X display with a window manager."""

import os
import subprocess
import time
from contextlib import contextmanager


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def until(found, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := found()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


@contextmanager
def x_display():
    quiet = {"stderr": subprocess.DEVNULL}
    server = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-noreset"]
    with running(server, stdout=subprocess.PIPE, text=True, **quiet) as xvfb:
        display = f":{int(xvfb.stdout.readline())}"
        options = {"env": {**os.environ, "DISPLAY": display}, "stdout": subprocess.DEVNULL, **quiet}
        with running(["openbox"], **options):
            until(lambda: subprocess.run(["xdotool", "get_num_desktops"], **options).returncode == 0)
            yield display
