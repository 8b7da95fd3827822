"""A short run of `python -m tests.walk` in each built-in game, and in one that is data."""

import re
import subprocess
import sys

import pytest

from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.ui.actions.menu_action import SCREENS
from tests.table import child_environment


def names_counted(report, title):
    """Return the names in a line of the report, such as "By move: click 80, key 41"."""
    return set(re.findall(r"[a-z]+", re.search(f"{title}: (.*)", report)[1]))


@pytest.mark.parametrize("game", [*built_in_rulesets(), "5e"])
def test_a_short_random_walk_over_every_screen_logs_no_error(game):
    command = [sys.executable, "-m", "tests.walk", "--game", game, "--steps", "250", "--seed", "1"]
    result = subprocess.run(
        command, env=child_environment(), capture_output=True, text=True, errors="replace", timeout=900
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert names_counted(result.stdout, "By screen") == set(SCREENS)
    assert {"key", "click", "drag"} <= names_counted(result.stdout, "By move")
