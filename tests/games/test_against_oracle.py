"""The app and the plain interpreter in `oracle.py` must agree on random games. Set GAMES=3000 for a long run."""

import json
import os
from contextlib import closing
from random import Random

import pytest

from gritkeeper.scenario.reader import read_scenario
from gritkeeper.scenario.runner import play_step, set_up_in_memory, unmet_expectations
from tests.games.oracle import Fight
from tests.games.random_games import random_scenario

GAMES, BATCHES = int(os.environ.get("GAMES", "40")), 4


def with_oracles_answers(scenario):
    """Return the scenario with each step's `expect`, or None if the oracle cannot begin its fight."""
    try:
        fight = Fight(scenario)
    except (ZeroDivisionError, TimeoutError):
        return None
    steps = []
    for step in scenario["steps"]:
        try:
            fight, is_refused = fight.after(step), False
        except ZeroDivisionError:
            is_refused = True
        except TimeoutError:
            break
        steps.append(step | {"expect": fight.state() | {"refused": is_refused}})
    return scenario | {"steps": steps}


def first_difference(scenario, path):
    path.write_text(json.dumps(scenario), encoding="utf-8")
    read = read_scenario(path)
    with closing(set_up_in_memory(read)) as campaign:
        for number, step in enumerate(read.steps, 1):
            result = play_step(campaign.encounter, step)
            if unmet := list(unmet_expectations(step.expect, result)):
                return f"step {number}: {unmet}, after {result['receipt']}"
    return None


@pytest.mark.parametrize("batch", range(BATCHES))
def test_random_games_play_as_the_oracle_plays_them(batch, tmp_path):
    scenarios = {seed: with_oracles_answers(random_scenario(Random(seed))) for seed in range(batch, GAMES, BATCHES)}
    played = {seed: scenario for seed, scenario in scenarios.items() if scenario}
    assert len(played) > 0.8 * len(scenarios)
    for seed, scenario in played.items():
        assert first_difference(scenario, tmp_path / f"{seed}.json") is None, f"seed {seed}"
