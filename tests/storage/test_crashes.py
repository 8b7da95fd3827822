"""Kills a writing process at random moments. `KILLS=500` in the environment makes a longer trial of it."""

import json
import multiprocessing
import os
import sys
import time
from contextlib import closing
from random import Random

from gritkeeper.campaign.files.open import open_campaign
from gritkeeper.cli.main import main
from gritkeeper.scenario.reader import read_scenario
from gritkeeper.scenario.runner import play_step, set_up_in_memory
from tests.table import child_environment, integrity_faults_of

KILLS = int(os.environ.get("KILLS", 20))
KILLS_PER_FILE = 10
STEPS = 400


def random_scenario(random):
    names = [f"Beast {number}" for number in range(30)]
    stats = {"hits": 9999, "grit": 4, "dr": [{"value": 60}]}
    steps = []
    for _ in range(STEPS):
        targets = random.sample(names, random.choice([1, 1, 30]))
        damage = {"do": "damage", "target": targets, "damage": str(random.randint(1, 90))}
        condition = {"do": "condition", "target": random.choice(names), "name": "Burning"}
        steps.append(random.choice([damage, condition, {"do": "next_turn"}]))
    for index in range(5, STEPS, 7):
        steps[index : index + 2] = {"do": "undo"}, {"do": random.choice(["undo", "redo"])}
    return {"combatants": [{"name": name, "ruleset": "grit", "stats": stats} for name in names], "steps": steps}


def state_of(encounter):
    return encounter.done, encounter.fight.turn, encounter.fight.pools, encounter.fight.conditions


def run_resolve(scenario_path, campaign_path, output_path):
    with output_path.open("w", encoding="utf-8") as sys.stdout:
        main(["resolve", str(scenario_path), "--campaign", str(campaign_path)])


def process_context():
    """Where the system allows it, fork each writer from a server that has done the slow imports."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    return context


def kill_a_writer(scenario_path, campaign_path, output_path, delay):
    """Kill `gritkeeper resolve` that many seconds after its first step. Return how many steps it had printed."""
    output_path.write_bytes(b"")
    writer = process_context().Process(target=run_resolve, args=(scenario_path, campaign_path, output_path))
    writer.start()
    while writer.is_alive() and not output_path.stat().st_size:
        time.sleep(0.005)
    time.sleep(delay)
    writer.kill()
    writer.join()
    return (b"\n" + output_path.read_bytes()).count(b"\nStep ")


def test_a_killed_writer_leaves_an_undamaged_file_with_every_step_that_it_printed(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", child_environment()["PYTHONPATH"])  # for the fork server
    random, scenario_path = Random(7), tmp_path / "fight.json"
    scenario_path.write_text(json.dumps(random_scenario(random)))
    scenario = read_scenario(scenario_path)
    results, left_journals = [], 0
    for kill in range(KILLS):
        path = tmp_path / f"{kill // KILLS_PER_FILE}.gritkeeper"
        printed = kill_a_writer(scenario_path, path, tmp_path / "output", delay=random.uniform(0, 0.265))
        left_journals += path.with_name(f"{path.name}-journal").exists()
        assert integrity_faults_of(path) == []
        with closing(open_campaign(path)) as campaign:
            results.append((printed, state_of(campaign.encounter)))
            assert len(campaign.encounter_summaries()) == kill % KILLS_PER_FILE + 1
    with closing(set_up_in_memory(scenario)) as model:
        state_after = [state_of(model.encounter)]
        for step in scenario.steps[: max(printed for printed, _ in results) + 1]:
            play_step(model.encounter, step)
            state_after.append(state_of(model.encounter))
    for printed, state in results:
        assert state in state_after[printed : printed + 2]  # one more step may have been saved, and not yet printed
    interrupted = sum(0 < printed < len(scenario.steps) for printed, _ in results)
    print(f"{KILLS} kills: {interrupted} in mid-fight, {left_journals} in mid-transaction")
    assert interrupted > KILLS // 2
