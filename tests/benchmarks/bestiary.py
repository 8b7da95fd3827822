"""An import through the window, and then a search of what came in."""

import csv
import gc
import random
import sqlite3
import time
from contextlib import closing
from itertools import pairwise
from statistics import median, quantiles

from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gritkeeper.campaign.files.open import save_new_in, unsaved_campaign
from gritkeeper.ui.exchange.actions import import_export
from tests.benchmarks.measuring import Painted, show, timed
from tests.driver import Gm

SYLLABLES = ["gor", "mak", "ul", "eth", "dra", "kin", "sha", "vo", "rin", "tal", "bru", "nex", "ith", "o", "zar", "pel"]
KINDS = ["goblin", "hound", "wraith", "drake", "cultist", "golem", "spider", "knight"]
TYPED = ["goblin", "gormak dra", "elite wraith", "gobiln", "cultsit zarpel", "grit", "qqqq"]


def sheet(path, rows):
    dice = random.Random(rows)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["Name", "HITS", "Grit", "DR", "Attack", "Damage", "Tags", "Notes"])
        for _ in range(rows):
            name = f"{''.join(dice.choices(SYLLABLES, k=4))} {dice.choice(KINDS)}".title()
            stats = dice.randint(1, 90), dice.choice(["", 3, 8]), dice.randint(0, 6)
            damage = f"{dice.randint(1, 4)}d{dice.choice([4, 6, 8])}+{dice.randint(0, 9)} kinetic"
            writer.writerow([name, *stats, "Bite", damage, dice.choice(["mook", "elite, boss"]), "Hunts in pairs."])
    return path


def bare_import(path):
    """The floor: the standard library's reader, and one transaction."""
    with path.open(newline="") as file, closing(sqlite3.connect(path.with_suffix(".db"))) as db, db:
        db.execute("CREATE TABLE IF NOT EXISTS row (a, b, c, d, e, f, g, h)")
        db.executemany("INSERT INTO row VALUES (?, ?, ?, ?, ?, ?, ?, ?)", csv.reader(file))


def imported(folder, rows):
    """From the drop to the bestiary on the screen, with the longest that the window went without an event."""
    gm, path, beats = Gm(), sheet(folder / f"{rows}.csv", rows), []
    gm.app.show_campaign(save_new_in(folder, unsaved_campaign("Import"), "Import"))
    gm.press("Ctrl+3")
    import_export(gm.app).paste()  # loads the dialog's modules, as any earlier import would have
    gc.freeze()
    heart = QTimer(interval=1, timeout=lambda: beats.append(time.perf_counter()))
    heart.start()

    def work():
        beats.append(time.perf_counter())
        import_export(gm.app).import_files([path])
        gm.preview().confirm.click()
        gm.window.repaint()
        beats.append(time.perf_counter())

    took = timed(work)
    heart.stop()
    assert len(gm.campaign.statblocks.bestiary) == rows
    return gm, took, 1000 * max(later - earlier for earlier, later in pairwise(beats)), timed(lambda: bare_import(path))


def keystrokes(gm):
    screen, ours, floors = gm.app.screens["bestiary"], [], []
    painted = Painted(screen.results.viewport())

    def press(letter):
        painted.times = 0
        QTest.keyClicks(screen.field, letter)
        while not painted.times:
            QApplication.processEvents()

    for text in TYPED * 3:
        screen.field.clear()
        QTest.qWait(300)
        for letter in text:
            ours.append(timed(lambda letter=letter: press(letter)))
            floors.append(timed(gm.window.repaint))
    show("A keystroke of search in 10,000: median", median(ours), median(floors), "ms")
    show("95% within", *(quantiles(each, n=20)[-1] for each in (ours, floors)), "ms", "target 30 ms")
    show("The slowest", max(ours), max(floors), "ms")


def measure(folder):
    times = {}
    for rows in (1_000, 10_000, 100_000):
        gm, times[rows], stall, floor = imported(folder, rows)
        show(f"Import {rows:,} rows", times[rows], floor, "ms", "target 5,000 ms" * (rows == 10_000))
        show("The longest stall in it, beside a repaint", stall, timed(gm.window.repaint), "ms")
        if rows > 1_000:
            show("Beside a tenth of the rows", times[rows], times[rows // 10], "ms", "target 12×")
        if rows == 10_000:
            keystrokes(gm)
        gm.leave()
