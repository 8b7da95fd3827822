"""Backups follow a campaign that moves, and are not mixed with those of a copy or a namesake."""

import os
import shutil
from contextlib import closing
from hashlib import sha256

import pytest

from gritkeeper.campaign.files.backups import Backups
from gritkeeper.campaign.files.open import open_campaign, save_as, unsaved_campaign
from gritkeeper.campaign.files.restore import contents
from tests.table import ROOT, Table, run_sql


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


def play(path, data, *names):
    """Add each name to the fight, and back the campaign up after each."""
    with closing(open_campaign(path, data)) as campaign:
        for name in names:
            Table(campaign).add(name)
            Backups.of(path, data).take(campaign.connection, "play")


def new_at(path):
    with closing(unsaved_campaign("Test")) as unsaved:
        save_as(path, unsaved)
    return path


def last_added(path, data):
    return [contents(each).table.rpartition(" ")[2] for each in Backups.of(path, data).listed()]


@pytest.fixture
def path(tmp_path, data):
    play(path := new_at(tmp_path / "Mine.gritkeeper"), data, "Ana")
    return path


@pytest.mark.parametrize(
    "damage",
    [lambda content: content, lambda content: content[:-5000], lambda content: bytes(4096) + content[4096:]],
    ids=["sound", "cut short", "no header"],
)
def test_a_campaign_that_is_moved_renamed_and_damaged_has_its_backups(path, data, damage):
    moved = path.rename(path.with_name("Other.gritkeeper"))
    moved.write_bytes(damage(moved.read_bytes()))
    assert last_added(moved, data) == ["Ana"]


@pytest.mark.parametrize("destroy", [os.unlink, lambda path: path.write_bytes(b"")], ids=["deleted", "emptied"])
def test_once_opened_in_its_new_place_it_is_known_there_even_without_its_id(path, data, destroy):
    play(moved := path.rename(path.with_name("Other.gritkeeper")), data)
    destroy(moved)
    assert last_added(moved, data) == ["Ana"]


def test_one_that_goes_back_and_forth_has_one_list_in_order(path, data):
    play(moved := path.rename(path.with_name("Other.gritkeeper")), data, "Bo")
    assert [each.name for each in Backups.all_in(data)] == ["Other"]
    assert last_added(moved.rename(path), data) == ["Bo", "Ana"]
    play(path, data, "Cy")
    assert last_added(path, data) == ["Cy", "Bo", "Ana"]


def test_a_copy_has_its_own_backups_even_after_the_original_has_moved_or_gone(path, data):
    play(moved := path.rename(path.with_name("Other.gritkeeper")), data)
    copy = shutil.copy(moved, path.with_name("Copy.gritkeeper"))
    assert [each.name for each in Backups.of(copy, data).likely_others()] == ["Mine"]
    play(copy, data, "Bo")
    assert (last_added(moved, data), last_added(copy, data)) == (["Ana"], ["Bo"])
    moved.unlink()
    assert last_added(copy, data) == ["Bo"]


def test_a_copy_played_while_the_original_is_unplugged_thins_none_of_its_backups(path, data):
    play(path, data, "Bo")
    before, copy = Backups.of(path, data).listed(), path.rename(path.with_name("Copy.gritkeeper"))
    play(copy, data, *(f"Rat{number}" for number in range(13)))
    assert [each.path.exists() for each in before] == [True, True]


def test_another_campaign_at_the_same_path_starts_afresh(path, data):
    moved = path.rename(path.with_name("Other.gritkeeper"))
    play(new_at(path), data, "Bo")
    assert (last_added(moved, data), last_added(path, data)) == (["Ana"], ["Bo"])


def test_a_damaged_note_of_whose_folder_it_is_loses_no_backup(path, data):
    [note] = data.glob("Backups/*.json")
    note.write_text('{"path": 7')
    play(path, data, "Bo")
    assert last_added(path.rename(path.with_name("Other.gritkeeper")), data) == ["Bo", "Ana"]


def test_the_first_releases_backups_are_found_and_then_follow_the_campaign(tmp_path, data):
    path = shutil.copyfile(ROOT / "tests/storage/formats/1.gritkeeper", tmp_path / "Old.gritkeeper")
    folder = data / "Backups" / f"Old {sha256(os.fsencode(os.path.normcase(path.resolve()))).hexdigest()[:8]}"
    folder.mkdir(parents=True)
    first = shutil.copy(path, folder / "0001 2026-01-02 20.00.00 UTC closing.gritkeeper")
    assert [each.path for each in Backups.of(path, data).listed()] == [first]
    assert [each.folder for each in Backups.of(tmp_path / "elsewhere" / path.name, data).likely_others()] == [folder]
    play(path, data)
    run_sql(moved := path.rename(path.with_name("New.gritkeeper")), "VACUUM")
    assert [each.occasion for each in Backups.of(moved, data).listed()] == ["upgrade", "closing"]
