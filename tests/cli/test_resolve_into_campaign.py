"""`gritkeeper resolve --campaign`, and `gritkeeper check` on what it makes."""

import json
from contextlib import closing

from gritkeeper.campaign.files.open import open_campaign
from gritkeeper.campaign.scene import Update
from tests.table import ROOT, run_gritkeeper

CASES = ROOT / "tests" / "scenario" / "cases"


def test_a_scenario_becomes_a_campaign_that_passes_the_check_and_can_be_undone(run_in_process, tmp_path):
    path, case = tmp_path / "new" / "Trial.gritkeeper", CASES / "armor-points.json"
    played = run_in_process("resolve", case, "--json", "--campaign", path)
    assert (played.returncode, played.stdout) == (0, run_in_process("resolve", case, "--json").stdout)
    checked = run_in_process("check", path)
    assert (checked.returncode, checked.stdout) == (0, f"{path} is sound.\n")
    with closing(open_campaign(path)) as campaign:
        steps = sum(not result["refused"] for result in json.loads(played.stdout))
        assert (campaign.name, campaign.rules.ruleset, campaign.encounter.done) == ("Trial", "armor-points", steps)
        campaign.encounter.undo()


def test_a_scenario_is_played_by_its_own_house_rules_and_the_campaign_keeps_its_own(table):
    table.add("Warden")
    rules = table.campaign.rules
    played = run_gritkeeper("resolve", CASES / "stress-wounds-house-rules.json", "--campaign", table.campaign.path)
    assert (played.returncode, played.stderr) == (0, "")
    table.reopen()
    assert (table.campaign.rules, len(table.campaign.encounter_summaries()), table.encounter.id) == (rules, 2, 2)
    entry = table.encounter.log.entry(1)
    assert table.correct(Update("done", entry=1), entry.command) == []


def test_nothing_is_made_for_a_bad_scenario_and_no_other_file_is_written_over(run_in_process, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("Dear diary, " * 50)
    assert run_in_process("resolve", notes, "--campaign", tmp_path / "new").returncode == 2
    refused = run_in_process("resolve", CASES / "armor-points.json", "--campaign", notes)
    assert (refused.returncode, refused.stdout, "not a Gritkeeper campaign" in refused.stderr) == (2, "", True)
    assert (list(tmp_path.iterdir()), notes.read_text()) == ([notes], "Dear diary, " * 50)
    assert run_in_process("check", tmp_path / "new").returncode == 2
