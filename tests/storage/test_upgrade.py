"""Campaigns that format 1 saved open whole, and their logs stay as they were played."""

import json
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from gritkeeper.campaign.corrections.replay import Correction, Replay
from gritkeeper.campaign.files.backups import Backup
from gritkeeper.campaign.files.catalog import read_summary
from gritkeeper.campaign.files.open import open_campaign
from gritkeeper.campaign.files.restore import read_contents
from gritkeeper.domain.commands.damage import DealDamage
from gritkeeper.domain.values import copy_with
from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.migrations import runner
from gritkeeper.storage.migrations.json_walk import rewrite
from tests.table import child_environment, integrity_faults_of, query_sql, run_sql

HERE = Path(__file__).parent
FORMAT_1 = [HERE / "formats/1.gritkeeper", *sorted(HERE.glob("campaigns/*.gritkeeper"))]
JSON_COLUMNS = {
    "rules_revision": ["data"],
    "statblock": ["data"],
    "record": ["data"],
    "entry": ["command", "lines", "changes", "followed", "handed"],
}


@pytest.fixture(params=FORMAT_1, ids=lambda path: path.stem)
def old_path(request, tmp_path):
    return Path(shutil.copy(request.param, tmp_path / "old.gritkeeper"))


@pytest.fixture
def campaign(old_path, tmp_path):
    with closing(open_campaign(old_path, tmp_path)) as campaign:
        yield campaign


def encounters(campaign):
    for id_ in reversed(campaign.encounter_summaries()):
        campaign.encounter.switch_to(id_)
        yield campaign.encounter


def test_the_upgrade_changes_no_log_record_or_statblock(old_path, tmp_path):
    unchanged_queries = (
        "SELECT encounter, number, label, command, lines, changes, handover, followed FROM entry",
        "SELECT * FROM record",
        "SELECT DISTINCT key, name FROM statblock",
        "SELECT * FROM portrait",
    )
    before = [sorted(query_sql(old_path, sql), key=str) for sql in unchanged_queries]
    with closing(open_campaign(old_path, tmp_path)) as campaign:
        assert (
            campaign.damaged_records.messages,
            integrity_faults_of(old_path),
            query_sql(old_path, "PRAGMA user_version"),
        ) == ([], [], [(2,)])
    assert [sorted(query_sql(old_path, sql), key=str) for sql in unchanged_queries] == before


def test_every_fight_can_be_undone_to_its_start_and_redone(campaign):
    party = campaign.statblocks.read((), and_party=True)
    for encounter in encounters(campaign):
        fight, done, log = encounter.stored, encounter.done, list(encounter.log.lines())
        while encounter.undo_label:
            encounter.undo()
        assert (encounter.done, list(encounter.log.lines())) == (0, [])
        while encounter.done < done:
            encounter.redo()
        assert (encounter.stored, list(encounter.log.lines())) == (fight, log)
    assert (campaign.statblocks.read((), and_party=True), integrity_faults_of(campaign.path)) == (party, [])


def test_every_log_replays_as_it_was_played_and_can_be_corrected(campaign):
    corrected = 0
    for encounter in encounters(campaign):
        while encounter.fight.turn.ended:
            encounter.undo()
        entries = encounter.log.entries(1)
        for number, entry in list(entries.items())[:1]:
            replay = Replay(encounter, Correction(number, entry.command)).run()
            assert (replay.differences, replay.cautions) == ([], [])
            lines = [copy_with(line, corrected=False) for line in encounter.log.lines()]
            encounter.correct(replay)
            assert [copy_with(line, corrected=False) for line in encounter.log.lines()] == lines
        for number in [number for number, entry in entries.items() if isinstance(entry.command, DealDamage)][:1]:
            fight = encounter.stored
            encounter.correct(Replay(encounter, Correction(number, None)).run())
            assert number not in encounter.log.entries(1)
            encounter.undo()
            assert encounter.stored == fight
            corrected += 1
    assert (corrected > 0, integrity_faults_of(campaign.path)) == (True, [])


def test_the_campaign_takes_the_new_rulings_and_its_old_entries_keep_the_old(campaign, table):
    assert not campaign.rules.format_1_rulings
    for ruleset, default_conditions in table.campaign.rules.conditions.items():
        assert campaign.rules.conditions[ruleset][: len(default_conditions)] == default_conditions
    for (revision,) in query_sql(campaign.path, "SELECT DISTINCT rules_revision FROM entry"):
        assert campaign.history.rulesets_at(revision).format_1_rulings


def test_what_the_gm_wrote_in_a_catalogue_stays(old_path, tmp_path):
    run_sql(old_path, """UPDATE rules_revision SET data = replace(data, '"Medicine or rest"', '"an antidote"')""")
    with closing(open_campaign(old_path, tmp_path)) as campaign:
        poisoned = campaign.rulesets["armor-points"].catalogue.kind_named("Poisoned")
    assert (poisoned.ends, poisoned.ends_on_rest) == ("an antidote", False)


