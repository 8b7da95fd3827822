"""The start pays only for the games that the campaign plays, and never for the editor."""

import subprocess
import sys
from contextlib import closing

import pytest

from gritkeeper.campaign.files.open import save_new_in, unsaved_campaign
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from tests.games.data_games import rules_for, ruleset_with_id
from tests.table import child_environment

START = """
import os, sys
from pathlib import Path
from tests.benchmarks.startup_child import start_app
app, table = start_app(Path(sys.argv[1]))
table.grab()
print(*sys.modules, flush=True)
os._exit(0)
"""
FOR_EDITING = {"gritkeeper.ui.game_editor", "tomli_w"}
FOR_PLAYING = {"gritkeeper.definitions", "gritkeeper.rulesets.defined", "evalidate"}


@pytest.mark.parametrize(("game", "stats", "needed"), [("grit", {"hits": 9}, set()), ("5e", {"hp": 9}, FOR_PLAYING)])
def test_the_start_imports_only_what_the_campaigns_game_needs(game, stats, needed, tmp_path):
    profile = ruleset_with_id(game).profile_model.model_validate({"ruleset": game, "name": "Rat", "stats": stats})
    setup, rules = [AddCombatants(profile=profile, newcomers=(Newcomer(who=1),))], rules_for([game], ruleset=game)
    with closing(save_new_in(tmp_path, unsaved_campaign("Start", setup=setup, rules=rules), "Start")) as campaign:
        command = [sys.executable, "-c", START, str(campaign.path)]
    result = subprocess.run(command, env=child_environment(), capture_output=True, text=True, timeout=120, check=True)
    modules = set(result.stdout.split())
    assert "gritkeeper.ui.fight.screen" in modules
    assert modules & (FOR_EDITING | FOR_PLAYING) == needed
