"""`gritkeeper resolve`."""

import json
import sys
from contextlib import closing
from pathlib import Path

from gritkeeper.scenario.playing import differences, play_step, staged
from gritkeeper.scenario.reading import ScenarioError, read_scenario


def resolve(path: Path, as_json: bool) -> int:
    try:
        scenario = read_scenario(path)
    except ScenarioError as error:
        print(" ".join(f"{path}: {error}".splitlines()), file=sys.stderr)
        return 2
    entries, status = [], 0
    with closing(staged(scenario)) as campaign:
        for number, step in enumerate(scenario.steps, 1):
            entry = play_step(campaign.encounter, step)
            if as_json:
                entries.append(json.dumps(entry, ensure_ascii=False))
            else:
                print(f"Step {number}, {step.do} (round {entry['round']})", *entry["receipt"], sep="\n  ")
            for difference in differences(step.expect, entry):
                print(f"{path}: step {number}: {difference}", file=sys.stderr)
                status = 1
    if as_json:
        print("[" + ",\n ".join(entries) + "]")
    return status
