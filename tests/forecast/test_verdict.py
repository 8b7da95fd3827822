from collections import Counter

import pytest

from gritkeeper.domain.profile import Side
from gritkeeper.forecast import jobs
from gritkeeper.forecast.report import summary, tables
from gritkeeper.forecast.report.verdict import FULL_FORECAST_FIGHTS, is_settled, possible_levels, verdict_of
from gritkeeper.forecast.results import CombatantResult, RunningMean, SimulationResult
from gritkeeper.forecast.simulation import simulate
from tests.forecasts import final_result, make_request, one_attack, profile_with
from tests.table import grit_profile


def tally(fights=1000, loss=0.0, death=0.0, fall=0.0, health=0.0, unfinished=0.0):
    sides = {1: Side.PARTY, 2: Side.ENEMY}
    result = SimulationResult(1, {who: CombatantResult("X", side, False) for who, side in sides.items()}, fights)
    result.lost_in = Counter({3: round(loss * fights)})
    result.won_in = Counter({3: fights - round((loss + unfinished) * fights)})
    result.with_a_death, result.with_a_fall = round(death * fights), round(fall * fights)
    result.party_health_lost = RunningMean(fights, health * fights, health**2 * fights)
    return result


@pytest.mark.parametrize(
    ("measure", "threshold", "below", "at"),
    [
        ("loss", 0.01, "easy", "fair"),
        ("loss", 0.05, "fair", "hard"),
        ("loss", 0.25, "hard", "deadly"),
        ("death", 0.01, "easy", "fair"),
        ("death", 0.05, "fair", "hard"),
        ("death", 0.25, "hard", "deadly"),
        ("fall", 0.1, "easy", "fair"),
        ("fall", 0.5, "fair", "hard"),
        ("health", 0.2, "easy", "fair"),
        ("health", 0.5, "fair", "hard"),
    ],
)
def test_the_level_rises_at_each_threshold_of_the_manual(measure, threshold, below, at):
    levels = [verdict_of(tally(**{measure: figure})).level for figure in (threshold - 0.001, threshold)]
    assert levels == [below, at]


def test_the_meaning_names_what_made_the_fight_that_hard():
    assert str(verdict_of(tally(loss=0.1, death=0.3))) == "Deadly. A character could well die."
    assert verdict_of(tally(loss=0.9, death=0.3)).meaning == "The party will probably lose."


def test_a_fight_that_is_decided_or_seldom_ends_has_no_verdict_unless_it_is_deadly():
    decided = tally()
    decided.combatants[2].is_down_already = True
    endless = final_result(simulate(make_request(grit_profile("A", side="party"), grit_profile("T")), 100))
    assert [verdict_of(each) for each in (decided, endless, tally(unfinished=0.6))] == [None, None, None]
    assert verdict_of(tally(loss=0.3, unfinished=0.6)).level == "deadly"


def test_a_verdict_near_a_threshold_is_settled_only_by_a_full_forecast():
    assert possible_levels(tally(2000, loss=0.24)) == ("hard", "deadly")
    assert not is_settled(tally(2000, loss=0.24))
    assert is_settled(tally(2000, loss=0.15))
    assert is_settled(tally(FULL_FORECAST_FIGHTS, loss=0.25))


@pytest.mark.parametrize(("die", "is_on_a_threshold"), [("1d2", False), ("1d4", True)])
def test_an_outlook_stops_early_only_if_the_full_forecast_must_agree(die, is_on_a_threshold):
    """The enemy strikes once, first, and wins on its highest roll."""
    hero = profile_with("typed-damage", "A", {"hp": int(die[-1])}, side="party", attacks=one_attack("99"))
    enemy = profile_with("typed-damage", "T", {"hp": 1}, attacks=one_attack(die))
    request = make_request(enemy, hero, always_hit=(1, 2))
    outlook, full = final_result(jobs.outlooks(request)), final_result(simulate(request, FULL_FORECAST_FIGHTS))
    assert (outlook.fights == FULL_FORECAST_FIGHTS) == is_on_a_threshold
    assert outlook.verdict.level == verdict_of(full).level


@pytest.mark.parametrize(
    ("ended_in", "first_round", "text"),
    [
        ({1: 70, 2: 30}, 1, "1 round"),
        ({2: 10, 3: 40, 4: 35, 5: 15}, 1, "3 to 4 rounds"),
        ({2: 50, 9: 50}, 1, "2 to 9 rounds"),
        ({5: 50, 6: 50}, 4, "over in round 5 or 6"),
        ({5: 30, 6: 30, 7: 30, 8: 10}, 4, "over in rounds 5 to 7"),
    ],
)
def test_the_usual_length_is_the_shortest_run_with_two_fights_in_three(ended_in, first_round, text):
    assert summary.describe_length(SimulationResult(first_round, {}, 100, Counter(ended_in))) == text


def test_a_cost_that_never_comes_up_is_listed_however_many_batches_there_are():
    request = make_request(grit_profile("A", side="party", attacks=one_attack("99")), grit_profile("T"))
    first, *_, last = (tables.simulation_figures(each) for each in filter(None, simulate(request, 2_100)))
    assert ("Any character", "chance that it costs any HITS") in [figure[:2] for figure in last]
    assert [figure[:2] for figure in last] == [figure[:2] for figure in first]


def test_wounds_and_stress_are_told_apart_for_each_character_and_for_any():
    """T strikes twice before it falls. Its 7 passes the Wound Threshold of A, which is 6, and not that of B."""
    party = [
        profile_with("stress-wounds", name, {"vitality": vitality}, side="party", attacks=one_attack("99"))
        for name, vitality in (("A", 2), ("B", 9))
    ]
    enemy = profile_with("stress-wounds", "T", {"vitality": 1}, attacks=one_attack("7"))
    result = final_result(simulate(make_request(enemy, *party, always_hit=(1, 2, 3)), 2000))
    a, b = result.combatants[2], result.combatants[3]
    assert (a.times_reduced["Stress"], b.times_reduced["Wounds"]) == (0, 0)
    assert [a.times_reduced["Wounds"], b.times_reduced["Stress"]] == pytest.approx([1500, 1500], abs=80)
    assert result.with_a_reduced["Wounds"] == a.times_reduced["Wounds"]
    assert summary.describe_costs(result) == "Hardly anyone runs out of Stress. Someone takes Wounds 3 times in 4."
    assert summary.describe_amount(a.gauges["Wounds"], 0.54) == "0.5 of 3 taken"
    assert verdict_of(result) == ("fair", "The party should win, but it will often leave with a wound.")
    report = tables.simulation_json(result, 0)
    assert report["combatants"]["T"]["costs_all"]["Wounds"]["value"] == 1
    assert report["usual_rounds"] == [2, 2]
    assert report["verdict"] == verdict_of(result)._asdict()
