"""Times simulations of large fights: how they scale, their first answer, their memory, and the second core."""

import gc
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

from PySide6.QtCore import QEventLoop, QTimer

from gritkeeper.campaign.files.open import unsaved_campaign
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.forecast import jobs
from gritkeeper.forecast.simulation import simulate
from gritkeeper.forecast.tactics import Tactics
from gritkeeper.ui.tasks.process_task import ProcessTask
from tests.benchmarks.forecast import four_against_four, time_with_cold_caches
from tests.benchmarks.measuring import PaintWatcher, medians, print_row, time_ms, time_with_longest_stall
from tests.driver import Gm
from tests.forecast.test_tactics import table_fight
from tests.forecasts import final_result, make_request, one_attack
from tests.table import grit_profile


def unlike_profiles(count):
    """Return two even sides. At any size their stats are drawn from the same ranges, and no two have the same."""
    rng, profiles = Random(1), []
    for number in range(count):
        side, stats = ("enemy", {"grit": rng.randint(1, 4)}) if number % 2 else ("party", {})
        attacks = one_attack(f"{rng.choice(('2d6', '1d8', '3d4', '1d10'))}+{rng.randrange(3)}")
        hits, dr = rng.randint(16, 30), rng.randint(1, 3)
        profiles.append(grit_profile(f"No{number}x", hits, dr, side, attacks, af=number // 2, **stats))
    return profiles


def time_fights(request, fights, **options):
    return time_with_cold_caches(lambda: final_result(simulate(request, fights, **options)))


def measure_scaling():
    small, large = (make_request(*unlike_profiles(count), tactics=Tactics()) for count in (20, 200))
    runs = [(time_fights(large, 10_000), time_fights(small, 10_000)) for _ in range(3)]
    print_row("10,000 fights of 200 unlike, against 20", *medians(runs), "ms", "target 12×")


def measure_second_core():
    request = four_against_four()
    for fights, count, target in ((100_000, 3, "target 1.0×"), (1_500_000, 1, "")):
        runs = [(time_fights(request, fights, second_core=True), time_fights(request, fights)) for _ in range(count)]
        print_row(f"{fights:,} fights with the second core; without", *medians(runs), "ms", target)


def measure_tactics():
    request = table_fight("5e")
    runs = [(time_fights(request, 50_000), time_fights(replace(request, tactics=Tactics.plain()), 50_000))]
    print_row("50,000 fights in 5E with the tactics; without", *medians(runs), "ms")


def run_until(is_done):
    loop = QEventLoop()
    timer = QTimer(interval=5, timeout=lambda: is_done() and loop.quit())
    timer.start()
    loop.exec()
    timer.stop()


def run_job(task, job, on_result=lambda _: None):
    task.start(job, on_result, lambda _: None)
    run_until(lambda: not task.is_busy)


def time_bare_worker():
    """Return how long a new process takes to import numpy and pydantic, and to answer."""
    task = ProcessTask(None)
    duration = time_ms(lambda: run_job(task, partial(map, exec, ["import numpy, pydantic.main"])))
    task.close()
    return duration


def measure_first_answer(count):
    """The first time includes building the screen and starting the worker. The second follows a change of tactic."""
    setup = [
        AddCombatants(profile=profile, newcomers=(Newcomer(who=who),))
        for who, profile in enumerate(unlike_profiles(count), 1)
    ]
    gm = Gm()
    gm.app.show_campaign(unsaved_campaign("Large", setup=setup))
    gm.settle()
    gc.freeze()

    def until_an_answer(start):
        start()
        page = gm.whole_fight_page
        run_until(lambda: page.export_tables)
        PaintWatcher(page.sentence).time_until_painted(page.sentence.update)

    first = time_ms(lambda: until_an_answer(partial(gm.app.screens.show, "forecast")))
    change = partial(gm.app.screens["forecast"].inputs.tactics.enemies.write, "focus")
    again, stall = time_with_longest_stall(lambda: until_an_answer(change))
    repaint = time_ms(gm.window.repaint)
    gm.leave()
    floor = time_bare_worker()
    print_row(f"First answer on screen, {count}: with no worker yet", first, floor, "ms", "target 1,000")
    print_row("After a change", again, repaint, "ms", "target 1,000")
    print_row("The window's longest stall then", stall, repaint, "ms", "target 100")


def peak_mib(process_id):
    """Return the peak memory of a process and of each of its children. This needs Linux."""
    folder = Path("/proc", str(process_id))
    [line] = (line for line in (folder / "status").read_text().splitlines() if line.startswith("VmHWM"))
    peaks = {process_id: int(line.split()[1]) / 1024}
    for child in (folder / "task" / str(process_id) / "children").read_text().split():
        peaks |= peak_mib(int(child))
    return peaks


def measure_memory(fights=14_000):
    task, peaks, results = ProcessTask(None), {}, []
    run_job(task, partial(jobs.simulate, four_against_four(), 10))
    floor = sum(peak_mib(task.worker.process.pid).values())
    request, began = make_request(*unlike_profiles(500), tactics=Tactics()), time.perf_counter()
    task.start(partial(jobs.simulate, request, fights), results.append, lambda _: None)

    def note_peaks():
        with suppress(OSError, ValueError):  # the helper may end at any moment
            peaks.update(peak_mib(task.worker.process.pid))
        return not task.is_busy

    run_until(note_peaks)
    task.close()
    print_row(f"500 unlike: peak memory of {len(peaks)} processes", sum(peaks.values()), floor, "MiB", "cap 1,024")
    print(f"Its {results[-1].fights:,} fights take {time.perf_counter() - began:.0f} s")


def measure():
    for count in (8, 200, 500):
        measure_first_answer(count)
    measure_scaling()
    measure_second_core()
    measure_tactics()
    measure_memory()
