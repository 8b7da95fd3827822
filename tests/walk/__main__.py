"""Runs a walk in a child process with a temporary home, so that even a native crash is reported with its steps."""

import argparse
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from gritkeeper.rulesets import RULESETS
from tests.table import environment

_FOLDERS = (
    *("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"),
    *("USERPROFILE", "WIN_PD_OVERRIDE_LOCAL_APPDATA", "TMPDIR", "TEMP", "TMP"),
)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.walk", description="A random walk over the real window.")
    parser.add_argument("--game", choices=list(RULESETS), default="grit")
    parser.add_argument("--steps", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--last", type=int, default=30, help="how many of the last steps a failure prints")
    options = parser.parse_args()
    name = f"--game {options.game} --steps {options.steps} --seed {options.seed}"
    with TemporaryDirectory(prefix="walk") as folder:
        home = Path(folder)
        # With a print server that does not exist, no real printer can be listed.
        changed = dict.fromkeys(_FOLDERS, folder) | {"CUPS_SERVER": str(home / "none"), "QT_QPA_PLATFORM": "offscreen"}
        # With -m, each worker process would import the walker, and so Qt.
        code = f"from tests.walk.walker import walk; walk({options.game!r}, {options.steps}, {options.seed})"
        command = [sys.executable, "-c", code]
        status = subprocess.run(command, env=environment(**changed), cwd=home).returncode
        logged = "".join(path.read_text("utf-8", "replace") for path in home.rglob("errors.log*"))
        if status == 0 and not logged:
            print(f"PASSED: {name}")
            return 0
        steps = "".join(path.read_text("utf-8") for path in home.glob("steps.txt")).splitlines()
        print(f"The error log:\n{logged or '(empty)'}\nThe last steps:", *steps[-options.last :], sep="\n")
        print(f"FAILED, with exit status {status}: {name}")
        return 1


if __name__ == "__main__":
    sys.exit(main())
