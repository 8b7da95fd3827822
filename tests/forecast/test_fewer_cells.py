"""What a forecast merges or skips to fill fewer cells. None of it may change a figure."""

import pytest

from gritkeeper.domain.commands.conditions import ApplyCondition
from gritkeeper.forecast.engine.model import ForecastModel
from gritkeeper.forecast.exact import against_one_target
from gritkeeper.forecast.simulation import simulate
from gritkeeper.rulesets.grit.hints import GritForecastHints
from tests.forecasts import brute_force, final_result, make_request, one_attack
from tests.table import grit_profile, make_profile

MIXED = "1d2 fire + 1d3 cold"


def outcome_count(request, by, who):
    model = ForecastModel(request)
    for each in (by, who):
        model.start_state(each)
    return len(model.odds(by, 0, 0, who, 0).outcomes.chances)


@pytest.mark.parametrize(
    ("dr", "condition", "count"),
    [
        ([{"value": 2}, {"value": 3, "type": "acid"}], "", 4),
        ([{"value": 1}, {"value": 3, "type": "fire"}], "", 6),
        (1, "Chilled: vulnerable cold", 4),  # from the second hit on, the types matter
    ],
)
def test_types_of_damage_are_merged_only_while_nothing_names_them(dr, condition, count):
    ana = grit_profile("Ana", side="party", attacks=one_attack(MIXED, condition=condition))
    request = make_request(ana, grit_profile("Imp", hits=5, grit=1, dr=dr))
    assert outcome_count(request, 1, 2) == count
    exact = final_result(against_one_target(request, 2))
    assert exact.down_in_round[:3] == pytest.approx(brute_force(request, 2, rounds=3))


def test_a_target_with_typed_dr_shares_no_odds_with_one_that_has_none():
    ana = grit_profile("Ana", side="party", attacks=one_attack("5 fire"))
    salamander = grit_profile("Salamander", hits=5, grit=0, dr=[{"value": 5, "type": "fire"}])
    result = final_result(simulate(make_request(ana, grit_profile("Imp", hits=5, grit=0), salamander), 10))
    assert dict(result.ended_in) == {5: 10}  # the Imp falls at once, and then 0, 1, 2 and 3 get past the DR


@pytest.mark.parametrize(("clean", "count"), [("meets_dr", 5), ("past_dr", 7)])
def test_bands_share_their_outcomes_only_if_the_house_rules_treat_them_alike(clean, count):
    house = {"grit": {"clean": {"damage": clean, "erodes_after": ["AF"]}}}
    imp = grit_profile("Imp", attacks=one_attack("1d2"))
    assert outcome_count(make_request(grit_profile("Ana", side="party"), imp, house=house), 2, 1) == count


@pytest.mark.parametrize(("names", "is_one_state"), [(("Prone", "Blinded"), True), (("Bleeding", "Burning"), False)])
def test_the_order_of_conditions_makes_another_state_only_for_ticks(names, is_one_state):
    then = [
        ApplyCondition(targets=(who,), name=name, amount=1)
        for who, order in ((1, names), (2, reversed(names)))
        for name in order
    ]
    ghouls = (make_profile("stress-wounds", name, vitality=2) for name in ("Ghoul", "Ghast"))
    model = ForecastModel(make_request(*ghouls, grit_profile("Ana", side="party"), then=then))
    assert (model.start_state(1) == model.start_state(2)) == is_one_state


def test_meters_with_the_same_room_left_are_one_state_and_no_fight_changes(monkeypatch):
    party = (
        grit_profile("Ana", side="party", attacks=one_attack("1d4!", erodes=True)),
        grit_profile("Bo", side="party", attacks=one_attack("1d6")),
    )
    phases = [{"below_percent": 50, "grit": 2}]
    request = make_request(*party, grit_profile("Boss", 14, 1, attacks=one_attack("1d4"), grit=4, phases=phases))

    def forecasts():
        cache = {}
        simulated = final_result(simulate(request, 500, cache))
        exact = final_result(against_one_target(request, 3))
        return simulated, exact, sum(len(table.states) for table in cache.values())

    simulated, exact, states = forecasts()
    monkeypatch.setattr(GritForecastHints, "pools_key", lambda _, pools: pools)
    simulated_apart, exact_apart, states_apart = forecasts()
    assert states < states_apart
    assert simulated == simulated_apart
    assert exact.down_in_round[:8] == pytest.approx(exact_apart.down_in_round[:8])
    assert exact.breakthrough_in_round[:8] == pytest.approx(exact_apart.breakthrough_in_round[:8])
