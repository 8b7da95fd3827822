import sqlite3
import subprocess
import sys
from contextlib import closing, nullcontext
from random import Random
from threading import Semaphore

import pytest

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.corrections.replay import Correction, Replay
from gritkeeper.campaign.files.integrity import find_damage
from gritkeeper.campaign.files.open import open_campaign, save_as
from gritkeeper.campaign.long_work import Cancelled
from gritkeeper.domain.commands.conditions import ApplyCondition
from gritkeeper.domain.commands.log_only import WriteLogNote
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.ruleset.conditions import Duration
from tests.storage.growth import beasts, bytes_added, counting_down, hit_on, long_fight
from tests.table import Table, child_environment, integrity_faults_of, query_sql, run_sql

ENTRIES = 180


def correct(encounter, *correction):
    encounter.correct(Replay(encounter, Correction(*correction)).run())


def state_of(encounter):
    erosion = {who: encounter.erosion.of(who) for who in encounter.fight.profiles}
    return encounter.fight, encounter.log.entries(1), erosion


def save_long_fight(path, targets):
    with closing(beasts(10).campaign) as campaign:
        for command in long_fight(ENTRIES, targets):
            campaign.encounter.execute(command)
        save_as(path, campaign)
    return path.read_bytes()


@pytest.fixture(scope="module")
def long_fights(tmp_path_factory):
    return {targets: save_long_fight(tmp_path_factory.mktemp("long") / "fight", targets) for targets in (1, 10)}


@pytest.fixture
def long(request, long_fights, tmp_path):
    """A fight whose hits go round ten beasts, or as many as the parameter says."""
    path = tmp_path / "long.gritkeeper"
    path.write_bytes(long_fights[getattr(request, "param", 10)])
    table = Table(open_campaign(path, tmp_path))
    yield table
    table.campaign.close()


def test_a_correction_that_changes_one_entry_stores_that_and_its_summary(long):
    correct(long.encounter, 1, hit_on(1, damage_type="cold"))
    correct(long.encounter, 1, WriteLogNote(text="Forgotten"), True)
    correct(long.encounter, 2, None)
    rows = query_sql(long.campaign.path, f"SELECT label FROM entry WHERE number > {ENTRIES}")
    assert [label.split()[0] for (label,) in rows] == ["10010", "correct", "the", "insert", "delete"]


@pytest.mark.parametrize(("long", "most"), [(10, 5_000), (1, 30_000)], indirect=["long"])
def test_each_of_ten_corrections_stores_a_fraction_of_the_entries_that_it_changes(long, most):
    size = bytes_added(long.campaign, lambda number: correct(long.encounter, 1, hit_on(1, 10_011 + number)), 10)
    assert size / 10 < most
    assert long.encounter.log.entry(1).command == hit_on(1, 10_020)
    assert integrity_faults_of(long.campaign.path) == []


def test_correcting_one_of_many_conditions_does_not_store_their_counting_down_again():
    table, next_turn = counting_down()
    with closing(table.campaign):
        bytes_added(table.campaign, next_turn, 50)
        shorter = ApplyCondition(targets=(1,), name="Hex 0", duration=Duration(turns=500))
        assert bytes_added(table.campaign, lambda _: correct(table.encounter, 1, shorter)) / 100 < 500
        assert (table.fight.conditions[1].conditions[0].turns_left, find_damage(table.campaign.file)) == (450, [])


@pytest.mark.parametrize("seed", range(3))
def test_random_corrections_of_corrections_are_undone_and_redone_exactly(seed):
    """The log is compared with a plain list of commands, and the fight with those commands played from the start."""
    random, table = Random(seed), beasts(3)
    encounter, first_fight = table.encounter, table.fight
    timeline, position = [([], state_of(encounter))], 0

    def any_command():
        who = random.randint(1, 3)
        hex_ = ApplyCondition(targets=(who,), name=f"Hex {random.randrange(9)}")
        return random.choice([hit_on(who, random.randint(9_990, 10_020)), hex_])

    for _ in range(60):
        commands, numbers = list(timeline[position][0]), list(timeline[position][1][1])
        move = random.choice(["play", "play", "change", "insert", "insert", "delete", "undo", "undo", "redo"])
        if move in ("undo", "redo"):
            for _ in range(min(random.randint(1, 4), position if move == "undo" else len(timeline) - 1 - position)):
                getattr(encounter, move)()
                position += -1 if move == "undo" else 1
                assert state_of(encounter) == timeline[position][1]
            continue
        if move == "play" or not commands:
            commands += [any_command()]
            encounter.execute(commands[-1])
        else:
            index, new = random.randrange(len(commands)), [] if move == "delete" else [any_command()]
            commands[index + (move == "insert") : index + 1] = new
            correct(encounter, numbers[index], new[0] if new else None, move == "insert")
        position += 1
        timeline[position:] = [(commands, state_of(encounter))]
        tx = FightTransaction(first_fight, encounter.rulesets)
        for command in commands:
            command.apply(tx)
        fight, entries, _ = timeline[position][1]
        assert (fight, [entry.command for entry in entries.values()]) == (tx.fight, commands)
        assert state_of(Campaign(table.campaign.file).encounter) == timeline[position][1]
    assert find_damage(table.campaign.file) == []
    table.campaign.close()


