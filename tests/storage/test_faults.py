"""Each fault of a file or a disk gets a message with its cause and a remedy, and loses nothing."""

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
from gritkeeper.campaign.files.catalog import read_summary
from gritkeeper.campaign.files.open import open_campaign, read_campaign
from gritkeeper.cli.main import main
from gritkeeper.domain.commands.encounter import WriteNotes
from gritkeeper.domain.values import Refusal
from gritkeeper.storage.connection import sqlite_uri
from gritkeeper.storage.errors import StorageError
from gritkeeper.storage.migrations import runner
from tests.table import Table, grit_profile, integrity_faults_of, run_sql

not_on_windows = pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let an open file be moved")


@pytest.fixture
def played(table):
    """Return a table whose fight has begun, and has had one hit."""
    table.add_statblocks(
        grit_profile("Vex", dr=1, side="party"),
        grit_profile("Orla", side="party"),
        grit_profile("Rat"),
        grit_profile("Bat"),
    )
    table.add("Warden", "Guard", grit=0, dr=1)
    table.begin()
    table.hit("Warden", 4)
    return table


def expect_error(change, cause):
    """Check that the call raises a StorageError that names the cause, and return the remedies that it offers."""
    with pytest.raises(StorageError, match=cause) as raised:
        change()
    return raised.value.remedies


def reopen_after_sql(table, script):
    table.campaign.close()
    run_sql(table.campaign.path, script)
    table.campaign = open_campaign(table.campaign.path)
    return table.campaign


def can_save_good_copy(table, path):
    table.campaign.save_copy(path)
    with closing(open_campaign(path)) as copy:
        return copy.encounter.fight == table.fight and integrity_faults_of(path) == []


def test_a_full_disk_refuses_the_step_and_play_goes_on_once_there_is_room(played, tmp_path):
    connection, before = played.campaign.connection, played.fight
    connection.pragma(f"max_page_count={connection.pragma('page_count')}")
    notes = WriteNotes(notes="x" * 20_000)
    assert expect_error(lambda: played.do(notes), "the disk is full. Free some space") == ("copy",)
    assert (played.fight, integrity_faults_of(played.campaign.path)) == (before, [])
    assert can_save_good_copy(played, tmp_path / "elsewhere")
    connection.pragma("max_page_count=99999")
    played.do(notes)
    played.reopen()
    assert played.fight.info.notes == notes.notes


def test_a_read_only_file_can_be_read_all_through_and_is_not_changed(played, tmp_path):
    other = played.campaign.new_encounter("Ambush")
    path = played.campaign.path
    path.chmod(0o444)
    played.reopen()
    content = path.read_bytes()
    assert "copy" in expect_error(lambda: played.hit("Warden", 1), "read-only")
    assert can_save_good_copy(played, tmp_path / "mine")
    played.encounter.switch_to(other)
    assert (played.fight.info.name, path.read_bytes()) == ("Ambush", content)


@not_on_windows
@pytest.mark.parametrize("move_or_delete", [os.unlink, lambda path: path.rename(path.with_name("moved"))])
def test_a_file_moved_or_deleted_while_open_refuses_steps_and_can_be_saved_again(played, move_or_delete):
    path = played.campaign.path
    move_or_delete(path)
    assert expect_error(lambda: played.hit("Warden", 1), "moved or deleted") == ("copy",)
    assert can_save_good_copy(played, path)


def another_version(table, tmp_path):
    """Return a copy that has had one other hit than the original, so that SQLite's own count cannot tell them apart."""
    theirs = shutil.copy(table.campaign.path, tmp_path / "theirs")
    with closing(open_campaign(theirs)) as campaign:
        Table(campaign).hit("Guard", 2)
    table.hit("Warden", 1)
    return theirs


@not_on_windows
def test_a_file_replaced_by_a_sync_tool_keeps_both_versions(played, tmp_path):
    theirs = another_version(played, tmp_path)
    content = theirs.read_bytes()
    theirs.replace(played.campaign.path)
    assert expect_error(lambda: played.hit("Warden", 1), "replaced while open") == ("copy", "reopen")
    assert can_save_good_copy(played, tmp_path / "ours")
    assert played.campaign.path.read_bytes() == content


def overwrite(path, content):
    with path.open("r+b") as file:
        file.write(content)
    os.utime(path, (1, 1))  # as a sync tool does, to the other machine's time


def test_a_file_overwritten_where_it_is_is_never_mixed_with_ours(played, tmp_path):
    content = another_version(played, tmp_path).read_bytes()
    overwrite(played.campaign.path, content)
    assert expect_error(lambda: played.hit("Warden", 1), "changed by another program") == ("copy", "reopen")
    assert can_save_good_copy(played, tmp_path / "ours")
    assert played.campaign.path.read_bytes() == content
    played.reopen()
    assert played.pools("Guard").hits == 9


def test_a_file_that_is_only_touched_is_no_fault(played):
    overwrite(played.campaign.path, played.campaign.path.read_bytes())
    played.hit("Warden", 1)
    assert played.pools("Warden").hits == 6


