"""Each names its cause and a way on, and loses nothing."""

import errno
import os
import re
import shutil
import sqlite3
import sys
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from gritkeeper.campaign.files.backups import Backups
from gritkeeper.campaign.files.catalog import spine
from gritkeeper.campaign.files.open import open_campaign, read_campaign
from gritkeeper.domain.commands.encounter import WriteNotes
from gritkeeper.domain.values import Refusal
from gritkeeper.storage.connection import sqlite_uri
from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.migrations import runner
from tests.table import Table, faults_of, gritkeeper, profile, run_sql

not_on_windows = pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let an open file be moved")


@pytest.fixture
def fight(table):
    table.stock(profile("Vex", dr=1, side="party"), profile("Orla", side="party"), profile("Rat"), profile("Bat"))
    table.add("Warden", "Guard", grit=0, dr=1)
    table.begin()
    table.hit("Warden", 4)
    return table


def refused(change, cause):
    with pytest.raises(StorageError, match=cause) as raised:
        change()
    return raised.value.ways


def spoiled(table, script):
    table.campaign.close()
    run_sql(table.campaign.path, script)
    table.campaign = open_campaign(table.campaign.path)
    return table.campaign


def is_rescued_by_a_copy(table, path):
    table.campaign.save_copy(path)
    with closing(open_campaign(path)) as copy:
        return copy.encounter.fight == table.fight and faults_of(path) == []


def test_a_full_disk(fight, tmp_path):
    connection, before = fight.campaign.connection, fight.fight
    connection.pragma(f"max_page_count={connection.pragma('page_count')}")
    notes = WriteNotes(notes="x" * 20_000)
    assert refused(lambda: fight.do(notes), "the disk is full. Free some space") == ("copy",)
    assert (fight.fight, faults_of(fight.campaign.path)) == (before, [])
    assert is_rescued_by_a_copy(fight, tmp_path / "elsewhere")
    connection.pragma("max_page_count=99999")
    fight.do(notes)
    fight.reopen()
    assert fight.fight.info.notes == notes.notes


def test_a_read_only_file_can_be_read_all_through_and_is_not_changed(fight, tmp_path):
    other = fight.campaign.new_encounter("Ambush")
    path = fight.campaign.path
    path.chmod(0o444)
    fight.reopen()
    content = path.read_bytes()
    assert "copy" in refused(lambda: fight.hit("Warden", 1), "read-only")
    assert is_rescued_by_a_copy(fight, tmp_path / "mine")
    fight.encounter.turn_to(other)
    assert (fight.fight.info.name, path.read_bytes()) == ("Ambush", content)


@not_on_windows
@pytest.mark.parametrize("take_away", [os.unlink, lambda path: path.rename(path.with_name("moved"))])
def test_a_file_moved_or_deleted_while_open(fight, take_away):
    take_away(path := fight.campaign.path)
    assert refused(lambda: fight.hit("Warden", 1), "moved or deleted") == ("copy",)
    assert is_rescued_by_a_copy(fight, path)


def another_version(table, tmp_path):
    """Each has had one change since they were the same, so that SQLite's own count cannot tell them apart."""
    theirs = shutil.copy(table.campaign.path, tmp_path / "theirs")
    with closing(open_campaign(theirs)) as campaign:
        Table(campaign).hit("Guard", 2)
    table.hit("Warden", 1)
    return theirs


@not_on_windows
def test_a_file_replaced_by_a_sync_tool_keeps_both_versions(fight, tmp_path):
    content = (theirs := another_version(fight, tmp_path)).read_bytes()
    theirs.replace(fight.campaign.path)
    assert refused(lambda: fight.hit("Warden", 1), "replaced while open") == ("copy", "reopen")
    assert is_rescued_by_a_copy(fight, tmp_path / "ours")
    assert fight.campaign.path.read_bytes() == content


def overwrite(path, content):
    with path.open("r+b") as file:
        file.write(content)
    os.utime(path, (1, 1))  # as a sync tool does, to the other machine's time


def test_a_file_overwritten_where_it_is_is_never_mixed_with_ours(fight, tmp_path):
    overwrite(fight.campaign.path, content := another_version(fight, tmp_path).read_bytes())
    assert refused(lambda: fight.hit("Warden", 1), "changed by another program") == ("copy", "reopen")
    assert is_rescued_by_a_copy(fight, tmp_path / "ours")
    assert fight.campaign.path.read_bytes() == content
    fight.reopen()
    assert fight.pools("Guard").hits == 9


