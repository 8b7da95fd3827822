"""Measures what could make the GM wait in the window: the tray's odds, area hits, and a whole evening."""

import gc
import json
import subprocess
import sys
import time
import tracemalloc
from contextlib import closing
from functools import partial
from statistics import median

from gritkeeper.campaign.bestiary.starters import starter_statblocks
from gritkeeper.campaign.files.open import open_campaign, save_new_in, unsaved_campaign
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.commands.turn_order import SetTurnOrder
from tests.benchmarks.large_campaign import make_campaign
from tests.benchmarks.measuring import print_row, time_ms
from tests.benchmarks.watchdog import Stall, Watchdog, pause, pause_until
from tests.driver import Gm
from tests.hit_chances import describe_hit_chances
from tests.table import child_environment, make_profile

_AREA_SIZES = (12, 84, 500)
_WORST_LISTED = 8


def make_evening_campaign(path):
    """Make the large campaign, with a party and with enemies to build an encounter from."""
    with closing(open_campaign(make_campaign(path, 10_000, 500, 200))) as campaign:
        campaign.statblocks.add("the starters", starter_statblocks("grit"))
    return path


def open_fight(folder, name, *profiles_and_counts):
    setup, last_id = [], 0
    for profile, count in profiles_and_counts:
        newcomers = tuple(Newcomer(who=last_id + number + 1) for number in range(count))
        setup.append(AddCombatants(profile=profile, newcomers=newcomers))
        last_id += count
    gm = Gm()
    gm.app.is_interactive = False  # so that no backup runs meanwhile
    gm.app.show_campaign(save_new_in(folder, unsaved_campaign(name, setup=[*setup, SetTurnOrder(begin=True)]), name))
    gm.settle()
    gc.freeze()
    return gm


def measure_odds(folder):
    """The floor of the time to the odds is working them out directly, which is what would stall the window."""
    for dice, damage in ((4, "1d6"), (400, "4"), (100, "2d20")):
        attacks = [{"name": "Blow", "damage": damage}]
        hero = make_profile("stress-wounds", "Hero", "party", attacks, vitality=3, might=dice)
        gm = open_fight(folder, "Odds", (hero, 1), (make_profile("stress-wounds", "Ogre", vitality=400), 1))
        gm.select("Hero")
        pause(400)
        with Watchdog() as watchdog:
            began = time.perf_counter()
            gm.select("Ogre")
            pause_until(lambda gm=gm: "%" in gm.tray_attacks()[0].small_print)
            duration = 1000 * (time.perf_counter() - began)
        attack = gm.fight.profiles[1].attacks[0]
        direct = time_ms(partial(describe_hit_chances, gm.fight, gm.encounter.rules, 1, attack, 2))
        repaint = max(time_ms(gm.window.repaint) for _ in range(20))
        print_row(
            f"Odds of {dice} dice for {damage}: longest stall",
            watchdog.worst()[0].wall_ms,
            repaint,
            "ms",
            "target 100 ms",
        )
        print_row("From the click until they are shown", duration, direct, "ms")
        gm.leave()


def peak_mib(work):
    """Return the most memory that Python's objects took during the work. Each widget has several of those."""
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 2**20


def time_area_hit(folder, count):
    """Return the medians for an area attack on this many, each of whom saves, and Z's memory. Each is by its name."""
    breath = {"name": "Breath", "damage": "2d6 fire", "aim": "area", "save": "DEX", "dc": 13}
    dragon = make_profile("armor-points", "Dragon", "ally", [breath], hp=200)
    gm = open_fight(folder, "Area", (dragon, 1), (make_profile("armor-points", "Goblin", hp=999), min(count, 499)))
    targets, times = gm.fight.lineup[-count:], {}

    def timed(name, work, *arguments):
        times.setdefault(name, []).append(time_ms(lambda: (work(*arguments), gm.settle())))

    for _ in range(3):
        gm.combatant_table.select(targets)
        pending = gm.tray.builder.build_attack(1, dragon.attacks[0])
        timed("The prompt for their saves", gm.screen.hit_controller.submit, pending, tuple(targets))
        timed("A key in that prompt", gm.press, "9")
        timed("Dealing the hit", gm.press, "Return")
        assert len(gm.encounter.log.entry(gm.encounter.done).command.targets) == count
        timed("Undo", gm.press, "Ctrl+Z")
        timed("Redo", gm.press, "Ctrl+Y")
        timed("Z", gm.press, "Z")
        timed("A key in Z's dialog", gm.press, "1")  # which 2d6 cannot have rolled
        pause_until(lambda: not gm.dialog.preview.is_busy)
        assert gm.dialog.preview.replay, (gm.dialog.editor.editor("damage").read(), gm.correction_preview())
        gm.dialog.reject()
        pause(50)
    pause(600)  # or the first working out of the tray's odds could be counted
    memory = peak_mib(partial(gm.press, "Z"))
    gm.leave()
    return {name: median(each) for name, each in times.items()}, memory


def measure_area_hits(folder):
    """The floor is the same step for a hit on two."""
    floor, floor_memory = time_area_hit(folder, 2)
    for count in _AREA_SIZES:
        times, memory = time_area_hit(folder, count)
        for name, duration in times.items():
            print_row(f"{name}, {count} targets", duration, floor[name], "ms", "target 1,000 ms")
        print_row(f"Z's Python memory, {count} targets", memory, floor_memory, "MiB")


def measure_evening(folder):
    path = make_evening_campaign(folder / "evening.gritkeeper")
    command = [sys.executable, "-m", "tests.benchmarks.scripted_evening", path, folder]
    env = child_environment(XDG_DATA_HOME=str(folder), XDG_CONFIG_HOME=str(folder), PYTHONDONTWRITEBYTECODE=None)
    report = json.loads(subprocess.run(command, env=env, stdout=subprocess.PIPE, check=True).stdout)
    stalls = [Stall(*each) for each in report["stalls"]]
    print_row("The longest stall in an evening", stalls[0].wall_ms, report["floor"], "ms", "target 100 ms")
    misses = sum(stall.wall_ms > 100 for stall in stalls)
    print(f"{misses} of its {len(stalls)} kinds of step miss that. The worst are:")
    for stall in stalls[:_WORST_LISTED]:
        print(f"{stall.wall_ms:>8.0f} ms, {stall.cpu_ms:>4.0f} of them computing: {stall.step}")
    openings = ", ".join(f"{name} {duration:.0f} ms" for name, duration in report["opening_ms"].items())
    print(f"From the key to the screen, at its first visit: {openings}")


def measure(folder):
    measure_odds(folder)
    measure_area_hits(folder)