def test_a_second_writer_cannot_overwrite_the_first_ones_changes(played):
    with closing(open_campaign(played.campaign.path)) as second:
        played.hit("Warden", 1)
        assert "reopen" in expect_error(lambda: Table(second).hit("Warden", 1), "changed by another program or window")
    played.hit("Warden", 1)
    assert played.pools("Warden").hits == 5


def cut_to(size):
    return lambda path: path.write_bytes(path.read_bytes()[:size])


@pytest.mark.parametrize(
    ("damage", "cause", "status"),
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
def test_a_file_that_cannot_be_opened_names_the_cause_and_is_left_alone(played, damage, cause, status):
    played.campaign.close()
    path = played.campaign.path
    damage(path)
    content = path.read_bytes()
    assert ("restore" in expect_error(lambda: open_campaign(path), cause)) == (cause != "newer Gritkeeper")
    assert (main(["check", str(path)]), path.read_bytes()) == (status, content)


def test_whichever_page_is_destroyed_it_is_noticed_and_named(played):
    played.campaign.close()
    content, path = played.campaign.path.read_bytes(), played.campaign.path
    for page in range(0, len(content), 4096):
        path.write_bytes(content[:page] + b"\xa5" * 4096 + content[page + 4096 :])
        try:
            open_campaign(path).close()
            message = integrity_faults_of(path)[0]
        except StorageError as error:
            message = str(error)
        assert re.search("damaged|SQLite finds" if page else "not a Gritkeeper campaign", message)


def add_a_column(db):
    db.exec_driver_sql("ALTER TABLE cover ADD COLUMN motto")
    db.exec_driver_sql("UPDATE cover SET name = 'Migrated'")


def test_a_migration_follows_a_backup_and_merely_reading_migrates_nothing(played, tmp_path, monkeypatch):
    played.campaign.close()
    path, content = played.campaign.path, played.campaign.path.read_bytes()
    monkeypatch.setattr(runner, "MIGRATIONS", [*runner.MIGRATIONS, add_a_column])
    with closing(read_campaign(path)) as read:
        assert (read.name, read_summary(path).name, integrity_faults_of(path), path.read_bytes()) == (
            "Migrated",
            "Test",
            [],
            content,
        )
    with closing(open_campaign(path, tmp_path)) as campaign:
        assert (campaign.name, campaign.connection.pragma("user_version")) == ("Migrated", runner.latest_format())
        Table(campaign).hit("Warden", 1)
    [backup] = Backups.of(path, tmp_path).latest_first()
    monkeypatch.undo()
    assert (backup.occasion, read_summary(backup.path).name) == ("upgrade", "Test")


def test_a_failing_migration_is_rolled_back_with_those_before_it(played, tmp_path, monkeypatch):
    played.campaign.close()
    path, content = played.campaign.path, played.campaign.path.read_bytes()
    monkeypatch.setattr(runner, "MIGRATIONS", [*runner.MIGRATIONS, add_a_column, lambda db: 1 / 0])
    expect_error(lambda: open_campaign(path, tmp_path), "still opens in the Gritkeeper that saved it.*division by zero")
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
def test_a_damaged_combatant_is_kept_and_flagged_and_the_fight_goes_on(played, change, fault, name):
    others = [other for other in played.names if other != name]
    [message] = reopen_after_sql(played, f"{change} AND who = {played.who(name)}").damaged_records.messages
    assert (message.partition(": ")[0], fault in message) == (f"{name} in First encounter is damaged", True)
    assert set(played.next_turns(4)) == set(played.names) == set(others)
    last = played.hit("Guard", 3)
    with pytest.raises(Refusal, match="damaged"):
        played.replay(last)
    played.reopen()
    assert (played.names, played.pools("Guard").hits) == (others, 8)
    assert [text for text in integrity_faults_of(played.campaign.path) if text.startswith(name)]


def test_a_damaged_participant_record_is_rewritten_by_play_and_its_combatant_comes_back_hidden(played):
    [message] = reopen_after_sql(
        played, f"UPDATE record SET data = '7' WHERE kind = 'seats' AND who = {played.who('Warden')}"
    ).damaged_records.messages
    assert (message, played.next_turns(2)) == (
        "Warden in First encounter is damaged: it cannot be read.",
        ["Orla", "Guard"],
    )
    played.reopen()
    assert (played.pools("Warden").hits, played.fight.participants[played.who("Warden")].hidden) == (7, True)


def test_a_damaged_statblock_is_kept_and_flagged_and_the_rest_are_read(played, capsys):
    played.open_new_encounter()
    campaign = reopen_after_sql(played, "UPDATE statblock SET data = '{\"name\"' WHERE name IN ('Vex', 'Rat')")
    assert (played.names, campaign.damaged_records.messages) == (
        ["Orla"],
        ["The statblock of Vex is damaged: it cannot be read."],
    )
    assert (played.statblock("Bat").profile.name, played.bestiary) == ("Bat", ["Bat", "Rat"])
    expect_error(lambda: played.statblock("Rat"), "damaged")
    main(["export", "--campaign", str(campaign.path)])
    exported = capsys.readouterr()
    assert ("Bat" in exported.out, exported.err.count("is damaged")) == (True, 2)
    status = main(["check", str(campaign.path)])
    assert (status, capsys.readouterr().err.count("is damaged")) == (1, 2)


def test_an_encounter_whose_own_record_is_damaged_gives_way_to_another(played):
    other = played.campaign.new_encounter("Ambush")
    campaign = reopen_after_sql(
        played, "UPDATE record SET data = '{\"round\": \"x\"}' WHERE kind = 'turn' AND encounter = 1"
    )
    assert (list(campaign.encounter_summaries()), played.encounter.id) == ([other], other)
    assert campaign.damaged_records.messages[0].startswith("The encounter First encounter is damaged: round")


def test_damaged_rules_get_their_defaults_and_the_undamaged_ones_stay(played):
    played.campaign.rulebook.revise("dice", initiative="2d6")
    played.set_house_rules("typed-damage", cap=10)
    change = "json_set(data, '$.damage_types', 5, '$.house.grit.solid', 'no', '$.conditions.grit', 0)"
    campaign = reopen_after_sql(played, f"UPDATE rules_revision SET data = {change}")
    assert (campaign.rules.initiative, campaign.rulesets["typed-damage"].house.cap) == ("2d6", 10)
    assert [message.partition(" is damaged")[0] for message in campaign.damaged_records.messages] == [
        "A part of the rules",
        "A house rule of Grit",
    ]
    played.hit("Warden", 1)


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
def test_check_finds_what_opening_lets_pass(played, change, fault):
    assert integrity_faults_of(played.campaign.path) == []
    reopen_after_sql(played, change)
    assert list(played.encounter.log.lines())
    assert fault in integrity_faults_of(played.campaign.path)[0]


def copy_in_mid_transaction(path, destination):
    """Copy the file and its journal, as a crash would leave them."""
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.executescript(
            "PRAGMA cache_size=1; BEGIN; DELETE FROM entry; INSERT INTO portrait VALUES ('', zeroblob(90000))"
        )
        for suffix in ("", "-journal"):
            shutil.copy(f"{path}{suffix}", f"{destination}{suffix}")


def test_a_journal_left_by_a_crash_does_not_spoil_a_file_that_takes_its_name(played, tmp_path):
    copy_in_mid_transaction(shutil.copy(played.campaign.path, tmp_path / "theirs"), tmp_path / "taken")
    played.next_turns(9)
    assert can_save_good_copy(played, tmp_path / "taken")


@not_on_windows
def test_a_version_that_arrives_with_its_journal_is_not_mixed_with_ours(played, tmp_path):
    copy_in_mid_transaction(another_version(played, tmp_path), tmp_path / "arriving")
    unmirrored = read_campaign(played.campaign.path)
    for suffix in ("", "-journal"):
        (tmp_path / f"arriving{suffix}").replace(f"{played.campaign.path}{suffix}")
    assert can_save_good_copy(played, tmp_path / "ours")
    expect_error(lambda: unmirrored.save_copy(tmp_path / "ours"), "not complete yet")
    unmirrored.close()
    assert (integrity_faults_of(played.campaign.path), can_save_good_copy(played, tmp_path / "ours")) == ([], True)


def test_reading_a_file_whose_only_encounter_is_damaged_writes_nothing(played):
    played.campaign.close()
    path = played.campaign.path
    run_sql(path, "UPDATE record SET data = '[]' WHERE kind = 'turn'")
    content = path.read_bytes()
    with closing(read_campaign(path)) as campaign:
        assert (len(campaign.statblocks.bestiary), len(campaign.damaged_records.messages), path.read_bytes()) == (
            2,
            1,
            content,
        )


def test_a_windows_share_gets_a_uri_that_sqlite_accepts():
    assert sqlite_uri("file://nas/games/a%20b") == "file:////nas/games/a%20b"
    assert sqlite_uri("file:///C:/games/a") == "file:///C:/games/a"


@pytest.mark.parametrize("failing", ["stat", "open", "mkdir", "replace", "unlink", "chmod"])
def test_whichever_disk_call_fails_a_storage_error_is_raised(played, tmp_path, monkeypatch, failing):
    def use_the_file():
        with closing(open_campaign(path, tmp_path / "data")) as campaign:
            Table(campaign).hit("Warden", 0)
            campaign.save_copy(tmp_path / "copy")
            backups = Backups.of(path, tmp_path / "data")
            backups.take(campaign.connection, "rescue")
            backups.recover_mirrors()
            read_summary(path)

    def fail_once(*arguments, **options):
        if next(calls) == failing_call:
            raise OSError(errno.EIO, "Input/output error")
        return real(*arguments, **options)

    played.campaign.close()
    path, real, messages = played.campaign.path, getattr(Path, failing), []
    monkeypatch.setattr(Path, failing, fail_once)
    for failing_call in count():
        calls = count()
        try:
            use_the_file()
        except StorageError as error:
            messages.append(str(error))
        if next(calls) <= failing_call:
            break
        shutil.rmtree(tmp_path / "data", ignore_errors=True)
    monkeypatch.undo()
    assert messages
    assert all(message.endswith("Input/output error.") for message in messages)
    assert integrity_faults_of(path) == []