def test_a_file_that_is_only_touched_is_no_fault(fight):
    overwrite(fight.campaign.path, fight.campaign.path.read_bytes())
    fight.hit("Warden", 1)
    assert fight.pools("Warden").hits == 6


def test_a_second_writer_cannot_overwrite_the_first_ones_changes(fight):
    with closing(open_campaign(fight.campaign.path)) as second:
        fight.hit("Warden", 1)
        assert "reopen" in refused(lambda: Table(second).hit("Warden", 1), "changed by another program or window")
    fight.hit("Warden", 1)
    assert fight.pools("Warden").hits == 5


def cut_to(size):
    return lambda path: path.write_bytes(path.read_bytes()[:size])


@pytest.mark.parametrize(
    ("spoil", "cause", "status"),
    [
        (lambda path: path.write_text("Dear diary, " * 50), "not a Gritkeeper campaign", 2),
        (cut_to(0), "empty", 2),
        (lambda path: run_sql(path, "PRAGMA application_id=7"), "not a Gritkeeper campaign", 2),
        (lambda path: run_sql(path, "PRAGMA user_version=99; PRAGMA journal_mode=WAL"), "newer Gritkeeper", 2),
        (cut_to(5000), "damaged", 1),
        (cut_to(-4096), "damaged", 1),
        (cut_to(-1), "damaged", 1),
        (lambda path: run_sql(path, "DELETE FROM rules_revision"), "damaged", 1),
        (lambda path: run_sql(path, "DROP TABLE record"), "no such table", 2),
    ],
)
def test_a_file_that_cannot_be_opened_names_the_cause_and_is_left_alone(fight, spoil, cause, status):
    fight.campaign.close()
    spoil(path := fight.campaign.path)
    content = path.read_bytes()
    assert ("restore" in refused(lambda: open_campaign(path), cause)) == (cause != "newer Gritkeeper")
    assert (gritkeeper("check", path).returncode, path.read_bytes()) == (status, content)


def test_whichever_page_is_destroyed_it_is_noticed_and_named(fight):
    fight.campaign.close()
    content, path = fight.campaign.path.read_bytes(), fight.campaign.path
    for page in range(0, len(content), 4096):
        path.write_bytes(content[:page] + b"\xa5" * 4096 + content[page + 4096 :])
        try:
            open_campaign(path).close()
            said = faults_of(path)[0]
        except StorageError as error:
            said = str(error)
        assert re.search("damaged|SQLite finds" if page else "not a Gritkeeper campaign", said)


def add_a_column(db):
    db.exec_driver_sql("ALTER TABLE cover ADD COLUMN motto")
    db.exec_driver_sql("UPDATE cover SET name = 'Migrated'")


def test_a_migration_follows_a_backup_and_merely_reading_migrates_nothing(fight, tmp_path, monkeypatch):
    fight.campaign.close()
    path, content = fight.campaign.path, fight.campaign.path.read_bytes()
    monkeypatch.setattr(runner, "MIGRATIONS", [*runner.MIGRATIONS, add_a_column])
    with closing(read_campaign(path)) as read:
        assert (read.name, spine(path).name, faults_of(path), path.read_bytes()) == (
            "Migrated",
            "Test",
            [],
            content,
        )
    with closing(open_campaign(path, tmp_path)) as campaign:
        assert (campaign.name, campaign.connection.pragma("user_version")) == ("Migrated", runner.latest_format())
        Table(campaign).hit("Warden", 1)
    [backup] = Backups.of(path, tmp_path).listed()
    monkeypatch.undo()
    assert (backup.occasion, spine(backup.path).name) == ("upgrade", "Test")


