import pytest

from gritkeeper.campaign.bestiary.starters import starter_statblocks
from gritkeeper.domain.commands.turn_order import NextTurn
from gritkeeper.domain.damage.notation import with_flat_bonus
from gritkeeper.forecast.dials.applying import derived_changes, tuned_request
from gritkeeper.forecast.dials.combatant_dials import combatant_dials, head_count, statblock_groups
from gritkeeper.forecast.simulation import simulate
from gritkeeper.forecast.sweep import sweep
from gritkeeper.rulesets import built_in_rulesets
from tests.forecasts import final_result, four_against_warden, make_request, one_attack
from tests.table import grit_profile, make_profile


def stats_by_label(request, who):
    return {stat.label: stat for stat in combatant_dials(request, (who,))}


def test_each_cell_of_a_sweep_is_that_fight_forecast_on_its_own():
    request = four_against_warden()
    stats = stats_by_label(request, 5)
    trials = list(filter(None, sweep(request, {stats["Grit"]: (2, 8), stats["DR"]: (0, 7)}, keeps_attacks=False)))[4:]
    party = (grit_profile(name, side="party", attacks=one_attack("2d6")) for name in "ABCD")
    assert [list(trial.values.values()) for trial in trials] == [[2, 0], [2, 7], [8, 0], [8, 7]]
    assert trials[1].result == final_result(
        simulate(make_request(*party, grit_profile("Warden", hits=30, grit=2, dr=7)), 2_000)
    )


def test_values_that_the_game_does_not_allow_leave_their_cell_empty():
    request = make_request(
        grit_profile("A", side="party", attacks=one_attack("9")),
        make_profile("armor-thresholds", "T", light=3, heavy=6),
    )
    trials = filter(None, sweep(request, {stats_by_label(request, 2)["Light"]: (6, 7)}, keeps_attacks=False))
    assert [trial.result is not None for trial in trials] == [True, False] * 2


@pytest.mark.parametrize("ruleset", built_in_rulesets())
def test_every_tunable_stat_of_every_starter_takes_the_value_that_it_is_given(ruleset):
    request = make_request(*(starter.profile for starter in starter_statblocks(ruleset)))
    for members in statblock_groups(request.fight):
        stats = combatant_dials(request, members)
        assert ("health" in {stat.layer for stat in stats}) != request.fight.profiles[members[0]].side.is_hazard
        for index, stat in enumerate(each for each in stats if each.is_main):
            if changed := tuned_request(request, {stat: stat.value + 1}):
                assert combatant_dials(changed, members)[index].value == stat.value + 1


@pytest.mark.parametrize(
    ("text", "bonus", "changed"),
    [
        ("2d6+3 fire + 4", 5, "2d6+5 fire + 4"),
        ("4d6!kh3", -1, "4d6!kh3-1"),
        ("2d6+3", 0, "2d6"),
        ("7 cold", -2, "0 cold"),
    ],
)
def test_a_new_bonus_replaces_the_one_in_the_first_part(text, bonus, changed):
    assert with_flat_bonus(text, bonus) == changed


def test_making_a_group_smaller_leaves_the_one_whose_turn_it_is():
    request = make_request(*(grit_profile(f"Rat {number}") for number in (1, 2, 3)), then=[NextTurn(), NextTurn()])
    fight = tuned_request(request, {head_count(request.fight, (1, 2, 3)): 1}).fight
    assert (fight.lineup, fight.turn.round, fight.active) == ([3], 1, 3)


@pytest.mark.parametrize(("grit", "expected"), [(None, {"Boss: Grit": 5}), (8, {})])
def test_a_stat_that_is_worked_out_from_health_changes_with_it(grit, expected):
    request = make_request(grit_profile("Boss", hits=40, grit=grit))
    assert {
        str(stat): value for stat, value in derived_changes(request, {combatant_dials(request, (1,))[0]: 20}).items()
    } == expected
