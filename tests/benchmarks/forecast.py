"""Times exact odds against icepool's own `map`, and a simulation against a plain loop.

As a program, it forecasts a duel in one of the ways of `DUELS`, and prints what that took.
"""

import gc
import re
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from random import Random
from statistics import mean
from types import SimpleNamespace

import icepool

from gritkeeper.dice import odds
from gritkeeper.dice.rolling import roll
from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.damage.notation import parse_formula
from gritkeeper.domain.ruleset.actions import Target, Tick, TurnStart
from gritkeeper.forecast.exact import against_one_target
from gritkeeper.forecast.request import MAX_ROUNDS
from gritkeeper.forecast.simulation import simulate
from gritkeeper.rulesets.grit.models import GritDamage, Pools
from tests.benchmarks.measuring import (
    medians,
    print_row,
    time_ms,
)
from tests.forecast.test_dials import demo_request
from tests.forecasts import final_result, four_against_warden, make_request, one_attack, play_fight
from tests.table import child_environment, grit_profile

FIGHTS, PLAIN_LOOP_FIGHTS, DUEL_LOOP_FIGHTS, RUNS = 100_000, 1_000, 100, 5
DEMO_FIGHTS, DEMO_LOOP_FIGHTS = 2_000, 30


def time_with_cold_caches(work):
    odds.formula_odds.cache_clear()
    odds.roll_spec_odds.cache_clear()
    gc.collect()
    return time_ms(work)


def exact_odds_by_icepool(request):
    ruleset, stats = request.rulesets()["grit"], request.fight.profiles[5].stats

    def after(state, action):
        pools = Pools(hits=state[0], dr=(state[1],), filled=state[2], ceiling=8)
        pools = ruleset.resolve(Target(stats, pools), action).pools if pools.hits else pools
        return pools.hits, pools.dr[0], pools.filled

    states, down = icepool.Die([(30, 5, 0)]), []
    for _ in range(5):
        for _ in range(4):
            states = icepool.map(
                lambda state, n: after(state, GritDamage(hit=(DamagePart(amount=n),))),
                states,
                2 @ icepool.d6,
                star=False,
            )
        states = states.map(lambda state: after(state, TurnStart()), star=False)
        down.append(float(states.marginals[0].probability(0)))
    assert round(down[1], 6) == 0.339238


def simulate_in_plain_loop(request, fights):
    """Return the party's share of wins, using only the ruleset's `resolve` and the app's dice."""
    ruleset, rng, profiles, wins = request.rulesets()["grit"], Random(1), request.fight.profiles, 0
    resolve, bands, burn = ruleset.resolve, dict(ruleset.house.odds), Tick(hit=(DamagePart(amount=2, type="fire"),))
    opponents = {who: [other for other in profiles if profiles[other].side != profiles[who].side] for who in profiles}
    for _ in range(fights):
        pools, burning, won = dict(request.fight.pools), set(), None
        rounds = iter(range(1, MAX_ROUNDS + 1))
        while won is None and next(rounds, 0):
            for who, each in profiles.items():
                if pools[who].hits:
                    for action in (TurnStart(), burn) if who in burning else (TurnStart(),):
                        pools[who] = resolve(Target(each.stats, pools[who]), action).pools
                if not (standing := [other for other in opponents[who] if pools[other].hits]):
                    won = each.side == "party"
                    break
                if pools[who].hits:
                    weapon, rolled = each.attacks[0], roll(parse_formula(each.attacks[0].damage), rng)
                    if each.side == "party":
                        target, inputs = standing[0], {"explosions": rolled.explosions if weapon.erodes else 0}
                    else:
                        band = rng.choices(list(bands), bands.values())[0]
                        target, inputs = rng.choice(standing), {"defence": "AF", "outcome": band}
                    pools[target] = resolve(
                        Target(profiles[target].stats, pools[target]), GritDamage(hit=rolled.hit, **inputs)
                    ).pools
                    if weapon.condition:
                        burning.add(target)
        wins += bool(won)
    return wins / fights


def four_against_four():
    profiles = []
    for hits, damage in ((16, "2d6"), (20, "1d8+2"), (24, "3d4"), (30, "1d10+1")):
        profiles.append(grit_profile(f"Hero{hits}", hits, 2, "party", one_attack(damage)))
        profiles.append(grit_profile(f"Foe{hits}", hits, 2, attacks=one_attack("2d6")))
    return make_request(*profiles)


def against_a_boss():
    weapons = (
        one_attack("2d6+3 kinetic"),
        one_attack("1d6 fire", condition="Burning"),
        one_attack("1d6!+4 plasma", erodes=True),
        one_attack("3d4+2 kinetic"),
    )
    party = (
        grit_profile(f"Hero{hits}", hits, 2, "party", each)
        for hits, each in zip((16, 20, 24, 30), weapons, strict=True)
    )
    dr, phases = [{"value": 4}, {"value": 6, "type": "plasma"}], [{"below_percent": 50, "grit": 5}]
    return make_request(*party, grit_profile("Boss", 60, dr, attacks=one_attack("2d6 kinetic"), grit=8, phases=phases))


