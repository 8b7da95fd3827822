"""Taking, listing, thinning and restoring backups."""

from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

from gritkeeper.campaign.files.backups import Backup, Backups, backups_to_keep
from gritkeeper.campaign.files.open import free_path, open_campaign
from gritkeeper.campaign.files.restore import read_contents, restore
from gritkeeper.campaign.files.user_folders import data_folder
from gritkeeper.cli.main import main
from gritkeeper.storage.errors import DamagedFileError
from tests.table import grit_profile, integrity_faults_of


@pytest.fixture
def backups(table, tmp_path):
    table.add("Warden", hits=999, grit=0)
    return Backups.of(table.campaign.path, tmp_path / "data")


def test_a_backup_is_listed_by_its_content_and_restored_beside_the_present_file(table, backups, tmp_path):
    table.add_statblocks(grit_profile("Rat"))
    table.hit("Warden", 4)
    fight_at_backup = table.fight
    backups.take(table.campaign.connection, "play")
    table.hit("Warden", 5)
    [backup] = backups.latest_first()
    content = table.campaign.path.read_bytes()
    assert read_contents(backup) == ("1 statblock, 1 encounter", "First encounter: not begun, after 4 to Warden", "")
    paths = {restore(backup, tmp_path), restore(backup, tmp_path), table.campaign.path}
    assert (len(paths), table.campaign.path.read_bytes(), backups.latest_first()) == (3, content, [backup])
    with closing(open_campaign(max(paths - {table.campaign.path}))) as restored:
        assert (restored.encounter.fight, restored.name[:11]) == (fight_at_backup, "Test (from ")


def test_a_file_that_has_not_changed_is_not_backed_up_again(table, backups):
    for _ in range(2):
        backups.take(table.campaign.connection, "opening")
        table.reopen()
    assert len(backups.latest_first()) == 1
    for _ in range(13):
        table.hit("Warden", 1)
        backups.take(table.campaign.connection, "play")
    assert 10 <= len(backups.latest_first()) <= 11  # the day may have changed meanwhile


def test_hits_made_during_a_backup_are_in_it(table, backups):
    table.campaign.statblocks.add_portrait(bytes(3_000_000))
    steps = []

    def hit_while_copying(fraction):
        if fraction < 0.5:
            steps.append(table.hit("Warden", 1))

    backups.take(table.campaign.connection, "play", hit_while_copying)
    [backup] = backups.latest_first()
    with closing(open_campaign(backup.path)) as copy:
        assert (len(steps) > 3, copy.encounter.fight, integrity_faults_of(backup.path)) == (True, table.fight, [])


def test_a_backup_that_is_stopped_leaves_no_file(table, backups):
    with pytest.raises(ZeroDivisionError):
        backups.take(table.campaign.connection, "play", lambda fraction: 1 / 0)
    assert list(backups.folder.iterdir()) == []


def test_a_damaged_file_does_not_become_a_backup(table, backups):
    backups.take(table.campaign.connection, "opening")
    before = backups.latest_first()
    table.campaign.statblocks.add_portrait(bytes(50_000))
    table.campaign.close()
    with table.campaign.path.open("r+b") as file:
        file.seek(-5 * 4096, 2)
        file.write(b"\xa5" * 4096)
    table.campaign = open_campaign(table.campaign.path)
    with pytest.raises(DamagedFileError, match="is damaged"):
        backups.take(table.campaign.connection, "opening")
    assert [backup.path for backup in before] == list(backups.folder.iterdir())


def test_two_years_of_daily_play_are_thinned_over_days_weeks_and_months():
    kept, first = [], datetime(2025, 1, 1, 12, tzinfo=UTC)
    for day in range(730):
        for quarter in range(3):
            taken = first + timedelta(days=day, minutes=15 * quarter)
            kept.insert(0, Backup(3 * day + quarter, taken, "upgrade" if (day, quarter) == (3, 0) else "play", None))
            kept = sorted(backups_to_keep(kept), reverse=True)
    ages = [(kept[0].taken_at - backup.taken_at).days for backup in kept]
    assert len(kept) < 32
    assert (kept[-1].occasion, ages.count(0)) == ("upgrade", 3)
    assert set(range(7)) <= set(ages)
    assert max(older - newer for newer, older in pairwise(ages[:-1]) if older < 29) <= 7
    assert max(older - newer for newer, older in pairwise(ages[:-1])) == 31
    assert 300 < ages[-2] < 366


def test_an_import_from_the_command_line_makes_a_backup_first(table, tmp_path):
    (tmp_path / "rats.csv").write_text("Name,HP\nRat,3\n")
    assert main(["import", str(tmp_path / "rats.csv"), "--campaign", str(table.campaign.path)]) == 0
    [backup] = Backups.of(table.campaign.path, data_folder()).latest_first()
    assert (backup.occasion, read_contents(backup).counts) == ("import", "0 statblocks, 1 encounter")


def test_a_new_campaign_does_not_take_the_name_of_a_deleted_one_that_has_backups(table, tmp_path):
    Backups.of(table.campaign.path, tmp_path).take(table.campaign.connection, "opening")
    table.campaign.close()
    table.campaign.path.unlink()
    assert free_path(tmp_path, "Test").name == "Test 2.gritkeeper"


def test_a_backup_made_by_a_wrong_clock_keeps_its_place_and_none_can_be_played_in(table, backups):
    backups.take(table.campaign.connection, "opening")
    [first] = backups.latest_first()
    first.path.rename(first.path.with_name(f"0001 2999{first.path.name[9:]}"))
    table.hit("Warden", 1)
    backups.take(table.campaign.connection, "play")
    assert [(backup.occasion, backup.taken_at.year == 2999) for backup in backups.latest_first()] == [
        ("play", False),
        ("opening", True),
    ]
    with closing(open_campaign(backups.latest_first()[0].path)) as opened:
        assert opened.connection.is_read_only


def test_restoring_replaces_only_the_date_that_an_earlier_restore_added(table, backups, tmp_path):
    table.campaign.rename("Tales (from the Vault) (from 3 May 2024, 09.15)")
    backups.take(table.campaign.connection, "play")
    with closing(open_campaign(restore(backups.latest_first()[0], tmp_path))) as restored:
        assert restored.name.startswith("Tales (from the Vault) (from ")
        assert "2024" not in restored.name
