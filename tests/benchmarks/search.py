"""Measures search in a campaign of 10,000 statblocks, 500 encounters and 100,000 log entries."""

import gc
import time
from functools import partial
from pathlib import Path
from statistics import median

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gritkeeper.campaign.search.shared import search_of
from tests.benchmarks.large_campaign import make_campaign, open_window
from tests.benchmarks.measuring import PaintWatcher, print_row, time_ms, time_with_longest_stall
from tests.table import run_sql

# Every creature and every combatant is a Beast, so "beast" is in nearly every log line.
QUERIES = {
    "one letter": "b",
    "a word in every line": "beast",
    "three common words": "beast fire breakthrough",
    "common words that never meet": "turn fire",
    "one encounter": "dock",
    "a command": "next turn",
    "no match": "zzzz",
}
# The palette lists each unfinished encounter as a command, so fifty are left running.
_NAME_ENCOUNTERS = """
    UPDATE record SET data = json_set(data, '$.name', iif(encounter = 250, 'Dock ambush', 'Room ' || encounter))
    WHERE kind = 'heading';
    UPDATE record SET data = json_set(data, '$.ended', json('true')) WHERE kind = 'turn' AND encounter > 50
"""


def resident_mib():
    return int(Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0]) / 1024


def open_palette(gm):
    gm.press("Ctrl+K")
    return gm.dialog.panel


def time_until(condition):
    def wait():
        while not condition():
            QApplication.processEvents()

    return time_ms(wait)


def measure_first_search(gm, repaint):
    panel, memory, times = open_palette(gm), resident_mib(), []

    def search():
        began = time.perf_counter()
        panel.field.setText("dock")
        for condition in (lambda: panel.results.rows.items, lambda: search_of(gm.campaign).has_all_names):
            time_until(condition)
            times.append((time.perf_counter() - began) * 1000)
        time_until(lambda: not panel.is_busy)

    duration, stall = time_with_longest_stall(search)
    assert panel.results.selected_items()[0].title.text == "Dock ambush"
    print(
        f"The first search finds the encounter after {times[0]:.0f} ms, has all but the logs after {times[1]:.0f} ms, "
        f"and is complete after {duration:.0f} ms. It adds {resident_mib() - memory:.0f} MiB."
    )
    print_row("The longest stall meanwhile", stall, repaint, "ms", "target 100")
    gm.press("Escape")


def measure_keystrokes(gm, count):
    """Each is the last letter of the query, timed until the results have been painted."""
    panel = open_palette(gm)
    watcher = PaintWatcher(panel.results.viewport())
    for what, text in QUERIES.items():
        ours, floors = [], []
        for _ in range(count):
            panel.field.setText(text[:-1])
            QApplication.processEvents()
            ours.append(watcher.time_until_painted(partial(QTest.keyClicks, panel.field, text[-1])))
            assert not panel.is_busy
            floors.append(time_ms(gm.window.repaint))
        print_row(f"A keystroke: {what}", median(ours), median(floors), "ms", "target 3×")
    gm.press("Escape")


def measure_after_hits(gm, time_hit, hit_before, repaint):
    hits, searches = [time_hit(number) for number in range(30)], []
    for number in range(15):
        time_hit(number)
        panel = open_palette(gm)
        typing = time_ms(partial(panel.field.setText, "beast"))
        searches.append(typing + time_until(lambda panel=panel: not panel.is_busy))
        gm.press("Escape")
    print_row("A hit once the index exists, against before", median(hits), hit_before, "ms", "target 1.1×")
    print_row("Complete results after a hit, against a repaint", median(searches), repaint, "ms")


def measure(folder):
    path = make_campaign(folder / "searched", 10_000, 500, 200)
    run_sql(path, _NAME_ENCOUNTERS)
    gm, time_hit = open_window(folder, path)
    gm.app.is_interactive = False  # so that no backup runs meanwhile
    gm.wait_until(lambda: gm.campaign.connection.is_mirrored)
    gc.freeze()
    hit = median(time_hit(number) for number in range(30))
    repaint = median(time_ms(gm.window.repaint) for _ in range(20))
    measure_first_search(gm, repaint)
    measure_keystrokes(gm, 30)
    measure_after_hits(gm, time_hit, hit, repaint)
    gm.leave()