def print_speedup(what, ours, floor, target):
    print(f"{what:<48}{ours:>8.0f} ms  {floor:>8.0f} ms  {floor / ours:>6.1f}× faster  {target}")


def time_simulation(request, *sizes):
    """Return the median time of each of these numbers of fights, and of the plain loop scaled to `FIGHTS`."""
    wins = {}

    def play(fights):
        wins["ours"] = final_result(simulate(request, fights)).wins.value

    def loop():
        wins["loop"] = simulate_in_plain_loop(request, PLAIN_LOOP_FIGHTS)

    runs = [
        (
            *(time_with_cold_caches(partial(play, fights)) for fights in sizes),
            time_with_cold_caches(loop) * FIGHTS / PLAIN_LOOP_FIGHTS,
        )
        for _ in range(RUNS)
    ]
    assert abs(wins["ours"] - wins["loop"]) < 0.05
    return medians(runs)


def measure_stress_and_wounds():
    """The loop here gives the ordinary commands in memory, since conditions and tactics need more than `resolve`."""
    request, wins = demo_request("stress-wounds"), {}
    rulesets = request.rulesets()

    def play():
        wins["ours"] = final_result(simulate(request, DEMO_FIGHTS)).wins.value

    def loop():
        rng = Random(1)
        wins["loop"] = mean(bool(play_fight(request, rulesets, rng)[1]) for _ in range(DEMO_LOOP_FIGHTS))

    loop()  # it ranks the attacks once, with the forecast's own code, which must not count towards the floor
    scale = DEMO_FIGHTS / DEMO_LOOP_FIGHTS
    runs = [(time_with_cold_caches(play), time_with_cold_caches(loop) * scale) for _ in range(RUNS)]
    assert abs(wins["ours"] - wins["loop"]) < 0.15
    print_speedup("2,000 fights of the Stress & Wounds demo", *medians(runs), "against a loop of commands")


def endless_duel():
    """Return a fight in which hardly any hit meets a state that is known, so that the tables only grow."""
    return make_request(
        *(grit_profile(side.title(), 1_000_000, 5, side, one_attack("1d1000")) for side in ("party", "enemy"))
    )


def loop_over_duel(request):
    simulate_in_plain_loop(request, DUEL_LOOP_FIGHTS)
    yield SimpleNamespace(fights=DUEL_LOOP_FIGHTS)


DUELS = {
    "the whole fight": lambda request: simulate(request, 50_000, rough_first=True),
    "One target": lambda request: against_one_target(request, 2),
    "a plain loop": loop_over_duel,
}


def run_duel(way):
    """Print the milliseconds to the first answer and to the last, its number of fights, and the peak memory in MiB."""
    request, began = endless_duel(), time.perf_counter()
    answers = [(1000 * (time.perf_counter() - began), each.fights) for each in DUELS[way](request) if each]
    print(answers[0][0], *answers[-1], peak_memory())


def peak_memory():
    """Return this process's own peak in MiB. `getrusage` would give that of its parent, if that is higher."""
    status = Path("/proc/self/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024


def measure_duel():
    def in_new_process(way):
        command = [sys.executable, "-m", "tests.benchmarks.forecast", way]
        return map(float, subprocess.check_output(command, env=child_environment()).split())

    _, loop, _, loop_memory = in_new_process("a plain loop")
    for way in ("the whole fight", "One target"):
        first, last, fights, memory = in_new_process(way)
        print_row(f"1,000,000 HITS, {way}: {fights:,.0f} fights", last, loop * fights / DUEL_LOOP_FIGHTS, "ms")
        print_row("Its peak memory", memory, loop_memory, "MiB", "target 500 MiB")
        if first < last:
            print(f"Its first answer takes {first:.0f} ms; target 1,000")


def measure():
    gc.freeze()
    request = four_against_warden()
    runs = [
        (
            time_with_cold_caches(lambda: final_result(against_one_target(request, 5))),
            time_with_cold_caches(lambda: exact_odds_by_icepool(request)),
        )
        for _ in range(RUNS)
    ]
    print_speedup("Exact odds, against icepool's map", *medians(runs), "target 15×")
    whole, loop = time_simulation(four_against_four(), FIGHTS)
    print_speedup("100,000 fights of 4 against 4, against a loop", whole, loop, "target 1,500 ms and 300×")
    first, whole, loop = time_simulation(against_a_boss(), 2_000, FIGHTS)
    print_speedup("The first 2,000 against a boss", first, loop / 50, "target 1,000 ms")
    print_speedup("100,000 against a boss", whole, loop, "target 150×")
    measure_stress_and_wounds()
    endless = make_request(
        *(
            grit_profile(f"Wall{at}", side=side, grit=8, kind="creature", attacks=one_attack("1d2"))
            for at, side in enumerate(("party", "enemy") * 3)
        )
    )
    duration = time_with_cold_caches(lambda: final_result(simulate(endless, FIGHTS)))
    print(f"A fight that cannot end is reported in {duration:.0f} ms; target 1,000")
    measure_duel()


if __name__ == "__main__":
    run_duel(sys.argv[1])