def test_a_failing_migration_is_rolled_back_with_those_before_it(fight, tmp_path, monkeypatch):
    fight.campaign.close()
    path, content = fight.campaign.path, fight.campaign.path.read_bytes()
    monkeypatch.setattr(runner, "MIGRATIONS", [*runner.MIGRATIONS, add_a_column, lambda db: 1 / 0])
    refused(lambda: open_campaign(path, tmp_path), "still opens in the Gritkeeper that saved it.*division by zero")
    assert path.read_bytes() == content


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ("UPDATE record SET data = '{}' WHERE kind = 'pools'", "hits is needed"),
        ("UPDATE record SET data = '{' WHERE kind = 'pools'", "it cannot be read"),
        ("UPDATE record SET data = json_set(data, '$.dr', json('[]')) WHERE kind = 'pools'", "it cannot be read"),
        ("UPDATE record SET data = json_set(data, '$.ruleset', 'chess') WHERE kind = 'profiles'", "'chess'"),
        ("DELETE FROM record WHERE kind = 'borne'", "not there"),
    ],
)
@pytest.mark.parametrize("name", ["Vex", "Warden"], ids=["active", "waiting"])
def test_a_damaged_combatant_is_kept_and_flagged_and_the_fight_goes_on(fight, change, fault, name):
    others = [each for each in fight.names if each != name]
    [flaw] = spoiled(fight, f"{change} AND who = {fight.who(name)}").flaws.found
    assert (flaw.partition(": ")[0], fault in flaw) == (f"{name} in First encounter is damaged", True)
    assert set(fight.next_turns(4)) == set(fight.names) == set(others)
    last = fight.hit("Guard", 3)
    with pytest.raises(Refusal, match="damaged"):
        fight.replay(last)
    fight.reopen()
    assert (fight.names, fight.pools("Guard").hits) == (others, 8)
    assert [each for each in faults_of(fight.campaign.path) if each.startswith(name)]


def test_a_damaged_seat_is_made_anew_by_play_and_its_combatant_comes_back_hidden(fight):
    [flaw] = spoiled(
        fight, f"UPDATE record SET data = '7' WHERE kind = 'seats' AND who = {fight.who('Warden')}"
    ).flaws.found
    assert (flaw, fight.next_turns(2)) == (
        "Warden in First encounter is damaged: it cannot be read.",
        ["Orla", "Guard"],
    )
    fight.reopen()
    assert (fight.pools("Warden").hits, fight.fight.participants[fight.who("Warden")].hidden) == (7, True)


def test_a_damaged_statblock_is_kept_and_flagged_and_the_rest_are_read(fight, tmp_path):
    fight.turn_to_new()
    campaign = spoiled(fight, "UPDATE statblock SET data = '{\"name\"' WHERE name IN ('Vex', 'Rat')")
    assert (fight.names, campaign.flaws.found) == (["Orla"], ["The statblock of Vex is damaged: it cannot be read."])
    assert (fight.statblock("Bat").profile.name, fight.bestiary) == ("Bat", ["Bat", "Rat"])
    refused(lambda: fight.statblock("Rat"), "damaged")
    exported = gritkeeper("export", "--campaign", campaign.path)
    assert ("Bat" in exported.stdout, exported.stderr.count("is damaged")) == (True, 2)
    checked = gritkeeper("check", campaign.path)
    assert (checked.returncode, checked.stderr.count("is damaged")) == (1, 2)


def test_an_encounter_whose_own_record_is_damaged_gives_way_to_another(fight):
    other = fight.campaign.new_encounter("Ambush")
    campaign = spoiled(fight, "UPDATE record SET data = '{\"round\": \"x\"}' WHERE kind = 'turn' AND encounter = 1")
    assert (list(campaign.outlines()), fight.encounter.id) == ([other], other)
    assert campaign.flaws.found[0].startswith("The encounter First encounter is damaged: round")


def test_damaged_rules_give_way_to_the_usual_ones_and_the_sound_ones_stay(fight):
    fight.campaign.rulebook.revise("dice", initiative="2d6")
    fight.house("typed-damage", cap=10)
    change = "json_set(data, '$.damage_types', 5, '$.house.grit.solid', 'no', '$.conditions.grit', 0)"
    campaign = spoiled(fight, f"UPDATE rules_revision SET data = {change}")
    assert (campaign.rules.initiative, campaign.rulesets["typed-damage"].house.cap) == ("2d6", 10)
    assert [flaw.partition(" is damaged")[0] for flaw in campaign.flaws.found] == [
        "A part of the rules",
        "A house rule of Grit",
    ]
    fight.hit("Warden", 1)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ("UPDATE entry SET lines = '[7]' WHERE number = 4", "Entry 4 of the log of First encounter is damaged"),
        ("UPDATE entry SET command = '{\"Fly\": {}}' WHERE number = 4", "'Fly'"),
        ("DELETE FROM entry WHERE number = 2", "an entry is missing"),
        ("UPDATE record SET data = json_set(data, '$.hits', 1) WHERE kind = 'pools'", "does not lead to the fight"),
        ("UPDATE entry SET follows = 1 WHERE number = 4", "out of its place"),
        ("UPDATE statblock SET ruleset = 'grix' WHERE name = 'Rat'", "Rat is damaged: it is listed as another"),
        ("UPDATE statblock SET key = 3 WHERE name = 'Bat'", "in it twice"),
        ("UPDATE cover SET last_key = 0", "never given out"),
        ("UPDATE entry SET label = CAST(x'ff' AS TEXT)", "its text is damaged"),
        ("INSERT INTO portrait VALUES ('abc', x'00')", "A portrait is damaged"),
        ("UPDATE cover SET open_encounter = 1; UPDATE entry SET rules_revision = 9", "names a missing rules_revision"),
    ],
)
def test_check_finds_what_opening_lets_pass(fight, change, fault):
    assert faults_of(fight.campaign.path) == []
    spoiled(fight, change)
    assert list(fight.encounter.log.lines())
    assert fault in faults_of(fight.campaign.path)[0]


