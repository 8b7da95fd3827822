"""Compares opening the Journal of a campaign with years of play to opening an empty campaign's."""

import json
import subprocess
import sys
from contextlib import closing

from gritkeeper.campaign.files.open import open_campaign, save_as, unsaved_campaign
from tests.benchmarks.large_campaign import make_campaign
from tests.benchmarks.measuring import medians, print_row
from tests.table import child_environment, run_sql

_FIGHTS_A_NIGHT = 4
_SPREAD_OVER_WEEKS = f"""
    INSERT INTO sitting
        (encounter, day, first_entry, last_entry, first_round, last_round, started, last_played, finished)
    SELECT encounter.id, date(day, (-7 * ((encounter.id + {_FIGHTS_A_NIGHT - 2}) / {_FIGHTS_A_NIGHT})) || ' days'),
        first_entry, last_entry, first_round, last_round, 0, 0, finished
    FROM encounter, sitting WHERE encounter.id > 1 ORDER BY encounter.id DESC
"""


def make_played_campaign(path, statblocks, encounters, entries):
    """Return a campaign with four fights a week, in which every other night has a name and notes."""
    run_sql(make_campaign(path, statblocks, encounters, entries), _SPREAD_OVER_WEEKS)
    campaign = open_campaign(path)
    for number, night in enumerate(campaign.journal.nights()[::2]):
        campaign.journal.rename(night.id, f"Night {number}")
        campaign.journal.write_notes(night.id, "They went on. " * 70)
    campaign.close()
    return path


def time_in_new_process(home, path):
    env = child_environment(XDG_DATA_HOME=str(home), XDG_CONFIG_HOME=str(home), PYTHONDONTWRITEBYTECODE=None)
    command = [sys.executable, "-m", "tests.benchmarks.journal_child", path]
    return json.loads(subprocess.run(command, env=env, stdout=subprocess.PIPE, check=True).stdout)


def measure(folder, runs=5, sizes=(10_000, 500, 200)):
    with closing(unsaved_campaign("Empty")) as campaign:
        save_as(folder / "no nights", campaign)
    paths = make_played_campaign(folder / "years", *sizes), make_campaign(folder / "one", 0, 1, 0), folder / "no nights"
    rounds = [[time_in_new_process(folder, path) for path in paths] for _ in range(runs + 1)][1:]
    large, one_fight, empty = map(medians, zip(*rounds, strict=True))
    print_row("Opening the Journal, against an empty one", large[0], empty[0], "ms", "target 1.5×")
    print_row("The longest stall after that, against one fight", large[1], one_fight[1], "ms", "target 100 ms")
    print_row("Coming back after a change, against one fight", large[2], one_fight[2], "ms")
