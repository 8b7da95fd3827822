"""Measures each figure of desktop/speed.md and its floor, on a private X display: `python3 packaging/dev.py bench`."""

import argparse
import gc
import os
import sqlite3
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from PySide6.QtWidgets import QApplication

from gritkeeper.campaign.files.open import save_new_in, unsaved_campaign
from gritkeeper.domain.commands.conditions import ApplyCondition
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.commands.turn_order import SetTurnOrder
from gritkeeper.domain.effects.text import parse_details
from gritkeeper.domain.ruleset.conditions import Duration
from gritkeeper.scenario.demo import demo_campaign
from gritkeeper.ui.widgets.theme import init_theme
from tests.benchmarks import (
    bestiary,
    careers,
    forecast,
    frozen_app,
    games,
    journal,
    large_campaign,
    large_fights,
    printing,
    recaps,
    search,
    storage,
    verdicts,
    waiting,
)
from tests.benchmarks.measuring import (
    PaintWatcher,
    medians,
    percentile_95,
    print_row,
    time_ms,
    time_start,
)
from tests.display import x_display
from tests.driver import Gm
from tests.table import grit_profile


def measure_starts(folder, runs):
    with closing(save_new_in(folder, demo_campaign(), "Start")) as campaign:
        path = campaign.path
    # The three take turns, so that other load on the machine affects them alike. The first round warms the caches.
    rounds = [
        (time_start(folder, "floor", path), time_start(folder, "app", path), time_start(folder / f"new{run}", "app"))
        for run in range(runs + 1)
    ][1:]
    floor, app, first = map(medians, zip(*rounds, strict=True))
    print_row("Start to a usable fight, median", app[0], floor[0], "ms", "target 1.30×")
    fastest = [min(time for time, _ in each) for each in zip(*rounds, strict=True)]
    print_row("The fastest of them", fastest[1], fastest[0], "ms")
    print_row("The first start, which builds the demo", first[0], floor[0], "ms")
    print_row("Peak memory by then", app[1], floor[1], "MiB", "target 1.30×")


def measure_drops(folder, combatants, count):
    """Every drop passes Grit, erodes DR and takes HITS, on the row that the inspector shows. All have three effects."""
    beast = grit_profile("Beast", hits=9999, grit=8, dr=60, attacks=[{"name": "Bite", "damage": "1d6"}])
    setup = [
        AddCombatants(profile=beast, newcomers=tuple(Newcomer(who=who + 1) for who in range(combatants))),
        SetTurnOrder(begin=True),
    ]
    for name, text in {"Hardlight": "DR +2", "Rage": "damage +1, Grit +1", "Insulated": "resist cryo"}.items():
        targets, effect = tuple(range(1, combatants + 1)), parse_details(text).effect
        setup.append(ApplyCondition(targets=targets, name=name, duration=Duration(rounds=3), effect=effect))
    gm = Gm()
    gm.app.show_campaign(save_new_in(folder, unsaved_campaign("Drops", setup=setup), "Drops"))
    path = gm.campaign.path
    size_before = path.stat().st_size
    gc.freeze()  # as the app does once it has started
    floor_database = sqlite3.connect(folder / f"floor{combatants}", isolation_level=None)
    floor_database.executescript("PRAGMA synchronous=EXTRA; CREATE TABLE entry (data)")

    log = PaintWatcher(gm.screen.log.view.viewport())  # the log is the last to be repainted

    def floor():
        floor_database.execute("INSERT INTO entry VALUES (?)", ("x" * 1000,))
        gm.window.repaint()

    gm.tray.field.setText("2d6+70 fire")
    ours, floors = [], []
    for number in range(count):
        name = f"Beast {number % 10 + 1}"
        gm.select(name)
        gm.pick_up(gm.typed_chip())
        gm.hover(name)
        ours.append(log.time_until_painted(gm.drop))
        floors.append(time_ms(floor))
    assert gm.encounter.done == count
    floor_database.close()
    growth = (path.stat().st_size - size_before) / count / 1000
    gm.leave()
    print_row(f"Drop to saved and repainted, {combatants}: median", median(ours), median(floors), "ms", "target 2.2×")
    p95 = percentile_95(ours), percentile_95(floors)
    print_row(f"Drop to saved and repainted, {combatants}: 95% within", *p95, "ms", "target 16 ms")
    print(f"Each of those hits adds {growth:.2f} KB to the file (target 2 KB)")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--starts", type=int, default=15)
    parser.add_argument("--drops", type=int, default=300)
    in_the_app = {  # these run once this process has a QApplication
        "frozen": lambda folder: frozen_app.measure(folder, options.starts),
        "drops": lambda folder: [measure_drops(folder, combatants, options.drops) for combatants in (10, 200)],
        "bestiary": bestiary.measure,
        "careers": careers.measure,
        "paper": printing.measure,
        "large": lambda folder: large_campaign.measure(folder, options.starts),
        "journal": journal.measure,
        "search": search.measure,
        "recaps": recaps.measure,
        "storage": storage.measure,
        "waiting": waiting.measure,
        "stalls": waiting.measure_evening,
        "forecast": lambda _: forecast.measure(),
        "large_fights": lambda _: large_fights.measure(),
        "verdicts": lambda _: verdicts.measure(),
        "games": lambda folder: games.measure(folder, options.starts, options.drops),
    }
    parser.add_argument("--only", choices=("starts", *in_the_app))
    options = parser.parse_args()
    with TemporaryDirectory() as folder, x_display() as display:
        os.environ.update(DISPLAY=display, QT_QPA_PLATFORM="xcb")
        print(f"{'':<48}{'Gritkeeper':>12}{'floor':>13}")
        if options.only in (None, "starts"):
            measure_starts(Path(folder), options.starts)
        app = QApplication([])
        init_theme(app)
        for group, measure in in_the_app.items():
            if options.only in (None, group):
                measure(Path(folder))
        app.shutdown()


if __name__ == "__main__":
    main()
