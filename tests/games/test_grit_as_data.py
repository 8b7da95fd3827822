"""Grit's core, written as data in `grit.toml`, must agree with the built-in Grit."""

from random import Random

import pytest

from tests.games.data_games import GRIT_AS_DATA
from tests.games.dummy import Dummy


def random_move(rng):
    damage = rng.choice((f"{rng.randint(0, 14)}", f"{rng.randint(0, 9)} fire + {rng.randint(0, 6)}"))
    amount, pierce, half = rng.randint(0, 8), rng.choice((0, 0, 1, 4)), rng.random() < 0.1
    moves = (
        lambda dummy: dummy.hit(damage, pierce, half),
        lambda dummy: dummy.next_turn(),
        lambda dummy: dummy.act("heal", amount=amount),
        lambda dummy: dummy.act("temp", amount=amount, turns=2),
        lambda dummy: dummy.give("Burning", amount=amount, turns=2),
    )
    return rng.choices(moves, (10, 5, 2, 1, 1))[0]


@pytest.mark.parametrize("seed", range(3))
def test_it_agrees_with_the_built_in_grit(seed):
    rng = Random(seed)
    for _ in range(15):
        stats, dr = {"hits": rng.randint(1, 60)} | rng.choice(({}, {"grit": rng.randint(0, 12)})), rng.randint(0, 6)
        built_in, data = (
            Dummy("grit", copies=2, dr=[{"value": dr}], **stats),
            Dummy(GRIT_AS_DATA, copies=2, dr=dr, **stats),
        )
        for _ in range(40):
            move = random_move(rng)
            pools = move(built_in).target.pools
            expected = pools.ceiling - pools.filled, *pools.dr, pools.hits, pools.temp, built_in["down"]
            assert move(data)["meter", "dr", "hits", "temp", "down"] == expected, data.log
            assert data.fight.active == built_in.fight.active
