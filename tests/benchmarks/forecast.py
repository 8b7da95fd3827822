"""Exact odds against icepool's own `map`, and simulation against a plain loop. Every run starts with cold caches."""

import gc
from random import Random
from statistics import median

import icepool

from gritkeeper.dice import odds
from gritkeeper.dice.rolling import roll
from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.damage.notation import parse_formula
from gritkeeper.domain.ruleset.actions import Target, Tick, TurnStart
from gritkeeper.forecast.exact import against_one_target
from gritkeeper.forecast.simulation import simulate
from gritkeeper.rulesets.grit.models import GritDamage, Pools
from tests.benchmarks.measuring import timed
from tests.forecasts import final_result, four_against_warden, make_request, one_attack
from tests.table import grit_profile

FIGHTS, LOOPED, RUNS = 100_000, 1_000, 5


def cold(work):
    odds.formula_odds.cache_clear()
    odds.roll_spec_odds.cache_clear()
    gc.collect()
    return timed(work)


def by_icepool(asked):
    ruleset, stats = asked.rulesets()["grit"], asked.fight.profiles[5].stats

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


def in_a_loop(asked, fights):
    """As plain as it can be: the ruleset's `resolve`, the app's dice, and no commands, log or durations."""
    game, dice, cast, wins = asked.rulesets()["grit"], Random(1), asked.fight.profiles, 0
    resolve, bands, burn = game.resolve, dict(game.house.odds), Tick(hit=(DamagePart(amount=2, type="fire"),))
    foes = {who: [other for other in cast if cast[other].side != cast[who].side] for who in cast}
    for _ in range(fights):
        pools, burning, won = dict(asked.fight.pools), set(), None
        while won is None:
            for who, each in cast.items():
                for action in (TurnStart(), *[burn] * (who in burning)) if pools[who].hits else ():
                    pools[who] = resolve(Target(each.stats, pools[who]), action).pools
                if not (standing := [other for other in foes[who] if pools[other].hits]):
                    won = each.side == "party"
                    break
                if pools[who].hits:
                    weapon, thrown = each.attacks[0], roll(parse_formula(each.attacks[0].damage), dice)
                    if each.side == "party":
                        target, inputs = standing[0], {"explosions": thrown.explosions * weapon.erodes}
                    else:
                        band = dice.choices(list(bands), bands.values())[0]
                        target, inputs = dice.choice(standing), {"defence": "AF", "outcome": band}
                    pools[target] = resolve(
                        Target(cast[target].stats, pools[target]), GritDamage(hit=thrown.hit, **inputs)
                    ).pools
                    burning |= {target} if weapon.condition else set()
        wins += won
    return wins / fights


def four_against_four():
    sizes = zip((16, 20, 24, 30), ("2d6", "1d8+2", "3d4", "1d10+1"), strict=True)
    return make_request(
        *(
            each
            for hits, damage in sizes
            for each in (
                grit_profile(f"Hero{hits}", hits, 2, "party", one_attack(damage)),
                grit_profile(f"Foe{hits}", hits, 2, attacks=one_attack("2d6")),
            )
        )
    )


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


def show(what, ours, peer, target):
    print(f"{what:<48}{ours:>8.0f} ms  {peer:>8.0f} ms  {peer / ours:>6.1f}× faster  {target}")


def simulated(asked):
    """The first look, all the fights, and the loop's time for as many, from a hundredth of them."""
    runs = [
        (
            cold(lambda: final_result(simulate(asked, 2_000))),
            cold(lambda: final_result(simulate(asked, FIGHTS))),
            cold(lambda: in_a_loop(asked, LOOPED)) * FIGHTS / LOOPED,
        )
        for _ in range(RUNS)
    ]
    assert abs(in_a_loop(asked, LOOPED) - final_result(simulate(asked, 10_000)).wins.value) < 0.05
    return map(median, zip(*runs, strict=True))


def measure():
    gc.freeze()
    asked = four_against_warden()
    runs = [
        (cold(lambda: final_result(against_one_target(asked, 5))), cold(lambda: by_icepool(asked))) for _ in range(RUNS)
    ]
    show("Exact odds, against icepool's map", *map(median, zip(*runs, strict=True)), "target 5×")
    _, whole, loop = simulated(four_against_four())
    show("100,000 fights of 4 against 4, against a loop", whole, loop, "target 1,500 ms and 50×")
    first, whole, loop = simulated(against_a_boss())
    show("The first 2,000 against a boss", first, loop / 50, "target 1,000 ms")
    show("100,000 against a boss", whole, loop, "target 20×")
    stuck = make_request(
        *(
            grit_profile(f"Wall{at}", side=side, grit=8, kind="creature", attacks=one_attack("1d2"))
            for at, side in enumerate(("party", "enemy") * 3)
        )
    )
    print(
        f"A fight that cannot end is reported in "
        f"{cold(lambda: final_result(simulate(stuck, FIGHTS))):.0f} ms; target 1,000"
    )