def dump(path):
    with closing(sqlite3.connect(path)) as database:
        return list(database.iterdump())


def test_a_cancelled_save_undo_or_redo_changes_nothing_and_can_be_tried_again(long, tmp_path, monkeypatch):
    encounter, cancelling, polls = long.encounter, [False], Semaphore(0)

    def show_progress(fraction):
        is_cancelled = cancelling[0]
        if is_cancelled:
            polls.release()
        return is_cancelled

    def cancel_once_written(*_):
        cancelling[0] = True
        while polls.acquire(blocking=False):
            pass
        assert all(polls.acquire(timeout=20) for _ in range(2))  # by the second, the first has been acted on

    long.campaign.long_work.show = lambda text: nullcontext(show_progress)
    replay = Replay(encounter, Correction(1, hit_on(2), True)).run()
    for step in (lambda: encounter.correct(replay), encounter.undo, encounter.redo):
        before, rows = state_of(encounter), dump(long.campaign.path)
        with monkeypatch.context() as patch:
            patch.setattr("gritkeeper.storage.campaign_file._update_encounter", cancel_once_written)
            with pytest.raises(Cancelled):
                step()
        cancelling[0] = False
        assert (state_of(encounter), dump(long.campaign.path)) == (before, rows)
        step()
        assert state_of(encounter) != before
    long.campaign.save_copy(tmp_path / "mirror")
    assert dump(tmp_path / "mirror") == dump(long.campaign.path)
    assert integrity_faults_of(long.campaign.path) == []


KILLED_IN_A_CORRECTION = """
import os, sys
from pathlib import Path
from gritkeeper.campaign.corrections.replay import Correction, Replay
from gritkeeper.campaign.files.open import open_campaign
from gritkeeper.storage import campaign_file

def spill_and_die(db, *_):
    db.exec_driver_sql("INSERT INTO portrait VALUES ('', zeroblob(9000000))")
    os._exit(0)

encounter = open_campaign(Path(sys.argv[1])).encounter
campaign_file._update_encounter = spill_and_die
encounter.correct(Replay(encounter, Correction(1, encounter.log.entry(1).command, True)).run())
"""


def test_a_correction_that_is_killed_as_it_is_saved_leaves_the_log_as_it_was(long_fights, tmp_path):
    path = tmp_path / "killed.gritkeeper"
    path.write_bytes(long_fights[10])
    rows = dump(path)
    subprocess.run([sys.executable, "-c", KILLED_IN_A_CORRECTION, path], env=child_environment(), check=True)
    assert path.read_bytes() != long_fights[10]
    assert (integrity_faults_of(path), dump(path)) == ([], rows)


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        (f"UPDATE entry SET lines = '[[]]' WHERE number = {ENTRIES + 1}", f"Entry {ENTRIES + 1} of the log"),
        (f"UPDATE entry SET base = 0 WHERE number = {ENTRIES + 1}", f"Entry {ENTRIES + 1} of the log"),
        ("UPDATE entry SET place = 3 WHERE number = 2", "out of its place"),
        ("UPDATE entry SET place = 9999 WHERE number = 2", "out of its place"),
    ],
)
def test_check_finds_a_damaged_correction_and_the_rest_of_the_log_is_shown(long, damage, fault):
    correct(long.encounter, 1, hit_on(1, 10_011))
    run_sql(long.campaign.path, damage)
    long.reopen()
    assert len(list(long.encounter.log.lines())) >= ENTRIES - 1
    assert any(fault in each for each in integrity_faults_of(long.campaign.path))
