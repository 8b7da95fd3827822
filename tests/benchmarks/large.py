"""A year of play against an empty campaign, corrections, backups, and what a hit adds to the file."""

import gc
import sqlite3
import time
from contextlib import closing
from statistics import median

from PySide6.QtWidgets import QApplication

from gritkeeper.campaign.corrections.replay import Correction, Replay
from gritkeeper.campaign.files.open import open_campaign, save_as, unsaved_campaign
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.commands.turn_order import NextTurn, SetTurnOrder
from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.statblock import Statblock
from gritkeeper.ui.settings.user_dirs import UserDirs
from tests.benchmarks.measuring import Painted, one_start, show, timed
from tests.driver import Gm
from tests.table import grit_profile

BEAST = grit_profile(
    "Beast", hits=999_999, grit=8, dr=9999, attacks=[{"name": "Bite", "damage": "1d6"}], notes="Lurks. " * 40
)


def setup(combatants=10):
    return [
        AddCombatants(profile=BEAST, newcomers=tuple(Newcomer(who=who + 1) for who in range(combatants))),
        SetTurnOrder(begin=True),
    ]


def strike(number, targets=1, amount=20_000):
    """It passes Grit, erodes DR and takes HITS."""
    aims = tuple(DamageTarget(who=(number + at) % 10 + 1) for at in range(targets))
    return DealDamage(targets=aims, hit=(DamagePart(amount=amount - 9990, type="fire"),), by=1, weapon="Bite")


def commands(count):
    return [NextTurn() if number % 3 == 2 else strike(number) for number in range(count)]


def made(path, statblocks, encounters, entries, combatants=10):
    """Each encounter is a copy of the first, made in SQL: playing them all would take minutes."""
    stock = [Statblock(BEAST.with_name(f"Beast {number}")) for number in range(statblocks)]
    with closing(unsaved_campaign("Large", setup=setup(combatants), statblocks=stock)) as campaign:
        for command in commands(entries):
            campaign.encounter.execute(command)
        save_as(path, campaign)
    with closing(sqlite3.connect(path)) as database, database:
        for table, key in (("encounter", "id"), ("record", "encounter"), ("entry", "encounter")):
            columns = ["n" if name == key else name for _, name, *_ in database.execute(f"PRAGMA table_info({table})")]
            numbers = f"WITH RECURSIVE c(n) AS (SELECT 2 UNION SELECT n + 1 FROM c WHERE n < {encounters})"
            copies = f"SELECT {', '.join(columns)} FROM c CROSS JOIN {table} WHERE n <= {encounters}"
            database.execute(f"{numbers} INSERT INTO {table} {copies}")
    return path


def starts(folder, empty, large, runs):
    rounds = [[one_start(folder, "app", path) for path in (large, empty)] for _ in range(runs + 1)][1:]
    ours, floor = ([median(figures) for figures in zip(*each, strict=True)] for each in zip(*rounds, strict=True))
    show("Start of the large, against the empty", ours[0], floor[0], "ms", "target 1.25×")
    show("Peak memory by then", ours[1], floor[1], "MiB", "target 1.25×")


def opened(folder, path):
    gm = Gm(UserDirs(folder / "data", folder / "settings.ini"))
    gm.app.show_campaign(open_campaign(path))
    gm.settle()
    log = Painted(gm.screen.log.view.viewport())

    def hit(number):
        log.times = 0
        gm.screen.execute(strike(number))
        while not log.times:
            QApplication.processEvents()

    return gm, hit


def hits(folder, empty, large):
    (big, hit_big), (small, hit_small) = opened(folder, large), opened(folder, empty)
    gc.freeze()
    small.app.backup_scheduler.poll()
    small.app.backup_scheduler.task.future.result()
    big.app.backup_scheduler.poll()
    task, began, during = big.app.backup_scheduler.task, time.perf_counter(), []
    while not task.future.done():
        during.append(timed(lambda: hit_big(len(during))))
        time.sleep(0.05)
    task.future.result()
    print(
        f"A verified backup of {large.stat().st_size / 2**20:.0f} MiB took {time.perf_counter() - began:.1f} s, "
        f"with {len(during)} hits meanwhile"
    )
    ours, floor = zip(*((timed(lambda: hit_big(n)), timed(lambda: hit_small(n))) for n in range(200)), strict=True)  # noqa: B023
    show("A hit, saved and repainted, against the empty", median(ours), median(floor), "ms", "target 1.25×")
    show("A hit during a backup, against none: median", median(during), median(ours), "ms")
    show("The slowest of them", max(during), max(ours), "ms", "target: under 100 ms more")
    big.leave()
    small.leave()


def correction(path):
    """The floor plays the same commands in memory, and reads and writes nothing."""

    def correct():
        replay = Replay(
            encounter, Correction(min(encounter.log.entries(1, 1)), strike(0, amount=20_000 + len(ours)))
        ).run()
        assert (replay.entry_count, len(replay.differences) > 0) == (1001, True)
        encounter.correct(replay)

    def play():
        fight = first
        for command in played:
            command.apply(step := FightTransaction(fight, campaign.rulesets))
            fight = step.fight

    with closing(open_campaign(path)) as campaign:
        encounter, played = campaign.encounter, commands(1001)
        encounter.switch_to(campaign.new_encounter("Long", setup(), with_party=False))
        first, ours, floor = encounter.fight, [None], []
        for command in played:
            encounter.execute(command)
        gc.freeze()
        for _ in range(7):
            ours.append(timed(correct))
            floor.append(timed(play))
    show("A correction 1,000 entries back, saved", median(ours[1:]), median(floor), "ms", "target 500 ms")


def growth(folder):
    for combatants, targets in ((10, 1), (10, 6), (500, 1)):
        path = made(folder / f"growth {combatants} {targets}", 0, 1, 0, combatants)
        with closing(open_campaign(path)) as campaign:
            before = path.stat().st_size
            for number in range(200):
                campaign.encounter.execute(strike(number, targets))
        each = (path.stat().st_size - before) / 200 / targets
        print(f"A hit on {targets} of {combatants} adds {each:,.0f} bytes a target; target 2,000")


def measure(folder, runs):
    empty, large = made(folder / "empty", 0, 1, 0), made(folder / "large", 10_000, 500, 200)
    starts(folder, empty, large, runs)
    hits(folder, empty, large)
    correction(large)
    growth(folder)
