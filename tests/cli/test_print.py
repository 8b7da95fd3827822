"""`gritkeeper print`."""

import signal
import subprocess
from functools import partial
from pathlib import Path

import pytest

from gritkeeper.campaign.write_back import carry_over
from gritkeeper.cli import print_command
from tests.printing.pack_reading import PackText
from tests.table import GRITKEEPER_COMMAND, child_environment, grit_profile, pdf_pages, run_gritkeeper, run_sql

NO_DISPLAY = {"DISPLAY": None, "WAYLAND_DISPLAY": None, "QT_QPA_PLATFORM": None}


@pytest.fixture
def print_arguments(table, tmp_path):
    """Fill a campaign, and return the arguments that print it to out.pdf."""
    table.add_statblocks(grit_profile("Ogre"), grit_profile("Imp"), grit_profile("Vex", side="party"))
    table.add("Passer-by")
    return ["print", "--campaign", table.campaign.path, "--pdf", tmp_path / "out.pdf"]


@pytest.fixture
def run(run_in_process, print_arguments, themed_app, monkeypatch):
    monkeypatch.setattr(print_command, "start_qt", lambda: themed_app)  # a process can have only one Qt application
    return partial(run_in_process, *print_arguments)


def test_it_needs_no_display(print_arguments, tmp_path):
    result = run_gritkeeper(*print_arguments, **NO_DISPLAY)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", f"Wrote 1 page to {tmp_path / 'out.pdf'}.\n")
    assert {"Vex", "Imp", "Ogre"} <= set(pdf_pages(tmp_path / "out.pdf")[0].split())


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        ([], ["Vex", "Imp", "Ogre"]),
        (["--layout", "cards", "--only", "ogre", "--only", "Vex", "--paper", "Letter"], ["Vex", "Ogre"]),
        (["--layout", "sheet", "--blank"], ["Vex", "Passer-by"]),
    ],
)
def test_it_prints_all_statblocks_unless_told_otherwise(run, tmp_path, arguments, names):
    result = run(*arguments)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", f"Wrote 1 page to {tmp_path / 'out.pdf'}.\n")
    words = pdf_pages(tmp_path / "out.pdf")[0].split()
    assert [word for word in words if word in ("Vex", "Imp", "Ogre", "Passer-by")] == names


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--only", "Orge"], "no statblock named Orge"),
        (["--encounter", "Nowhere"], "no encounter named Nowhere"),
        (["--blank"], "--blank needs --layout sheet"),
        (["--pdf", "/nowhere/out.pdf"], f"Could not write {Path('/nowhere/out.pdf')}"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(run, tmp_path, arguments, cause):
    result = run(*arguments)
    assert result.returncode == 2
    assert cause in result.stderr
    assert not (tmp_path / "out.pdf").exists()


def test_it_will_not_print_over_the_campaign(run, table):
    before = table.campaign.path.read_bytes()
    assert run("--pdf", table.campaign.path).returncode == 2
    assert table.campaign.path.read_bytes() == before


def test_a_full_disk_leaves_the_old_pdf_as_it_was(print_arguments, tmp_path):
    resource = pytest.importorskip("resource")

    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))

    (tmp_path / "out.pdf").write_text("good")
    command = [*GRITKEEPER_COMMAND, *print_arguments]
    env = child_environment(PYTHONDONTWRITEBYTECODE="1")
    result = subprocess.run(command, env=env, preexec_fn=small_disk, capture_output=True, text=True)
    assert (result.returncode, "Could not write" in result.stderr) == (2, True)
    assert [(path.name, path.read_text()) for path in tmp_path.glob("out*")] == [("out.pdf", "good")]


def test_a_damaged_statblock_is_named_on_standard_error(run, table):
    run_sql(table.campaign.path, "UPDATE statblock SET data = '[]' WHERE name = 'Imp'")
    result = run()
    assert (result.returncode, result.stdout) == (0, "")
    assert result.stderr.startswith("The statblock of Imp is damaged")


@pytest.fixture
def evening(table, print_arguments):
    """The first encounter has been played. Two that are prepared have the same name, and one is archived."""
    table.set_placement("Passer-by", alias="A stranger")
    table.begin()
    carry_over.end_fight(table.encounter)
    ids = [table.campaign.new_encounter(name) for name in ("Dock", "Dock gate", "Cave", "Cave", "Attic")]
    table.campaign.encounter_list.set_archived(ids[-1:], True)


@pytest.mark.parametrize(
    ("names", "printed"),
    [
        ([], ["1. Dock", "2. Dock gate", "3. Cave", "4. Cave"]),
        (["attic", "#5", "DOCK", "gate", "Attic"], ["1. Attic", "2. Cave", "3. Dock", "4. Dock gate"]),
    ],
)
def test_a_pack_has_the_named_encounters_in_order_or_else_all_to_play(run, evening, tmp_path, names, printed):
    result = run("--layout", "pack", *(f"--encounter={name}" for name in names))
    pack = PackText(tmp_path / "out.pdf")
    assert (result.returncode, [line for line, _ in pack.contents["Encounters"]], pack.wrong_pages()) == (
        0,
        printed,
        [],
    )


def test_a_pack_may_leave_out_the_party_and_the_rules(run, evening, tmp_path):
    run("--layout", "pack", "--encounter", "first", "--no-party", "--no-rules", "--blank")
    assert PackText(tmp_path / "out.pdf").contents == {
        "Encounters": [("1. First encounter", 2)],
        "Statblocks": [("Passer-by In First encounter", 3)],
    }


@pytest.mark.parametrize("arguments", [[], ["--encounter", "First encounter"]])
def test_a_recap_is_the_players(run, evening, tmp_path, arguments):
    assert run("--layout", "recap", *arguments).returncode == 0
    text = " ".join(pdf_pages(tmp_path / "out.pdf")).lower()
    assert ("a stranger" in text, "passer-by" in text, "first encounter" in text) == (True, False, False)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["pack", "--encounter", "Dock", "--encounter", "Moon"], "no encounter named Moon"),
        (["pack", "--encounter", ""], "no encounter named"),
        (["pack", "--encounter", "Cave"], "Cave fits 2 encounters: #4 Cave (Prepared) and #5 Cave (Prepared)"),
        (["recap", "--encounter", "doc"], "doc fits 2 encounters"),
        (["recap", "--encounter", "Dock"], "Dock has not been played"),
        (["sheet", "--encounter", "Dock", "--encounter", "Cave"], "more than one --encounter needs --layout pack"),
        (["sheet", "--no-party"], "--no-party needs --layout pack"),
    ],
)
def test_a_wrong_encounter_is_refused(run, evening, tmp_path, arguments, cause):
    result = run("--layout", *arguments)
    assert (result.returncode, cause in result.stderr, (tmp_path / "out.pdf").exists()) == (2, True, False)


def test_a_sheet_is_of_the_newest_encounter_with_that_name(run, evening, table, tmp_path):
    table.encounter.switch_to(5)
    table.add("Bat")
    run("--layout", "sheet", "--encounter", "cave")
    assert "Bat" in pdf_pages(tmp_path / "out.pdf")[0]


def test_with_nothing_played_or_nothing_to_play_it_says_so(run, table):
    assert "No fight has been played" in run("--layout", "recap").stderr
    table.begin()
    carry_over.end_fight(table.encounter)
    assert "no encounter that is prepared or running" in run("--layout", "pack").stderr
