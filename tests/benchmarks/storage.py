"""Measures how the file grows with small changes to long records, and corrections at the start of a long log."""

import gc
from contextlib import closing
from functools import partial
from statistics import median

from PySide6.QtTest import QTest

from gritkeeper.campaign.corrections.replay import Correction, Replay
from gritkeeper.campaign.files.open import open_campaign, save_as
from gritkeeper.domain.fight.transaction import FightTransaction
from tests.benchmarks.measuring import print_row, time_ms, time_with_longest_stall
from tests.driver import Gm
from tests.storage.growth import SMALL_CHANGES, adding_conditions, beasts, bytes_added, hit_on, long_fight

ENTRIES = 5000
AFTERMATH_MS = 200


def kilobytes(table, change, times):
    with closing(table.campaign):
        return bytes_added(table.campaign, change, times) / 1000


def measure_growth():
    """Return what one ordinary hit adds to the file, which is the floor of any other change."""
    few, many = (kilobytes(*adding_conditions(), count) for count in (100, 200))
    print_row("200 conditions on one combatant, beside 100", many, few, "KB", "target 2.2×")
    table = beasts()
    floor = kilobytes(table, lambda _: table.do(hit_on(1)), 100) / 100
    print("What each small change adds, beside one ordinary hit:")
    for name, set_up in SMALL_CHANGES.items():
        table, change = set_up()
        bytes_added(table.campaign, change, 6)  # the first versions are stored whole
        each = kilobytes(table, lambda number, change=change: change(6 + number), 90) / 90
        print_row(name, each, floor, "KB", "target 2 KB")
    return floor


def save_long_fight(path, targets):
    """Return the size of its log, and a function that plays its commands in memory, which is the floor of a replay."""
    commands = long_fight(ENTRIES, targets)
    with closing(beasts(10).campaign) as campaign:
        first, rulesets = campaign.encounter.fight, campaign.rulesets
        size = bytes_added(campaign, lambda number: campaign.encounter.execute(commands[number]), ENTRIES)
        save_as(path, campaign)

    def play():
        fight = first
        for command in commands:
            tx = FightTransaction(fight, rulesets)
            command.apply(tx)
            fight = tx.fight

    return size / 1000, play


def measure_corrections(path, what, commands, floor_kilobytes, play):
    """Correct the first entry to each command in turn."""
    sizes, times, floors = [], [], []
    with closing(open_campaign(path)) as campaign:

        def correct(command):
            campaign.encounter.correct(Replay(campaign.encounter, Correction(1, command)).run())

        gc.freeze()
        for command in commands:
            size = bytes_added(campaign, lambda _, command=command: times.append(time_ms(partial(correct, command))))
            sizes.append(size / 1000)
            floors.append(time_ms(play))
    print_row(f"{what}: each adds", sum(sizes) / len(sizes), floor_kilobytes, "KB")
    print_row("Worked out and saved, median", median(times), median(floors), "ms", "target 500 ms for each 1,000")
    if len(commands) == 10:
        print_row("The tenth in a row, beside the first", times[-1], times[0], "ms", "target 1.2×")


def measure_stalls(path):
    """Correct the first hit, and then insert one, in the window. Every later hit is on the same combatant."""
    gm = Gm()
    gm.app.show_campaign(open_campaign(path))
    gm.settle()

    def preview(damage):
        gm.type(damage)
        gm.wait_until(lambda: gm.dialog.preview.replay)

    def report(what, work):
        def work_and_wait():
            work()
            QTest.qWait(AFTERMATH_MS)

        duration, stall = time_with_longest_stall(work_and_wait)
        target = f"target 100 ms; it takes {duration - AFTERMATH_MS:,.0f} ms"
        print_row(f"The longest stall in {what}", stall, time_ms(gm.window.repaint), "ms", target)

    for what, key, damage in (("a correction", "E", "10030 fire"), ("an insertion", "Ins", "10040 fire")):
        report("looking back at the first entry", partial(gm.view_past, 1))
        gm.settle()
        gm.press(key)
        gm.settle()
        gc.freeze()
        done = gm.encounter.done
        report(f"previewing {what}", partial(preview, damage))
        report("saving it", gm.dialog.confirm.click)
        assert gm.encounter.done > done + ENTRIES // 2
        gm.settle()
        report("undoing it", gm.menu_action("undo").trigger)
        report("redoing it", gm.menu_action("redo").trigger)
    gm.leave()


def measure(folder):
    one_hit = measure_growth()
    spread, focused = folder / "hits on ten", folder / "hits on one"
    size, play = save_long_fight(spread, targets=10)
    other_types = [hit_on(1, damage_type=each) for each in ("cold", "acid", "fire") * 3]
    larger = [hit_on(1, 10_011 + number) for number in range(10)]
    print(f"Corrections at the start of {ENTRIES:,} entries. Sizes are beside that of the entries that change.")
    measure_corrections(spread, "Changing one entry", other_types, one_hit, play)
    measure_corrections(spread, "Changing a tenth of them", larger, size / 10, play)
    size, play = save_long_fight(focused, targets=1)
    measure_corrections(focused, "Changing every hit", larger[:3], size * 0.7, play)
    measure_stalls(focused)
