"""Any dice that can be typed give an answer, or a refusal that names the attack."""

import pytest

from gritkeeper.dice.odds import formula_odds, roll_spec_odds
from gritkeeper.domain.damage.notation import parse_formula
from gritkeeper.domain.damage.roll_spec import RollSpec
from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.exact import against_one_target
from gritkeeper.forecast.simulation import simulate
from tests.forecasts import final_result, make_request, one_attack
from tests.hit_chances import describe_hit_chances
from tests.table import grit_profile, make_profile


def tray_text(request):
    return describe_hit_chances(request.fight, request.rules, 1, request.fight.profiles[1].attacks[0], 2)[0]


def against_grit(damage, hits):
    return make_request(
        grit_profile("A", side="party", attacks=one_attack(damage, erodes=True)), grit_profile("T", hits=hits, grit=0)
    )


def with_pool(dice, damage):
    attacker = make_profile("stress-wounds", "A", "party", one_attack(damage), vitality=1, might=dice)
    return make_request(attacker, make_profile("stress-wounds", "T", vitality=400))


def test_a_thousand_dice_have_a_chance_in_the_tray():
    assert [tray_text(against_grit("1000d1", hits)) for hits in (1000, 1001)] == ["drop 100%", "hurt 100%"]


def test_a_thousand_dice_are_forecast():
    request = against_grit("999d2", 1499)  # it rolls 999 to 1998, evenly about 1498.5
    assert sum(
        roll.chance for roll in formula_odds(parse_formula("999d2")) if roll.amounts[0][0] >= 1499
    ) == pytest.approx(0.5)
    result = final_result(against_one_target(request, 2))  # too many states for exact odds, so it simulates
    assert (result.fights, result.down_in_round) == (20_000, pytest.approx([0.5, 0.5], abs=0.015))
    assert final_result(simulate(request, 200)).wins.value == 1


def test_the_largest_pools_have_exact_odds():
    successes = roll_spec_odds(RollSpec(1000, 6, success_on=5))
    assert sum(probability * count for probability, count in successes) == pytest.approx(1000 / 3)
    assert final_result(simulate(with_pool(400, "4"), 10)).fights == 10
    assert tray_text(with_pool(400, "1d4")) == "~hurt 100%"


@pytest.mark.parametrize("damage", ["21d2!", "12d3!kh6", "12d2!kl11", "1d250!", "500d1 + 500d2", "1d1000 - 999d1"])
def test_the_chances_of_dice_at_the_limits_add_up(damage):
    assert sum(roll.chance for roll in formula_odds(parse_formula(damage), True)) == pytest.approx(1)


@pytest.mark.parametrize(
    "forecast_request",
    [
        *(against_grit(damage, 9) for damage in ("1000d2!", "1000d1kh3", "9d6!kh8 + 9d6!kh8")),
        make_request(
            grit_profile("A", side="party", attacks=one_attack("1d999 fire + 1d999 cold")),
            grit_profile("T", dr=[{"value": 1, "type": "fire"}]),
        ),
        with_pool(300, "1d1000"),
    ],
)
def test_dice_with_too_many_results_are_refused_by_name(forecast_request):
    assert tray_text(forecast_request) == ""
    for forecast in (simulate(forecast_request, 10), against_one_target(forecast_request, 2)):
        with pytest.raises(Refusal, match="A's Blow cannot be forecast: its dice have too many results"):
            final_result(forecast)


def test_an_attack_total_above_the_largest_number_still_hits():
    attacker = make_profile("armor-points", "A", "party", one_attack("1d6", to_hit=1_000_000), hp=5)
    assert tray_text(make_request(attacker, make_profile("armor-points", "T", hp=9, ac=30))) == "hurt 100%"
