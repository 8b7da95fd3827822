"""Compares Grit's core, written as data, with the built-in Grit, which is the floor of each row."""

import gc
import time
from contextlib import closing
from random import Random
from statistics import median

from gritkeeper.campaign.files.open import save_new_in, unsaved_campaign
from gritkeeper.domain.commands.conditions import ApplyCondition
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.commands.turn_order import SetTurnOrder
from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.effects.text import parse_details
from gritkeeper.domain.ruleset.actions import Target, TurnStart
from gritkeeper.domain.ruleset.conditions import Duration
from gritkeeper.forecast.simulation import simulate
from gritkeeper.ui.settings.user_dirs import UserDirs
from tests.benchmarks.forecast import FIGHTS, RUNS, time_with_cold_caches
from tests.benchmarks.measuring import PaintWatcher, medians, print_row, time_start
from tests.driver import Gm
from tests.forecasts import final_result, make_request, one_attack
from tests.games.data_games import GRIT_AS_DATA, rules_for, ruleset_with_id

BOTH = (GRIT_AS_DATA["id"], "grit")
EFFECTS = {"Hardlight": "DR +2", "Rage": "damage +1, Grit +1", "Insulated": "resist cryo"}


def creature(game, name, hits, dr, side="enemy", damage="1d6", **stats):
    stats |= {"hits": hits, "dr": [{"value": dr}] if game == "grit" else dr}
    fields = {"ruleset": game, "name": name, "side": side, "attacks": one_attack(damage), "stats": stats}
    return ruleset_with_id(game).profile_model.model_validate(fields)


def time_resolve(game, amounts):
    """Return the microseconds of processor time for each action, and the HITS that are left. Turns come between."""
    ruleset, stats = ruleset_with_id(game), creature(game, "Beast", 999_999, 3, grit=8).stats
    model, pools = ruleset.actions["damage"].model, ruleset.initial_pools(stats)
    actions = [model(hit=(DamagePart(amount=amount),)) if amount else TurnStart() for amount in amounts]
    began = time.process_time()
    for action in actions:
        pools = ruleset.resolve(Target(stats, pools), action).pools
    return (time.process_time() - began) / len(actions) * 1e6, ruleset.report(Target(stats, pools))["hits"]


def measure_resolve():
    rng = Random(1)
    amounts = [rng.randint(2, 14) if number % 5 else 0 for number in range(3000)]
    runs = [[time_resolve(game, amounts) for game in BOTH] for _ in range(RUNS)]
    (ours, hits_left), (floor, built_in_hits_left) = map(medians, zip(*runs, strict=True))
    assert hits_left == built_in_hits_left
    print_row("Grit as data: resolve", ours, floor, "µs", "target 3×")


def saved_campaign(folder, game, combatants):
    """Every combatant has three effects, as in the benchmark of drops."""
    ids = tuple(range(1, combatants + 1))
    beast = creature(game, "Beast", 99_999, 600, grit=8)
    setup = [AddCombatants(profile=beast, newcomers=tuple(Newcomer(who=who) for who in ids)), SetTurnOrder(begin=True)]
    for name, text in EFFECTS.items():
        effect = parse_details(text).effect
        setup.append(ApplyCondition(targets=ids, name=name, duration=Duration(rounds=3), effect=effect))
    return save_new_in(folder, unsaved_campaign("Games", setup=setup, rules=rules_for([game], ruleset=game)), game)


def open_window(folder, game, combatants):
    """Return the window, and a function that times the drop of a hit that passes Grit and DR."""
    gm = Gm(UserDirs(folder / f"{game} data", folder / f"{game}.ini"))
    gm.app.show_campaign(saved_campaign(folder, game, combatants))
    gm.settle()
    log = PaintWatcher(gm.screen.log.view.viewport())
    gm.tray.field.setText("2d6+700 fire")

    def time_drop(number):
        name = f"Beast {number % 10 + 1}"
        gm.select(name)
        gm.pick_up(gm.typed_chip())
        gm.hover(name)
        return log.time_until_painted(gm.drop)

    return gm, time_drop


def measure_drops(folder, combatants, count):
    windows = [open_window(folder, game, combatants) for game in BOTH]
    gc.freeze()
    ours, floor = medians([time_drop(number) for _, time_drop in windows] for number in range(count))
    for gm, _ in windows:
        assert gm.encounter.done == count
        gm.leave()
    print_row(f"Grit as data: drop to repainted, {combatants}", ours, floor, "ms", "target 1.1×")


def four_against_four(game):
    profiles = []
    for hits, damage in ((16, "2d6"), (20, "1d8+2"), (24, "3d4"), (30, "1d10+1")):
        profiles.append(creature(game, f"Hero{hits}", hits, 2, "party", damage))
        profiles.append(creature(game, f"Foe{hits}", hits, 2, damage="2d6"))
    return make_request(*profiles, games=rules_for([game]).games)


def measure_simulation():
    wins = {}

    def time_fights(game):
        request = four_against_four(game)
        return time_with_cold_caches(lambda: wins.update({game: final_result(simulate(request, FIGHTS)).wins.value}))

    ours, floor = medians([time_fights(game) for game in BOTH] for _ in range(RUNS))
    assert max(wins.values()) - min(wins.values()) < 0.01
    print_row("Grit as data: 100,000 fights of 4 against 4", ours, floor, "ms", "target 2×")


def measure_starts(folder, runs):
    paths = []
    for game in BOTH:
        with closing(saved_campaign(folder, game, 10)) as campaign:
            paths.append(campaign.path)
    rounds = [[time_start(folder, "app", path)[0] for path in paths] for _ in range(runs + 1)][1:]
    print_row("Grit as data: start to a usable fight", *map(median, zip(*rounds, strict=True)), "ms")


def measure(folder, starts, drops):
    measure_resolve()
    for combatants in (10, 200):
        measure_drops(folder, combatants, drops)
    measure_simulation()
    measure_starts(folder, starts)
