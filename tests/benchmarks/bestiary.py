"""Times an import through the window, its undo, a search of the imported statblocks, and a paste of prose."""

import csv
import gc
import random
import sqlite3
from contextlib import closing
from functools import partial
from importlib import import_module
from statistics import median

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gritkeeper.campaign.files.open import save_new_in, unsaved_campaign
from gritkeeper.exchange.importer.messages import ImportRequest
from gritkeeper.exchange.importer.read_files import read_sources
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
PASTED = 500
AFTERMATH_MS = 400  # in this time, a statblock's editor opens
PROSE = """{name}
Medium monstrosity, unaligned
Armor Class {ac} (natural armor)
Hit Points {hp}
Speed 30 ft., climb 20 ft.
STR DEX CON INT WIS CHA
15 (+2) 14 (+2) 12 (+1) 4 (-3) 11 (+0) 6 (-2)
Damage Resistances cold
Senses darkvision 60 ft., passive Perception 10
Soot Coat. It is hard to see against a chimney, for as
long as it keeps still.
Actions
Multiattack. It makes two Rake attacks.
Rake. Melee Weapon Attack: +{bonus} to hit, reach 5 ft., one
target. Hit: 6 (1d8 + 2) slashing damage plus 3 (1d6) fire
damage.
Cinder Cough (Recharge 5-6). Each creature in a 15-foot cone
must make a DC 12 Dexterity saving throw, taking 10 (3d6)
fire damage on a failed save, or half as much damage on a
successful one.
"""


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
    import_module("gritkeeper.ui.exchange.import_dialog")  # as any earlier import would have
    gc.freeze()

    def work():
        import_export(gm.app).import_files([path])
        gm.wait_until(lambda: gm.dialog.reader.is_settled, seconds=600)
        gm.dialog.confirm.click()
        gm.window.repaint()

    duration, stall = time_with_longest_stall(work)
    stall = max(stall, time_with_longest_stall(partial(QTest.qWait, AFTERMATH_MS))[1])
    assert len(gm.campaign.statblocks.bestiary) == rows
    return gm, duration, stall, time_ms(lambda: floor_import(path))


def write_prose(count):
    """Return that many statblocks as a PDF gives them, with lines that wrap in the middle of a sentence."""
    rng, blocks = random.Random(count), []
    for _ in range(count):
        name = f"{''.join(rng.choices(SYLLABLES, k=4))} {rng.choice(KINDS)}".title()
        blocks.append(PROSE.format(name=name, ac=rng.randint(10, 19), hp=rng.randint(5, 90), bonus=rng.randint(2, 9)))
    return "\n".join(blocks)


def time_reading_prose(rules, count):
    """This leaves out the start of the worker process, which would flatter the larger paste."""
    request, rows = ImportRequest([write_prose(count)], "armor-points", rules), []
    duration = time_ms(lambda: rows.extend(row for batch in read_sources(request) for row in batch.rows))
    assert sum(row.record is not None for row in rows) == count
    return duration


def measure_paste(folder):
    gm = Gm()
    gm.app.show_campaign(save_new_in(folder, unsaved_campaign("Paste"), "Paste"))
    _, few, many = (time_reading_prose(gm.campaign.rules, count) for count in (1, PASTED, 10 * PASTED))
    print_row(f"Read {10 * PASTED:,} pasted statblocks, beside {PASTED:,}", many, few, "ms", "target 12×")
    QApplication.clipboard().setText(write_prose(10 * PASTED))

    def paste():
        import_export(gm.app).paste()
        gm.wait_until(lambda: gm.dialog.reader.is_settled, seconds=600)

    _, stall = time_with_longest_stall(paste)
    print_row("The longest stall in that paste", stall, time_ms(gm.window.repaint), "ms", "target 100 ms")
    gm.dialog.reject()
    gm.leave()


def stall_in(gm, action_id):
    """Return the longest stall in a menu action, and in what the window does just after it."""

    def work():
        gm.menu_action(action_id).trigger()
        QTest.qWait(AFTERMATH_MS)

    return time_with_longest_stall(work)[1]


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
    screen.field.clear()
    tags, ours = screen.list_pane.filter_bar.buttons["tag"], []
    for index in (2, 3, 0) * 3:  # two tags, and then any
        opening = time_ms(tags.click)
        tags.popup_menu.close()
        ours += [opening, results.time_until_painted(tags.popup_menu.actions()[index].trigger)]
    print_row("Opening or setting a filter: the slowest", max(ours), median(floors), "ms", "target 100 ms")


def measure(folder):
    times = {}
    for rows in (1_000, 10_000, 100_000):
        gm, times[rows], stall, floor = time_import(folder, rows)
        target = "target 5,000 ms" if rows == 10_000 else ""
        print_row(f"Import {rows:,} rows", times[rows], floor, "ms", target)
        print_row("The longest stall in it, beside a repaint", stall, time_ms(gm.window.repaint), "ms", "target 100 ms")
        stall = max(stall_in(gm, "undo"), stall_in(gm, "redo"))
        print_row("The longest in its undo and its redo", stall, time_ms(gm.window.repaint), "ms", "target 100 ms")
        if rows > 1_000:
            print_row("Beside a tenth of the rows", times[rows], times[rows // 10], "ms", "target 12×")
        if rows == 10_000:
            measure_search(gm)
        gm.leave()
    measure_paste(folder)