def test_damaged_rules_do_not_stop_the_upgrade(old_path, tmp_path):
    run_sql(old_path, "UPDATE rules_revision SET data = '{'")
    with closing(open_campaign(old_path, tmp_path)) as campaign:
        assert campaign.damaged_records.messages == ["A part of the rules is damaged: it cannot be read."]


def objects_in(path):
    """Return every JSON object in the file, found with no knowledge of where each kind is."""
    found = []

    def collect(value):
        found.append(value)
        return value

    for table, columns in JSON_COLUMNS.items():
        for row in query_sql(path, f"SELECT {', '.join(columns)} FROM {table}"):
            for text in row:
                json.loads(text, object_hook=collect)
    return found


@pytest.mark.parametrize(
    ("kind", "keys"),
    [
        ("profile", {"ruleset", "stats"}),
        ("state", {"pools", "conditions"}),
        ("pools", {"hits", "filled"}),
        ("condition", {"name", "turns_left"}),
        ("participant", {"last_round", "weapon"}),
        ("command", {"Strike"}),
        ("line", {"round", "what"}),
        ("rules", {"house"}),
    ],
)
def test_the_walk_reaches_every_value_of_a_kind(tmp_path, kind, keys):
    path = Path(shutil.copy(HERE / "formats/1.gritkeeper", tmp_path / "old.gritkeeper"))
    with closing(open_campaign(path, tmp_path)) as campaign, campaign.connection.writing() as db:
        rewrite(db, kind, lambda value: value.update(reached=True))
    of_the_kind = [value for value in objects_in(path) if keys <= value.keys()]
    assert of_the_kind
    assert [value for value in of_the_kind if "reached" not in value] == []


def rebuild_the_encounters(db, condition="1"):
    schema = db.exec_driver_sql("SELECT sql FROM sqlite_master WHERE name = 'encounter'").scalar()
    db.exec_driver_sql(schema.replace("encounter", "rebuilt", 1))
    db.exec_driver_sql(f"INSERT INTO rebuilt SELECT * FROM encounter WHERE {condition}")
    db.exec_driver_sql("DROP TABLE encounter")
    db.exec_driver_sql("ALTER TABLE rebuilt RENAME TO encounter")


def test_a_migration_can_rebuild_a_table_that_others_refer_to(old_path, tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "MIGRATIONS", [*runner.MIGRATIONS, rebuild_the_encounters])
    with closing(open_campaign(old_path, tmp_path)) as campaign:
        assert (integrity_faults_of(old_path), campaign.connection.pragma("foreign_keys")) == ([], 1)


def test_a_migration_that_breaks_a_reference_is_rolled_back(old_path, tmp_path, monkeypatch):
    content = old_path.read_bytes()
    monkeypatch.setattr(runner, "MIGRATIONS", [*runner.MIGRATIONS, lambda db: rebuild_the_encounters(db, "id > 1")])
    with pytest.raises(StorageError, match="would refer to rows that are not there"):
        open_campaign(old_path, tmp_path)
    assert old_path.read_bytes() == content


KILLED_IN_AN_UPGRADE = """
import os, sys
from pathlib import Path
from gritkeeper.campaign.files.open import open_campaign
from gritkeeper.storage.migrations import runner

def spill_and_die(db):
    db.exec_driver_sql("INSERT INTO portrait VALUES ('', zeroblob(9000000))")
    os._exit(0)

runner.MIGRATIONS.append(spill_and_die)
open_campaign(Path(sys.argv[1]))
"""


def test_an_upgrade_that_is_killed_leaves_the_old_file_and_is_done_at_the_next_opening(tmp_path):
    path = shutil.copyfile(FORMAT_1[0], tmp_path / "old.gritkeeper")
    content = path.read_bytes()
    subprocess.run([sys.executable, "-c", KILLED_IN_AN_UPGRADE, path], env=child_environment(), check=True)
    assert path.read_bytes() != content
    assert (read_summary(path).error, path.read_bytes()) == ("", content)
    open_campaign(path).close()
    assert (integrity_faults_of(path), query_sql(path, "PRAGMA user_version")) == ([], [(2,)])


def test_the_lists_of_campaigns_and_backups_run_no_migration(old_path, tmp_path, monkeypatch):
    def listed():
        return read_summary(old_path), read_contents(Backup(1, None, "upgrade", old_path))

    with monkeypatch.context() as patch:
        patch.setattr(runner, "MIGRATIONS", [lambda db: 1 / 0])
        summary, backup_contents = listed()
    open_campaign(old_path, tmp_path).close()
    assert (summary, backup_contents) == listed()
    assert (summary.error, backup_contents.error) == ("", "")
