"""Measures a character's page in a campaign of 500 encounters and 100,000 entries."""

import gc
import sqlite3
from contextlib import closing
from statistics import median

from gritkeeper.campaign.files.open import open_campaign, save_as, unsaved_campaign
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage
from gritkeeper.domain.commands.turn_order import NextTurn
from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.views.summary import attacker_summary
from gritkeeper.ui.history.dialog import open_history
from tests.benchmarks.measuring import print_row, time_ms
from tests.benchmarks.watchdog import Watchdog, pause, pause_until
from tests.driver import Gm
from tests.table import Table, grit_profile


def make_campaign(path, encounters, entries):
    """Four characters fight six beasts. Each encounter is a copy of the first, made in SQL."""
    party = [grit_profile(f"Hero {number}", side="party", hits=9999, dr=99) for number in range(4)]
    statblocks = [Statblock(profile) for profile in (*party, grit_profile("Beast", hits=9999, grit=8, dr=99))]
    with closing(unsaved_campaign("Careers", statblocks=statblocks)) as campaign:
        table = Table(campaign)
        table.add_from_statblock("Beast", count=6)
        table.begin()
        for number in range(entries - 2):
            inputs = {"defence": "AF", "outcome": "solid"} if number % 10 < 4 else {}
            targets = (DamageTarget(who=number % 10 + 1, inputs=inputs),)
            hit = (DamagePart(amount=120, type="fire"),)
            table.do(NextTurn() if number % 3 == 2 else DealDamage(targets=targets, hit=hit, by=(number + 5) % 10 + 1))
        save_as(path, campaign)
    with closing(sqlite3.connect(path)) as database, database:
        for table in ("encounter", "record", "entry", "sitting"):
            names = (name for _, name, *_ in database.execute(f"PRAGMA table_info({table})"))
            columns = ["n" if name in ("id", "encounter") else name for name in names]
            numbers = f"WITH RECURSIVE c(n) AS (SELECT 2 UNION SELECT n + 1 FROM c WHERE n < {encounters})"
            database.execute(f"{numbers} INSERT INTO {table} SELECT {', '.join(columns)} FROM c CROSS JOIN {table}")
    return path


def measure(folder, encounters=500, entries=200):
    """The floor of the first reading sums up each fight as End does."""
    gm = Gm()
    gm.app.show_campaign(open_campaign(make_campaign(folder / "careers", encounters, entries), backups_in=folder))
    screen = gm.show_screen("party")
    gc.freeze()

    def open_page(name):
        open_history(screen, screen.context, gm.key(name))
        pause_until(lambda: not gm.dialog.record.is_reading)
        gm.dialog.repaint()

    def sum_up_each_fight():
        for id_ in gm.campaign.encounter_summaries():
            encounter = gm.campaign.get_encounter(id_)
            attacker_summary(encounter.log.lines(), encounter.rulesets_in_play())

    with Watchdog() as watchdog:
        watchdog.step = "the first reading"
        first = time_ms(lambda: open_page("Hero 0"))
        record, watchdog.step = gm.dialog.record, "charting every fight"
        assert len(record.career.appearances) == encounters
        record.span.setCurrentIndex(record.span.count() - 1)
        record.span.activated.emit(record.span.currentIndex())
        pause(50)
        watchdog.step, later = "another page, after a hit", []
        for name in ("Hero 1", "Hero 2", "Beast"):
            gm.dialog.reject()
            pause(20)
            gm.hit("Hero 0", 1)
            later.append(time_ms(lambda name=name: open_page(name)))
    gm.dialog.reject()
    print_row("A record, read for the first time", first, time_ms(sum_up_each_fight), "ms", "target 2×")
    print_row("Another page after a hit, against the first", median(later), first, "ms", "target 0.05×")
    for stall in watchdog.worst():
        print(f"Longest stall in {stall.step}: {stall.wall_ms:.0f} ms, {stall.cpu_ms:.0f} ms of CPU (target 100 ms)")
    gm.leave()
