"""`gritkeeper resolve`."""

import json
import sys
from contextlib import closing
from pathlib import Path

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.scenario.reader import Scenario, ScenarioError, read_scenario
from gritkeeper.scenario.runner import differences, play_step, staged, staged_in
from gritkeeper.storage.errors import StorageError


def resolve(path: Path, as_json: bool, campaign: Path | None) -> int:
    try:
        scenario = read_scenario(path)
        encounter = staged_in(campaign, scenario) if campaign else staged(scenario).encounter
        with closing(encounter.campaign):
            return _play(path, scenario, encounter, as_json)
    except ScenarioError as error:
        print(" ".join(f"{path}: {error}".splitlines()), file=sys.stderr)
    except StorageError as error:
        print(error, file=sys.stderr)
    return 2


def _play(path: Path, scenario: Scenario, encounter: Encounter, as_json: bool) -> int:
    """A step is printed as soon as it is saved, and never before."""
    status = 0
    print("[" * as_json, end="")
    try:
        for number, step in enumerate(scenario.steps, 1):
            entry = play_step(encounter, step)
            if as_json:
                print(",\n " * (number > 1) + json.dumps(entry, ensure_ascii=False), end="", flush=True)
            else:
                print(
                    "\n  ".join((f"Step {number}, {step.do} (round {entry['round']})", *entry["receipt"])), flush=True
                )
            for difference in differences(step.expect, entry):
                print(f"{path}: step {number}: {difference}", file=sys.stderr)
                status = 1
    finally:
        print("]\n" * as_json, end="")
    return status