def crashed(path, to):
    """Copies it as it is in mid-transaction, with its journal."""
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.executescript(
            "PRAGMA cache_size=1; BEGIN; DELETE FROM entry; INSERT INTO portrait VALUES ('', zeroblob(90000))"
        )
        for suffix in ("", "-journal"):
            shutil.copy(f"{path}{suffix}", f"{to}{suffix}")


def test_a_journal_left_by_a_crash_does_not_spoil_a_file_that_takes_its_name(fight, tmp_path):
    crashed(shutil.copy(fight.campaign.path, tmp_path / "theirs"), tmp_path / "taken")
    fight.next_turns(9)
    assert is_rescued_by_a_copy(fight, tmp_path / "taken")


@not_on_windows
def test_a_version_that_arrives_with_its_journal_is_not_mixed_with_ours(fight, tmp_path):
    crashed(another_version(fight, tmp_path), tmp_path / "arriving")
    unmirrored = read_campaign(fight.campaign.path)
    for suffix in ("", "-journal"):
        (tmp_path / f"arriving{suffix}").replace(f"{fight.campaign.path}{suffix}")
    assert is_rescued_by_a_copy(fight, tmp_path / "ours")
    refused(lambda: unmirrored.save_copy(tmp_path / "ours"), "not yet whole")
    unmirrored.close()
    assert (faults_of(fight.campaign.path), is_rescued_by_a_copy(fight, tmp_path / "ours")) == ([], True)


def test_reading_a_file_whose_only_encounter_is_damaged_writes_nothing(fight):
    fight.campaign.close()
    run_sql(path := fight.campaign.path, "UPDATE record SET data = '[]' WHERE kind = 'turn'")
    content = path.read_bytes()
    with closing(read_campaign(path)) as campaign:
        assert (len(campaign.statblocks.bestiary), len(campaign.flaws.found), path.read_bytes()) == (2, 1, content)


def test_a_windows_share_has_an_address_that_sqlite_takes():
    assert sqlite_uri("file://nas/games/a%20b") == "file:////nas/games/a%20b"
    assert sqlite_uri("file:///C:/games/a") == "file:///C:/games/a"


@pytest.mark.parametrize("failing", ["stat", "open", "mkdir", "replace", "unlink", "chmod"])
def test_whichever_call_the_disk_fails_the_error_is_ours(fight, tmp_path, monkeypatch, failing):
    def use_the_file():
        with closing(open_campaign(path, tmp_path / "data")) as campaign:
            Table(campaign).hit("Warden", 0)
            campaign.save_copy(tmp_path / "copy")
            (backups := Backups.of(path, tmp_path / "data")).take(campaign.connection, "rescue")
            backups.recover_mirrors()
            spine(path)

    def fail_once(*arguments, **options):
        if next(calls) == failing_call:
            raise OSError(errno.EIO, "Input/output error")
        return real(*arguments, **options)

    fight.campaign.close()
    path, real, said = fight.campaign.path, getattr(Path, failing), []
    monkeypatch.setattr(Path, failing, fail_once)
    for failing_call in count():
        calls = count()
        try:
            use_the_file()
        except StorageError as error:
            said.append(str(error))
        if next(calls) <= failing_call:
            break
        shutil.rmtree(tmp_path / "data", ignore_errors=True)
    monkeypatch.undo()
    assert (bool(said), all(each.endswith("Input/output error.") for each in said), faults_of(path)) == (True, True, [])
