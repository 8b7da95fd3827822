"""`gritkeeper resolve` plays a scenario, prints the result of each step, and checks what the scenario expects."""

import json
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.domain.values import Refusal
from gritkeeper.scenario.reader import Scenario, ScenarioError, read_scenario
from gritkeeper.scenario.runner import play_step, set_up_in_file, set_up_in_memory, unmet_expectations
from gritkeeper.storage.errors import StorageError


def resolve(path: Path, as_json: bool, campaign_path: Path | None) -> int:
    try:
        scenario = read_scenario(path)
        encounter = (
            set_up_in_file(campaign_path, scenario, partial(print, file=sys.stderr))
            if campaign_path
            else set_up_in_memory(scenario).encounter
        )
        with closing(encounter.campaign):
            return _play(path, scenario, encounter, as_json)
    except Refusal as refusal:  # a game's formula may refuse the first turn
        print(f"{path}: the first turn cannot start. {refusal}", file=sys.stderr)
    except ScenarioError as error:
        print(" ".join(f"{path}: {error}".splitlines()), file=sys.stderr)
    except StorageError as error:
        print(error, file=sys.stderr)
    return 2


def _play(path: Path, scenario: Scenario, encounter: Encounter, as_json: bool) -> int:
    """Print each step as soon as it is saved, and never before. Return the exit status."""
    status = 0
    print("[" if as_json else "", end="")
    try:
        for number, step in enumerate(scenario.steps, 1):
            result = play_step(encounter, step)
            if as_json:
                print((",\n " if number > 1 else "") + json.dumps(result, ensure_ascii=False), end="", flush=True)
            else:
                title = f"Step {number}, {step.verb} (round {result['round']})"
                print(title, *result["receipt"], sep="\n  ", flush=True)
            for difference in unmet_expectations(step.expect, result):
                print(f"{path}: step {number}: {difference}", file=sys.stderr)
                status = 1
    finally:
        print("]\n" if as_json else "", end="")
    return status
