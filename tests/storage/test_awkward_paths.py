"""A folder that may not be read, and a name or a path that is too long, get a message that names the cause."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import closing

import pytest

from gritkeeper.campaign.files.backups import Backups
from gritkeeper.campaign.files.open import open_campaign, read_campaign, save_new_in, unsaved_campaign
from gritkeeper.campaign.files.user_folders import data_folder
from gritkeeper.cli.main import main
from gritkeeper.domain.statblock import Statblock
from gritkeeper.exchange.writers.json_file import write_json
from gritkeeper.exchange.writers.spreadsheet import write_csv, write_xlsx
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.settings.user_dirs import UserDirs
from tests.table import child_environment, grit_profile, integrity_faults_of, run_gritkeeper

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these are the limits and permissions of Linux")

START_THE_APP = """
from gritkeeper.ui.app.launch import start
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QMessageBox

controller = start(None, False)
QTest.qWait(1)
for dialog in controller.window.findChildren(QDialog):
    print(dialog.text() if isinstance(dialog, QMessageBox) else dialog.windowTitle())
controller.close()
"""

# Prints the exit status and the error output of each command. They share a process, since starting one is slow.
RUN_COMMANDS = """
import contextlib, io, json, sys
from gritkeeper.cli.main import main

for command in json.loads(sys.argv[1]):
    with contextlib.redirect_stderr(io.StringIO()) as errors:
        status = main(command)
    print(json.dumps([status, errors.getvalue()]))
"""


def campaign_in(folder):
    unsaved = unsaved_campaign("Mine", statblocks=[Statblock(grit_profile("Wolf"))])
    with closing(save_new_in(folder, unsaved, "Mine")) as campaign:
        return campaign.path


def name_of_size(size, suffix=".gritkeeper", letter="n"):
    """Return a file name of exactly that many bytes."""
    count, rest = divmod(size - len(suffix), len(letter.encode()))
    return letter * count + "n" * rest + suffix


@pytest.fixture
def run_denied():
    """Run a command while a folder may not be read. Root first gives up its right to read any folder."""

    def run_denied(folder, *command):
        if os.geteuid() == 0:
            if not shutil.which("setpriv"):
                pytest.skip("root needs setpriv to be denied a folder")
            command = ("setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all", "--", *command)
        folder.chmod(0)
        try:
            return subprocess.run(command, env=child_environment(), capture_output=True, text=True, timeout=300)
        finally:
            folder.chmod(0o700)

    return run_denied


@pytest.mark.parametrize("is_our_folder", [False, True])
def test_the_last_campaign_in_a_denied_folder_gives_a_message_and_the_list(
    qapp, run_denied, tmp_path, monkeypatch, is_our_folder
):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "settings"))
    path = campaign_in(data_folder() if is_our_folder else tmp_path / "theirs")
    UserDirs.of_user().remember(path)
    process = run_denied(path.parent, sys.executable, "-c", START_THE_APP)
    assert (process.returncode, "Traceback" in process.stderr) == (0, False), process.stderr
    assert {"Campaigns", f"Could not open {path}: Permission denied."} <= set(process.stdout.splitlines())
    assert UserDirs.of_user().recent()[0] == path


def test_each_command_names_a_denied_folder(run_denied, tmp_path):
    denied, allowed = campaign_in(tmp_path / "theirs"), campaign_in(tmp_path)
    (tmp_path / "rows.csv").write_text("Name,HP\nRat,2\n")
    commands = [
        ["check", denied],
        ["export", "--campaign", denied],
        ["print", "--campaign", denied, "--pdf", tmp_path / "out.pdf"],
        ["import", tmp_path / "rows.csv", "--campaign", denied],
        ["import", f"{denied}.csv", "--campaign", allowed],
        ["resolve", f"{denied}.json"],
    ]
    second_print = ["print", "--campaign", allowed, "--pdf", f"{denied}.pdf"]  # Qt starts only once in a process
    for batch in (commands, [second_print]):
        process = run_denied(denied.parent, sys.executable, "-c", RUN_COMMANDS, json.dumps(batch, default=str))
        assert (process.returncode, "Traceback" in process.stderr) == (0, False), process.stderr
        for command, (status, errors) in zip(batch, map(json.loads, process.stdout.splitlines()), strict=True):
            assert (status, "Permission denied" in errors, "Traceback" in errors) == (2, True, False), command


@pytest.mark.parametrize("size", [248, 255])
def test_a_campaign_with_too_long_a_name_can_be_read_and_says_why_it_cannot_be_played(tmp_path, size):
    path = campaign_in(tmp_path).rename(tmp_path / name_of_size(size, letter="竜"))
    with pytest.raises(StorageError, match="its name is too long"):
        open_campaign(path)
    assert main(["check", str(path)]) == 0
    with closing(read_campaign(path)) as campaign:
        campaign.save_copy(tmp_path / "short.gritkeeper")
    assert integrity_faults_of(tmp_path / "short.gritkeeper") == []


@pytest.mark.parametrize("size", [248, 255, 300])
def test_no_copy_is_made_under_a_name_that_could_not_be_played(table, tmp_path, size):
    folder = tmp_path / "copies"
    folder.mkdir()
    with pytest.raises(StorageError, match="its name is too long"):
        table.campaign.save_copy(folder / name_of_size(size))
    assert list(folder.iterdir()) == []


def test_the_longest_name_that_fits_is_written_played_and_backed_up(table, tmp_path):
    path = tmp_path / name_of_size(247, letter="🐉")
    path.with_name(f"{path.name}-journal").write_bytes(b"left by a crash")
    table.campaign.save_copy(path)
    with closing(open_campaign(path)) as campaign:
        campaign.rename("Played")
        Backups.of(path, tmp_path).take(campaign.connection, "closing")
    assert [integrity_faults_of(backup.path) for backup in Backups.of(path, tmp_path).latest_first()] == [[]]


@pytest.mark.parametrize("write", [write_json, write_csv, write_xlsx])
def test_an_export_may_have_the_longest_name_of_all(table, tmp_path, write):
    table.add_statblocks(grit_profile("Wolf"))
    path = tmp_path / name_of_size(255, ".out")
    list(write(table.campaign, [table.key("Wolf")], path))
    assert path.stat().st_size > 0


def test_a_pdf_whose_name_leaves_no_room_for_a_draft_is_kept_and_the_cause_is_named(tmp_path):
    pdf = tmp_path / name_of_size(255, ".pdf")
    pdf.write_text("good")
    process = run_gritkeeper("print", "--campaign", campaign_in(tmp_path), "--pdf", pdf)
    assert (process.returncode, pdf.read_text()) == (2, "good")
    assert "name is too long" in process.stderr


def test_a_path_that_is_too_long_for_sqlite_says_so(tmp_path):
    folder = tmp_path / ("a" * 250) / ("b" * 250)
    folder.mkdir(parents=True)
    with pytest.raises(StorageError, match="its path is too long"):
        open_campaign(campaign_in(tmp_path).rename(folder / "Mine.gritkeeper"))


def test_a_name_may_hold_characters_that_are_special_in_a_uri(tmp_path):
    assert (
        integrity_faults_of(campaign_in(tmp_path).rename(tmp_path / os.fsdecode(b"50%41 ?mode=x#:\xff.gritkeeper")))
        == []
    )
