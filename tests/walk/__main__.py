"""Runs each walk in a child process with a temporary home, so that even a native crash is reported with its steps."""

import argparse
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from os.path import abspath
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from gritkeeper.campaign.games.shipped import CAMPAIGN_GAMES
from gritkeeper.rulesets import built_in_rulesets
from tests.table import child_environment

GAMES = (*built_in_rulesets(), *CAMPAIGN_GAMES)
_FOLDER_VARIABLES = (
    *("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"),
    *("USERPROFILE", "WIN_PD_OVERRIDE_LOCAL_APPDATA", "TMPDIR", "TEMP", "TMP"),
)


class WalkResult(NamedTuple):
    passed: bool
    report: str


def run_walk(game, options):
    command_line = f"--game {game} --steps {options.steps} --seed {options.seed}"
    if options.campaign:
        command_line += f" --campaign {options.campaign}"
    arguments = game, options.steps, options.seed, options.campaign
    with TemporaryDirectory(prefix="walk") as folder:
        home = Path(folder)
        # With a print server that does not exist, no real printer can be listed.
        variables = dict.fromkeys(_FOLDER_VARIABLES, folder) | {
            "CUPS_SERVER": str(home / "none"),
            "QT_QPA_PLATFORM": "offscreen",
        }
        # This uses -c because with -m each of the app's worker processes would import the walker, and Qt with it.
        command = [sys.executable, "-c", f"from tests.walk.walker import walk; walk{arguments!r}"]
        result = subprocess.run(
            command, env=child_environment(**variables), cwd=home, capture_output=True, errors="replace"
        )
        error_log = "".join(path.read_text("utf-8", "replace") for path in home.rglob("errors.log*"))
        steps_taken = "".join(path.read_text("utf-8") for path in home.glob("steps.txt")).splitlines()
    if result.returncode == 0 and not error_log:
        return WalkResult(True, f"{result.stderr}{result.stdout}PASSED: {command_line}\n")
    lines = [
        result.stderr,
        f"The error log:\n{error_log or '(empty)'}",
        "The last steps:",
        *steps_taken[-options.last :],
    ]
    lines.append(f"{result.stdout}FAILED, with exit status {result.returncode}: {command_line}\n")
    return WalkResult(False, "\n".join(lines))


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.walk", description="A random walk over the real window.")
    parser.add_argument("--game", choices=GAMES, action="append", help="may be repeated; the default is every game")
    parser.add_argument("--steps", type=int, default=1000, help="how many steps to take in each game")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--campaign", type=abspath, help="a campaign to walk a copy of, in place of a new one")
    parser.add_argument("--jobs", type=int, default=len(GAMES), help="how many games are walked at once")
    parser.add_argument("--last", type=int, default=30, help="how many of the last steps a failure prints")
    options = parser.parse_args()
    with ThreadPoolExecutor(options.jobs) as pool:
        games = options.game or GAMES
        walks = [pool.submit(run_walk, game, options) for game in games]
        for walk in as_completed(walks):
            print(walk.result().report, flush=True)
    return 0 if all(walk.result().passed for walk in walks) else 1


if __name__ == "__main__":
    sys.exit(main())
