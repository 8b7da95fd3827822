"""Each figure beside its floor, on a private X display: `python3 packaging/dev.py bench`."""

import argparse
import gc
import os
import sqlite3
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from PySide6.QtWidgets import QApplication

from gritkeeper.campaign.files.open import save_new_in, unsaved_campaign
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.commands.turn_order import SetTurnOrder
from gritkeeper.scenario.demo import demo_campaign
from gritkeeper.ui.widgets.theme import init_theme
from tests.benchmarks import bestiary, forecast, frozen, large, paper
from tests.benchmarks.measuring import Painted, one_start, show, timed
from tests.display import x_display
from tests.driver import Gm
from tests.table import grit_profile


def starts(folder, runs):
    with closing(save_new_in(folder, demo_campaign(), "Start")) as campaign:
        path = campaign.path
    # Interleaved, so that all three meet the same machine. The first of each only warms the caches.
    rounds = [
        (one_start(folder, "floor", path), one_start(folder, "app", path), one_start(folder / f"new{run}", "app"))
        for run in range(runs + 1)
    ][1:]
    floor, app, first = ([median(figures) for figures in zip(*each, strict=True)] for each in zip(*rounds, strict=True))
    show("Start to a usable fight, median", app[0], floor[0], "ms", "target 1.30×")
    fastest = [min(time for time, _ in each) for each in zip(*rounds, strict=True)]
    show("The fastest of them", fastest[1], fastest[0], "ms")
    show("The first start, which builds the demo", first[0], floor[0], "ms")
    show("Peak memory by then", app[1], floor[1], "MiB", "target 1.30×")


def drops(folder, combatants, count):
    """Every drop passes Grit, erodes DR and takes HITS, on the row that the inspector shows."""
    beast = grit_profile("Beast", hits=9999, grit=8, dr=60, attacks=[{"name": "Bite", "damage": "1d6"}])
    setup = [
        AddCombatants(profile=beast, newcomers=tuple(Newcomer(who=who + 1) for who in range(combatants))),
        SetTurnOrder(begin=True),
    ]
    gm = Gm()
    gm.app.show_campaign(save_new_in(folder, unsaved_campaign("Drops", setup=setup), "Drops"))
    gc.freeze()  # as the app does once it has started
    bare = sqlite3.connect(folder / f"floor{combatants}", isolation_level=None)
    bare.executescript("PRAGMA synchronous=EXTRA; CREATE TABLE entry (data)")

    log = Painted(gm.screen.log.view.viewport())

    def drop():
        log.times = 0
        gm.drop()
        while not log.times:  # the log is the last to be repainted
            QApplication.processEvents()

    def floor():
        bare.execute("INSERT INTO entry VALUES (?)", ("x" * 1000,))
        gm.window.repaint()

    gm.tray.field.setText("2d6+70 fire")
    ours, floors = [], []
    for number in range(count):
        name = f"Beast {number % 10 + 1}"
        gm.select(name)
        gm.pick_up(gm.tray.typed_chip)
        gm.hover(name)
        ours.append(timed(drop))
        floors.append(timed(floor))
    assert gm.encounter.done == count
    bare.close()
    gm.leave()
    show(f"Drop to saved and repainted, {combatants}: median", median(ours), median(floors), "ms")
    p95 = [quantiles(figures, n=20)[-1] for figures in (ours, floors)]
    show(f"Drop to saved and repainted, {combatants}: 95% within", *p95, "ms", "target 16 ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--starts", type=int, default=15)
    parser.add_argument("--drops", type=int, default=300)
    parser.add_argument("--only", choices=("starts", "frozen", "drops", "bestiary", "paper", "large", "forecast"))
    options = parser.parse_args()
    with TemporaryDirectory() as folder, x_display() as display:
        os.environ.update(DISPLAY=display, QT_QPA_PLATFORM="xcb")
        print(f"{'':<48}{'Gritkeeper':>12}{'floor':>13}")
        if options.only in (None, "starts"):
            starts(Path(folder), options.starts)
        app = QApplication([])
        init_theme(app)
        if options.only in (None, "frozen"):
            frozen.measure(Path(folder), options.starts)
        for combatants in (10, 200) if options.only in (None, "drops") else ():
            drops(Path(folder), combatants, options.drops)
        if options.only in (None, "bestiary"):
            bestiary.measure(Path(folder))
        if options.only in (None, "paper"):
            paper.measure(Path(folder))
        if options.only in (None, "large"):
            large.measure(Path(folder), options.starts)
        if options.only in (None, "forecast"):
            forecast.measure()
        app.shutdown()


if __name__ == "__main__":
    main()
