"""Compares a campaign with a year of play to an empty one, and measures backups, corrections and file growth."""

import gc
import sqlite3
import time
from contextlib import closing
from statistics import median

from gritkeeper.campaign.corrections.replay import Correction, Replay
from gritkeeper.campaign.files.open import open_campaign, save_as, unsaved_campaign
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.commands.turn_order import NextTurn, SetTurnOrder
from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.statblock import Statblock
from gritkeeper.ui.settings.user_dirs import UserDirs
from tests.benchmarks.measuring import (
    PaintWatcher,
    medians,
    print_row,
    time_ms,
    time_start,
)
from tests.driver import Gm
from tests.table import grit_profile

BEAST = grit_profile(
    "Beast", hits=999_999, grit=8, dr=9999, attacks=[{"name": "Bite", "damage": "1d6"}], notes="Lurks. " * 40
)


def setup_commands(combatants=10):
    return [
        AddCombatants(profile=BEAST, newcomers=tuple(Newcomer(who=who + 1) for who in range(combatants))),
        SetTurnOrder(begin=True),
    ]


def hit_command(number, targets=1, amount=10_010):
    """Return a hit that passes Grit, erodes DR and takes HITS."""
    damage_targets = tuple(DamageTarget(who=(number + at) % 10 + 1) for at in range(targets))
    return DealDamage(targets=damage_targets, hit=(DamagePart(amount=amount, type="fire"),), by=1, weapon="Bite")


def play_commands(count):
    return [NextTurn() if number % 3 == 2 else hit_command(number) for number in range(count)]


def make_campaign(path, statblocks, encounters, entries, combatants=10):
    """Each encounter is a copy of the first, made in SQL: playing them all would take minutes."""
    beasts = [Statblock(BEAST.with_name(f"Beast {number}")) for number in range(statblocks)]
    with closing(unsaved_campaign("Large", setup=setup_commands(combatants), statblocks=beasts)) as campaign:
        for command in play_commands(entries):
            campaign.encounter.execute(command)
        save_as(path, campaign)
    with closing(sqlite3.connect(path)) as database, database:
        for table, key in (("encounter", "id"), ("record", "encounter"), ("entry", "encounter")):
            columns = ["n" if name == key else name for _, name, *_ in database.execute(f"PRAGMA table_info({table})")]
            numbers = f"WITH RECURSIVE c(n) AS (SELECT 2 UNION SELECT n + 1 FROM c WHERE n < {encounters})"
            copies = f"SELECT {', '.join(columns)} FROM c CROSS JOIN {table} WHERE n <= {encounters}"
            database.execute(f"{numbers} INSERT INTO {table} {copies}")
    return path


def measure_starts(folder, empty, large, runs):
    rounds = [[time_start(folder, "app", path) for path in (large, empty)] for _ in range(runs + 1)][1:]
    ours, floor = map(medians, zip(*rounds, strict=True))
    print_row("Start of the large, against the empty", ours[0], floor[0], "ms", "target 1.1×")
    print_row("Peak memory by then", ours[1], floor[1], "MiB", "target 1.1×")


def open_window(folder, path):
    """Return the window, and a function that times one hit until the log has been repainted."""
    gm = Gm(UserDirs(folder / "data", folder / "settings.ini"))
    # As in the app, the mirror goes in the data folder. A temporary one is never flushed, so a hit would wait for it.
    gm.app.show_campaign(open_campaign(path, backups_in=folder / "data"))
    gm.settle()
    log = PaintWatcher(gm.screen.log.view.viewport())

    def time_hit(number):
        return log.time_until_painted(lambda: gm.screen.execute(hit_command(number)))

    return gm, time_hit


def measure_hits(folder, empty, large):
    (big, time_big_hit), (small, time_small_hit) = open_window(folder, large), open_window(folder, empty)
    gc.freeze()
    small.app.backup_scheduler.poll()
    small.app.backup_scheduler.task.future.result()
    big.app.backup_scheduler.poll()
    task, began, during = big.app.backup_scheduler.task, time.perf_counter(), []
    while not task.future.done():
        during.append(time_big_hit(len(during)))
        time.sleep(0.05)
    task.future.result()
    print(
        f"A verified backup of {large.stat().st_size / 2**20:.0f} MiB took {time.perf_counter() - began:.1f} s, "
        f"with {len(during)} hits meanwhile"
    )
    ours, floor = zip(*((time_big_hit(number), time_small_hit(number)) for number in range(200)), strict=True)
    print_row("A hit, saved and repainted, against the empty", median(ours), median(floor), "ms", "target 1.1×")
    print_row("A hit during a backup, against none: median", median(during), median(ours), "ms")
    print_row("The slowest of them", max(during), max(ours), "ms", "target: under 100 ms more")
    big.leave()
    small.leave()


def measure_correction(path):
    """The floor plays the same commands in memory, and reads and writes nothing."""

    def correct():
        larger_hit = hit_command(0, amount=10_011 + len(ours))
        replay = Replay(encounter, Correction(min(encounter.log.entries(1, 1)), larger_hit)).run()
        assert replay.entry_count == 1001
        assert replay.differences
        encounter.correct(replay)

    def play():
        fight = first
        for command in played:
            tx = FightTransaction(fight, campaign.rulesets)
            command.apply(tx)
            fight = tx.fight

    with closing(open_campaign(path)) as campaign:
        encounter, played = campaign.encounter, play_commands(1001)
        encounter.switch_to(campaign.new_encounter("Long", setup_commands(), with_party=False))
        first, ours, floor = encounter.fight, [], []
        for command in played:
            encounter.execute(command)
        gc.freeze()
        for _ in range(7):
            ours.append(time_ms(correct))
            floor.append(time_ms(play))
    print_row("A correction 1,000 entries back, saved", median(ours), median(floor), "ms", "target 500 ms")


def measure_file_growth(folder):
    for combatants, targets in ((10, 1), (10, 6), (500, 1)):
        path = make_campaign(folder / f"growth {combatants} {targets}", 0, 1, 0, combatants)
        with closing(open_campaign(path)) as campaign:
            before = path.stat().st_size
            for number in range(200):
                campaign.encounter.execute(hit_command(number, targets))
        each = (path.stat().st_size - before) / 200 / targets
        print(f"A hit on {targets} of {combatants} adds {each:,.0f} bytes a target; target 2,000")


def measure(folder, runs):
    empty, large = make_campaign(folder / "empty", 0, 1, 0), make_campaign(folder / "large", 10_000, 500, 200)
    measure_starts(folder, empty, large, runs)
    measure_hits(folder, empty, large)
    measure_correction(large)
    measure_file_growth(folder)
