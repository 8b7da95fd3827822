"""The forecast plays every spelling of dice as the table does."""

import pytest

from gritkeeper.domain.commands.conditions import ApplyCondition
from gritkeeper.domain.effects.text import parse_details
from gritkeeper.forecast.exact import against_one_target
from tests.forecasts import assert_agrees_with_play, final_result, make_request, one_attack
from tests.table import grit_profile


def down_in_round(damage, hits, then=()):
    ana = grit_profile("Ana", side="party", attacks=one_attack(damage))
    request = make_request(ana, grit_profile("Post", hits=hits, grit=0), then=then, always_hit=[1])
    return final_result(against_one_target(request, 2)).down_in_round


@pytest.mark.parametrize(
    ("damage", "hits", "chance"),
    [
        ("2d6 x 2", 23, 1 / 36),
        ("(2d6+3)/2", 7, 3 / 36),
        ("1d20 adv", 20, 39 / 400),
        ("1d6r1", 6, 7 / 36),
        ("4dF", 4, 1 / 81),
    ],
)
def test_the_chance_of_one_blow(damage, hits, chance):
    assert down_in_round(damage, hits)[0] == pytest.approx(chance)


@pytest.mark.parametrize("healing", ["10%", "1d1+8%"])
def test_a_tick_heals_a_percentage(healing):
    mending = ApplyCondition(targets=(2,), name="Mending", effect=parse_details(f"heals {healing}").effect)
    assert down_in_round("20", 50, [mending])[:3] == pytest.approx([0, 0, 1])  # 30, 35, 15, 20, 0
    assert down_in_round("19", 50, [mending])[:4] == pytest.approx([0, 0, 0, 1])


def test_the_simulation_agrees_with_play():
    ana = grit_profile(
        "Ana", side="party", hits=20, attacks=[*one_attack("4d4dl1 half"), {"name": "Mend", "damage": "+25%"}]
    )
    ogre = grit_profile("Ogre", hits=14, grit=2, attacks=one_attack("(1d4r1+1)*2"))
    assert_agrees_with_play(make_request(ana, ogre), played_fights=100)
