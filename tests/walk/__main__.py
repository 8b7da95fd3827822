"""Runs each walk in a child process with a temporary home, so that even a native crash is reported with its steps."""

import argparse
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from os.path import abspath
from pathlib import Path
from tempfile import TemporaryDirectory

from gritkeeper.rulesets import built_in_rulesets
from tests.table import child_environment

_FOLDERS = (
    *("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"),
    *("USERPROFILE", "WIN_PD_OVERRIDE_LOCAL_APPDATA", "TMPDIR", "TEMP", "TMP"),
)


def run_walk(game, options):
    """Return whether the walk passed, and its report."""
    name = f"--game {game} --steps {options.steps} --seed {options.seed}"
    if options.campaign:
        name += f" --campaign {options.campaign}"
    arguments = game, options.steps, options.seed, options.campaign
    with TemporaryDirectory(prefix="walk") as folder:
        home = Path(folder)
        # With a print server that does not exist, no real printer can be listed.
        changed = dict.fromkeys(_FOLDERS, folder) | {"CUPS_SERVER": str(home / "none"), "QT_QPA_PLATFORM": "offscreen"}
        # With -m, each worker process would import the walker, and so Qt.
        command = [sys.executable, "-c", f"from tests.walk.walker import walk; walk{arguments!r}"]
        done = subprocess.run(
            command, env=child_environment(**changed), cwd=home, capture_output=True, errors="replace"
        )
        logged = "".join(path.read_text("utf-8", "replace") for path in home.rglob("errors.log*"))
        taken = "".join(path.read_text("utf-8") for path in home.glob("steps.txt")).splitlines()
    if done.returncode == 0 and not logged:
        return True, f"{done.stderr}{done.stdout}PASSED: {name}\n"
    lines = [done.stderr, f"The error log:\n{logged or '(empty)'}", "The last steps:", *taken[-options.last :]]
    return False, "\n".join([*lines, f"{done.stdout}FAILED, with exit status {done.returncode}: {name}\n"])


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.walk", description="A random walk over the real window.")
    parser.add_argument(
        "--game", choices=list(built_in_rulesets()), action="append", help="every game, if none is given"
    )
    parser.add_argument("--steps", type=int, default=1000, help="in each game")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--campaign", type=abspath, help="a campaign to walk a copy of, in place of a new one")
    parser.add_argument("--jobs", type=int, default=len(built_in_rulesets()), help="how many games are walked at once")
    parser.add_argument("--last", type=int, default=30, help="how many of the last steps a failure prints")
    options = parser.parse_args()
    with ThreadPoolExecutor(options.jobs) as pool:
        rulesets = options.game or built_in_rulesets()
        walks = [pool.submit(run_walk, game, options) for game in rulesets]
        for walk in as_completed(walks):
            print(walk.result()[1], flush=True)
    return int(not all(walk.result()[0] for walk in walks))


if __name__ == "__main__":
    sys.exit(main())
