"""Kills a writing process at random moments. `KILLS=500` in the environment makes a longer trial of it."""

import json
import os
import subprocess
import time
from contextlib import closing
from random import Random

from gritkeeper.campaign.files.open import open_campaign
from gritkeeper.scenario.reader import read_scenario
from gritkeeper.scenario.runner import play_step, staged
from tests.table import GRITKEEPER, environment, faults_of

KILLS, KILLS_A_FILE, STEPS = int(os.environ.get("KILLS", 20)), 10, 400


def scenario(dice):
    names = [f"Beast {number}" for number in range(30)]
    stats = {"hits": 9999, "grit": 4, "dr": [{"value": 60}]}
    steps = [
        dice.choice(
            [
                {
                    "do": "damage",
                    "target": dice.sample(names, dice.choice([1, 1, 30])),
                    "damage": str(dice.randint(1, 90)),
                },
                {"do": "condition", "target": dice.choice(names), "name": "Burning"},
                {"do": "next_turn"},
            ]
        )
        for _ in range(STEPS)
    ]
    for at in range(5, STEPS, 7):
        steps[at : at + 2] = {"do": "undo"}, {"do": dice.choice(["undo", "redo"])}
    return {"combatants": [{"name": name, "ruleset": "grit", "stats": stats} for name in names], "steps": steps}


def test_a_killed_writer_leaves_a_sound_file_with_every_acknowledged_step(tmp_path):
    dice, file = Random(7), tmp_path / "fight.json"
    file.write_text(json.dumps(scenario(dice)))
    with closing(staged(read := read_scenario(file))) as model:
        encounter = model.encounter
        after = [(0, encounter.fight)]
        after += [play_step(encounter, step) and (encounter.done, encounter.fight) for step in read.steps]
    interrupted = journals = 0
    for kill in range(KILLS):
        path = tmp_path / f"{kill // KILLS_A_FILE}.gritkeeper"
        command = [*GRITKEEPER, "resolve", file, "--campaign", path]
        with subprocess.Popen(command, env=environment(), stdout=subprocess.PIPE) as writer:
            printed = b""
            # Reading keeps the pipe from filling, which would have it killed while it waits.
            until = None
            while (until is None or time.monotonic() < until) and (more := writer.stdout.read1()):
                printed += more
                until = until or time.monotonic() + dice.uniform(0, 0.25)
            time.sleep(dice.uniform(0, 0.015))
            writer.kill()
            printed += writer.stdout.read()
        acknowledged = (b"\n" + printed).count(b"\nStep ")
        interrupted += 0 < acknowledged < len(read.steps)
        journals += path.with_name(f"{path.name}-journal").exists()
        assert faults_of(path) == []
        with closing(open_campaign(path)) as campaign:
            found = campaign.encounter.done, campaign.encounter.fight
            assert len(campaign.outlines()) == kill % KILLS_A_FILE + 1
        # One more may have been saved, and not yet printed.
        assert [each for each in after[acknowledged : acknowledged + 2] if same(each, found)]
    print(f"{KILLS} kills: {interrupted} in mid-fight, {journals} in mid-transaction")
    assert interrupted > KILLS // 2


def same(expected, found):
    (done, fight), (found_done, found_fight) = expected, found
    return (done, fight.turn, fight.pools, fight.conditions) == (
        found_done,
        found_fight.turn,
        found_fight.pools,
        found_fight.conditions,
    )
