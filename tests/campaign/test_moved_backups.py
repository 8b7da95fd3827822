"""Backups follow a campaign that moves, and are not mixed with those of a copy or a namesake."""

import os
import shutil
from contextlib import closing
from hashlib import sha256

import pytest

from gritkeeper.campaign.files.backups import Backups
from gritkeeper.campaign.files.open import open_campaign, save_as, unsaved_campaign
from gritkeeper.campaign.files.restore import read_contents
from tests.table import ROOT, Table, run_sql


@pytest.fixture
def data_folder(tmp_path):
    return tmp_path / "data"


def play(path, data_folder, *names):
    """Add each name to the fight, and back the campaign up after each."""
    with closing(open_campaign(path, data_folder)) as campaign:
        for name in names:
            Table(campaign).add(name)
            Backups.of(path, data_folder).take(campaign.connection, "play")


def create_at(path):
    with closing(unsaved_campaign("Test")) as unsaved:
        save_as(path, unsaved)
    return path


def backed_up_names(path, data_folder):
    """Return the name of the combatant that each backup's last step added, the latest first."""
    return [
        read_contents(backup).open_fight.rpartition(" ")[2] for backup in Backups.of(path, data_folder).latest_first()
    ]


@pytest.fixture
def path(tmp_path, data_folder):
    path = create_at(tmp_path / "Mine.gritkeeper")
    play(path, data_folder, "Ana")
    return path


@pytest.mark.parametrize(
    "damage",
    [lambda content: content, lambda content: content[:-5000], lambda content: bytes(4096) + content[4096:]],
    ids=["undamaged", "cut short", "no header"],
)
def test_a_campaign_that_is_moved_renamed_and_damaged_has_its_backups(path, data_folder, damage):
    moved = path.rename(path.with_name("Other.gritkeeper"))
    moved.write_bytes(damage(moved.read_bytes()))
    assert backed_up_names(moved, data_folder) == ["Ana"]


@pytest.mark.parametrize("destroy", [os.unlink, lambda path: path.write_bytes(b"")], ids=["deleted", "emptied"])
def test_a_moved_campaign_that_has_been_opened_is_found_by_its_new_path_even_without_its_id(path, data_folder, destroy):
    moved = path.rename(path.with_name("Other.gritkeeper"))
    play(moved, data_folder)
    destroy(moved)
    assert backed_up_names(moved, data_folder) == ["Ana"]


def test_a_campaign_that_moves_back_and_forth_has_one_list_of_backups_in_order(path, data_folder):
    moved = path.rename(path.with_name("Other.gritkeeper"))
    play(moved, data_folder, "Bo")
    assert [backups.name for backups in Backups.all_in(data_folder)] == ["Other"]
    assert backed_up_names(moved.rename(path), data_folder) == ["Bo", "Ana"]
    play(path, data_folder, "Cy")
    assert backed_up_names(path, data_folder) == ["Cy", "Bo", "Ana"]


def test_a_copy_has_its_own_backups_even_after_the_original_has_moved_or_gone(path, data_folder):
    moved = path.rename(path.with_name("Other.gritkeeper"))
    play(moved, data_folder)
    copy = shutil.copy(moved, path.with_name("Copy.gritkeeper"))
    assert [other.name for other in Backups.of(copy, data_folder).likely_others()] == ["Mine"]
    play(copy, data_folder, "Bo")
    assert (backed_up_names(moved, data_folder), backed_up_names(copy, data_folder)) == (["Ana"], ["Bo"])
    moved.unlink()
    assert backed_up_names(copy, data_folder) == ["Bo"]


def test_a_copy_played_while_the_original_is_unplugged_thins_none_of_its_backups(path, data_folder):
    play(path, data_folder, "Bo")
    before, copy = Backups.of(path, data_folder).latest_first(), path.rename(path.with_name("Copy.gritkeeper"))
    play(copy, data_folder, *(f"Rat{number}" for number in range(13)))
    assert [backup.path.exists() for backup in before] == [True, True]


def test_another_campaign_at_the_same_path_starts_afresh(path, data_folder):
    moved = path.rename(path.with_name("Other.gritkeeper"))
    play(create_at(path), data_folder, "Bo")
    assert (backed_up_names(moved, data_folder), backed_up_names(path, data_folder)) == (["Ana"], ["Bo"])


def test_a_damaged_owner_file_loses_no_backup(path, data_folder):
    [owner_file] = data_folder.glob("Backups/*.json")
    owner_file.write_text('{"path": 7')
    play(path, data_folder, "Bo")
    assert backed_up_names(path.rename(path.with_name("Other.gritkeeper")), data_folder) == ["Bo", "Ana"]


def test_the_first_releases_backups_are_found_and_then_follow_the_campaign(tmp_path, data_folder):
    path = shutil.copyfile(ROOT / "tests/storage/formats/1.gritkeeper", tmp_path / "Old.gritkeeper")
    folder = data_folder / "Backups" / f"Old {sha256(os.fsencode(os.path.normcase(path.resolve()))).hexdigest()[:8]}"
    folder.mkdir(parents=True)
    first = shutil.copy(path, folder / "0001 2026-01-02 20.00.00 UTC closing.gritkeeper")
    assert [backup.path for backup in Backups.of(path, data_folder).latest_first()] == [first]
    assert [other.folder for other in Backups.of(tmp_path / "elsewhere" / path.name, data_folder).likely_others()] == [
        folder
    ]
    play(path, data_folder)
    moved = path.rename(path.with_name("New.gritkeeper"))
    run_sql(moved, "VACUUM")
    assert [backup.occasion for backup in Backups.of(moved, data_folder).latest_first()] == ["upgrade", "closing"]
