"""Compares opening the Journal of a campaign with years of play to opening an empty campaign's."""

import gc
import time
from statistics import median

from PySide6.QtWidgets import QApplication

from gritkeeper.campaign.files.open import open_campaign, save_as, unsaved_campaign
from gritkeeper.ui.settings.user_dirs import UserDirs
from tests.benchmarks.large_campaign import make_campaign
from tests.benchmarks.measuring import PaintWatcher, medians, print_row, time_ms, time_with_longest_stall
from tests.driver import Gm
from tests.table import run_sql

_FIGHTS_A_NIGHT = 4
_SPREAD_OVER_WEEKS = f"""
    INSERT INTO sitting (encounter, day, first_entry, last_entry, first_round, last_round, started, last_played, finished)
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


def time_opening(folder, path):
    """Return the milliseconds until it is painted, on the first visit and on one after a change, and the next stall."""
    gm = Gm(UserDirs(folder / "data", folder / "settings.ini"))
    gm.app.show_campaign(open_campaign(path, backups_in=folder / "data"))
    gm.wait_until(lambda: gm.campaign.connection.is_mirrored)
    gm.settle()
    gc.collect()
    window = PaintWatcher(gm.window)
    first = window.time_until_painted(lambda: gm.app.show_screen("journal"))
    _, stall = time_with_longest_stall(lambda: handle_events_for(0.7))
    gm.show_screen("fight")
    gm.campaign.rename("Changed")
    again = window.time_until_painted(lambda: gm.app.show_screen("journal"))
    gm.show_screen("fight")
    repaint = time_ms(gm.window.repaint)
    gm.leave()
    return first, again, stall, repaint


def handle_events_for(seconds):
    end = time.perf_counter() + seconds
    while time.perf_counter() < end:
        QApplication.processEvents()
        time.sleep(0.001)


def measure(folder, runs=7):
    save_as(folder / "no nights", unsaved_campaign("Empty"))
    paths = make_played_campaign(folder / "years", 10_000, 500, 200), make_campaign(folder / "one", 0, 1, 0)
    rounds = [[time_opening(folder, path) for path in (*paths, folder / "no nights")] for _ in range(runs + 1)][1:]
    large, one_night, empty = map(medians, zip(*rounds, strict=True))
    print_row("Opening the Journal, against an empty one", large[0], empty[0], "ms", "target 1.5×")
    print_row("The same, against one with one fight", large[0], one_night[0], "ms")
    print_row("Coming back after a change, against the empty", large[1], empty[1], "ms")
    print_row(
        "The longest stall while its recap is made", large[2], median([large[3], empty[3]]), "ms", "target 100 ms"
    )
