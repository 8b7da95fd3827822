"""Times an import through the window, and then a search of the imported statblocks."""

import csv
import gc
import random
import sqlite3
from contextlib import closing
from functools import partial
from statistics import median

from PySide6.QtTest import QTest

from gritkeeper.campaign.files.open import save_new_in, unsaved_campaign
from gritkeeper.ui.exchange.actions import import_export
from tests.benchmarks.measuring import (
    PaintWatcher,
    percentile_95,
    print_row,
    time_ms,
    time_with_longest_stall,
)
from tests.driver import Gm

SYLLABLES = ["gor", "mak", "ul", "eth", "dra", "kin", "sha", "vo", "rin", "tal", "bru", "nex", "ith", "o", "zar", "pel"]
KINDS = ["goblin", "hound", "wraith", "drake", "cultist", "golem", "spider", "knight"]
SEARCHES = ["goblin", "gormak dra", "elite wraith", "gobiln", "cultsit zarpel", "grit", "qqqq"]


def write_sheet(path, rows):
    rng = random.Random(rows)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["Name", "HITS", "Grit", "DR", "Attack", "Damage", "Tags", "Notes"])
        for _ in range(rows):
            name = f"{''.join(rng.choices(SYLLABLES, k=4))} {rng.choice(KINDS)}".title()
            stats = rng.randint(1, 90), rng.choice(["", 3, 8]), rng.randint(0, 6)
            damage = f"{rng.randint(1, 4)}d{rng.choice([4, 6, 8])}+{rng.randint(0, 9)} kinetic"
            writer.writerow([name, *stats, "Bite", damage, rng.choice(["mook", "elite, boss"]), "Hunts in pairs."])
    return path


def floor_import(path):
    """Read the file with the standard library, and write its rows in one transaction."""
    with path.open(newline="") as file, closing(sqlite3.connect(path.with_suffix(".db"))) as db, db:
        db.execute("CREATE TABLE IF NOT EXISTS row (a, b, c, d, e, f, g, h)")
        db.executemany("INSERT INTO row VALUES (?, ?, ?, ?, ?, ?, ?, ?)", csv.reader(file))


def time_import(folder, rows):
    """Return the window, and the milliseconds of the whole import, of its longest stall and of its floor."""
    gm, path = Gm(), write_sheet(folder / f"{rows}.csv", rows)
    gm.app.show_campaign(save_new_in(folder, unsaved_campaign("Import"), "Import"))
    gm.press("Ctrl+3")
    import_export(gm.app).paste()  # loads the dialog's modules, as any earlier import would have
    gc.freeze()

    def work():
        import_export(gm.app).import_files([path])
        gm.preview().confirm.click()
        gm.window.repaint()

    duration, stall = time_with_longest_stall(work)
    assert len(gm.campaign.statblocks.bestiary) == rows
    return gm, duration, stall, time_ms(lambda: floor_import(path))


def measure_search(gm):
    screen, ours, floors = gm.app.screens["bestiary"], [], []
    results = PaintWatcher(screen.results.viewport())
    for text in SEARCHES * 3:
        screen.field.clear()
        QTest.qWait(300)
        for letter in text:
            ours.append(results.time_until_painted(partial(QTest.keyClicks, screen.field, letter)))
            floors.append(time_ms(gm.window.repaint))
    print_row("A keystroke of search in 10,000: median", median(ours), median(floors), "ms")
    print_row("95% within", percentile_95(ours), percentile_95(floors), "ms", "target 30 ms")
    print_row("The slowest", max(ours), max(floors), "ms")


def measure(folder):
    times = {}
    for rows in (1_000, 10_000, 100_000):
        gm, times[rows], stall, floor = time_import(folder, rows)
        target = "target 5,000 ms" if rows == 10_000 else ""
        print_row(f"Import {rows:,} rows", times[rows], floor, "ms", target)
        print_row("The longest stall in it, beside a repaint", stall, time_ms(gm.window.repaint), "ms")
        if rows > 1_000:
            print_row("Beside a tenth of the rows", times[rows], times[rows // 10], "ms", "target 12×")
        if rows == 10_000:
            measure_search(gm)
        gm.leave()
