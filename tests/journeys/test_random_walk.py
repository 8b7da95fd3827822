import re
import subprocess
import sys

import pytest

from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.ui.actions.menu_action import SCREENS
from tests.table import child_environment


@pytest.mark.parametrize("game", list(built_in_rulesets()))
def test_a_short_random_walk_over_every_screen_logs_no_error(game):
    command = [sys.executable, "-m", "tests.walk", "--game", game, "--steps", "250", "--seed", "1"]
    done = subprocess.run(
        command, env=child_environment(), capture_output=True, text=True, errors="replace", timeout=900
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert set(re.findall(r"[a-z]+", re.search("By screen: (.*)", done.stdout)[1])) == set(SCREENS)
    assert {"key", "click", "drag"} <= set(re.findall(r"[a-z]+", re.search("By move: (.*)", done.stdout)[1]))
